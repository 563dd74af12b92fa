import type { JsonValue } from '@sluice/core'

/** All that a library module may learn from, or tell to, the world outside the guest. */
export interface GuestEnvironment {
  /** Calls a pure helper in the engine's own thread. What the helper throws is thrown here, with its name. */
  ask(helper: string, ...args: JsonValue[]): JsonValue
  /** The run's clock: milliseconds since 1970, with a fraction. */
  now(): number
  /** The run's seeded generator: a whole number from 0 to 2^32 - 1. */
  randomUint32(): number
  /** Appends one entry to the run's logs. */
  log(text: string): void
  /** How many more characters the logs will take. At 0, formatting an entry is wasted work. */
  logRoom(): number
  /** The exports of another library module, loaded on first use. */
  load(module: string): Record<string, unknown>
}

/** The default export of each file in `modules/`. It runs at most once in a guest, when first needed. */
export type LibraryModule = (environment: GuestEnvironment) => Record<string, unknown>
