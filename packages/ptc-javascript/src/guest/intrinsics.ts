// Taken before any program runs, so that a program that patches built-ins cannot break the bridge.
// For the same reason the bridge does not use spread, `for…of` or methods that are looked up on a prototype.

export const { apply, construct, defineProperty, deleteProperty, get: getProperty } = Reflect
export const { parse, stringify } = JSON
export const { create, hasOwn, setPrototypeOf } = Object
export const { isArray } = Array
export const { isView } = ArrayBuffer
export const { isFinite: isFiniteNumber } = Number
export const { floor, imul } = Math
export const NativeError = Error
export const NativeTypeError = TypeError
export const NativePromise = Promise
export const NativeProxy = Proxy
export const NativeMap = Map
export const NativeSet = Set
export const toText = String
export const global = globalThis as unknown as Record<string, unknown>

type Uncurried<This, Args extends unknown[], Result> = (self: This, ...args: Args) => Result

function uncurry<This, Args extends unknown[], Result>(
  method: (this: This, ...args: Args) => Result,
): Uncurried<This, Args, Result> {
  return Function.prototype.call.bind(method) as Uncurried<This, Args, Result>
}

type Handler = ((value: never) => unknown) | undefined

export const promiseThen = uncurry(Promise.prototype.then) as Uncurried<unknown, [Handler, Handler], Promise<unknown>>
export const mapGet = uncurry(Map.prototype.get)
export const mapSet = uncurry(Map.prototype.set)
export const mapForEach = uncurry(Map.prototype.forEach)
export const setForEach = uncurry(Set.prototype.forEach)
export const slice = uncurry(String.prototype.slice)
export const startsWith = uncurry(String.prototype.startsWith)
export const indexOf = uncurry(String.prototype.indexOf)
export const parseWhole = Number.parseInt

/** A table with no prototype, so that no key means anything special. */
export function table<T>(): Record<string | number, T | undefined> {
  return create(null)
}

/** An array with no prototype, so that no index means anything special. */
export function list<T>(): (T | undefined)[] {
  return setPrototypeOf([], null)
}

/** Defines a property as built-ins are: writable, replaceable and not enumerable. */
export function define(target: object, key: PropertyKey, value: unknown): void {
  defineProperty(target, key, { __proto__: null, value, writable: true, configurable: true } as PropertyDescriptor)
}
