import { randomUUID } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import { type Call, isSameCall, type RecordedAnswer } from '@sluice/approval/internal'
import { SluiceError } from '@sluice/core'
import { digestJson, Queue } from '@sluice/core/internal'
import type { GuestCall, PtcRuntime, RecordedStep, RunOutcome, StepInput, StepJournal } from '@sluice/ptc-runtime'
import type { Session } from '@sluice/session'
import type { Catalog } from '@sluice/tools'
import {
  type CallJournal,
  type CallOutcome,
  errorResult,
  hidesResult,
  isProgram,
  PAUSED,
  type PendingCall,
  type RunState,
  wasAllowed,
} from '@sluice/tools/internal'
import type { CallQuestion, PlannedWrite, StoredOutcome } from './events.ts'
import { type History, numberOf, statusOf } from './history.ts'
import type { CallRecord } from './model-text.ts'
import { hasPlaceholder, PlanFollower } from './plan.ts'
import { currentLocale, noteNamedServers, noteTool } from './setting.ts'

declare module '@sluice/tools/internal' {
  interface RunState {
    /** Only a durable run has one. */
    journal?: Journal
  }
}

const STORE_CODES = ['STORE_FAILED', 'SESSION_LOST', 'SESSION_EXISTS']

/** Why an attempt was ended early. */
export type Halt =
  | { kind: 'paused'; questions: CallQuestion[] }
  | { kind: 'stopped'; answer: RecordedAnswer }
  | { kind: 'diverged' }
  | { kind: 'store-failed'; message: string }

export interface JournaledCall extends CallJournal {
  /** Records how it ended, and returns what the program is to hear. */
  settled(outcome: CallOutcome): CallOutcome
}

interface JournalOptions {
  session: Session
  history: History
  run: RunState
  controller: AbortController
  /** Awaited before the first write of this attempt is sent. */
  beforeWrite: (() => Promise<void>) | undefined
}

/** Records one attempt at a run, and holds it to what earlier attempts did. */
export class Journal implements StepJournal {
  readonly isDryRun: boolean
  readonly replay: readonly RecordedStep[]
  readonly dryRunSteps: readonly RecordedStep[]
  /** For each step so far, how many calls had a result. */
  readonly deliveries: number[]
  /** In a dry run. A placeholder names its write by the place here, from 1. */
  readonly plannedWrites: PlannedWrite[] = []
  halt: Halt | undefined
  /** Whether this attempt has taken a call to the gate. */
  hasCalled = false
  /** Set once the program has run. */
  ran: { outcome: RunOutcome; calls: CallRecord[] } | undefined

  readonly #options: JournalOptions
  readonly #plan: PlanFollower | undefined
  /** The tools that earlier attempts sent a write to. */
  readonly #written: Set<string>
  readonly #undelivered = new Queue<{ call: number; outcome: CallOutcome }>()
  #canReplay = false
  #settled = 0
  #onSettled: (() => void) | undefined

