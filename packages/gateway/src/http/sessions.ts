import { randomUUID } from 'node:crypto'
import {
  isInitializeRequest,
  type Server,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server'
import { cancelledBy } from '../client-call.ts'
import { refusal } from './refusal.ts'

const SESSION_NOT_FOUND = -32001

export interface SessionLimits {
  maxSessions: number
  /** A session ends after this long with no request and no open stream. */
  idleMs: number
}

export interface Exchange {
  request: Request
  parsedBody: unknown
  /** Resolves when the response has ended, or the client has gone. */
  ended: Promise<unknown>
}

interface Session {
  readonly id: string
  readonly server: Server
  readonly transport: WebStandardStreamableHTTPServerTransport
  openExchanges: number
  expiry?: NodeJS.Timeout
}

/** The sessions of clients that speak a 2025 protocol, which needs one to cancel a run or hear of a change. */
export class Sessions {
  readonly #createServer: () => Server
  readonly #limits: SessionLimits
  /** Least recently used first. */
  readonly #sessions = new Map<string, Session>()

  constructor(createServer: () => Server, limits: SessionLimits) {
    this.#createServer = createServer
    this.#limits = limits
  }

  async handle(exchange: Exchange): Promise<Response> {
    const id = exchange.request.headers.get('mcp-session-id')
    if (isInitializeRequest(exchange.parsedBody) && id === null) return this.#open(exchange)
    if (id === null) return refusal(400, 'The Mcp-Session-Id header is missing. Send initialize first to get one.')
    const session = this.#sessions.get(id)
    if (session) return this.#pass(session, exchange)
    return refusal(404, 'Session not found. It has ended or expired: send initialize again.', {
      code: SESSION_NOT_FOUND,
    })
  }

  notifyToolsChanged(): void {
    // It fails only if the client has gone.
    for (const { server } of this.#sessions.values()) server.sendToolListChanged().catch(() => {})
  }

  notifyPromptsChanged(): void {
    for (const { server } of this.#sessions.values()) server.sendPromptListChanged().catch(() => {})
  }

  async close(): Promise<void> {
    await Promise.all([...this.#sessions.values()].map((session) => this.#end(session)))
  }

  async #open(exchange: Exchange): Promise<Response> {
    if (!this.#makeRoom()) {
      const message = `The gateway is at its limit of ${this.#limits.maxSessions} sessions, all in use. Close one, or try later.`
      return refusal(503, message, { headers: { 'Retry-After': '5' } })
    }
    const id = randomUUID()
    const transport = new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: () => id })
    // It counts as in use while it opens, so that nothing ends it to make room.
    const session: Session = { id, server: this.#createServer(), transport, openExchanges: 1 }
    this.#sessions.set(id, session)
    transport.onclose = () => this.#forget(session)
    transport.onmessage = (message) => {
      // A cancelled request gets no answer, so nothing else would end its stream.
      const cancelled = cancelledBy(message)
      if (cancelled !== undefined) transport.closeSSEStream(cancelled)
    }
    await session.server.connect(transport)
    session.openExchanges--
    const response = await this.#pass(session, exchange)
    if (!response.ok) await this.#end(session)
    return response
  }

  /** Many clients leave without ending their session, so the one that has been idle longest gives way. */
  #makeRoom(): boolean {
    if (this.#sessions.size < this.#limits.maxSessions) return true
    const idle = this.#sessions.values().find(({ openExchanges }) => openExchanges === 0)
    if (idle) void this.#end(idle)
    return idle !== undefined
  }

  #pass(session: Session, { request, parsedBody, ended }: Exchange): Promise<Response> {
    clearTimeout(session.expiry)
    session.openExchanges++
    void ended.then(() => {
      if (--session.openExchanges > 0 || !this.#sessions.delete(session.id)) return
      this.#sessions.set(session.id, session)
      session.expiry = setTimeout(() => void this.#end(session), this.#limits.idleMs).unref()
    })
    return session.transport.handleRequest(request, { parsedBody })
  }

  #end(session: Session): Promise<void> {
    this.#forget(session)
    return session.server.close()
  }

  #forget({ id, expiry }: Session): void {
    clearTimeout(expiry)
    this.#sessions.delete(id)
  }
}
