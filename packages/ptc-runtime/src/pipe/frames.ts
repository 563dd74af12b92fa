// On the pipes, a frame is one byte of type, four of length, and that many of UTF-8.

const HEADER_BYTES = 5
/** Only the pages that a frame has touched take up memory. */
const KEPT_BYTES = 4 * 2 ** 20

/** The child's pipe to the host. Node makes standard output non-blocking, and a log must leave in mid-step. */
export const REPLY_FD = 3

export function encodeFrame(type: number, text = ''): Buffer {
  const size = Buffer.byteLength(text)
  const frame = Buffer.allocUnsafe(HEADER_BYTES + size)
  frame[0] = type
  frame.writeUInt32LE(size, 1)
  frame.write(text, HEADER_BYTES)
  return frame
}

/** Reassembles frames from chunks of any size. It reuses one buffer, because fresh memory costs more than copying. */
export class FrameReader {
  readonly #onFrame: (type: number, body: Buffer) => void
  #bytes = Buffer.allocUnsafeSlow(KEPT_BYTES)
  #size = 0

  /** `body` is valid only during the call. */
  constructor(onFrame: (type: number, body: Buffer) => void) {
    this.#onFrame = onFrame
  }

  /** The length that an unfinished frame claims, or 0. Whoever distrusts the writer checks it after each chunk. */
  get awaitedBytes(): number {
    return this.#size < HEADER_BYTES ? 0 : this.#bytes.readUInt32LE(1)
  }

  /** Forgets an unfinished frame. */
  clear(): void {
    this.#size = 0
  }

  push(chunk: Uint8Array): void {
    const size = this.#size + chunk.length
    if (size > this.#bytes.length) this.#move(0, Buffer.allocUnsafeSlow(size * 2))
    const bytes = this.#bytes
    bytes.set(chunk, this.#size)
    this.#size = size

    let start = 0
    while (start + HEADER_BYTES <= size) {
      const end = start + HEADER_BYTES + bytes.readUInt32LE(start + 1)
      if (end > size) break
      this.#onFrame(bytes[start] as number, bytes.subarray(start + HEADER_BYTES, end))
      start = end
    }
    const mayShrink = bytes.length > KEPT_BYTES && size - start <= KEPT_BYTES
    if (start) this.#move(start, mayShrink ? Buffer.allocUnsafeSlow(KEPT_BYTES) : bytes)
  }

  #move(start: number, target: Buffer<ArrayBuffer>): void {
    this.#size = this.#bytes.copy(target, 0, start, this.#size)
    this.#bytes = target
  }
}
