import { randomUUID } from 'node:crypto'
import { SluiceError, type ToolSchema } from '@sluice/core'
import { Queue } from '@sluice/core/internal'
import type { GuestCall, PtcRuntime, RecordedStep, RunOutcome, StepInput, StepJournal } from '@sluice/ptc-runtime'
import type { Agent, Session } from '@sluice/session'
import type { CallOutcome, CallRequest, ConsentRequest } from '@sluice/tools/internal'
import { decide } from './consent.ts'
import { digestOf } from './digest.ts'
import type { CallQuestion, DispatchStart } from './events.ts'
import { type History, isSameCall, statusOf } from './history.ts'
import type { CallRecord } from './model-text.ts'
import { keepInDoubt, restore, store } from './outcomes.ts'

const STORE_CODES = ['STORE_FAILED', 'SESSION_LOST', 'SESSION_EXISTS']

let surroundings: { locale: string; timeZone: string } | undefined

/** What a program's dates and numbers depend on, besides its steps. */
export function currentSurroundings(): { locale: string; timeZone: string } {
  const { locale, timeZone } = (surroundings ??= new Intl.DateTimeFormat().resolvedOptions())
  return { locale, timeZone }
}

/** An agent that is made for one durable run. */
interface RunAgent extends Agent {
  readonly journal: Journal
}

export function journalOf(agent: Agent | undefined, callId: string): Journal | undefined {
  return agent?.id === callId ? (agent as Partial<RunAgent>).journal : undefined
}

/** Why the journal ended an attempt early. */
export type Stop =
  | { kind: 'paused'; question: CallQuestion }
  | { kind: 'diverged' }
  | { kind: 'store-failed'; message: string }

export type JournaledCall = Pick<CallRequest, 'known' | 'consent' | 'sending'> & {
  /** Records how it ended, and returns what the program is to hear. */
  settled(outcome: CallOutcome): CallOutcome
}

/** Records one attempt at a run, and holds it to what earlier attempts did. */
export class Journal implements StepJournal {
  readonly session: Session
  readonly history: History
  readonly isDryRun: boolean
  readonly replay: readonly RecordedStep[]
  /** For each step so far, how many calls had a result. */
  readonly deliveries: number[]
  stop: Stop | undefined
  /** Whether this attempt has taken a call to the gate. */
  hasCalled = false
  /** Set once the program has run. */
  ran: { outcome: RunOutcome; calls: CallRecord[] } | undefined

  readonly #abort: (reason: Error) => void
  readonly #undelivered = new Queue<{ call: number; outcome: CallOutcome }>()
  #canReplay = false
  #settled = 0
  #onSettled: (() => void) | undefined

  constructor(session: Session, history: History, isDryRun: boolean, abort: (reason: Error) => void) {
    this.session = session
    this.history = history
    this.isDryRun = isDryRun
    this.replay = history.steps
    this.deliveries = history.steps.map((step) => step.settled)
    this.#abort = abort
  }

  /** Returns what the runtime should record its steps in, if it can. */
  begin({ replayObstacle }: PtcRuntime): StepJournal | undefined {
    if (replayObstacle && (this.isDryRun || this.history.start)) {
      const what = this.history.start ? 'This run cannot be resumed here' : 'A dry run is not possible'
      throw new SluiceError(`${what}, because ${replayObstacle}.`, 'NOT_REPLAYABLE')
    }
    const start = { ...currentSurroundings(), ...(replayObstacle && { replayObstacle }) }
    if (!this.history.start) this.session.append('run/started', start)
    this.#canReplay = !replayObstacle
    return this.#canReplay ? this : undefined
  }

  /** The tools that the program was first told of. It can still call one that has gone since. */
  boundNames(): string[] {
    const [first] = this.replay
    const bindings = first && (JSON.parse(first.input) as StepInput).start?.bindings
    return bindings?.flatMap(({ names, unlisted }) => [...names, ...unlisted]) ?? []
  }

