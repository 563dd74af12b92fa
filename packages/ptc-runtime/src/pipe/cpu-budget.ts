const MAX_WORD = 2 ** 31 - 1
/** Reading the CPU clock is a system call, so short steps share a reading. */
const READ_EVERY_MS = 1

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
  /** The time spent inside steps since then. */
  #steppedMs = 0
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
    this.#startedAt = performance.now()
    this.#chargeIfDue(this.#startedAt)
    if (isNewRun) [this.#left, this.#steppedMs] = [this.#cpuMs, 0]
    this.#publish(Math.min(Math.ceil(this.#usedMs + this.#left), MAX_WORD))
    return this.#left > 0
  }

  endStep(): void {
    this.#publish(0)
    const now = performance.now()
    this.#steppedMs += now - this.#startedAt
    this.#chargeIfDue(now)
  }

  /** The CPU clock also runs between steps, and a step's time also has its waits for a processor. The lesser counts. */
  #chargeIfDue(now: number): void {
    if (now - this.#readAt < READ_EVERY_MS) return
    const usedMs = cpuMsOf(this.#read())
    this.#left -= Math.min(this.#steppedMs, usedMs - this.#usedMs)
    this.#usedMs = usedMs
    this.#readAt = now
    this.#steppedMs = 0
  }
}
