import type { ToolSchema } from '@sluice/core'
import type { Shape } from '../shapes/shape.ts'
import type { Definitions, LinkedType } from './definitions.ts'
import { withObserved } from './observed.ts'
import { readSchema, type SchemaModel } from './read-schema.ts'
import { descend, evaluate, type Recursion } from './recursion.ts'
import { ANY, type Type } from './type.ts'

export interface SdkOptions {
  /** The shape seen in a tool's results. It fills in what their declared type leaves open. */
  readonly observed?: (name: string) => Shape | undefined
  /** Told once for each tool whose schemas were not fully understood. */
  readonly warn?: (message: string) => void
}

export interface ToolModel {
  readonly args: LinkedType
  readonly argsOptional: boolean
  readonly result: LinkedType
}

/** Whether it is an operation of a REST API. With `withHeaders: true`, such a tool gives `{ status, headers, body }`. */
export function isHttpOperation({ parameters }: ToolSchema): boolean {
  return parameters['x-http'] === true
}

/** Reads a tool's schemas, adding the named types that they use to `definitions`. */
export function readTool(tool: ToolSchema, definitions: Definitions, { observed, warn }: SdkOptions): ToolModel {
  const args = readSchema(tool.parameters, 'Args')
  const result = readSchema(tool.output ?? true, 'Result')
  const problem = args.problem ?? result.problem
  if (problem) {
    const part = args.problem ? 'arguments' : 'result'
    warn?.(`Tool ${JSON.stringify(tool.name)} is typed loosely. Correct the schema of its ${part}: ${problem}.`)
  }
  return {
    args: definitions.link(args),
    argsOptional: acceptsEmptyObject(args),
    result: definitions.link({ ...result, root: withObserved(result.root, observed?.(tool.name)) }),
  }
}

function acceptsEmptyObject({ root, definitions }: SchemaModel): boolean {
  const answers = new Map<string, boolean>()

  function* accepts(type: Type): Recursion<boolean> {
    if (type.kind === 'object') return type.fields.every((field) => !field.required)
    if (type.kind === 'reference') {
      const answer = answers.get(type.name) ?? (yield* descend(accepts(definitions.get(type.name) ?? ANY)))
      answers.set(type.name, answer)
      return answer
    }
    if (!('members' in type)) return type.kind === 'any'
    const decisive = type.kind === 'union'
    for (const member of type.members) if ((yield* descend(accepts(member))) === decisive) return decisive
    return !decisive
  }

  return evaluate(accepts(root))
}
