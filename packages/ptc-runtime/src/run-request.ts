import type { JsonValue, SandboxPolicy, SandboxReport } from '@sluice/core'
import type { GuestCall } from './protocol.ts'

/** Lets a binding work with the supervisor on one call. */
export interface BindingCall {
  /** Offers the value as JSON text, so that it is not serialised a second time. */
  reuseJson(json: string): void
  /** Stops the run's wall clock, as while a person decides, until the returned function is called. */
  holdDeadline(): () => void
  /** @internal Resolves once the program has had every result so far, and has made the calls that follow from them. */
  whenIdle?(): Promise<void>
  /** Says that the call was only planned. The program gets a stand-in, and the outcome says whether it used one. */
  markPlanned(
    /**
     * With `placeholder`, the stand-in and its fields may also flow into arguments, text, logs and the result, which
     * does not count as use. They arrive as markers that hold this string, so it must not start with `=`, hold `⟦` or
     * `⟧`, or need escaping in JSON.
     * @internal
     */
    options?: { placeholder?: string },
  ): void
  /** The journal has this call's result already. The binding must run nothing, and what it returns is ignored. */
  readonly isReplayed: boolean
}

/**
 * The arguments come from the program, so they are untrusted.
 * If it rejects, the program's error has the same message, and any `code`, `data` and `status` that the reason has.
 */
export type BindingFunction = (args: unknown, call?: BindingCall) => Promise<JsonValue>

/** A global object of async functions. */
export interface Binding {
  global: string
  /** A function that is not enumerable can be called, but the program's `Object.keys` leaves it out. */
  functions: Readonly<Record<string, BindingFunction>>
  /** The name of the global class that a rejected call throws. */
  errorClass: string
  /** @internal By the first part of a name: why there are no such functions now. A program that calls one is told. */
  unavailable?: Readonly<Record<string, string>> | undefined
  /**
   * The functions that are saved programs. Each gives `{ code, args }`, and the guest runs that code on those arguments
   * for the call's real result. It keeps the first `code` of each for the rest of the run, so later ones may be left out.
   * @internal
   */
  programs?: string[] | undefined
  /** Whether a call may start before its step has ended, although the program could still fail in that step. */
  mayStartEarly?(name: string): boolean
}

/** One step's input, and how far the run had come when it was given. */
export type RecordedStep = {
  input: string
  /** How many calls the program had made. */
  made: number
  /** How many of them have a result, in this step or an earlier one. */
  settled: number
}

/** Makes a run resumable. Its bindings must settle calls in the order in which they were made. */
export interface StepJournal {
  /** Steps of an earlier attempt. They are given to the guest first, and no call runs until they are done. */
  readonly replay: readonly RecordedStep[]
  /**
   * Writes are only planned. The program is then prepared so that every test of a placeholder is noticed. Without
   * this, a test of a variable that is also passed on, as in `if (id) await tools.close({ id })`, is missed.
   * @internal
   */
  readonly isDryRun?: boolean
  /**
   * In each attempt at the real run after a dry run: the dry run's steps that were dropped from `replay`, in order.
   * They are not replayed. They only set the program's clock, so that it makes the same arguments from it.
   *
   * A new step with results sees the time of the first of them by which at least as many calls had settled. A step
   * for a timer sees that of the next timer's step. Where there is no such step, it sees the real time. The clock
   * never goes back, and timers and deadlines take real time throughout.
   * @internal
   */
  readonly dryRunSteps?: readonly RecordedStep[]
  /** @internal The run was aborted to wait for a person, so its engine is worth keeping for a while. */
  readonly isPaused?: boolean
  /** The replay is over, and the program has made this many calls. */
  caughtUp(made: number): void
  /** In place of `caughtUp`: the program ended in the last recorded step, with these calls made and not run. */
  endedInReplay(held: readonly GuestCall[]): void
  /** Hears each new step while the guest is at work on it, before anything comes of it. */
  record(step: RecordedStep): void
}

export interface RunRequest {
  program: string
  bindings: readonly Binding[]
  signal: AbortSignal
  cwd?: string
  timeoutMs?: number
  /** Whose variables a `repl` runtime uses and keeps. */
  stateOwner?: object
  /** @internal Names the user whose run it is. Such a run gets only that user's share of the engines and processors. */
  account?: string
  /** For a confined runtime. */
  sandboxPolicy?: SandboxPolicy
  /** For a runtime that has no `replayObstacle`. */
  journal?: StepJournal
  /** @internal Hears each entry of `logs` as it is written, if the runtime can tell. A replayed one was written in an earlier attempt. */
  onLog?: ((text: string, isReplayed: boolean) => void) | undefined
}

/** A request with the runtime's defaults and caps applied. */
export type RunSpec = RunRequest

export type RunErrorKind =
  | 'exception'
  | 'stalled'
  | 'timeout'
  | 'abort'
  | 'memory-limit'
  | 'output-limit'
  | 'call-limit'
  | 'source-limit'
  | 'worker-exit'
  | 'diverged'
  | 'type-check'

export type RunError = {
  kind: RunErrorKind
  message: string
  /** The class of an exception. */
  name?: string
  /** From 1, in the program as it was sent. */
  line?: number
  column?: number
}

export interface RunOutcome {
  logs: string[]
  value?: JsonValue
  error?: RunError
  /** From a confined runtime. */
  sandbox?: SandboxReport
  /** What the program did may depend on the result of a call that was only planned. */
  usedPlanned?: true
}
