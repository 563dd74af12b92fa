import type { RunOutcome, RunSpec } from './run-request.ts'

/** Why an engine stopped by itself. */
export interface EngineExit {
  kind: 'cpu-limit' | 'memory-limit' | 'output-limit' | 'worker-exit'
  detail: string
}

/** What an engine tells the supervisor. Never called from within a method of `Engine`, except `poll`. */
export interface EngineEvents {
  /** It has started, and can take a step. */
  ready(): void
  log(text: string): void
  /** The answer to a step, or a part of it. */
  output(text: string): void
  /** It is gone. */
  exit(exit: EngineExit): void
}

/** A thread or process that holds one guest at a time. Once ready, it must not keep the host process alive. */
export interface Engine {
  /** Whether to recycle it: it used so much memory that a new engine is cheaper than keeping this one. */
  readonly isWorn: boolean
  /** A reset can fail, so after each it reports `ready` again, or `exit`. */
  readonly confirmsReset?: boolean
  /**
   * It counts each run's CPU time, and exits with `cpu-limit` past `limits.cpuMs`. For any other engine the supervisor
   * counts the time that steps take, which on a busy machine is more.
   * @internal
   */
  readonly limitsCpu?: boolean
  /** With `mayPoll`, a processor is free, so both sides may spin briefly where they would sleep. */
  step(input: string, mayPoll: boolean): void
  /** Follows each `step`. It may wait a moment for the answer, where that is quicker than the event loop. */
  poll?(): void
  /** @internal The run's user wants more than their share of the processors. If it computes for long, let other work go first. */
  giveWay?(): void
  /** Hears that a run is over, however it ended, and adds what only the engine knows of it. */
  conclude?(outcome: RunOutcome): RunOutcome
  /** Replaces the guest with a clean one. Only between steps. */
  reset(): void
  /** Stops it, whatever it is doing. Resolves when it is gone. */
  kill(): Promise<void>
}

/** Where a run asks to be, and under what policy. */
export type EngineSite = Pick<RunSpec, 'cwd' | 'sandboxPolicy'>

/** Engines with the same key can stand in for each other. No other engine is ever given for a run. */
export interface EngineKind {
  readonly key: string
  start(events: EngineEvents): Engine
}
