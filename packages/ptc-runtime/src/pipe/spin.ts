const MAX_SKIPS = 15

/**
 * Says how long to spin for a message before sleeping. Waking a sleeper costs more than a whole step, so spinning
 * pays while both sides run at once. It is pure loss when they share a processor, or when a tool is slow, so after
 * each miss it is tried less often.
 */
export class SpinBudget {
  readonly #ms: number
  #skipsPerTry = 0
  #skipsLeft = 0

  constructor(ms: number) {
    this.#ms = ms
  }

  /** 0 means sleep at once. After any other answer, call `report`. */
  next(): number {
    return this.#skipsLeft && this.#skipsLeft-- ? 0 : this.#ms
  }

  report(hasArrived: boolean): void {
    this.#skipsPerTry = hasArrived ? 0 : Math.min(MAX_SKIPS, this.#skipsPerTry * 2 + 1)
    // One miss is often just a pause for garbage collection.
    this.#skipsLeft = this.#skipsPerTry >> 1
  }
}

/** Starting a run takes both sides longer than a call does. */
export function createSpinBudgets(): Record<'start' | 'call', SpinBudget> {
  return { start: new SpinBudget(1.5), call: new SpinBudget(0.1) }
}

/** Keeps the event loop turning for a moment, so that a message is read as it arrives. */
export class StayAwake {
  #budget: SpinBudget | undefined
  #until = 0
  #isTurning = false

  start(budget: SpinBudget): void {
    const ms = budget.next()
    if (!ms) return
    this.#budget = budget
    this.#until = performance.now() + ms
    if (!this.#isTurning) this.#turn()
  }

  /** The message has come. */
  stop(): void {
    this.#end(performance.now() < this.#until)
  }

  #end(hasArrived: boolean): void {
    this.#budget?.report(hasArrived)
    this.#budget = undefined
    this.#until = 0
  }

  readonly #turn = (): void => {
    this.#isTurning = performance.now() < this.#until
    if (this.#isTurning) setImmediate(this.#turn)
    else this.#end(false)
  }
}
