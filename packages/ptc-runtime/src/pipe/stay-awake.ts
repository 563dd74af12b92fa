import type { Patience } from './patience.ts'

/** Keeps the event loop turning for a moment, so that a message is read as it arrives. */
export class StayAwake {
  #patience: Patience | undefined
  #until = 0
  #isTurning = false

  start(patience: Patience): void {
    const ms = patience.next()
    if (!ms) return
    this.#patience = patience
    this.#until = performance.now() + ms
    if (!this.#isTurning) this.#turn()
  }

  /** The message has come. */
  stop(): void {
    this.#end(performance.now() < this.#until)
  }

  #end(hasArrived: boolean): void {
    this.#patience?.report(hasArrived)
    this.#patience = undefined
    this.#until = 0
  }

  readonly #turn = (): void => {
    this.#isTurning = performance.now() < this.#until
    if (this.#isTurning) setImmediate(this.#turn)
    else this.#end(false)
  }
}
