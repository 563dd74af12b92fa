import { Answers, type Call, type Decision } from '@sluice/approval/internal'
import type { ContentBlock, ErrorInfo, JsonObject } from '@sluice/core'
import type { RecordedStep } from '@sluice/ptc-runtime'
import type { SessionEvent, SessionEvents } from '@sluice/session'
import type { CallStatus } from '@sluice/tools'
import { PAUSED } from '@sluice/tools/internal'
import type { Plan, Question, RunStart, StoredOutcome } from './events.ts'
import type { CallRecord } from './model-text.ts'
import { failureClassOf } from './report.ts'

export interface PastCall extends Readonly<Call> {
  readonly number: number
  /** How many times it may have reached its tool. */
  sendings: number
  /** The entry of the plan that it used up. */
  planIndex?: number | undefined
  /** The groups that had to approve it. */
  approvers?: string[] | undefined
  outcome?: StoredOutcome
  /** What the log has, which a listener may have redacted. */
  logged?: { isError: boolean; content: ContentBlock[]; error?: ErrorInfo }
}

/** It was sent, and neither its tool nor a person has said how that ended. */
export function isInDoubt(call: PastCall): boolean {
  return call.sendings > 0 && !call.outcome
}

export function statusOf(call: PastCall): CallStatus | undefined {
  if (call.outcome) return call.outcome.status
  if (call.sendings) return 'in-doubt'
  return call.logged && (call.logged.isError ? 'failed' : 'ok')
}

/** A run's state, folded from its events. Events of types that it does not know are passed over. */
export class History {
  readonly runId: string
  request: SessionEvents['run/requested'] | undefined
  start: RunStart | undefined
  readonly steps: RecordedStep[] = []
  /** What a dry run did after its first planned write. */
  dryRunSteps: RecordedStep[] = []
  readonly calls = new Map<number, PastCall>()
  readonly digests = new Map<string, string>()
  readonly servers = new Map<string, JsonObject>()
  /** The tools that its conversation had called. */
  readonly seen = new Set<string>()
  readonly answers = new Answers()
  /** What the run waits for now. */
  open: Question[] = []
  plan: Plan | undefined
  /** How the last attempt ended, unless it is still going or its host died. */
  end: SessionEvents['run/ended'] | undefined

  constructor(runId: string, events: readonly SessionEvent[] = []) {
    this.runId = runId
    for (const event of events) this.apply(event)
  }

  get isDryRun(): boolean {
    return this.request?.dryRun === true && !this.plan
  }

  /** The program as it was sent. */
  get program(): { code: string; description?: string } {
    const { code = '', description } = JSON.parse(this.request?.arguments ?? '{}') as Record<string, unknown>
    return { code: typeof code === 'string' ? code : '', ...(typeof description === 'string' && { description }) }
  }

  /** The conversation whose agent made the run. Only that agent can take it further. */
  get agentId(): string | undefined {
    return this.request?.agentId
  }

  /** Why the run can never be resumed, if it cannot. */
  get obstacle(): string | undefined {
    return this.request ? this.start?.replayObstacle : 'its program was not recorded'
  }

  /** Whether the last attempt reached the run's end, so that another would get no further. */
  get hasEnded(): boolean {
    const { status, error } = this.end?.result ?? {}
    // An agent's model hears of any failure, and moves on.
    if (status === 'failed' && this.agentId) return true
    return status === 'failed' ? failureClassOf(error?.kind) !== 'interruption' && !this.findRewind() : status === 'ok'
  }

  /** How many calls have their result in a recorded step. */
  get delivered(): number {
    return this.steps.at(-1)?.settled ?? 0
  }

  /** The number of the last call that reached the gate. */
  get lastCall(): number {
    return this.calls.keys().reduce((last, number) => Math.max(last, number), 0)
  }

  callIdOf(number: number): string {
    return callIdOf(this.runId, number)
  }

  decisionOn({ id }: Question): Decision | undefined {
    return this.answers.answerTo(id)?.decision
  }

