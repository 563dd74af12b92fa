import { closeSync, constants, mkdirSync, openSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import type { Sink, TraceEvent } from '../events.ts'
import { messageOf, type Warn } from '../failures.ts'

const BATCH_BYTES = 65_536
const DELAY_MS = 100
const TOO_SLOW_MS = 2000
// Without O_NONBLOCK, a pipe that nobody reads would stop the process.
const FLAGS = constants.O_WRONLY | constants.O_CREAT | constants.O_APPEND | constants.O_NONBLOCK

/**
 * Appends events as JSON Lines. It writes whole batches synchronously, so that the queue never outgrows one batch,
 * lines of two processes do not mix, and `process.exit()` loses nothing.
 */
export class FileSink implements Sink {
  readonly #path: string
  readonly #warn: Warn
  readonly #batch = Buffer.allocUnsafeSlow(BATCH_BYTES)
  #descriptor: number | undefined
  #size = 0
  #timer: NodeJS.Timeout | undefined

  constructor(path: string, warn: Warn) {
    this.#path = path
    this.#warn = warn
    try {
      mkdirSync(dirname(path), { recursive: true })
      this.#descriptor = openSync(path, FLAGS, 0o600)
    } catch (error) {
      this.#giveUp(messageOf(error))
    }
  }

  write(event: TraceEvent): void {
    if (this.#descriptor === undefined) return
    const line = `${JSON.stringify(event)}\n`
    const mostBytes = line.length * 3
    if (this.#size + mostBytes > BATCH_BYTES) this.flush()
    if (mostBytes > BATCH_BYTES) return this.#append(line)
    this.#size += this.#batch.write(line, this.#size)
    this.#timer ??= setTimeout(() => this.flush(), DELAY_MS).unref()
  }

  flush(): void {
    const batch = this.#batch.subarray(0, this.#size)
    clearTimeout(this.#timer)
    this.#timer = undefined
    this.#size = 0
    this.#append(batch)
  }

  #append(lines: string | Buffer): void {
    if (!lines.length || this.#descriptor === undefined) return
    const startedAt = performance.now()
    try {
      writeFileSync(this.#descriptor, lines)
      if (performance.now() - startedAt > TOO_SLOW_MS) this.#giveUp(`one write took over ${TOO_SLOW_MS} ms`)
    } catch (error) {
      this.#giveUp(messageOf(error))
    }
  }

  close(): void {
    this.flush()
    if (this.#descriptor !== undefined) closeSync(this.#descriptor)
    this.#descriptor = undefined
  }

  #giveUp(reason: string): void {
    this.#warn(`The trace file ${this.#path} cannot be written, so tracing to it has stopped: ${reason}`)
    this.close()
  }
}
