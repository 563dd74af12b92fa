import { AsyncResource } from 'node:async_hooks'
import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { onAbort } from '@sluice/core/internal'
import type { RunLimits } from './config.ts'
import type { EngineExit } from './engine.ts'
import { PROCESSORS, releaseProcessor, takeProcessor } from './fair-share.ts'
import { Deadlines, failures, LogBuffer } from './limits.ts'
import type { PooledEngine } from './pool.ts'
import {
  describeBinding,
  encodeStepInput,
  type GuestCall,
  type GuestError,
  invoke,
  parseStepOutput,
  type StepOutput,
} from './protocol.ts'
import { GuestClock, Replay } from './replay.ts'
import type { Binding, RecordedStep, RunError, RunOutcome, RunSpec } from './run-request.ts'

/** Further calls wait inside the guest, in its memory and not in the host's. */
const MAX_UNSETTLED_CALLS = 2048
const MAX_TIMER_MS = 2 ** 31 - 1

/** How many guests of this process are at work. */
let stepping = 0

/** A program that is ready for its guest. */
export interface PreparedProgram {
  code: string
  /** Places an exception in the program as it was sent. */
  explain(error: GuestError): RunError
}

/** What a resumable run's guest has been given, and what it has sent. */
export interface Guest {
  readonly inputs: string[]
  readonly calls: GuestCall[]
  readonly logs: LogBuffer
  wakeAt?: number | undefined
}

export interface RunEnd {
  /** Set if the run has paused, and its guest could go on from here. */
  paused?: Guest | undefined
  outcome: RunOutcome
  /** False if the engine was inside a step, or broke the protocol. Then it must be killed. */
  isEngineSound: boolean
}

/** Steps one guest from its program to its end, within every limit. It trusts nothing that the guest sends. */
export class SupervisedRun {
  readonly #pooled: PooledEngine
  readonly #spec: RunSpec
  readonly #program: PreparedProgram
  readonly #limits: RunLimits
  readonly #guest: Guest
  readonly #deadlines: Deadlines
  readonly #end = Promise.withResolvers<RunEnd>()
  readonly #clock: GuestClock
  readonly #replay: Replay | undefined
  /** Calls that came before the end of this step, and must wait for it. */
  readonly #early: GuestCall[] = []
  #settled: string[] = []
  #made = 0
  #unsettled = 0
  #transferred = 0
  #wakeAt: number | undefined
  #wakeTimer: NodeJS.Timeout | undefined
  #nextStep: NodeJS.Immediate | undefined
  #stopListening: (() => void) | undefined
  #isOver = false

