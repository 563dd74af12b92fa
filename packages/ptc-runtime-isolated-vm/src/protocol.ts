import { writeSync } from 'node:fs'

// The length of a frame is written by our own code, so nothing that a guest says can pose as another frame.
export const Frame = {
  step: 1,
  /** A step after which the child may poll for the next. */
  polledStep: 7,
  reset: 2,
  /** The next step begins another run on the same guest, as in a `repl`. */
  nextRun: 8,
  ready: 3,
  log: 4,
  output: 5,
  /** The next output is its last: it should be replaced. */
  recycle: 6,
} as const

export type FrameType = (typeof Frame)[keyof typeof Frame]

/** Written to standard error by a process that ends itself. The watchdog cannot share the frames' pipe. */
export const LIMIT_MARK = 'sluice-limit:'

export interface ChildSettings {
  cpuMs: number
  memoryMb: number
  valueBytes: number
  locale: string
  hostPid: number
}

/** Indexes of the words that the child's main thread shares with its watchdog. */
export const Vital = {
  /** Rises when a step starts and when it ends, so it is odd while the guest runs. */
  activity: 0,
  isAsleep: 1,
  recycle: 2,
  /** See `CpuBudget`. */
  cpuDeadline: 3,
  /** The resident size before the first step, or 0 while the process starts. */
  baselineMb: 4,
} as const

export interface WatchdogSettings {
  vitals: Int32Array
  memoryMb: number
  hostPid: number
}

/** Ends this process from any of its threads. `process.exit` can hang after an isolate was disposed. */
export function killSelf(reason = ''): never {
  try {
    if (reason) writeSync(2, `${reason}\n`)
  } finally {
    process.kill(process.pid, 'SIGKILL')
  }
  throw new Error('SIGKILL did not end the process.')
}

export function stopAtLimit(limit: 'cpu-limit' | 'memory-limit' | 'output-limit'): never {
  killSelf(LIMIT_MARK + limit)
}
