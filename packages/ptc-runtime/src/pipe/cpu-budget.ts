const MAX_WORD = 2 ** 31 - 1
/** Reading the CPU clock is a system call, so a step that is shorter than this is charged the time that it took. */
const SHORT_MS = 1

export function cpuMsOf({ user, system }: NodeJS.CpuUsage): number {
  return (user + system) / 1000
}

/**
 * The CPU time that a run has left, as its engine counts it. Only steps are charged. A guest can keep its own thread
 * busy for ever, so another thread watches the deadline: the CPU clock's reading at which the step must be stopped.
 */
export class CpuBudget {
  readonly #cpuMs: number
  readonly #read: () => NodeJS.CpuUsage
  readonly #publish: (deadline: number) => void
  #left: number
  /** The CPU clock's last reading, and when that was taken. */
  #usedMs = 0
  #readAt = Number.NEGATIVE_INFINITY
  #startedAt = 0

  /** `publish` gets whole milliseconds, or 0 between steps. */
  constructor(cpuMs: number, read: () => NodeJS.CpuUsage, publish: (deadline: number) => void) {
    this.#cpuMs = cpuMs
    this.#left = cpuMs
    this.#read = read
    this.#publish = publish
  }

  /** Returns false if the run's earlier steps have used it all. */
  startStep(isNewRun: boolean): boolean {
    if (isNewRun) this.#left = this.#cpuMs
    this.#startedAt = performance.now()
    if (this.#startedAt - this.#readAt > SHORT_MS) this.#readClock()
    this.#publish(Math.min(Math.ceil(this.#usedMs + this.#left), MAX_WORD))
    return this.#left > 0
  }

  endStep(): void {
    this.#publish(0)
    const tookMs = performance.now() - this.#startedAt
    this.#left -= tookMs < SHORT_MS ? tookMs : this.#readClock()
  }

  /** Returns the CPU time since the last reading. */
  #readClock(): number {
    const before = this.#usedMs
    this.#usedMs = cpuMsOf(this.#read())
    this.#readAt = performance.now()
    return this.#usedMs - before
  }
}
