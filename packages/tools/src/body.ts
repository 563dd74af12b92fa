import { type ContentBlock, type JsonValue, textContent, type UserMessage } from '@sluice/core'
import { messageOf, snapshotJson, stringifyJson } from '@sluice/core/internal'
import type { TransportContext } from './batch.ts'
import type { ToolEntry } from './entry.ts'
import { type CallOutcome, failure, type ToolResult, thrown } from './result.ts'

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
    outcome = succeed(entry, input, await entry.tool.execute(input as never, context))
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

function succeed({ tool }: ToolEntry, input: unknown, returned: unknown): CallOutcome {
  const { output } = tool
  try {
    const { value, json } = serialize(returned ?? null)
    const rendered = output?.render?.(input as never, value) ?? (typeof value === 'string' ? value : json)
    const content = typeof rendered === 'string' ? textContent(rendered) : rendered
    const result: Draft = { isError: false, content, value }
    if (output?.presentationMeta) result.meta = snapshotJson(output.presentationMeta(input as never, value))
    return { result, status: 'ok', json }
  } catch (error) {
    return invalidOutput(tool.name, messageOf(error))
  }
}

function serialize(returned: unknown): { value: JsonValue; json: string } {
  const json = stringifyJson(returned)
  // A Map or a Set comes out as `{}`, so only text that has one can have lost something.
  if (!json.includes('{}')) return { value: returned as JsonValue, json }
  let hasCollection = false
  const convert = (_: string, item: unknown): unknown => {
    if (!(item instanceof Map || item instanceof Set)) return item
    hasCollection = true
    return item instanceof Map ? Object.fromEntries(item) : [...item]
  }
  try {
    const whole = JSON.stringify(returned, convert)
    if (hasCollection) return { value: JSON.parse(whole), json: whole }
  } catch (error) {
    // Plain data that is merely very deep has been serialised above.
    if (hasCollection) throw error
  }
  return { value: returned as JsonValue, json }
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
