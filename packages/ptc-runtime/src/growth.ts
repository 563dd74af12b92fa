const WATCH_MS = 20
const BUSY = 0.5

/**
 * Decides whether another engine would help. While the host is busy serving short runs it would not: they are done
 * sooner by taking turns. It would if the host is idle, or if no engine comes free, as when runs wait or spin.
 */
export class Growth {
  readonly #retry: () => void
  #isWatching = false
  #isAllowed = false
  #hasTurnover = false

  /** `retry` is called a moment after a refusal, to ask again. */
  constructor(retry: () => void) {
    this.#retry = retry
  }

  noteRelease(): void {
    this.#hasTurnover = true
  }

  isAllowed(): boolean {
    if (!this.#isAllowed && !this.#isWatching) this.#watch()
    return this.#isAllowed
  }

  #watch(): void {
    const before = performance.eventLoopUtilization()
    this.#isWatching = true
    this.#hasTurnover = false
    setTimeout(() => {
      this.#isWatching = false
      this.#isAllowed = !this.#hasTurnover || performance.eventLoopUtilization(before).utilization < BUSY
      this.#retry()
      this.#isAllowed = false
    }, WATCH_MS)
  }
}
