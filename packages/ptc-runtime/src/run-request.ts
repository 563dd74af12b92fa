import type { JsonValue } from '@sluice/core'

/** Lets a binding work with the supervisor on one call. */
export interface BindingCall {
  /** Offers the value as JSON text, so that it is not serialised a second time. */
  reuseJson(json: string): void
  /** Stops the run's wall clock, as while a person decides, until the returned function is called. */
  holdDeadline(): () => void
}

/** The arguments come from the program, so they are untrusted. */
export type BindingFunction = (args: unknown, call?: BindingCall) => Promise<JsonValue>

/** A global object of async functions. */
export interface Binding {
  global: string
  /** A function that is not enumerable can be called, but the program's `Object.keys` leaves it out. */
  functions: Readonly<Record<string, BindingFunction>>
  /** The name of the global class that a rejected call throws. */
  errorClass: string
}

export interface RunRequest {
  program: string
  bindings: readonly Binding[]
  signal: AbortSignal
  cwd?: string
  timeoutMs?: number
  /** Whose variables a `repl` runtime uses and keeps. */
  stateOwner?: object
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
}
