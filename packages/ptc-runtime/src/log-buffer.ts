import { truncateBytes } from '@sluice/core/internal'

/** A run's logs, capped as they arrive. Each entry also pays for its line break, so empty ones are not free. */
export class LogBuffer {
  readonly #entries: string[] = []
  #room: number
  #isCut = false
  #dropped = 0

  constructor(maxBytes: number) {
    this.#room = maxBytes
  }

  add(text: string): void {
    if (this.#isCut) return void this.#dropped++
    const size = Buffer.byteLength(text) + 1
    this.#isCut = size > this.#room
    this.#entries.push(this.#isCut ? `${truncateBytes(text, this.#room)}…` : text)
    this.#room -= size
  }

  /** The entries, and a last one that says what was left out. The guest counts those that it never sent. */
  close(droppedByGuest = 0): string[] {
    if (!this.#isCut && !droppedByGuest) return this.#entries
    const dropped = this.#dropped + droppedByGuest
    const leftOut = dropped ? `${dropped} more entries were` : 'The rest was'
    return [...this.#entries, `[Logs reached limits.outputBytes. ${leftOut} left out.]`]
  }
}
