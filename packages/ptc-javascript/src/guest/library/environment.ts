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

/** The method by which an object tells `console` how to show it. The same symbol as in Node. */
export const INSPECT = Symbol.for('nodejs.util.inspect.custom')

/** Adds members as a class would, getters included: replaceable, and hidden from `for...in`. */
export function defineMembers<Target extends object>(target: Target, members: object): Target {
  for (const key of Reflect.ownKeys(members)) {
    Object.defineProperty(target, key, { ...Object.getOwnPropertyDescriptor(members, key), enumerable: false })
  }
  return target
}

/** Stands in for `DOMException`, which only some engines have. */
export function namedError(name: string, message: string): Error {
  return defineMembers(new Error(message), { name })
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null
}
