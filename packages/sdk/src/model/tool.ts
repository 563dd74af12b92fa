import type { JsonSchema, ToolSchema } from '@sluice/core'
import type { Definitions, LinkedType } from './definitions.ts'
import { readSchema, type SchemaModel } from './read-schema.ts'
import { descend, evaluate, type Recursion } from './recursion.ts'
import { ANY, type Type, withNote } from './type.ts'

export interface SdkOptions {
  /** The shape seen in a tool's results. Asked only for tools that declare none. */
  readonly observed?: (name: string) => JsonSchema | undefined
  /** Told once for each tool whose schemas were not fully understood. */
  readonly warn?: (message: string) => void
}

export interface ToolModel {
  readonly args: LinkedType
  readonly argsOptional: boolean
  readonly result: LinkedType
}

/** Reads a tool's schemas, adding the named types that they use to `definitions`. */
export function readTool(tool: ToolSchema, definitions: Definitions, { observed, warn }: SdkOptions): ToolModel {
  const shape = tool.output ? undefined : observed?.(tool.name)
  const args = readSchema(tool.parameters, 'Args')
  const result = readSchema(tool.output ?? shape ?? true, 'Result')
  const problem = args.problem ?? result.problem
  if (problem) {
    const part = args.problem ? 'arguments' : 'result'
    warn?.(`Tool ${JSON.stringify(tool.name)} is typed loosely. Correct the schema of its ${part}: ${problem}.`)
  }
  return {
    args: definitions.link(args),
    argsOptional: acceptsEmptyObject(args),
    result: definitions.link(shape ? { ...result, root: withNote(result.root, 'observed') } : result),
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