  /** For a run that failed after it heard of a write in doubt: the point just before it heard. */
  findRewind(): SessionEvents['run/rewound'] | undefined {
    if (this.end?.result.status !== 'failed' || this.answers.stop) return undefined
    const { steps, delivered } = this
    const lastSent = this.calls.values().reduce((last, call) => (call.sendings ? Math.max(last, call.number) : last), 0)
    for (const call of this.calls.values()) {
      if (!isInDoubt(call) || call.number > delivered) continue
      const index = steps.findIndex((step) => step.settled >= call.number)
      const made = steps[index]?.made ?? 0
      // A later write means that the program heard of the doubt and went on. That cannot be taken back.
      if (lastSent <= made) return { steps: index, calls: made }
    }
    return undefined
  }

  records(after = 0): CallRecord[] {
    return [...this.calls.values()].flatMap((call) => {
      const status = call.number > after && statusOf(call)
      return status ? [{ name: call.name, arguments: call.arguments, status, wrote: call.sendings > 0 }] : []
    })
  }

  apply(event: SessionEvent): void {
    const { type, data } = event
    this.answers.apply(event)
    switch (type) {
      case 'run/requested':
        this.request = data
        break
      case 'tool/ptc-dispatch-start': {
        const number = numberOf(data.subCallId)
        const { sendings = 0, planIndex, approvers } = this.calls.get(number) ?? {}
        this.calls.set(number, { number, name: data.name, arguments: data.arguments, sendings, planIndex, approvers })
        break
      }
      case 'tool/decided': {
        const call = this.calls.get(numberOf(data.callId))
        if (call) call.approvers = data.approvers ?? call.approvers
        break
      }
      case 'tool/ptc-dispatch': {
        const call = this.calls.get(numberOf(data.subCallId))
        if (call && data.error?.code !== 'ABORTED_BEFORE_DISPATCH' && data.error?.code !== PAUSED) call.logged = data
        break
      }
      case 'run/started':
        this.start = data
        break
      case 'run/step':
        this.steps.push(data)
        break
      case 'run/tool':
        this.digests.set(data.name, data.digest)
        break
      case 'run/server':
        this.servers.set(data.name, data.identity)
        break
      case 'run/seen':
      case 'tool/result-read':
        for (const name of data.names) this.seen.add(name)
        break
      case 'run/intent': {
        const call = this.#call(data.call)
        call.sendings++
        this.answers.used(this.callIdOf(data.call))
        call.planIndex = data.planIndex ?? call.planIndex
        break
      }
      case 'run/unsent':
        this.#call(data.call).sendings--
        break
      case 'run/outcome':
        this.#call(data.call).outcome = data
        break
      case 'run/asked':
        this.open = data.questions
        for (const question of data.questions) {
          if (question.kind === 'plan') this.plan = question
          else this.answers.asked(this.callIdOf(question.call), question)
        }
        break
      case 'run/answered':
        this.answers.answered(data)
        if (data.stop) this.open = []
        break
      case 'run/rewound': {
        const dropped = this.steps.splice(data.steps)
        if (this.isDryRun) this.dryRunSteps = dropped
        this.end = undefined
        // They were answered for a course that the run has now left.
        this.answers.used()
        for (const { number, sendings } of this.calls.values())
          if (number > data.calls && !sendings) this.calls.delete(number)
        break
      }
      case 'run/resumed':
        this.open = []
        this.end = undefined
        break
      case 'run/ended':
        this.end = data
    }
  }

  /** Every journal event about a call comes after that call's start. */
  #call(number: number): PastCall {
    const call = this.calls.get(number)
    if (call) return call
    throw new Error(`The journal speaks of call ${number}, which it does not have. The store is damaged.`)
  }
}

export function callIdOf(runId: string, number: number): string {
  return number ? `${runId}:ptc:${number}` : runId
}

/** N of `RUN:ptc:N`, or 0 for the call that starts the program. */
export function numberOf(callId: string): number {
  const at = callId.lastIndexOf(':ptc:')
  return at < 0 ? 0 : Number(callId.slice(at + ':ptc:'.length))
}
