import { createMcpHandler, isLegacyRequest, PARSE_ERROR, readRequestBody } from '@modelcontextprotocol/server'
import { isJsonObject } from '@sluice/core/internal'
import { type Host, tooLarge } from '../endpoint.ts'
import { authInfoOf, ownerFor, visitorIn } from '../owner.ts'
import { refusal } from './refusal.ts'
import { type Change, type Exchange, type SessionLimits, Sessions } from './sessions.ts'

type Handler = ReturnType<typeof createMcpHandler>

export interface RouterLimits extends SessionLimits {
  maxMessageBytes: number
}

/** Reads a request's body once, and hands it to the protocol generation that it belongs to. */
export class Router {
  readonly #host: Host
  readonly #limits: RouterLimits
  readonly #share: number
  readonly #sessions: Sessions
  readonly #stateless: Handler
  /** By owner. A handler tells all its subscribers of a change, so each owner has their own. */
  readonly #subscribers = new Map<string, { handler: Handler; open: number }>()
  #subscriptions = 0

  /** `share` is how many sessions one user may hold, and how many subscriptions. */
  constructor(host: Host, limits: RouterLimits, share: number) {
    this.#host = host
    this.#limits = limits
    this.#share = share
    this.#sessions = new Sessions((visitor) => host.createServer('connection', 'legacy', visitor), limits, share)
    this.#stateless = this.#createHandler()
  }

  async handle(arrived: Omit<Exchange, 'parsedBody'>): Promise<Response> {
    const { request, visitor } = arrived
    const { maxMessageBytes } = this.#limits
    let parsedBody: unknown
    if (request.method === 'POST') {
      try {
        const body = await readRequestBody(request, maxMessageBytes)
        if (body.tooLarge) return refusal(413, tooLarge(maxMessageBytes))
        parsedBody = JSON.parse(body.text)
      } catch {
        return refusal(400, 'The body is not JSON. Send one JSON-RPC message.', { code: PARSE_ERROR })
      }
    }
    if (await isLegacyRequest(request, parsedBody)) return this.#sessions.handle({ ...arrived, parsedBody })
    const subscribes = isJsonObject(parsedBody) && parsedBody.method === 'subscriptions/listen'
    const handler = subscribes ? this.#subscribe(arrived) : this.#stateless
    if (handler) return handler.fetch(request, { parsedBody, authInfo: authInfoOf(visitor) })
    const message = `The gateway is at its limit of ${this.#limits.maxSessions} subscriptions. Close one, or try later.`
    return refusal(503, message, { headers: { 'Retry-After': '5' } })
  }

  /** Without an owner, everyone hears of it. */
  notify(change: Change, owner: string | undefined): void {
    this.#sessions.notify(change, owner)
    for (const [each, { handler }] of this.#subscribers) if ((owner ?? each) === each) handler.notify[change]()
  }

  async close(): Promise<void> {
    const handlers = [this.#stateless, ...this.#subscribers.values().map(({ handler }) => handler)]
    await Promise.all([this.#sessions.close(), ...handlers.map((handler) => handler.close())])
  }

  #subscribe({ visitor, ended }: Pick<Exchange, 'visitor' | 'ended'>): Handler | undefined {
    if (this.#subscriptions >= this.#limits.maxSessions) return undefined
    const owner = ownerFor(visitor)
    const own = this.#subscribers.get(owner) ?? { handler: this.#createHandler(), open: 0 }
    this.#subscribers.set(owner, own)
    own.open++
    this.#subscriptions++
    void ended.then(() => {
      this.#subscriptions--
      if (--own.open === 0) this.#subscribers.delete(owner)
    })
    return own.handler
  }

  #createHandler(): Handler {
    return createMcpHandler(({ authInfo }) => this.#host.createServer('request', 'modern', visitorIn(authInfo)), {
      legacy: 'reject',
      maxSubscriptions: this.#share,
      // A stream has keep-alives, and a silent response is cut by proxies and by Node's own `fetch`.
      responseMode: 'sse',
    })
  }
}
