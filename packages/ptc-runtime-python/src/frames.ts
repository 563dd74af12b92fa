// The numbers are those of guest/sluice_guest/frames.py.

export const FromHost = {
  step: 1,
  /** Freezes the worker and all that it started, until the next step. */
  pause: 2,
  /** Ends them, and forks a new worker. */
  reset: 3,
} as const

/** The keeper runs no program, and no program can reach its pipes. */
export const FromKeeper = {
  ready: 1,
  paused: 2,
  /** Some bytes of the worker's own frames. */
  reply: 3,
  /** Some bytes of standard output and error. */
  printed: 4,
  /** Why the engine is ending: the name of a limit, or else a sentence. */
  stopped: 5,
} as const

/** A program can write any of these, or anything else. */
export const FromWorker = { output: 1, denied: 2, spawned: 3 } as const
