// On the pipes, a frame is one byte of type, four of length, and that many of UTF-8.
// The length is written by our own code, so nothing that a guest says can pose as another frame.

const HEADER_BYTES = 5

export const Frame = {
  step: 1,
  /** A step after which the child may poll for the next. */
  polledStep: 7,
  reset: 2,
  ready: 3,
  log: 4,
  output: 5,
  /** The next output is its last: it should be replaced. */
  worn: 6,
} as const

export type FrameType = (typeof Frame)[keyof typeof Frame]

/** The child's pipe to the host. Node makes standard output non-blocking, and a log must leave in mid-step. */
export const REPLY_FD = 3

/** Written to standard error by a process that ends itself. The watchdog cannot share the frames' pipe. */
export const LIMIT_MARK = 'sluice-limit:'

export interface ChildSettings {
  memoryMb: number
  valueBytes: number
  locale: string
  hostPid: number
}

export function encodeFrame(type: FrameType, text = ''): Buffer {
  const size = Buffer.byteLength(text)
  const frame = Buffer.allocUnsafe(HEADER_BYTES + size)
  frame[0] = type
  frame.writeUInt32LE(size, 1)
  frame.write(text, HEADER_BYTES)
  return frame
}

/** Reassembles frames from chunks of any size, in linear time. */
export class FrameReader {
  readonly #onFrame: (type: number, text: string) => void
  #chunks: Buffer[] = []
  #size = 0
  #needed = HEADER_BYTES

  constructor(onFrame: (type: number, text: string) => void) {
    this.#onFrame = onFrame
  }

  push(chunk: Buffer): void {
    this.#size += chunk.length
    if (this.#size < this.#needed) return void this.#chunks.push(chunk)
    const bytes = this.#chunks.length ? Buffer.concat([...this.#chunks, chunk]) : chunk
    let at = 0
    for (;;) {
      const left = bytes.length - at
      this.#needed = left < HEADER_BYTES ? HEADER_BYTES : HEADER_BYTES + bytes.readUInt32LE(at + 1)
      if (left < this.#needed) break
      this.#onFrame(bytes[at] as number, bytes.toString('utf8', at + HEADER_BYTES, at + this.#needed))
      at += this.#needed
    }
    this.#chunks = at < bytes.length ? [bytes.subarray(at)] : []
    this.#size = bytes.length - at
  }
}