  constructor(options: JournalOptions) {
    const { history, run } = (this.#options = options)
    this.isDryRun = history.isDryRun
    this.replay = history.steps
    this.dryRunSteps = history.dryRunSteps
    this.deliveries = history.steps.map((step) => step.settled)
    this.#plan = history.plan && new PlanFollower(history.plan, history.answers)
    for (const { planIndex, sendings, outcome } of history.calls.values()) {
      if (sendings) this.#plan?.use(planIndex)
      this.#plan?.noteResult(planIndex, outcome?.json)
    }
    this.#written = new Set(history.calls.values().flatMap(({ name, sendings }) => (sendings ? [name] : [])))
    run.journal = this
    run.entrance = { pause: (calls, signal) => this.#pause(0, calls, signal) }
    run.onStop = (answer) => this.#halt({ kind: 'stopped', answer })
  }

  /** Returns what the runtime should record its steps in, if it can. */
  begin({ replayObstacle }: PtcRuntime, code: string, catalog: Catalog): StepJournal | undefined {
    const { session, history } = this.#options
    if (replayObstacle && (this.isDryRun || history.start)) {
      const what = history.start ? 'This run cannot be resumed here' : 'A dry run is not possible'
      throw new SluiceError(`${what}, because ${replayObstacle}.`, 'NOT_REPLAYABLE')
    }
    if (!history.start) {
      history.start = { ...currentLocale(), ...(replayObstacle && { replayObstacle }) }
      session.append('run/started', history.start)
      noteNamedServers(session, history, code, catalog)
    }
    this.#canReplay = !replayObstacle
    return this.#canReplay ? this : undefined
  }

  /** Whether the run has sent or planned a write with this tool, so that no later mark makes it a read. */
  isWrite(name: string): boolean {
    return this.#written.has(name) || this.#plan?.has(name) === true
  }

  get isPaused(): boolean {
    return this.halt?.kind === 'paused'
  }

  /** Whether an earlier attempt sent a write. */
  get hasWritten(): boolean {
    return this.#written.size > 0
  }

  /** The tools that the program was first told of. It can still call one that has gone since. */
  boundNames(): string[] {
    const [first] = this.replay
    const bindings = first && (JSON.parse(first.input) as StepInput).start?.bindings
    return bindings?.flatMap(({ names, unlisted }) => [...names, ...unlisted]) ?? []
  }

  record(step: RecordedStep): void {
    this.#options.session.append('run/step', step)
    this.deliveries.push(step.settled)
    while ((this.#undelivered.peek()?.call ?? Infinity) <= step.settled) this.#undelivered.shift()
  }

  /** A write that the program has not made again by now could come later, under another number, and run twice. */
  caughtUp(made: number): void {
    if (made < this.#options.history.lastCall) this.#halt({ kind: 'diverged' })
  }

  /** Only calls that start early can have come from a step in which the program ended. */
  endedInReplay(held: readonly GuestCall[]): void {
    const before = this.replay.at(-1)?.made ?? 0
    const calls = new Map(held.map(([id, , name, args]) => [id + 1, { name, arguments: args }]))
    for (const past of this.#options.history.calls.values()) {
      const call = calls.get(past.number)
      if (past.number > before && !(call && isSameCall(past, call))) return this.#halt({ kind: 'diverged' })
    }
  }

  /** A call whose result is in a recorded step. The gate never sees it, so this tells the gate what it would know. */
  replayed(number: number, call: Call, catalog: Catalog): CallRecord {
    const { history, run } = this.#options
    const past = history.calls.get(number)
    this.#settled = number
    if (!past || !isSameCall(past, call)) this.#halt({ kind: 'diverged' })
    const status = (past && statusOf(past)) ?? 'ok'
    const wrote = Boolean(past?.sendings)
    const { name, arguments: args } = { ...call, ...past?.outcome }
    const code = past?.outcome?.code ?? past?.logged?.error?.code
    if (wrote || wasAllowed(status, code)) run.history.add(name)
    const isIdempotent = catalog.entries.get(name)?.tool.idempotent === true
    if (status === 'in-doubt' || (wrote && hidesResult(code)))
      run.addDoubt(history.callIdOf(number), call, isIdempotent)
    else if (wrote && status === 'ok') run.writeSucceeded(call)
    if (past?.outcome?.arguments !== undefined) this.plannedWrites.push(plannedWrite(call, past.outcome))
    return { name, arguments: args, status, wrote }
  }

  /** A call that still needs its result: from the record if it is there, and else from the gate. */
  follow(number: number, call: Call, catalog: Catalog): JournaledCall {
    const { session, history } = this.#options
    const { name } = call
    const past = history.calls.get(number)
    const entry = catalog.entries.get(name)
    this.hasCalled = true
    if (past && !isSameCall(past, call)) this.#halt({ kind: 'diverged' })
    // A saved program's source is in the recorded steps, so its file may change.
    if (entry && !isProgram(entry.tool) && !this.halt && !history.digests.has(name)) noteTool(session, history, entry)

    const known = past?.outcome && restore(past.outcome, past.sendings > 0)
    const isResend = !known && Boolean(past?.sendings)
    let planIndex: number | undefined
    let hasIntent = false
    return {
      known,
      isWrite: this.isWrite(name),
      hasPlaceholder: this.isDryRun && hasPlaceholder(call.arguments),
      planned: () => this.#plan?.open(call) ?? [],
      cover: (args) => {
        if (this.isDryRun) return { kind: 'planned' }
        if (isResend) return { kind: 'resend' }
        const coverage = this.#plan?.cover({ name, arguments: args }, call.arguments)
        planIndex = coverage?.index
        return coverage
      },
      pause: (calls, signal) => this.#pause(number, calls, signal),
      sending: () => {
        hasIntent = true
        this.#keepUndelivered()
        session.append('run/intent', { call: number, ...(planIndex !== undefined && { planIndex }) })
        this.#plan?.use(planIndex)
        return this.#options.beforeWrite?.()
      },
      settled: (given) => {
        const outcome = isResend ? keepInDoubt(given) : given
        if (hasIntent) this.#concludeWrite(number, given.wrote ? outcome : given)
        else if (!known && !isResend) this.#concludeUnsent(number, outcome)
        if (outcome !== given)
          this.#options.run.addDoubt(history.callIdOf(number), call, entry?.tool.idempotent === true)
        if (outcome.arguments !== undefined) this.plannedWrites.push(plannedWrite(call, outcome))
        this.#plan?.noteResult(planIndex ?? past?.planIndex, outcome.json)
        this.#settled = number
        this.#onSettled?.()
        return outcome
      },
    }
  }

  /** Adds to `calls` the writes of earlier attempts that this one did not get as far as. */
  finished(outcome: RunOutcome, calls: CallRecord[]): void {
    for (const call of this.#options.history.records(calls.length)) if (call.wrote) calls.push(call)
    this.ran = { outcome, calls }
    if (outcome.error?.kind === 'diverged') this.halt ??= { kind: 'diverged' }
  }

  #concludeWrite(call: number, outcome: CallOutcome): void {
    const { session } = this.#options
    const { error } = outcome.result
    if (!outcome.wrote) session.append('run/unsent', { call })
    else if (outcome.status !== 'in-doubt') session.append('run/outcome', store(call, outcome))
    if (!outcome.wrote) this.#haltIfStoreFailed(error)
    // Until this is on disk, a crash leaves the write in doubt. If it fails, so does the next write or the run's end.
    if (this.halt?.kind !== 'store-failed') session.flush().catch(() => {})
  }

  #concludeUnsent(call: number, outcome: CallOutcome): void {
    if (outcome.status === 'denied' || outcome.status === 'planned') {
      this.#options.session.append('run/outcome', store(call, outcome))
    } else if (!this.#haltIfStoreFailed(outcome.result.error) && this.#canReplay) {
      this.#undelivered.push({ call, outcome })
    }
  }

  /** The program must not catch this failure: it says nothing of the call. */
  #haltIfStoreFailed(error: CallOutcome['result']['error']): boolean {
    const hasFailed = error !== undefined && STORE_CODES.includes(error.info.code)
    if (hasFailed) this.#halt({ kind: 'store-failed', message: error.message })
    return hasFailed
  }

  /** Results that no step holds yet. Read again after a later write, they could tell another story. */
  #keepUndelivered(): void {
    for (let next = this.#undelivered.shift(); next; next = this.#undelivered.shift()) {
      this.#options.session.append('run/outcome', store(next.call, next.outcome))
    }
  }

  async #pause(number: number, waiting: () => Promise<PendingCall[]>, signal: AbortSignal): Promise<void> {
    const { history } = this.#options
    // Before the program starts there is nothing to replay.
    if (number && !this.#canReplay) return
    // Earlier calls finish first, so that pausing never cuts a write in half.
    while (this.#settled < number - 1) await new Promise<void>((resolve) => (this.#onSettled = resolve))
    const calls = signal.aborted ? [] : await waiting()
    // The program may have ended in the meantime.
    if (signal.aborted) return
    this.#keepUndelivered()
    const questions = calls.map(({ callId, ...call }): CallQuestion => {
      const asked = history.answers.questionAbout(callId, call)
      const isSame =
        asked?.kind === call.kind &&
        !asked.isShared &&
        isDeepStrictEqual(asked.approvers, call.approvers) &&
        !history.answers.answerTo(asked.id)
      return {
        ...call,
        id: isSame ? asked.id : randomUUID(),
        call: numberOf(callId),
      }
    })
    this.#halt({ kind: 'paused', questions })
  }

  #halt(halt: Halt): void {
    this.halt ??= halt
    const reasons: Record<string, string> = { paused: 'it waits for a person.', stopped: 'a person stopped it.' }
    const code = halt.kind === 'paused' ? PAUSED : 'ABORTED'
    this.#options.controller.abort(new SluiceError(reasons[halt.kind] ?? 'it cannot go on safely.', code))
  }
}

function plannedWrite(
  call: Call,
  { arguments: args = null, reason, approvers }: Pick<CallOutcome, 'arguments' | 'reason' | 'approvers'>,
): PlannedWrite {
  return {
    name: call.name,
    arguments: args,
    given: digestJson(call.arguments),
    ...(reason && { reason }),
    ...(approvers && { approvers }),
  }
}

function store(call: number, { status, result, json, arguments: args, reason, approvers }: CallOutcome): StoredOutcome {
  if (!result.isError)
    return { call, status, json: json ?? 'null', ...(args !== undefined && { arguments: args, reason, approvers }) }
  const { message = '', info, data, status: httpStatus } = result.error ?? {}
  const details = { ...(data !== undefined && { data }), ...(httpStatus !== undefined && { httpStatus }) }
  return { call, status, message, ...(info && { code: info.code }), ...details }
}

function restore(stored: StoredOutcome, wrote: boolean): CallOutcome {
  const {
    status,
    json,
    message = '',
    code = 'TOOL_FAILED',
    data,
    httpStatus,
    arguments: args,
    reason,
    approvers,
  } = stored
  if (json === undefined) {
    return { status, wrote, result: errorResult(message, { name: 'Error', code }, { data, status: httpStatus }) }
  }
  const result = { isError: false, content: [], value: JSON.parse(json) }
  return { status, wrote, json, result, ...(args !== undefined && { arguments: args, reason, approvers }) }
}

/** A resend that was refused, or that failed, says nothing of the sending before it. */
function keepInDoubt(outcome: CallOutcome): CallOutcome {
  const { isError, error } = outcome.result
  if (!isError || outcome.status === 'in-doubt') return outcome
  const message = `${error?.message ?? 'It failed.'} This was a retry, and the attempt before it may have taken effect.`
  const info = error?.info ?? { name: 'Error', code: 'TOOL_FAILED' }
  return { status: 'in-doubt', wrote: true, result: errorResult(message, info, error) }
}
