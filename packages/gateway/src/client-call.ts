import { randomUUID } from 'node:crypto'
import type { JSONRPCMessage, ProtocolEra, RequestId, ServerContext } from '@modelcontextprotocol/server'
import type { Visitor } from '@sluice/auth/internal'
import type { Context } from 'cordis'

const REMEMBERED_REQUESTS = 100

/** One `tools/call` of a client. */
export interface ClientCall {
  name: string
  arguments: Record<string, unknown>
  visitor: Visitor
  /** The context of the client's own scope. */
  caller: Context
  request: ServerContext['mcpReq']
  era: ProtocolEra
  /** Whether the client can show its user a form. */
  canElicit: boolean
  canOpenLinks: boolean
  /** A stateless request has none. */
  connection: Connection | undefined
  /** Over HTTP: aborts if the response can no longer reach the client. */
  dropped: AbortSignal | undefined
  /** Keeps the client's scope for work that goes on after the answer. */
  keepScopeFor(work: Promise<unknown>): void
}

/** What the gateway remembers of a client for as long as it is connected. */
export class Connection {
  readonly id = randomUUID()
  /** The tools that its programs have called. */
  readonly seen = new Set<string>()
  /** Its latest requests, each with what a cancellation that comes after the answer must do. */
  readonly #requests = new Map<RequestId, (() => void) | 'begun' | 'cancelled'>()

  /** Over HTTP a cancellation can overtake its request. */
  begin(id: RequestId): 'begun' | 'cancelled' {
    const state = this.#requests.get(id) === 'cancelled' ? 'cancelled' : 'begun'
    this.#remember(id, 'begun')
    return state
  }

  /** It can also cross the answer, and the client then throws that answer away. */
  onLateCancel(id: RequestId, listener: () => void): void {
    this.#remember(id, listener)
  }

  cancelled(id: RequestId): void {
    const state = this.#requests.get(id)
    if (typeof state === 'function') state()
    else if (!state) this.#remember(id, 'cancelled')
  }

  #remember(id: RequestId, state: (() => void) | 'begun' | 'cancelled'): void {
    this.#requests.delete(id)
    const [oldest = id] = this.#requests.set(id, state).keys()
    if (this.#requests.size > REMEMBERED_REQUESTS) this.#requests.delete(oldest)
  }
}

export function cancelledBy(message: JSONRPCMessage): RequestId | undefined {
  if (!('method' in message) || message.method !== 'notifications/cancelled') return undefined
  return message.params?.requestId as RequestId | undefined
}
