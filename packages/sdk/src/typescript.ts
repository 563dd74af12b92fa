import type { ToolSchema } from '@sluice/core'
import { Definitions } from './model/definitions.ts'
import { isHttpOperation, readTool, type SdkOptions, type ToolModel } from './model/tool.ts'
import { type Namespace, namespacesOf, pathOf } from './namespaces.ts'
import { isIdentifier, lineBreak, printComment, printKey, printType, printTypeName } from './typescript-types.ts'

export { renderIndex } from './catalog-index.ts'
export type { SdkOptions }

const ERROR_CLASS = `/** What a failed or denied call rejects with. */
declare class ToolCallError extends Error { toolName: string; code?: string; data?: any; status?: number }`

const REPLY_TYPE =
  'type Reply<H, T> = boolean extends H ? any : H extends true ? { status: number; headers: Record<string, string | undefined>; body: T } : T'

// One line lets `tools["fs.read_file"]` compile. Giving each such name its types would double the text.
const EXACT_NAMES = '[exactName: `${string}.${string}`]: (args?: any) => Promise<any>'

/** An ambient `.d.ts` that declares `tools` and `ToolCallError`. The order of `schemas` does not affect it. */
export function renderSdk(schemas: readonly ToolSchema[], options: SdkOptions = {}): string {
  const definitions = new Definitions()

  const printMethod = (key: string, tool: ToolSchema, depth: number): string[] => {
    const description = tool.description.trim()
    const method =
      key + (isHttpOperation(tool) ? printHttpCall : printCall)(readTool(tool, definitions, options), depth)
    return description ? [printComment(description), method] : [method]
  }

  const printMembers = ({ children }: Namespace, depth: number): string[] =>
    [...children].flatMap(([name, child]) => {
      if (child.tool && child.children.size === 0) return printMethod(printKey(name), child.tool, depth)
      const ownCall = child.tool ? printMethod('', child.tool, depth + 1) : []
      return `${printKey(name)}: ${printBlock([...ownCall, ...printMembers(child, depth + 1)], depth)}`
    })

  const members = printMembers(namespacesOf(schemas), 1)
  if (schemas.some(({ name }) => name.includes('.'))) members.push(EXACT_NAMES)
  const tools = `declare const tools: ${printBlock(members, 0)}`
  const helpers = schemas.some(isHttpOperation) ? [ERROR_CLASS, REPLY_TYPE] : [ERROR_CLASS]
  return `${[...helpers, ...printDefinitions(definitions), tools].join('\n')}\n`
}

/** How a program names the tool: `tools.fs.read_file`, `tools.notion["API-post-page"]`. */
export function callPath(name: string): string {
  const steps = pathOf(name).map((key) => (isIdentifier(key) ? `.${key}` : `[${JSON.stringify(key)}]`))
  return `tools${steps.join('')}`
}

/** The call path with its types, then the named types that those need. The tool's description is not part of it. */
export function renderSignature(schema: ToolSchema, options: SdkOptions = {}): string {
  const definitions = new Definitions()
  const call = callPath(schema.name) + printCall(readTool(schema, definitions, options), 0)
  return [call, ...printDefinitions(definitions)].join('\n')
}

function printCall({ args, argsOptional, result }: ToolModel, depth: number): string {
  return `(args${argsOptional ? '?' : ''}: ${printType(args, depth)}): Promise<${printType(result, depth)}>`
}

function printHttpCall({ args, argsOptional, result }: ToolModel, depth: number): string {
  const parameter = `args${argsOptional ? '?' : ''}: ${printType(args, depth)} & { withHeaders?: H }`
  return `<H extends boolean = false>(${parameter}): Promise<Reply<H, ${printType(result, depth)}>>`
}

function printBlock(lines: readonly string[], depth: number): string {
  return `{${lines.map((line) => lineBreak(depth + 1) + line).join('')}${lineBreak(depth)}}`
}

function printDefinitions(definitions: Definitions): string[] {
  return [...definitions.entries()].map(([name, type]) => `type ${printTypeName(name)} = ${printType(type, 0)}`)
}
