const KEPT_AT_EACH_END = 16 * 1024

/** Keeps the start and the end of a stream, however long it is. */
export class Capture {
  #head = Buffer.alloc(0)
  #tail = Buffer.alloc(0)
  #total = 0

  add(chunk: Buffer): void {
    const room = KEPT_AT_EACH_END - this.#head.length
    if (room) this.#head = Buffer.concat([this.#head, chunk.subarray(0, room)])
    this.#tail = Buffer.concat([this.#tail, chunk.subarray(room)]).subarray(-KEPT_AT_EACH_END)
    this.#total += chunk.length
  }

  get omitted(): number {
    return this.#total - this.#head.length - this.#tail.length
  }

  get text(): string {
    if (!this.omitted) return Buffer.concat([this.#head, this.#tail]).toString()
    return `${this.#head}\n[${this.omitted} bytes left out]\n${this.#tail}`
  }
}
