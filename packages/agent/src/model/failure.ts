import type { APICallError } from '@ai-sdk/provider'
import { codeOf, messageOf } from '@sluice/core/internal'
import { limitIn } from './limits.ts'
import type { Model } from './load.ts'

/** Why a request failed. */
export interface Failure {
  code: string
  /** What happened, fit for a log. */
  message: string
  /** What a person can do, if Sluice cannot get past it. */
  remedy: string
  isRetryable: boolean
  /** How long the provider asked to wait before a retry. */
  waitMs?: number | undefined
}

const MAX_DETAIL = 500
const MAX_BODY = 20_000
/** Where providers put their words. Other fields may echo the request, which can say anything. */
const ERROR_FIELDS = ['error', 'message', 'detail', 'code', 'metadata', 'raw', 'response']

const NEVER_SENT = /^AI_(InvalidArgument|InvalidPrompt|UnsupportedFunctionality|LoadAPIKey|LoadSetting)Error$/

export function diagnose(error: unknown, { name, keyVariable }: Model): Failure {
  // By shape: a model that was passed in code may come with its own copy of the SDK.
  const fields = Object(error) as Partial<APICallError>
  const { statusCode: status = 0, url, isRetryable, responseHeaders, responseBody, cause } = fields
  const key = keyVariable && process.env[keyVariable]?.trim()
  const said = `${messageOf(error)}${cause && status < 300 && status > 0 ? `: ${messageOf(cause)}` : ''}`
  // The SDK gives only the HTTP status for a body that it does not know, such as Gemini's list of errors.
  const words = [said, ...wordsIn(status >= 300 ? parseBody(responseBody) : error)]
  const limit = limitIn(words.map((text) => text.slice(0, MAX_BODY)).join('\n'))
  const shown =
    (limit && words.find((text) => limitIn(text.slice(0, MAX_BODY)) === limit && text.includes(' '))) || said
  const detail = (key ? shown.replaceAll(key, '[key]') : shown).slice(0, MAX_DETAIL).replace(/[.\s]+$/, '')
  const failure = (code: string, what: string, remedy: string, retry = false): Failure => {
    return { code, message: `${what}: ${detail}.`, remedy, isRetryable: retry, waitMs: retryAfter(responseHeaders) }
  }

  if (codeOf(error) === 'REPLY_TOO_LONG') return failure('REPLY_TOO_LONG', `${name} did not stop`, '')
  if (NEVER_SENT.test(Object(error).name)) {
    return failure('BAD_CONFIG', `No request to ${name} can be made`, "Check the model's options.")
  }
  if (status === 401 || status === 403) {
    const remedy = keyVariable
      ? `Check the key in ${keyVariable}.`
      : 'Name the variable with the key in model.apiKeyEnv.'
    return failure('MODEL_UNAUTHORIZED', `The provider of ${name} refused access (${status})`, remedy)
  }
  if (status === 413 && limit === 'rate') {
    const remedy = "Lower model.contextTokens or model.maxOutputTokens, or raise the provider's limit."
    return failure('RATE_LIMITED', `One request is more than the rate limit of ${name} allows`, remedy)
  }
  if (status === 429) return failure('RATE_LIMITED', `${name} is rate limited`, 'Try again later.', isRetryable ?? true)
  if (limit === 'rate') return failure('RATE_LIMITED', `${name} is rate limited`, 'Try again later.', true)
  if (limit === 'output') {
    return failure('MODEL_FAILED', `${name} cannot give so long a reply`, 'Lower model.maxOutputTokens.')
  }
  if (status === 413 || limit === 'context') {
    const remedy = 'Shorten the message, offer fewer tools, or use a model with a larger context.'
    return failure('CONTEXT_OVERFLOW', `The request does not fit the context of ${name}`, remedy)
  }
  if (status >= 300) {
    const remedy = isRetryable ? 'Try again later.' : "Check the model's name, baseURL and options."
    return failure('MODEL_FAILED', `The request to ${name} failed (${status})`, remedy, isRetryable)
  }
  if (url && !status) {
    const remedy = 'Check model.baseURL, and that the server is running.'
    return failure('MODEL_UNREACHABLE', `Cannot reach ${URL.parse(url)?.origin}`, remedy, isRetryable)
  }
  return failure('STREAM_CUT', `The reply of ${name} was cut off`, 'Send the message again.', true)
}

function parseBody(body = ''): unknown {
  try {
    return JSON.parse(body)
  } catch {
    return body
  }
}

function wordsIn(value: unknown, depth = 5): string[] {
  if (typeof value === 'string') return [value]
  if (typeof value !== 'object' || value === null || !depth) return []
  const parts = Array.isArray(value) ? value.slice(0, 3) : ERROR_FIELDS.map((field) => Reflect.get(value, field))
  return parts.flatMap((part) => wordsIn(part, depth - 1))
}

/** `Retry-After` is in seconds or a date. OpenAI adds a header in milliseconds. */
function retryAfter(headers: Record<string, string> = {}): number | undefined {
  const { 'retry-after-ms': ms, 'retry-after': after = '' } = headers
  const waits = [Number(ms || NaN), Number(after || NaN) * 1000, Math.max(0, Date.parse(after) - Date.now())]
  return waits.find((wait) => wait >= 0)
}
