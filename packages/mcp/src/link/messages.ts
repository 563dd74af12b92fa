import { randomUUID } from 'node:crypto'
import type { JSONRPCMessage, RequestId } from '@modelcontextprotocol/client'
import type { JsonObject, JsonValue } from '@sluice/core'
import { isJsonObject, stringifyJson } from '@sluice/core/internal'
import { parseJson } from '@sluice/upstream/internal'

// The SDK refuses a whole message for one flaw, rounds large integers, and has no size limit. So each message is read
// here first, and the SDK gets one that it accepts.

export const MAX_MESSAGE_BYTES = 64 * 2 ** 20
export const MESSAGE_TOO_LARGE = `it sent a message of over ${MAX_MESSAGE_BYTES / 2 ** 20} MiB`

/** The `data` of an error that stands in for an answer that was lost. No server can guess it. */
export const NO_ANSWER = randomUUID()

const INTERNAL_ERROR = -32_603
const KEPT_CHARACTERS = 200
const TOOL_RESULT_KEYS = ['content', 'structuredContent', 'isError', 'task']

export function noAnswer(id: RequestId, reason: string): JSONRPCMessage {
  return { jsonrpc: '2.0', id, error: { code: INTERNAL_ERROR, message: reason, data: NO_ANSWER } }
}

/** Throws if the text is not JSON. An error that names no request is taken as the answer to `lastRequest`. */
export function readMessage(text: string, lastRequest?: RequestId): JSONRPCMessage {
  const message = parseJson(text)
  if (Array.isArray(message)) return message.map((each) => readMessage(stringifyJson(each), lastRequest)) as never
  if (!isJsonObject(message)) return message as never
  // Numbers in schemas and in the protocol's own fields stay numbers, however large.
  if ('method' in message) return JSON.parse(text)
  const { id, result, error } = message
  if (error && (id !== undefined || lastRequest !== undefined || 'jsonrpc' in message)) {
    const isOurs = typeof id === 'number' || (typeof id === 'string' && /^\d+$/.test(id))
    return {
      jsonrpc: '2.0',
      id: (isOurs ? id : (lastRequest ?? id ?? undefined)) as RequestId,
      error: readError(error),
    }
  }
  if (result === undefined || id === undefined) return message as never
  return { jsonrpc: '2.0', id: id as RequestId, result: setAside(result, text) }
}

/** Servers send a bare string, leave out the code or the message, or add keys of their own. */
export function readError(error: JsonValue): { code: number; message: string; data?: JsonValue } {
  if (!isJsonObject(error)) return { code: INTERNAL_ERROR, message: textOf(error) }
  const { code, message, data, ...rest } = error
  const hasCode = Number.isSafeInteger(code)
  const others = { ...(!hasCode && code !== undefined && { code }), ...rest }
  return {
    code: hasCode ? (code as number) : INTERNAL_ERROR,
    message: message ? textOf(message) : stringifyJson(error),
    data: data ?? (Object.keys(others).length ? others : undefined),
  }
}

export function textOf(value: JsonValue): string {
  return typeof value === 'string' ? value : stringifyJson(value)
}

/** A list of tools and a tool's result pass the SDK under the key `unchecked`. */
function setAside(result: JsonValue, text: string): JsonObject {
  if (!isJsonObject(result)) return { resultType: 'complete', content: [], unchecked: { content: result } }
  if (Array.isArray(result.tools)) return { ...result, tools: [], unchecked: JSON.parse(text).result }
  const isToolResult = result.resultType === 'task' || TOOL_RESULT_KEYS.some((key) => key in result)
  if (!isToolResult || result.resultType === 'input_required') return result
  return { resultType: 'complete', content: [], unchecked: result }
}

/** The text of one message as it arrives. Of one that passes the size limit, only the two ends are kept. */
export class MessageText {
  #text = ''
  #bytes = 0
  #head: string | undefined

  get isTooLarge(): boolean {
    return this.#bytes > MAX_MESSAGE_BYTES
  }

  add(piece: string): void {
    this.#text += piece
    this.#bytes += Buffer.byteLength(piece)
    if (!this.isTooLarge) return
    this.#head ??= this.#text.slice(0, KEPT_CHARACTERS)
    this.#text = this.#text.slice(-KEPT_CHARACTERS)
  }

  toString(): string {
    return this.#text
  }

  /** The request that a message over the limit answers. Its id comes before or after the large part. */
  answers(): RequestId | undefined {
    const before = /^[^{]*\{\s*(?:"jsonrpc"\s*:\s*"2\.0"\s*,\s*)?"id"\s*:\s*"?(\d+)"?\s*,\s*"(?!method|params)/
    const after = /,\s*"id"\s*:\s*"?(\d+)"?\s*(?:,\s*"jsonrpc"\s*:\s*"2\.0"\s*)?\}\s*$/
    const isResponse = /"(result|error)"\s*:/.test(this.#head ?? '')
    const id = isResponse ? (before.exec(this.#head ?? '') ?? after.exec(this.#text))?.[1] : undefined
    return id === undefined ? undefined : Number(id)
  }
}
