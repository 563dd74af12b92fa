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
