import type { GuestCall, StepInput } from './protocol.ts'
import type { RecordedStep } from './run-request.ts'

/** A run's way through its recorded steps. */
export class Replay {
  /** Calls with no recorded result. They wait until the whole record has been found to hold. */
  readonly held: GuestCall[] = []
  readonly #steps: readonly RecordedStep[]
  readonly last: RecordedStep
  #position = 0

  constructor(steps: readonly RecordedStep[]) {
    this.#steps = steps
    this.last = steps.at(-1) as RecordedStep
  }

  get hasSteps(): boolean {
    return this.#position < this.#steps.length
  }

  get isOver(): boolean {
    return this.#position > this.#steps.length
  }

  next(): RecordedStep | undefined {
    return this.#steps[this.#position++]
  }

  /** For a guest that has taken every step already. */
  skipToEnd(): void {
    this.#position = this.#steps.length
  }

  hasResultOf(id: number): boolean {
    return id < this.last.settled
  }
}

interface StepTime {
  settled: number
  now: number
}

/**
 * Picks the time that a guest sees in each step. That is the real time, except where a run repeats its dry run.
 * Timers always take real time: whenever the guest's clock gains or loses against the real one, they move with it.
 */
export class GuestClock {
  /** The wall clock, less the monotonic one, so that a program's time never jumps. */
  readonly #epoch = Date.now() - performance.now()
  /** The dry run's steps that brought results, and those that only fired a timer. The latest is first. */
  readonly #results: StepTime[] = []
  readonly #timers: StepTime[] = []
  #time = 0
  /** How far the guest's clock is behind the real one. */
  #lag = 0

  constructor(dryRunSteps: readonly RecordedStep[] = []) {
    for (const { input, settled } of dryRunSteps.toReversed()) {
      const step = JSON.parse(input) as StepInput
      const times = step.settled.length ? this.#results : this.#timers
      times.push({ settled, now: step.now })
    }
  }

  /** Goes on from a recorded step, as if that had only just ended. */
  resumeAfter({ input }: RecordedStep): void {
    this.#time = (JSON.parse(input) as StepInput).now
    this.#lag = this.#realTime() - this.#time
  }

  /** For a new step, by which `settled` calls have a result. */
  next(settled: number, bringsResults: boolean): Pick<StepInput, 'now' | 'skipped'> {
    const times = bringsResults ? this.#results : this.#timers
    const isPast = (step: StepTime): boolean => step.settled < settled || (!bringsResults && step.now <= this.#time)
    while (times.length && isPast(times.at(-1) as StepTime)) times.pop()
    const real = this.#realTime()
    const lagBefore = this.#lag
    this.#time = Math.max(this.#time, times.at(-1)?.now ?? real)
    this.#lag = real - this.#time
    return { now: this.#time, skipped: lagBefore - this.#lag }
  }

  /** The real milliseconds until a timer is due. */
  delayUntil(guestTime: number): number {
    return guestTime + this.#lag - this.#realTime()
  }

  #realTime(): number {
    return Math.round((this.#epoch + performance.now()) * 1000) / 1000
  }
}
