import { SluiceError } from '@sluice/core'
import { codeOf, messageOf, stringifyJson, untilAborted } from '@sluice/core/internal'
import {
  boundedBody,
  neverConnected,
  proxiedFetch,
  reasonOf,
  type Status,
  waitOutRateLimit,
} from '@sluice/upstream/internal'
import type { Route } from './api.ts'
import type { Tokens } from './oauth.ts'
import type { ApiRequest } from './request.ts'
import { type Answer, readBody } from './response.ts'
import type { Secrets } from './target.ts'

const MAX_RESPONSE_MEGABYTES = 64
const MAX_REDIRECTS = 10
const MAX_QUOTED_CHARACTERS = 500
export const CHECK_CREDENTIALS = 'Check the credentials in its config.'
const REDIRECTS = [301, 302, 303, 307, 308]

/** What all calls to one API share. */
export interface Service {
  status: Status
  secrets: Secrets
  tokens: Tokens
  timeoutMs: number
  /** What to do about a 401, where the config sends no Authorization header. */
  remedy: string
  /** It serves one user. An error's data is then redacted as its message is. */
  isPersonal?: boolean
}

interface CallOptions {
  id: string
  route: Route
  isRead: boolean
  signal: AbortSignal
}

/** One call, from its first request to its answer. A write is sent again only if the API has said that it did not act. */
export class Call {
  readonly #service: Service
  readonly #options: CallOptions
  readonly #deadline = new AbortController()
  readonly #signal: AbortSignal
  /** A request is out and has no answer that rules out its effect. */
  #mayHaveActed = false
  /** The API has acted, and has pointed to the result. Nothing that follows can prove the opposite. */
  #hasActed = false
  #hasLeftOrigin = false

  constructor(service: Service, options: CallOptions) {
    this.#service = service
    this.#options = options
    this.#signal = AbortSignal.any([options.signal, this.#deadline.signal])
  }

