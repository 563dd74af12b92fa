/** Why an engine stopped by itself. */
export interface EngineExit {
  kind: 'memory-limit' | 'output-limit' | 'worker-exit'
  detail: string
}

/** What an engine tells the supervisor. Never called from within a method of `Engine`, except `step`. */
export interface EngineEvents {
  /** It has started, and can take a step. */
  ready(): void
  log(text: string): void
  /** The answer to a step. */
  output(text: string): void
  /** It is gone. */
  exit(exit: EngineExit): void
}

/** A thread or process that holds one guest at a time. Once ready, it must not keep the host process alive. */
export interface Engine {
  /** It used so much memory that a new engine is cheaper than keeping this one. */
  readonly isWorn: boolean
  /** With `mayPoll`, a processor is free, so both sides may spin briefly where they would sleep. */
  step(input: string, mayPoll: boolean): void
  /** Replaces the guest with a clean one. Only between steps. */
  reset(): void
  /** Stops it, whatever it is doing. Resolves when it is gone. */
  kill(): Promise<void>
}

export type StartEngine = (events: EngineEvents) => Engine
