import type { StepStart } from '@sluice/ptc-runtime'
import { Calls } from './calls.ts'
import { encodeError, encodeResult, encodeThrown } from './encode.ts'
import type { GuestHost } from './host.ts'
import { mapGet, mapSet, NativeError, NativeMap, promiseThen } from './intrinsics.ts'
import { firstUnhandled } from './promises.ts'
import { nextTimerDue } from './timers.ts'

/** One program's progress, from its start to the step that reports its end. */
export class Run {
  readonly calls: Calls
  readonly #valueChars: number
  readonly #explain: (name: string, message: string) => string
  readonly #send: GuestHost['send']
  /** The values of the promises that were found inside the result. */
  readonly #inner = new NativeMap<Promise<unknown>, { value: unknown }>()
  #awaited = 0
  #result: unknown
  #error: string | undefined

  constructor(start: StepStart, explain: (name: string, message: string) => string, send: GuestHost['send']) {
    this.#valueChars = start.limits.valueChars
    this.#explain = explain
    this.#send = send
    this.calls = new Calls(start, {
      onLimit: (kind) => {
        // Recorded first, so that catching the error does not save the run.
        this.#error ??= encodeError(kind)
        throw new NativeError('The run has passed one of its limits.')
      },
      onBatch: () => this.sendCalls(),
    })
  }

  /** Sends the calls made so far, ahead of the step's end. */
  sendCalls(): void {
    if (!this.#error) this.calls.take('],"isPartial":true}', this.#send)
  }

  follow(program: Promise<unknown>): void {
    this.#await(program, (value) => (this.#result = value))
  }

  fail(thrown: unknown): void {
    this.#error ??= encodeThrown(thrown, this.#explain)
  }

  /** The step's output, as JSON text. */
  report(droppedLogs: () => number): string {
    return this.calls.arePending && !this.#error ? this.#goOn(nextTimerDue()) : this.#end(droppedLogs)
  }

  #goOn(wakeAt: number | undefined): string {
    return this.calls.take(wakeAt === undefined ? ']}' : `],"wakeAt":${wakeAt}}`)
  }

  /** No call is out, so the run is over unless a timer or a promise in its result is still to come. */
  #end(droppedLogs: () => number): string {
    const { standIns } = this.calls
    // Taken first: a planned result that is merely returned changes nothing in the plan.
    const { hasSteered } = standIns
    const isFinished = !this.#error && !this.#awaited && !this.calls.arePending
    const value = isFinished ? this.#encodeResult() : undefined
    // Promises were found in the result. One more step lets those that have settled say so.
    const wakeAt = isFinished ? 0 : nextTimerDue()
    const isStalled = !isFinished && !this.calls.arePending && wakeAt === undefined

    if (isStalled || (isFinished && !this.#awaited)) {
      const unhandled = firstUnhandled()
      if (unhandled) this.fail(unhandled.reason)
      if (isStalled) this.#error ??= encodeError('stalled')
    } else if (!this.#error) {
      return this.#goOn(wakeAt)
    }
    // A marker may be what made the program fail, as in `new URL(ticket.url)`.
    const usedPlanned = hasSteered || standIns.hasUnexplainedReads || (standIns.hasFlowed && Boolean(this.#error))
    const outcome = this.#error ? `,"error":${this.#error}` : value === undefined ? '' : `,"value":${value}`
    return `{"calls":[],"end":{"droppedLogs":${droppedLogs()},"usedPlanned":${usedPlanned}${outcome}}}`
  }

  #await(promise: Promise<unknown>, use: (value: unknown) => void): void {
    this.#awaited++
    const onValue = (value: unknown): void => {
      this.#awaited--
      use(value)
    }
    promiseThen(promise, onValue, (reason) => this.fail(reason))
  }

  #encodeResult(): string | undefined {
    const valueOf = (promise: Promise<unknown>): unknown => {
      const known = mapGet(this.#inner, promise)
      if (known) return known.value
      const box = { value: undefined as unknown }
      mapSet(this.#inner, promise, box)
      this.#await(promise, (value) => (box.value = value))
      return undefined
    }
    try {
      const json = encodeResult(this.#result, this.calls.standIns.markerOf, valueOf)
      if (json && json.length > this.#valueChars) this.#error ??= encodeError('output-limit')
      return json
    } catch (error) {
      const message = `The result cannot be turned into JSON: ${(error as Error | undefined)?.message}`
      this.#error ??= encodeError('exception', 'TypeError', message)
      return undefined
    }
  }
}
