const WINDOW_MS = 20
const BUSY = 0.5
/** How many windows in a row must agree. One alone may be a pause for garbage collection. */
const WINDOWS_TO_GROW = 3
const WINDOWS_TO_SHRINK = 5

/**
 * Judges, while runs wait for an engine, whether more engines would help. They would if the host is idle, or if none
 * comes free, as when runs wait or spin. While the host is busy serving short runs, fewer do the same in less memory.
 */
export class Growth {
  readonly #retry: () => void
  #isWatching = false
  #isAllowed = false
  #hasTurnover = false
  #idleWindows = 0
  #busyWindows = 0

  /** `retry` is called a moment after a refusal, to ask again. */
  constructor(retry: () => void) {
    this.#retry = retry
  }

  /** Notes that an engine came free, and says whether it is one too many. */
  isSurplus(): boolean {
    this.#hasTurnover = true
    if (this.#busyWindows < WINDOWS_TO_SHRINK) return false
    this.#busyWindows = 0
    return true
  }

  isAllowed(): boolean {
    if (!this.#isAllowed) this.retryLater()
    return this.#isAllowed
  }

  /** Watches for one window, and then calls `retry`. */
  retryLater(): void {
    if (this.#isWatching) return
    const before = performance.eventLoopUtilization()
    this.#isWatching = true
    this.#hasTurnover = false
    setTimeout(() => {
      const isBusy = this.#hasTurnover && performance.eventLoopUtilization(before).utilization >= BUSY
      this.#busyWindows = isBusy ? this.#busyWindows + 1 : 0
      this.#idleWindows = isBusy ? 0 : this.#idleWindows + 1
      this.#isWatching = false
      this.#isAllowed = this.#idleWindows >= WINDOWS_TO_GROW
      this.#retry()
      this.#isAllowed = false
    }, WINDOW_MS)
  }
}
