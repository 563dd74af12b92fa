const MAX_WORD = 2 ** 31 - 1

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
  #deadline = 0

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
    this.#deadline = cpuMsOf(this.#read()) + this.#left
    this.#publish(Math.min(Math.ceil(this.#deadline), MAX_WORD))
    return this.#left > 0
  }

  endStep(): void {
    this.#publish(0)
    this.#left = this.#deadline - cpuMsOf(this.#read())
  }
}
