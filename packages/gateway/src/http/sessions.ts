import { randomUUID } from 'node:crypto'
import {
  isInitializeRequest,
  type Server,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server'
import type { Visitor } from '@sluice/auth/internal'
import { cancelledBy } from '../client-call.ts'
import { authInfoOf, ownerFor } from '../owner.ts'
import { refusal } from './refusal.ts'

const SESSION_NOT_FOUND = -32001

export type Change = 'toolsChanged' | 'promptsChanged'

export interface SessionLimits {
  maxSessions: number
  /** A session ends after this long with no request and no open stream. */
  idleMs: number
}

export interface Exchange {
  request: Request
  visitor: Visitor
  parsedBody: unknown
  /** Resolves when the response has ended, or the client has gone. */
  ended: Promise<unknown>
}

interface Session {
  readonly id: string
  readonly owner: string
  readonly server: Server
  readonly transport: WebStandardStreamableHTTPServerTransport
  openExchanges: number
  expiry?: NodeJS.Timeout
}

/** The sessions of clients that speak a 2025 protocol, which needs one to cancel a run or hear of a change. */
export class Sessions {
  readonly #createServer: (visitor: Visitor) => Server
  readonly #limits: SessionLimits
  /** How many one user may hold. */
  readonly #share: number
  /** Least recently used first. */
  readonly #sessions = new Map<string, Session>()

  constructor(createServer: (visitor: Visitor) => Server, limits: SessionLimits, share: number) {
    this.#createServer = createServer
    this.#limits = limits
    this.#share = share
  }

  async handle(exchange: Exchange): Promise<Response> {
    const id = exchange.request.headers.get('mcp-session-id')
    if (isInitializeRequest(exchange.parsedBody) && id === null) return this.#open(exchange)
    if (id === null) return refusal(400, 'The Mcp-Session-Id header is missing. Send initialize first to get one.')
    const session = this.#sessions.get(id)
    if (session?.owner === ownerFor(exchange.visitor)) return this.#pass(session, exchange)
    return refusal(404, 'Session not found. It has ended or expired: send initialize again.', {
      code: SESSION_NOT_FOUND,
    })
  }

  notify(change: Change, owner: string | undefined): void {
    for (const { server, owner: each } of this.#sessions.values()) {
      if ((owner ?? each) !== each) continue
      // It fails only if the client has gone.
      void (change === 'toolsChanged' ? server.sendToolListChanged() : server.sendPromptListChanged()).catch(() => {})
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#sessions.values()].map((session) => this.#end(session)))
  }

  async #open(exchange: Exchange): Promise<Response> {
    const owner = ownerFor(exchange.visitor)
    const obstacle = this.#makeRoom(owner)
    if (obstacle)
      return refusal(503, `${obstacle}, all in use. Close one, or try later.`, { headers: { 'Retry-After': '5' } })
    const id = randomUUID()
    const transport = new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: () => id })
    // It counts as in use while it opens, so that nothing ends it to make room.
    const session: Session = { id, owner, server: this.#createServer(exchange.visitor), transport, openExchanges: 1 }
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

  /**
   * Many clients leave without ending their session, so an idle one gives way: the oldest of whoever holds the most.
   * Nobody takes one from a user who holds no more than they do. Gives the limit that stands in the way, if one does.
   */
  #makeRoom(owner: string): string | undefined {
    const { maxSessions } = this.#limits
    const byOwner = Map.groupBy(this.#sessions.values(), (session) => session.owner)
    const held = (each: string): number => byOwner.get(each)?.length ?? 0
    const hasShare = held(owner) >= this.#share && this.#share < maxSessions
    if (!hasShare && this.#sessions.size < maxSessions) return undefined
    const [idle] = [...this.#sessions.values()]
      .filter((each) => each.openExchanges === 0 && (each.owner === owner || held(each.owner) > held(owner)))
      .sort((a, b) => held(b.owner) - held(a.owner))
    if (idle) return void this.#end(idle)
    return hasShare
      ? `You have your share of ${this.#share} sessions`
      : `The gateway is at its limit of ${maxSessions} sessions`
  }

  #pass(session: Session, { request, visitor, parsedBody, ended }: Exchange): Promise<Response> {
    clearTimeout(session.expiry)
    session.openExchanges++
    void ended.then(() => {
      if (--session.openExchanges > 0 || !this.#sessions.delete(session.id)) return
      this.#sessions.set(session.id, session)
      session.expiry = setTimeout(() => void this.#end(session), this.#limits.idleMs).unref()
    })
    return session.transport.handleRequest(request, { parsedBody, authInfo: authInfoOf(visitor) })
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
