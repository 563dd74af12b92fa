import { randomUUID } from 'node:crypto'
import type { JsonValue, SandboxMode } from '@sluice/core'
import { messageOf, ScopedEvents, untilAborted, waterfall } from '@sluice/core/internal'
import type { Agent, Session } from '@sluice/session'
import { type Context, Service } from 'cordis'

const OUTCOMES = ['allowed-once', 'rejected', 'cancelled', 'unavailable'] as const

/** Only `allowed-once` lets the call run. */
export type ApprovalOutcome = (typeof OUTCOMES)[number]

export interface ApprovalRequest {
  readonly id: string
  readonly callId: string
  /** The tool's name. */
  readonly name: string
  /** Exactly what the tool would be called with. */
  readonly arguments: JsonValue
  readonly reason: string
  readonly agent?: Agent | undefined
  readonly session?: Session | undefined
  /** Aborts when the answer is no longer wanted. */
  readonly signal: AbortSignal
}

declare module 'cordis' {
  interface Context {
    approval: Approval
  }
  interface Events {
    /** Answer it, or call `next` to leave it to another listener. If none answers, it is `unavailable`. */
    'approval/request'(request: ApprovalRequest, next: () => Promise<ApprovalOutcome>): Promise<ApprovalOutcome>
  }
}

declare module '@sluice/session' {
  interface SessionEvents {
    'approval/asked': { id: string; callId: string; name: string; arguments: JsonValue; reason: string }
    'approval/decided': { id: string; callId: string; outcome: ApprovalOutcome }
    /** The session changed its file mode. That cancels its open questions, which were asked under the old one. */
    'sandbox/mode': { mode: SandboxMode }
  }
}

/** Puts a question to whoever listens for `approval/request`, and logs it with its answer. */
export class Approval extends Service {
  private readonly events: ScopedEvents

  constructor(ctx: Context) {
    super(ctx, 'approval')
    this.events = new ScopedEvents(ctx)
  }

  async request(question: Omit<ApprovalRequest, 'id'>): Promise<ApprovalOutcome> {
    const modeChanged = new AbortController()
    const signal = AbortSignal.any([question.signal, modeChanged.signal])
    const request = Object.freeze({ ...question, signal, id: randomUUID() })
    const { id, callId, name, reason, session = request.agent?.session } = request
    const unsubscribe = session?.subscribe(({ type }) => {
      if (type === 'sandbox/mode') modeChanged.abort()
    })
    session?.append('approval/asked', { id, callId, name, arguments: request.arguments, reason })
    const outcome = await this.ask(request)
    unsubscribe?.()
    session?.append('approval/decided', { id, callId, outcome })
    return outcome
  }

  private async ask(request: ApprovalRequest): Promise<ApprovalOutcome> {
    const { signal } = request
    try {
      signal.throwIfAborted()
      const listeners = this.events.listeners('approval/request', request.agent)
      const answer = waterfall(listeners, [request], (): ApprovalOutcome => 'unavailable')
      const outcome = await untilAborted(answer, signal)
      signal.throwIfAborted()
      if (OUTCOMES.includes(outcome)) return outcome
      throw new Error(`it answered ${String(outcome)}, which is none of ${OUTCOMES.join(', ')}`)
    } catch (error) {
      if (signal.aborted) return 'cancelled'
      this.events.warn(`An approval/request listener failed, so ${request.name} was refused: ${messageOf(error)}`)
      return 'unavailable'
    }
  }
}

export default Approval
