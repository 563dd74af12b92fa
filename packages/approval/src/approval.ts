import { randomUUID } from 'node:crypto'
import type { JsonValue, SandboxMode } from '@sluice/core'
import { messageOf, optionalService, ScopedEvents, untilAborted, waterfall } from '@sluice/core/internal'
import type { Agent, Session, User, UserInput } from '@sluice/session'
import { accountOf } from '@sluice/session/internal'
import { type Context, Service } from 'cordis'
import { type Answer, checkAnswer, type RecordedAnswer } from './answers.ts'
import { type Grant, Grants } from './grants.ts'
import type { Asker, Question } from './question.ts'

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
  /** Whom the call is for. */
  readonly user?: User | undefined
  /** Aborts when the answer is no longer wanted. */
  readonly signal: AbortSignal
  /**
   * Gives an answer that says more than an outcome can: its reach, its reason and who gave it. A function is first
   * given the whole question, with every call that waits together with this one. A listener returns what this returns.
   * The gate's requests all have it.
   */
  readonly answer?: (answer: Answer | Asker, signal?: AbortSignal) => Promise<ApprovalOutcome>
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

/** Asks people, logs what they say, and keeps their standing answers. */
export class Approval extends Service {
  private readonly events: ScopedEvents
  private readonly store: Grants

  constructor(ctx: Context) {
    super(ctx, 'approval')
    const sessions = optionalService(ctx, 'sessions')
    this.events = new ScopedEvents(ctx)
    this.store = new Grants(() => sessions()?.records)
  }

  /** The standing answers of one user or of all, oldest first. */
  async grants({ user }: { user?: UserInput | undefined } = {}): Promise<Grant[]> {
    return this.store.list(user === undefined ? undefined : accountOf(user))
  }

  /** Rejects with `GRANT_NOT_FOUND` if there is none, or if `user` is given and it is another's. */
  async revoke(id: string, { user }: { user?: UserInput | undefined } = {}): Promise<Grant> {
    return this.store.revoke(id, user === undefined ? undefined : accountOf(user))
  }

  /** Puts a question to whoever listens for `approval/request`, and logs it with its answer. */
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

/** What came of asking. A listener that only returns an outcome gives no `answer`. */
export interface Asked<Shown extends Question> {
  outcome: ApprovalOutcome
  answer?: Answer | undefined
  /** What the person saw, if that was more than the request itself. */
  shown?: Shown | undefined
}

/** Makes a request that can take a whole answer. `question` is called only if someone wants to see it. */
export async function requestAnswer<Shown extends Question>(
  approval: Approval | undefined,
  request: Omit<ApprovalRequest, 'id' | 'answer'>,
  question: () => Promise<Shown>,
): Promise<Asked<Shown>> {
  let said: Omit<Asked<Shown>, 'outcome'> = {}
  const take: ApprovalRequest['answer'] = async (given, signal = request.signal) => {
    const shown = typeof given === 'function' ? await question() : undefined
    const answer =
      typeof given !== 'function' ? given : signal.aborted ? undefined : await given(shown as Shown, signal)
    said = { answer: answer && checkAnswer(answer), shown }
    return outcomeOf(answer)
  }
  const outcome = (await approval?.request({ ...request, answer: take })) ?? 'unavailable'
  // An outer listener may have overruled the person.
  return outcome !== 'unavailable' && outcome === outcomeOf(said.answer) ? { outcome, ...said } : { outcome }
}

/** Answers a request by asking a person, also if it does not come from the gate. */
export async function answerBy(request: ApprovalRequest, ask: Asker): Promise<ApprovalOutcome> {
  const { name, arguments: args, reason, signal } = request
  if (request.answer) return request.answer(ask, signal)
  return outcomeOf(await ask({ kind: 'approval', calls: [{ name, arguments: args, reason }] }, signal))
}

/** With no answer, a run that can pause does so. */
export function outcomeOf(answer: Pick<Answer, 'decision'> | undefined): ApprovalOutcome {
  if (answer?.decision === 'approve') return 'allowed-once'
  return answer?.decision === 'deny' ? 'rejected' : 'unavailable'
}

/** A denial that an MCP client gave, which it can do without showing the question to anyone. */
export const VIA_CLIENT = 'client'

/** What a program and its model are told of a call that was not approved. */
export function explainRefusal(outcome: Exclude<ApprovalOutcome, 'allowed-once'>, answer?: RecordedAnswer): string {
  if (outcome === 'cancelled') return 'The question was cancelled before anyone answered.'
  if (outcome === 'unavailable')
    return 'It needs approval, and there is nobody to ask. The user can allow it in the config.'
  if (answer?.via === VIA_CLIENT) {
    return "The client declined it, perhaps without asking anyone. Do not retry it unchanged. Tell the user: if they saw no question, the gateway's log says how else to answer."
  }
  const reason = answer?.reason ? ` Their reason: ${answer.reason.trim().replace(/[^.!?]$/, '$&.')}` : ''
  if (answer?.stop) return `A person declined it, and stopped the run.${reason} Do not send the program again.`
  return `A person declined it.${reason} Do not retry it unchanged.`
}
