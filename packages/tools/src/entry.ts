import { isDeepStrictEqual } from 'node:util'
import { stampOf, type ToolStamp } from '@sluice/approval/internal'
import type { ToolSchema } from '@sluice/core'
import { type Check, createCheck, sourceChecks, toJsonSchema } from './contract.ts'
import { isProgram } from './program.ts'
import type { RegisterOptions, Tool } from './tool.ts'

/** One registration of a tool. Registering the same tool again makes a new entry. */
export interface ToolEntry extends RegisterOptions {
  readonly tool: Tool
  readonly schema: ToolSchema
  readonly checkArguments: Check
  readonly checkOutput: Check | undefined
  /** An executor's own tool, such as `run_code`. It has no effect of its own, so policy rules do not apply to it. */
  readonly isTransport: boolean
  /** Whether running it may change something. */
  readonly isWrite: boolean
  removed: boolean
}

export function createEntry(
  tool: Tool,
  options: RegisterOptions & { isTransport?: boolean },
  warn: (message: string) => void,
): ToolEntry {
  const { name, description = '', parameters, output } = tool
  const remedy = 'Pass defineTool a name, a description, parameters (zod or JSON Schema) and execute.'
  if (typeof name !== 'string' || !name) throw new TypeError(`A tool has no name. ${remedy}`)
  if (typeof parameters !== 'object' || !parameters) throw new TypeError(`${name} has no parameters. ${remedy}`)
  if (typeof tool.execute !== 'function') throw new TypeError(`${name} has no execute function. ${remedy}`)

  const schema: ToolSchema = Object.freeze({
    name,
    description,
    parameters: toJsonSchema(parameters, 'input'),
    ...(output?.schema && { output: toJsonSchema(output.schema, 'output') }),
    readOnly: tool.readOnly === true,
  })
  const unchecked = (part: string) => (reason: string) =>
    warn(`The ${part} of ${name} are not validated, because its schema does not compile: ${reason}`)
  const checkArguments = createCheck(parameters, schema.parameters, unchecked('arguments'))
  const checkOutput = output?.schema && schema.output && createCheck(output.schema, schema.output, unchecked('results'))
  return {
    ...options,
    tool,
    schema,
    ...(tool.source ? sourceChecks(schema, checkArguments, checkOutput, warn) : { checkArguments, checkOutput }),
    isTransport: options.isTransport ?? false,
    isWrite: !schema.readOnly && !options.isTransport && !isProgram(tool),
    removed: false,
  }
}

/** Whether what a tool says of itself may change while it is registered. */
export function hasGetters(tool: object | null): boolean {
  if (!tool) return false
  const isGetter = (key: string): boolean => Object.getOwnPropertyDescriptor(tool, key)?.get !== undefined
  return ['description', 'parameters', 'output'].some(isGetter) || hasGetters(Object.getPrototypeOf(tool))
}

/**
 * Follows a tool that has getters. The result reads them again, and gives a new entry if they say something new. Runs
 * under way keep the entry that they began with, until the registration itself is removed.
 */
export function followGetters(first: ToolEntry, read: () => ToolEntry): () => ToolEntry | undefined {
  let shown: { latest: ToolEntry } | undefined
  return () => {
    const fresh = read()
    if (fresh.schema.name !== first.schema.name) throw new Error('Its name has changed.')
    // A zod schema can change in what it checks while its JSON Schema stays.
    if (shown && isDeepStrictEqual(fresh.schema, shown.latest.schema)) return void (shown.latest = fresh)
    const version = (shown = { latest: fresh })
    return {
      ...fresh,
      checkArguments: (value) => version.latest.checkArguments(value),
      get removed(): boolean {
        return first.removed
      },
    }
  }
}

const readOnlyCopies = new WeakMap<ToolEntry, ToolEntry>()
const originals = new WeakMap<ToolEntry, ToolEntry>()
const stamps = new WeakMap<ToolEntry, ToolStamp>()

/** The same registration, as a read. This is what `policy.readOnly` makes of a tool. */
export function asReadOnly(entry: ToolEntry): ToolEntry {
  if (!entry.isWrite) return entry
  let copy = readOnlyCopies.get(entry)
  if (copy) return copy
  copy = {
    ...entry,
    schema: Object.freeze({ ...entry.schema, readOnly: true }),
    isWrite: false,
    get removed(): boolean {
      return entry.removed
    },
  }
  readOnlyCopies.set(entry, copy)
  originals.set(copy, entry)
  return copy
}

/** What the tool says of itself, whatever the policy has marked it as. */
export function declaredSchemaOf(entry: ToolEntry): ToolSchema {
  return (originals.get(entry) ?? entry).schema
}

/** What a grant for this tool is tied to. */
export function stampOfTool(entry: ToolEntry): ToolStamp {
  if (!stamps.has(entry)) stamps.set(entry, stampOf(entry.schema, entry.tool.source?.identity))
  return stamps.get(entry) as ToolStamp
}
