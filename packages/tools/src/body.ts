import { type ContentBlock, type JsonValue, textContent, type UserMessage } from '@sluice/core'
import { messageOf, snapshotJson, stringifyJson } from '@sluice/core/internal'
import type { TransportContext } from './batch.ts'
import type { ToolEntry } from './entry.ts'
import { isProgram } from './program.ts'
import { type CallOutcome, errorResult, failure, type ToolResult, thrown } from './result.ts'
import type { Tool } from './tool.ts'

type Collected = 'addContent' | 'addContext' | 'concludeTurn' | 'setMeta'
type Draft = { -readonly [K in keyof ToolResult]: ToolResult[K] }

/** Runs a tool's own code, and turns whatever it returns or throws into an outcome. */
export async function runBody(
  entry: ToolEntry,
  input: unknown,
  surroundings: Omit<TransportContext, Collected>,
): Promise<CallOutcome> {
  const content: ContentBlock[] = []
  const contexts: UserMessage[] = []
  let meta: JsonValue | undefined
  let concludesTurn = false
  const context: TransportContext = Object.assign(surroundings, {
    addContent: (block: ContentBlock) => void content.push(block),
    addContext: (message: UserMessage) => void contexts.push(message),
    concludeTurn: () => void (concludesTurn = true),
    setMeta: (value: JsonValue) => void (meta = value),
  })

  let outcome: CallOutcome
  try {
    outcome = succeed(entry.tool, input, await entry.tool.execute(input as never, context))
  } catch (error) {
    outcome = { result: thrown(error), status: 'failed' }
  }

  const result: Draft = outcome.result
  if (content.length) result.content = [...result.content, ...content]
  if (contexts.length) result.additionalContexts = [...contexts]
  if (meta !== undefined) result.meta = meta
  if (concludesTurn && !result.isError) result.concludesTurn = true
  return outcome
}

function succeed({ name, output }: Pick<Tool, 'name' | 'output'>, input: unknown, returned: unknown): CallOutcome {
  try {
    const { value, json } = serialize(returned ?? null)
    const rendered = output?.render?.(input as never, value) ?? (typeof value === 'string' ? value : json)
    const content = typeof rendered === 'string' ? textContent(rendered) : rendered
    const result: Draft = { isError: false, content, value }
    if (output?.presentationMeta) result.meta = snapshotJson(output.presentationMeta(input as never, value))
    return { result, status: 'ok', json }
  } catch (error) {
    return invalidOutput(name, messageOf(error))
  }
}

/** The outcome for a value that a listener put in place of the tool's. Nothing that was made from the old one is kept. */
export function withValue(entry: ToolEntry, input: unknown, ran: CallOutcome, given: unknown): CallOutcome {
  const { tool, isTransport } = entry
  const { isError, error, meta, additionalContexts, concludesTurn } = ran.result
  const { json } = serialize(given)
  const runsProgram = isTransport || isProgram(tool)
  if (runsProgram && (isError || json === ran.json)) return ran
  const value: JsonValue = JSON.parse(json)
  if (isError) {
    const { info = { name: 'Error', code: 'TOOL_FAILED' }, status } = error ?? {}
    const details = { data: value, ...(status !== undefined && { status }) }
    return { ...ran, result: errorResult(typeof value === 'string' ? value : json, info, details) }
  }
  // A saved program's `render` does not go by the value. Any other may fail on one that has lost a field.
  const rendered = isProgram(tool) ? undefined : succeed(tool, input, value)
  const { result } = rendered?.status === 'ok' ? rendered : succeed({ name: tool.name }, input, value)
  // What a program's own calls have added was reviewed with those calls.
  const kept = runsProgram && { meta, additionalContexts }
  return { ...ran, json, result: { ...result, ...kept, ...(concludesTurn && { concludesTurn }) } }
}

function serialize(returned: unknown): { value: JsonValue; json: string } {
  const json = stringifyJson(returned)
  // A Map or a Set comes out as `{}`, so only text that has one can have lost something.
  if (!json.includes('{}') || !holdsCollection(returned)) return { value: returned as JsonValue, json }
  const whole = JSON.stringify(returned, (_, item: unknown) =>
    item instanceof Map ? Object.fromEntries(item) : item instanceof Set ? [...item] : item,
  )
  return { value: JSON.parse(whole), json: whole }
}

/** It goes where `JSON.stringify` has just gone, so it meets no cycle. */
function holdsCollection(root: unknown): boolean {
  for (const pending = [root]; pending.length; ) {
    const given = pending.pop() as { toJSON?: unknown }
    const item: unknown = typeof given.toJSON === 'function' ? given.toJSON() : given
    if (item instanceof Map || item instanceof Set) return true
    if (typeof item !== 'object' || item === null) continue
    for (const child of Object.values(item)) if (typeof child === 'object' && child !== null) pending.push(child)
  }
  return false
}

/** Holds a result to the tool's output schema. It is checked as JSON, because that is what a program gets. */
export async function checkOutput(entry: ToolEntry, ran: CallOutcome): Promise<CallOutcome> {
  const problem = ran.json !== undefined && (await entry.checkOutput?.(JSON.parse(ran.json)))?.problem
  return problem ? invalidOutput(entry.schema.name, problem) : ran
}

/** The message says that the tool ran, so that a write is not repeated for the sake of its result. */
function invalidOutput(name: string, problem: string): CallOutcome {
  return { result: failure('INVALID_OUTPUT', `${name} ran, but its result is not valid: ${problem}`), status: 'failed' }
}
