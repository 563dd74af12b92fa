import { randomUUID } from 'node:crypto'
import type { JSONRPCMessage, ProtocolEra, RequestId, ServerContext } from '@modelcontextprotocol/server'
import type { Context } from 'cordis'

const REMEMBERED_REQUESTS = 100

/** One `tools/call` of a client. */
export interface ClientCall {
  name: string
  arguments: Record<string, unknown>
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
  /** The lost runs that its model has been told of. */
  readonly told = new Set<string>()
  readonly #answered = new Map<RequestId, () => void>()

  /** A cancellation can cross the answer on its way, and the client then throws that answer away. */
  onLateCancel(id: RequestId, listener: () => void): void {
    this.#answered.set(id, listener)
    const [oldest = id] = this.#answered.keys()
    if (this.#answered.size > REMEMBERED_REQUESTS) this.#answered.delete(oldest)
  }

  cancelled(id: RequestId): void {
    this.#answered.get(id)?.()
  }
}

export function cancelledBy(message: JSONRPCMessage): RequestId | undefined {
  if (!('method' in message) || message.method !== 'notifications/cancelled') return undefined
  return message.params?.requestId as RequestId | undefined
}
