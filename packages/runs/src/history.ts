import type { ContentBlock, JsonValue } from '@sluice/core'
import { stringifyJson } from '@sluice/core/internal'
import type { RecordedStep } from '@sluice/ptc-runtime'
import type { SessionEvent, SessionEvents } from '@sluice/session'
import type { CallStatus } from '@sluice/tools'
import type { Answer, CallQuestion, PlannedWrite, Question, RunStart, StoredOutcome } from './events.ts'
import type { CallRecord } from './model-text.ts'

export interface CallHistory {
  readonly number: number
  readonly name: string
  readonly arguments: JsonValue
  /** How many times it may have reached its tool. */
  sendings: number
  /** The entry of the plan that it used up. */
  planIndex?: number | undefined
  outcome?: StoredOutcome
  /** What the log has, which a listener may have redacted. */
  logged?: { isError: boolean; content: ContentBlock[] }
}

export function isSameCall(a: PlannedWrite, b: PlannedWrite): boolean {
  return a.name === b.name && stringifyJson(a.arguments) === stringifyJson(b.arguments)
}

/** It was sent, and neither its tool nor a person has said how that ended. */
export function isInDoubt(call: CallHistory): boolean {
  return call.sendings > 0 && !call.outcome
}

export function statusOf(call: CallHistory): CallStatus | undefined {
  if (call.outcome) return call.outcome.status
  if (call.sendings) return 'in-doubt'
  return call.logged && (call.logged.isError ? 'failed' : 'ok')
}

/** A run's state, folded from its events. Events of types that it does not know are passed over. */
export class History {
  request: SessionEvents['run/requested'] | undefined
  start: RunStart | undefined
  readonly steps: RecordedStep[] = []
  readonly calls = new Map<number, CallHistory>()
  readonly digests = new Map<string, string>()
  /** What the run waits for now. */
  open: Question[] = []
  plan: Extract<Question, { kind: 'plan' }> | undefined
  /** The first entry of the plan that no write has used up or passed. */
  planPosition = 0
  /** How the last attempt ended, unless it is still going or its host died. */
  end: SessionEvents['run/ended'] | undefined
  /** By call. An entry goes when its answer is used. */
  readonly #questions = new Map<number, CallQuestion>()
  readonly #answers = new Map<string, Answer>()

  constructor(events: readonly SessionEvent[] = []) {
    for (const event of events) this.apply(event)
  }

  get isDryRun(): boolean {
    return this.request?.dryRun === true && !this.plan
  }

  /** How many calls have their result in a recorded step. */
  get delivered(): number {
    return this.steps.at(-1)?.settled ?? 0
  }

  /** The number of the last call that was sent. */
  get lastSent(): number {
    return this.calls.values().reduce((last, call) => (call.sendings ? Math.max(last, call.number) : last), 0)
  }

  /** The number of the last call that reached the gate. */
  get lastCall(): number {
    return this.calls.keys().reduce((last, number) => Math.max(last, number), 0)
  }

  /** The question about exactly this call, if it has not been used up. */
  questionAbout(number: number, call: PlannedWrite): CallQuestion | undefined {
    const question = this.#questions.get(number)
    return question && isSameCall(question, call) ? question : undefined
  }

  /** A permission expires. A refusal does not. */
  decisionOn(question: Question | undefined): Answer['decision'] | undefined {
    const answer = question && this.#answers.get(question.id)
    const isPermission = answer?.decision === 'approve' || answer?.decision === 'retry'
    return isPermission && answer.expiresAt <= Date.now() ? undefined : answer?.decision
  }

  hasExpired(question: Question | undefined): boolean {
    return question !== undefined && this.#answers.has(question.id) && !this.decisionOn(question)
  }

  records(after = 0): CallRecord[] {
    return [...this.calls.values()].flatMap((call) => {
      const status = call.number > after && statusOf(call)
      return status ? [{ name: call.name, arguments: call.arguments, status, wrote: call.sendings > 0 }] : []
    })
  }

  apply({ type, data }: SessionEvent): void {
    switch (type) {
      case 'run/requested':
        this.request = data
        break
      case 'tool/ptc-dispatch-start': {
        const number = numberOf(data.subCallId)
        const sendings = this.calls.get(number)?.sendings ?? 0
        this.calls.set(number, { number, name: data.name, arguments: data.arguments, sendings })
        break
      }
      case 'tool/ptc-dispatch': {
        const call = this.calls.get(numberOf(data.subCallId))
        if (call && data.error?.code !== 'ABORTED_BEFORE_DISPATCH') call.logged = data
        break
      }
      case 'approval/decided':
        if (this.#questions.get(numberOf(data.callId))?.id === data.id) this.#questions.delete(numberOf(data.callId))
        break
      case 'run/started':
        this.start = data
        break
      case 'run/step':
        this.steps.push(data)
        break
      case 'run/tool':
        this.digests.set(data.name, data.digest)
        break
      case 'run/intent': {
        const call = this.#call(data.call)
        call.sendings++
        call.planIndex = data.planIndex
        this.#questions.delete(data.call)
        if (data.planIndex !== undefined) this.planPosition = data.planIndex + 1
        break
      }
      case 'run/unsent': {
        const call = this.#call(data.call)
        call.sendings--
        if (call.planIndex === this.planPosition - 1) this.planPosition--
        break
      }
      case 'run/outcome':
        this.#call(data.call).outcome = data
        break
      case 'run/asked':
        this.open = data.questions
        for (const question of data.questions) {
          if (question.kind === 'plan') this.plan = question
          else this.#questions.set(question.call, question)
        }
        break
      case 'run/answered':
        this.#answers.set(data.id, data)
        break
      case 'run/rewound':
        this.end = undefined
        this.steps.length = data.steps
        // They were answered for a course that the run has now left.
        this.#questions.clear()
        for (const { number, sendings } of this.calls.values())
          if (number > data.calls && !sendings) this.calls.delete(number)
        break
      case 'run/resumed':
        this.open = []
        this.end = undefined
        break
      case 'run/ended':
        this.end = data
    }
  }

  /** Every journal event about a call comes after that call's start. */
  #call(number: number): CallHistory {
    const call = this.calls.get(number)
    if (call) return call
    throw new Error(`The journal speaks of call ${number}, which it does not have. The store is damaged.`)
  }
}

function numberOf(subCallId: string): number {
  return Number(subCallId.slice(subCallId.lastIndexOf(':') + 1))
}
