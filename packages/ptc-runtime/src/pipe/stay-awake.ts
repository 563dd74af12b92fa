/** About as long as the other side needs. Longer is harmful when both processes have landed on one processor. */
export const POLL_MS = { call: 0.06, start: 0.6 }

/**
 * Keeps the event loop turning for a moment, so that a message is read as it arrives.
 * Waking a process that sleeps costs several times more than a whole step.
 */
export class StayAwake {
  #until = 0
  #isTurning = false

  for(ms: number): void {
    this.#until = performance.now() + ms
    if (!this.#isTurning) this.#turn()
  }

  stop(): void {
    this.#until = 0
  }

  readonly #turn = (): void => {
    this.#isTurning = performance.now() < this.#until
    if (this.#isTurning) setImmediate(this.#turn)
  }
}
