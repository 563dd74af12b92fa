import type { GuestCall } from './protocol.ts'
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

  hasResultOf(id: number): boolean {
    return id < this.last.settled
  }
}
