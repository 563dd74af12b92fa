// The length of a frame is written by our own code, so nothing that a guest says can pose as another frame.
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

/** Written to standard error by a process that ends itself. The watchdog cannot share the frames' pipe. */
export const LIMIT_MARK = 'sluice-limit:'

export interface ChildSettings {
  memoryMb: number
  valueBytes: number
  locale: string
  hostPid: number
}
