import { Transform, type TransformCallback } from 'node:stream'
import type { RequestId } from '@modelcontextprotocol/server'

const NEWLINE = 0x0a
const EDGE_BYTES = 512

const ID = String.raw`"id"\s*:\s*(0|-?[1-9]\d*|"[ !#-[\]-~]*")\s*`
const OTHER_KEY = String.raw`\s*"(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*`
const ID_BEFORE_PARAMS = new RegExp(String.raw`^\s*\{(?:${OTHER_KEY},)*\s*${ID},`)
const ID_AFTER_PARAMS = new RegExp(String.raw`,\s*${ID}(?:,${OTHER_KEY})*\}\s*$`)

/**
 * Passes on whole lines, and drops one that is too long without holding it. The SDK would end the connection, and
 * with it every other run of the client.
 */
export class BoundedLines extends Transform {
  readonly #maxBytes: number
  readonly #onDropped: (id: RequestId | undefined) => void
  #parts: Buffer[] = []
  #size = 0
  /** The two ends of a line that is being dropped. Its request's id is in one of them. */
  #edges: { head: Buffer; tail: Buffer } | undefined

  constructor(maxBytes: number, onDropped: (id: RequestId | undefined) => void) {
    super({ readableObjectMode: true })
    this.#maxBytes = maxBytes
    this.#onDropped = onDropped
  }

  override _transform(chunk: Buffer, _encoding: string, done: TransformCallback): void {
    for (let start = 0; start < chunk.length; ) {
      const lineEnd = chunk.indexOf(NEWLINE, start) + 1
      this.#add(chunk.subarray(start, lineEnd || chunk.length))
      if (!lineEnd) break
      this.#endLine()
      start = lineEnd
    }
    done()
  }

  #add(part: Buffer): void {
    this.#parts.push(part)
    this.#size += part.length
    if (this.#size <= this.#maxBytes) return
    const bytes = Buffer.concat([this.#edges?.tail ?? Buffer.alloc(0), ...this.#parts.splice(0)])
    const head = this.#edges?.head ?? Buffer.from(bytes.subarray(0, EDGE_BYTES))
    this.#edges = { head, tail: bytes.subarray(-EDGE_BYTES) }
  }

  #endLine(): void {
    if (this.#edges) {
      const { head, tail } = this.#edges
      const id = (ID_BEFORE_PARAMS.exec(head.toString()) ?? ID_AFTER_PARAMS.exec(tail.toString()))?.[1]
      this.#onDropped(id === undefined ? undefined : JSON.parse(id))
    } else {
      this.push(Buffer.concat(this.#parts))
    }
    this.#parts = []
    this.#size = 0
    this.#edges = undefined
  }
}