  /** `parked` is the engine's guest, if that has taken the recorded steps already. */
  constructor(pooled: PooledEngine, spec: RunSpec, program: PreparedProgram, limits: RunLimits, parked?: Guest) {
    const wallMs = spec.timeoutMs ?? limits.timeoutMs
    this.#pooled = pooled
    this.#spec = spec
    this.#program = program
    this.#limits = limits
    this.#replay = spec.journal?.replay.length ? new Replay(spec.journal.replay) : undefined
    this.#clock = new GuestClock(spec.journal?.dryRunSteps)
    this.#guest = parked ?? { inputs: [], calls: [], logs: new LogBuffer(limits.outputBytes) }
    const stepMs = pooled.engine.limitsCpu ? Number.POSITIVE_INFINITY : limits.cpuMs
    this.#deadlines = new Deadlines(wallMs, stepMs, (clock) =>
      this.#fail(clock === 'wall' ? failures.wallTime(wallMs) : failures.cpuTime(limits)),
    )
  }

  start(): Promise<RunEnd> {
    const { signal, bindings } = this.#spec
    const { outputBytes, valueBytes, maxCalls } = this.#limits
    const limits = {
      logChars: outputBytes,
      valueChars: valueBytes,
      calls: maxCalls,
      unsettledCalls: MAX_UNSETTLED_CALLS,
    }
    const seed = randomUUID().replaceAll('-', '')
    const start = { code: this.#program.code, seed, limits, allowsBigInt: true } as const
    // An engine outlives its runs, and its events come in the async context of whoever started it.
    const caller = new AsyncResource('SluiceRun')
    this.#pooled.listener = {
      log: (text) => caller.runInAsyncScope(this.log, this, text),
      output: (text) => caller.runInAsyncScope(this.output, this, text),
      exit: (exit) => this.exit(exit),
    }
    const abort = (): void => this.#fail(failures.aborted(signal.reason))
    if (signal.aborted) abort()
    else if (this.#replay && this.#guest.inputs.length) this.#skipReplay(this.#replay)
    else if (this.#replay) this.#continueReplay(this.#replay)
    else this.#step(JSON.stringify({ ...start, bindings: bindings.map(describeBinding) }))
    // A short program has ended by now, and needs no timer.
    if (!this.#isOver) this.#stopListening = onAbort(signal, abort)
    if (!this.#isOver) this.#deadlines.enforce()
    return this.#end.promise
  }

  log(text: string): void {
    const entry = this.#guest.logs.add(text)
    if (entry !== undefined) this.#spec.onLog?.(entry, this.#replay?.isOver === false)
  }

  output(text: string): void {
    const output = this.#deadlines.isStepping ? parseStepOutput(text) : undefined
    if (!output) return this.#fail(failures.protocol(), false)
    const replay = this.#replay?.isOver === false ? this.#replay : undefined
    if (output.isPartial) return this.#acceptEarly(text, output.calls, replay)
    this.#endStep()
    if (output.end) {
      if (replay?.hasSteps) return this.#fail(failures.diverged())
      if (replay) this.#spec.journal?.endedInReplay(replay.held)
      return this.#conclude(output.end)
    }
    if (!this.#countTransfer(text)) return
    for (const call of this.#early.splice(0).concat(output.calls)) if (!this.#isOver) this.#accept(call, replay)
    this.#guest.wakeAt = output.wakeAt
    if (!replay || !this.#continueReplay(replay)) this.#awaitNextStep()
  }

  exit(exit: EngineExit): void {
    this.#fail(failures.engineExit(exit, this.#limits), false)
  }

  #awaitNextStep(): void {
    if (this.#isOver) return
    const { wakeAt } = this.#guest
    this.#setWake(wakeAt)
    if (this.#settled.length) this.#stepSoon()
    else if (!this.#unsettled && wakeAt === undefined) this.#fail(failures.stalled())
  }

  /** The host hears the guest's logs and calls again, as in a replay, and the guest does nothing. */
  #skipReplay(replay: Replay): void {
    for (const text of this.#guest.logs.close()) this.#spec.onLog?.(text, true)
    for (const call of this.#guest.calls.splice(0)) if (!this.#isOver) this.#accept(call, replay)
    replay.skipToEnd()
    if (!this.#isOver && !this.#continueReplay(replay)) this.#awaitNextStep()
  }

  #step(start?: string): void {
    if (this.#isOver || this.#deadlines.isStepping) return
    this.#inTurn(() => {
      const settled = this.#made - this.#unsettled
      const { now, skipped } = this.#clock.next(settled, this.#settled.length > 0)
      const input = encodeStepInput(now, skipped, start, this.#settled)
      this.#settled = []
      this.#send(input, { input, made: this.#made, settled })
    })
  }

  #inTurn(step: () => void): void {
    const { account } = this.#spec
    if (account === undefined) step()
    else takeProcessor(account, this.#pooled.engine, () => this.#isOver || step())
  }

  #send(input: string, record?: RecordedStep): void {
    const { engine } = this.#pooled
    this.#deadlines.stepStarted()
    stepping++
    // A host that polls does nothing else, so it would hold up the calls that are still out.
    engine.step(input, !this.#unsettled && stepping < PROCESSORS)
    if (this.#spec.journal) this.#guest.inputs.push(input)
    if (record) this.#spec.journal?.record(record)
    engine.poll?.()
  }

  #endStep(): void {
    if (this.#deadlines.isStepping) stepping--
    this.#deadlines.stepEnded()
    // This step did what that one was for. An empty step in a dry run would pass for a timer's in the real run.
    clearImmediate(this.#nextStep)
    this.#nextStep = undefined
    if (this.#spec.account !== undefined) releaseProcessor(this.#spec.account, this.#pooled.engine)
  }

  /** Sends the next recorded step, and returns whether there was one. After the last, the calls that it held go out. */
  #continueReplay(replay: Replay): boolean {
    const step = replay.next()
    if (step && step.made !== this.#made) this.#fail(failures.diverged())
    // By way of the event loop, because an engine may answer at once, and a long replay would overflow the stack.
    else if (step) setImmediate(() => this.#isOver || this.#inTurn(() => this.#send(step.input)))
    if (step) return true
    this.#clock.resumeAfter(replay.last)
    for (const call of replay.held) if (!this.#isOver) this.#call(call)
    this.#spec.journal?.caughtUp(this.#made)
    return false
  }

  /** Waits for the end of this turn of the event loop, so that whatever settles in it shares one step. */
  #stepSoon(): void {
    this.#nextStep ??= setImmediate(() => {
      this.#nextStep = undefined
      this.#step()
    })
  }

  #setWake(wakeAt: number | undefined): void {
    if (wakeAt === this.#wakeAt) return
    clearTimeout(this.#wakeTimer)
    this.#wakeAt = wakeAt
    if (wakeAt === undefined) return
    // Node's timers can fire a little early, and a step would then find nothing to do.
    const wakeIfDue = (): void => {
      const delay = this.#clock.delayUntil(wakeAt)
      if (delay > 0) return void (this.#wakeTimer = setTimeout(wakeIfDue, Math.min(Math.ceil(delay), MAX_TIMER_MS)))
      this.#wakeAt = undefined
      this.#stepSoon()
    }
    wakeIfDue()
  }

  #acceptEarly(text: string, calls: GuestCall[], replay: Replay | undefined): void {
    if (this.#early.length + calls.length > MAX_UNSETTLED_CALLS) return this.#fail(failures.protocol())
    if (!this.#countTransfer(text)) return
    const made = this.#made
    for (const call of calls) {
      const mustWait = this.#early.length || !this.#spec.bindings[call[1]]?.mayStartEarly?.(call[2])
      if (mustWait) this.#early.push(call)
      else if (!this.#isOver) this.#accept(call, replay)
    }
    if (this.#made > made) this.#deadlines.excuseTurn()
  }

  #accept(call: GuestCall, replay: Replay | undefined): void {
    const { 0: id, 1: binding } = call
    const isFair = id === this.#made && binding < this.#spec.bindings.length && this.#unsettled < MAX_UNSETTLED_CALLS
    if (!isFair) return this.#fail(failures.protocol(), false)
    if (++this.#made > this.#limits.maxCalls) return this.#fail(failures.callCount(this.#limits))
    if (this.#spec.journal) this.#guest.calls.push(call)
    if (replay?.hasResultOf(id)) return void this.#invoke(call, true)
    this.#unsettled++
    if (replay) replay.held.push(call)
    else this.#call(call)
  }

  #invoke(call: GuestCall, isReplayed: boolean): Promise<string> {
    const { functions } = this.#spec.bindings[call[1]] as Binding
    return invoke(functions, call, {
      isReplayed,
      limits: this.#limits,
      holdDeadline: this.#holdDeadline,
      whenIdle: this.#whenIdle,
    })
  }

  readonly #holdDeadline = (): (() => void) => this.#deadlines.hold()

  /** It polls, because it is called only before a person is asked, and a step must not pay for it. */
  readonly #whenIdle = async (): Promise<void> => {
    do await sleep(1)
    while (!this.#isOver && (this.#deadlines.isStepping || this.#settled.length))
  }

  #call(call: GuestCall): void {
    void this.#invoke(call, false).then(this.#settle)
  }

  readonly #settle = (settlement: string): void => {
    if (this.#isOver || !this.#countTransfer(settlement)) return
    this.#settled.push(settlement)
    // In a burst, the guest takes half of the results while the host works on the rest. A plan needs them together.
    const isHalfDone = this.#settled.length >= MAX_UNSETTLED_CALLS / 2 && !this.#spec.journal?.isDryRun
    if (--this.#unsettled && !isHalfDone) this.#stepSoon()
    else this.#step()
  }

  #countTransfer(text: string): boolean {
    this.#transferred += text.length
    if (this.#transferred > this.#limits.transferBytes) this.#fail(failures.transferSize(this.#limits))
    return !this.#isOver
  }

  #conclude({ value, error, droppedLogs, usedPlanned }: NonNullable<StepOutput['end']>): void {
    const outcome: RunOutcome = { logs: this.#guest.logs.close(droppedLogs) }
    if (error) outcome.error = this.#explain(error)
    else if (value !== undefined) outcome.value = value
    if (usedPlanned) outcome.usedPlanned = true
    this.#finish(outcome, true)
  }

  #explain(error: GuestError): RunError {
    if (error.kind === 'stalled') return failures.stalled()
    if (error.kind === 'call-limit') return failures.callCount(this.#limits)
    if (error.kind === 'output-limit') return failures.valueSize(this.#limits)
    return this.#program.explain(error)
  }

  #fail(error: RunError, isEngineSound = !this.#deadlines.isStepping): void {
    this.#finish({ logs: this.#guest.logs.close(), error }, isEngineSound)
  }

  #finish(outcome: RunOutcome, isEngineSound: boolean): void {
    if (this.#isOver) return
    this.#isOver = true
    this.#endStep()
    this.#pooled.listener = undefined
    this.#stopListening?.()
    this.#deadlines.cancel()
    clearTimeout(this.#wakeTimer)
    const isPaused = isEngineSound && outcome.error?.kind === 'abort' && this.#spec.journal?.isPaused
    this.#end.resolve({ outcome, isEngineSound, paused: isPaused ? this.#guest : undefined })
  }
}