  record(step: RecordedStep): void {
    this.session.append('run/step', step)
    this.deliveries.push(step.settled)
    while ((this.#undelivered.peek()?.call ?? Infinity) <= step.settled) this.#undelivered.shift()
  }

  /** A write that the program has not made again by now could come later, under another number, and run twice. */
  caughtUp(made: number): void {
    if (made < this.history.lastCall) this.#halt({ kind: 'diverged' })
  }

  /** Only calls that start early can have come from a step in which the program ended. */
  endedInReplay(held: readonly GuestCall[]): void {
    const before = this.replay.at(-1)?.made ?? 0
    const calls = new Map(held.map(([id, , name, args]) => [id + 1, { name, arguments: args }]))
    for (const past of this.history.calls.values()) {
      const call = calls.get(past.number)
      if (past.number > before && !(call && isSameCall(past, call))) return this.#halt({ kind: 'diverged' })
    }
  }

  /** A call whose result is in a recorded step. */
  replayed(number: number, call: DispatchStart): CallRecord {
    const past = this.history.calls.get(number)
    this.#settled = number
    if (!past || !isSameCall(past, call)) this.#halt({ kind: 'diverged' })
    const status = (past && statusOf(past)) ?? 'ok'
    const args = past?.outcome?.arguments ?? call.arguments
    return { name: call.name, arguments: args, status, wrote: Boolean(past?.sendings) }
  }

  /** A call that still needs its result: from the record if it is there, and else from the gate. */
  follow(number: number, call: DispatchStart, entry: { schema: ToolSchema } | undefined): JournaledCall {
    const { session, history } = this
    const past = history.calls.get(number)
    this.hasCalled = true
    if (past && !isSameCall(past, call)) this.#halt({ kind: 'diverged' })
    if (entry && !this.stop && !history.digests.has(call.name)) {
      history.digests.set(call.name, digestOf(entry.schema))
      session.append('run/tool', { name: call.name, digest: digestOf(entry.schema) })
    }

    const known = past?.outcome && restore(past.outcome, past.sendings > 0)
    const isRetry = !known && Boolean(past?.sendings)
    let planIndex: number | undefined
    let hasIntent = false
    return {
      known,
      consent: async (request) => {
        const checked = { ...call, arguments: request.arguments }
        const verdict = await decide(this, number, checked, request)
        if (verdict.outcome === 'unavailable') return this.#pause(number, checked, verdict.reason, request)
        planIndex = verdict.planIndex
        return verdict.outcome
      },
      sending: () => {
        hasIntent = true
        this.#keepUndelivered()
        session.append('run/intent', { call: number, ...(planIndex !== undefined && { planIndex }) })
      },
      settled: (given) => {
        const outcome = isRetry ? keepInDoubt(given) : given
        if (hasIntent) this.#concludeWrite(number, given.wrote ? outcome : given)
        else if (!known && !isRetry) this.#concludeUnsent(number, outcome)
        this.#settled = number
        this.#onSettled?.()
        return outcome
      },
    }
  }

  /** Adds to `calls` the writes of earlier attempts that this one did not get as far as. */
  finished(outcome: RunOutcome, calls: CallRecord[]): void {
    for (const call of this.history.records(calls.length)) if (call.wrote) calls.push(call)
    this.ran = { outcome, calls }
    if (outcome.error?.kind === 'diverged') this.stop ??= { kind: 'diverged' }
  }

  #concludeWrite(call: number, outcome: CallOutcome): void {
    const { error } = outcome.result
    if (!outcome.wrote) this.session.append('run/unsent', { call })
    else if (outcome.status !== 'in-doubt') this.session.append('run/outcome', store(call, outcome))
    if (!outcome.wrote && error && STORE_CODES.includes(error.info.code)) {
      return this.#halt({ kind: 'store-failed', message: error.message })
    }
    // Until this is on disk, a crash leaves the write in doubt. If it fails, so does the next write or the run's end.
    this.session.flush().catch(() => {})
  }

  #concludeUnsent(call: number, outcome: CallOutcome): void {
    if (outcome.status === 'denied' || outcome.status === 'planned') {
      this.session.append('run/outcome', store(call, outcome))
    } else if (this.#canReplay) {
      this.#undelivered.push({ call, outcome })
    }
  }

  /** Results that no step holds yet. Read again after a later write, they could tell another story. */
  #keepUndelivered(): void {
    for (let next = this.#undelivered.shift(); next; next = this.#undelivered.shift()) {
      this.session.append('run/outcome', store(next.call, next.outcome))
    }
  }

  async #pause(
    number: number,
    call: DispatchStart,
    reason: string,
    { signal }: ConsentRequest,
  ): Promise<'unavailable'> {
    if (!this.#canReplay) return 'unavailable'
    // Earlier calls finish first, so that pausing never cuts a write in half.
    while (this.#settled < number - 1) await new Promise<void>((resolve) => (this.#onSettled = resolve))
    if (signal.aborted) return 'unavailable'
    this.#keepUndelivered()
    const id = this.history.questionAbout(number, call)?.id ?? randomUUID()
    const question = { kind: 'approval', id, call: number, name: call.name, arguments: call.arguments, reason } as const
    this.#halt({ kind: 'paused', question })
    return 'unavailable'
  }

  #halt(stop: Stop): void {
    this.stop ??= stop
    this.#abort(new Error(stop.kind === 'paused' ? 'it waits for a person.' : 'it cannot go on safely.'))
  }
}
