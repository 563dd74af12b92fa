/** Tracks closed sessions by id, oldest first, within a count and a size. The newest stays however large it is. */
export class Shelf {
  readonly #sizes = new Map<string, number>()
  readonly #maxCount: number
  readonly #maxBytes: number
  readonly #evict: (id: string) => void
  #bytes = 0

  constructor(maxCount: number, maxBytes: number, evict: (id: string) => void) {
    this.#maxCount = maxCount
    this.#maxBytes = maxBytes
    this.#evict = evict
  }

  add(id: string, bytes: number): void {
    for (const oldest of this.#sizes.keys()) {
      if (this.#sizes.size < this.#maxCount && this.#bytes + bytes <= this.#maxBytes) break
      this.remove(oldest)
      this.#evict(oldest)
    }
    this.#sizes.set(id, bytes)
    this.#bytes += bytes
  }

  remove(id: string): void {
    this.#bytes -= this.#sizes.get(id) ?? 0
    this.#sizes.delete(id)
  }
}