  /** Resolves with a successful answer. Any other throws, with a code that says whether the call may have had an effect. */
  async send(request: ApiRequest): Promise<Answer> {
    const { timeoutMs } = this.#service
    const reason = `there was none within ${timeoutMs} ms. Raise callTimeoutMs if it needs longer`
    const timer = setTimeout(() => this.#deadline.abort(new Error(reason)), timeoutMs)
    let answer: Answer
    try {
      const patience = { signal: this.#signal, maxWaitMs: timeoutMs }
      const response = await waitOutRateLimit(
        () => this.#authorize(request),
        patience,
        this.#options.isRead ? [429, 503] : [],
      )
      const { status, statusText, headers, url } = response
      const tooLarge = `its answer is larger than ${MAX_RESPONSE_MEGABYTES} MB. Ask for less at a time`
      const bytes = Buffer.from(await boundedBody(response, MAX_RESPONSE_MEGABYTES * 2 ** 20, tooLarge).arrayBuffer())
      answer = { status, statusText, headers, url: new URL(url), bytes }
    } catch (error) {
      throw this.#unanswered(error)
    } finally {
      clearTimeout(timer)
    }
    if (answer.status < 300) return answer
    throw this.#refused(answer)
  }

  /** A 401 proves that the request was not acted on, so it is sent once more with a new token. */
  async #authorize(request: ApiRequest): Promise<Response> {
    const { tokens } = this.#service
    if (!this.#options.route.takesToken) return this.#follow(request)
    const withToken = (token: string | undefined): Promise<Response> => {
      if (token) request.headers.set('authorization', `Bearer ${token}`)
      return this.#follow(request)
    }
    const token = await untilAborted(Promise.resolve(tokens.current()), this.#signal)
    const response = await withToken(token)
    if (response.status !== 401 || this.#hasActed || this.#hasLeftOrigin) return response
    this.#mayHaveActed = false
    const renewed = await untilAborted(tokens.replace(token), this.#signal)
    if (!renewed) return response
    await response.body?.cancel()
    return withToken(renewed)
  }

  async #follow(first: ApiRequest): Promise<Response> {
    this.#hasLeftOrigin = false
    for (let request = first, redirects = 0; ; redirects++) {
      const { method, url, headers, body } = request
      this.#signal.throwIfAborted()
      this.#mayHaveActed = true
      const response = await proxiedFetch(url, { method, headers, body, redirect: 'manual', signal: this.#signal })
      const next = redirects < MAX_REDIRECTS && this.#redirected(request, response)
      if (!next) return response
      await response.body?.cancel()
      // A GET that counts as a write may have done its work before it pointed elsewhere.
      this.#hasActed ||= !this.#options.isRead && (next.method === 'GET' || next.method === 'HEAD')
      request = next
    }
  }

  /** The request that a redirect asks for, if it is safe to make. */
  #redirected(request: ApiRequest, { status, headers: answered }: Response): ApiRequest | undefined {
    const location = answered.get('location')
    const url = REDIRECTS.includes(status) && location ? URL.parse(location, request.url.href) : null
    if (!url || url.username || url.password || ![request.url.protocol, 'https:'].includes(url.protocol))
      return undefined
    const onlyFetches = request.method === 'GET' || request.method === 'HEAD'
    // To a write, browsers answer these two with a GET, which would pass off some other page as its result.
    if (!onlyFetches && status < 303) return undefined
    const next = { ...request, url, headers: new Headers(request.headers) }
    if (!onlyFetches && status === 303) {
      Object.assign(next, { method: 'GET', body: undefined })
      next.headers.delete('content-type')
    }

    const inQuery = this.#options.route.supplied.filter((one) => one.in === 'query')
    if (url.origin === request.url.origin && !this.#hasLeftOrigin) {
      for (const { name, value } of inQuery) if (!url.searchParams.has(name)) url.searchParams.append(name, value)
      return next
    }
    if (!onlyFetches && status !== 303) return undefined
    const { secrets } = this.#service
    for (const [name, value] of [...url.searchParams]) if (secrets.areIn(value)) url.searchParams.delete(name, value)
    if (secrets.areIn(url.href)) return undefined
    this.#hasLeftOrigin = true
    return { ...next, headers: new Headers() }
  }

  #unanswered(error: unknown): SluiceError {
    const { id, signal } = this.#options
    const { status } = this.#service
    const reason = reasonOf(this.#signal.aborted ? this.#signal.reason : error)
    if (this.#hasActed || (this.#mayHaveActed && !neverConnected(error))) {
      return new SluiceError(status.describe(`gave no result for ${id}: ${reason}`), 'OUTCOME_UNKNOWN')
    }
    if (signal.aborted) return new SluiceError('The call was cancelled before it was sent.', 'ABORTED_BEFORE_DISPATCH')
    const [what, code] =
      codeOf(error) === 'LOGIN_REQUIRED'
        ? [`cannot be used: ${messageOf(error)}`, 'LOGIN_REQUIRED']
        : [`cannot be reached: ${reason}`, 'SERVER_UNAVAILABLE']
    return new SluiceError(`The call was not sent. ${status.describe(what)}`, code)
  }

  #refused(answer: Answer): SluiceError {
    const { id, isRead, route } = this.#options
    const { secrets, remedy, isPersonal } = this.#service
    const { status, statusText, headers } = answer
    const { value } = readBody(answer, true, secrets)
    const data = isPersonal ? secrets.inMessages.redactJson(value) : value
    const said = typeof data === 'string' ? data.replace(/\s+/g, ' ').trim() : data === null ? '' : stringifyJson(data)
    const location = REDIRECTS.includes(status) && URL.parse(headers.get('location') ?? '', answer.url.href)
    const wait = headers.get('retry-after')
    const advice = [
      status === 401 && !this.#hasLeftOrigin && (route.takesToken ? remedy : CHECK_CREDENTIALS),
      location && `The redirect to ${location.origin}${location.pathname} was not followed.`,
      wait && `It asks to wait (Retry-After: ${wait}).`,
    ].filter(Boolean)
    const quoted = secrets.inMessages.redact(said).slice(0, MAX_QUOTED_CHARACTERS).toWellFormed()
    const heading = `answered ${id} with HTTP ${status} ${statusText}`.trim()
    const message = this.#service.status.describe([`${heading}.`, ...advice, quoted].join(' ').trim())
    // A 302 may lead to the result of the write, or to a sign-in page.
    const isInDoubt = !isRead && (this.#hasActed || status >= 500 || status === 302 || status === 303)
    const code = isInDoubt ? 'OUTCOME_UNKNOWN' : status === 401 ? 'LOGIN_REQUIRED' : 'TOOL_ERROR'
    return Object.assign(new SluiceError(message, code), { status, data })
  }
}
