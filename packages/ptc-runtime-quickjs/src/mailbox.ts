import type { MessagePort } from 'node:worker_threads'
import type { EngineLimits, SpinBudget } from '@sluice/ptc-runtime/internal/pipe'

// A step's text goes through shared memory when it fits and someone is polling for it, and else through a port.
// Waking a sleeping thread costs more than a whole step, so both sides poll briefly before they sleep.

const TEXT_BYTES = 8 * 2 ** 20
const HEADER_BYTES = 64
const ALL_BYTES = HEADER_BYTES + TEXT_BYTES

/** Indexes of the shared words. */
export const Word = {
  /** Counts the host's requests. The worker sleeps on it. */
  doorbell: 0,
  /** The size of the waiting step, `BY_PORT`, or 0. */
  request: 1,
  /** `POLLING`, `BY_PORT`, or the size of the reply. */
  reply: 2,
  reset: 3,
  recycle: 4,
  /** Whether there is a processor to spare for polling. */
  mayPoll: 5,
  /** The next step begins a run. */
  newRun: 6,
  /** See `CpuBudget`. */
  cpuDeadline: 7,
  /** The worker's id in the kernel, where a thread has a priority of its own. Elsewhere it is 0. */
  thread: 8,
} as const

export const POLLING = 0
export const BY_PORT = -1

export interface WorkerSettings extends EngineLimits {
  mailbox: SharedArrayBuffer
  port: MessagePort
  wasm: WebAssembly.Module
  /** Nobody waits for it yet, so it has time to warm up. */
  isSpare: boolean
}

export type Limit = 'cpu-limit' | 'memory-limit' | 'output-limit'
export type WorkerMessage = ['ready'] | ['log' | 'output', string] | ['limit', Limit]

export class Mailbox {
  readonly memory: SharedArrayBuffer
  readonly words: Int32Array
  readonly bytes: Buffer

  /** A buffer that has a maximum gets fresh pages from the system, so only those that a step touches take up memory. */
  constructor(memory = new SharedArrayBuffer(ALL_BYTES, { maxByteLength: ALL_BYTES })) {
    this.memory = memory
    this.words = new Int32Array(memory, 0, HEADER_BYTES / 4)
    this.bytes = Buffer.from(memory, HEADER_BYTES)
  }

  /** Returns the size written, or `BY_PORT` if the text might not fit. */
  write(text: string): number {
    return text.length * 3 <= TEXT_BYTES ? this.bytes.write(text) : BY_PORT
  }

  /** Spins for a moment while a word keeps its value, unless that has not paid lately. */
  poll(word: number, value: number, budget: SpinBudget): void {
    const ms = budget.next()
    if (!ms) return
    const end = performance.now() + ms
    let isInTime = true
    // One way out of the loop: V8 compiles it before a second has been taken, and throws the code away at each use.
    for (let isWaiting = true; isWaiting && isInTime; isInTime = performance.now() <= end) {
      for (let spins = 0; isWaiting && spins < 64; spins++) isWaiting = Atomics.load(this.words, word) === value
    }
    // A spinner that was put off its processor finds the message waiting, and has gained nothing.
    budget.report(isInTime)
  }
}
