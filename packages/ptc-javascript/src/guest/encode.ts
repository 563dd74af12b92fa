import type { GuestError } from '@sluice/ptc-runtime'
import { isPlain, limitDepth } from './depth.ts'
import {
  apply,
  hasOwn,
  isFiniteNumber,
  isView,
  mapForEach,
  mapGet,
  mapSet,
  NativeError,
  NativeMap,
  NativePromise,
  NativeSet,
  NativeTypeError,
  setForEach,
  slice,
  stringify,
  table,
  toText,
} from './intrinsics.ts'

const { getPrototypeOf, keys, prototype: OBJECT_PROTOTYPE } = Object
const { slice: arraySlice } = Array.prototype
const NativeRegExp = RegExp
const toNumber = Number
const { isSafeInteger } = Number

/** What to do with the values that arguments refuse and results accept. */
interface Leniency {
  bigint(value: bigint, key: string): unknown
  promise(value: Promise<unknown>, key: string): unknown
  /** A function, a symbol, NaN or an infinity. */
  lossy(value: unknown, key: string): unknown
}

/** Gives the marker of a placeholder, and nothing for any other value. */
type MarkerOf = (value: unknown) => string | undefined

/** JSON text, with collections, errors and binary data turned into the plain data that their author means. */
function encode(root: unknown, markerOf: MarkerOf, leniency: Leniency): string | undefined {
  // Converting each object once lets `stringify` see a cycle that runs through a Map or a Set.
  let converted: Map<object, unknown> | undefined

  const convert = (value: unknown, key: string): unknown => {
    if (typeof value === 'string' || typeof value === 'boolean' || value === undefined || value === null) return value
    if (typeof value === 'bigint') return leniency.bigint(value, key)
    if (typeof value !== 'object') return isFiniteNumber(value) ? value : leniency.lossy(value, key)
    const marker = markerOf(value)
    if (marker || isPlain(value)) return marker ?? value
    if (value instanceof NativePromise) return convert(leniency.promise(value, key), key)
    converted ??= new NativeMap()
    const data = mapGet(converted, value) ?? toData(value)
    mapSet(converted, value, data)
    return data
  }

  const enter = limitDepth()
  return stringify(root, function (this: Record<string, unknown>, key: string, value: unknown) {
    const original = this[key]
    // Most values need nothing, and in QuickJS each further call for them shows.
    if (original === value && (typeof value === 'string' || isFiniteNumber(value))) return value
    if (original === value) return enter(isPlain(value) ? value : convert(value, key), this)
    // A `toJSON` that a program put on a built-in prototype has no say in what crosses the bridge.
    const isPatched = !markerOf(original) && isPlain(original) && !hasOwn(original as object, 'toJSON')
    return markerOf(original) ?? enter(convert(isPatched ? original : value, key), this)
  })
}

function toData(value: object): unknown {
  if (value instanceof NativeRegExp) return toText(value)
  if (value instanceof NativeSet) {
    const items: unknown[] = []
    setForEach(value, (item: unknown) => (items[items.length] = item))
    return items
  }
  if (isView(value) && 'length' in value) return apply(arraySlice, value, [])
  const fields = table<unknown>()
  if (value instanceof NativeMap) {
    mapForEach(value, (item: unknown, key: unknown) => (fields[isPlain(key) ? stringify(key) : toText(key)] = item))
    return fields
  }
  if (!(value instanceof NativeError)) return value
  fields.name = value.name
  fields.message = value.message
  const own = keys(value)
  for (let i = 0; i < own.length; i++) fields[own[i] as string] = value[own[i] as keyof Error]
  return fields
}

function refuse(what: string, key: string): never {
  throw new NativeTypeError(`${key ? `"${key}"` : 'the argument'} is ${what}`)
}

const STRICT: Leniency = {
  bigint: (value) => (isSafeInteger(toNumber(value)) ? toNumber(value) : toText(value)),
  promise: (_, key) => refuse('a promise. Did you forget to await it?', key),
  lossy: (value, key) =>
    refuse(`${typeof value === 'number' ? value : `a ${typeof value}`}, which JSON cannot hold.`, key),
}

const WITHOUT_BIGINT: Leniency = { ...STRICT, bigint: (_, key) => refuse('a BigInt. Pass a number or a string.', key) }

/** A tool must not get something other than what was meant, so whatever JSON would lose is refused. */
export function encodeArguments(args: unknown, markerOf: MarkerOf, allowsBigInt: boolean): string {
  if (!markerOf(args) && isFlat(args)) return stringify(args)
  return args === undefined ? '{}' : (encode(args, markerOf, allowsBigInt ? STRICT : WITHOUT_BIGINT) ?? '{}')
}

/** Most arguments are a few plain fields, which need no conversion. */
function isFlat(value: unknown): boolean {
  if (typeof value !== 'object' || value === null || getPrototypeOf(value) !== OBJECT_PROTOTYPE || 'toJSON' in value)
    return false
  const names = keys(value)
  for (let i = 0; i < names.length; i++) {
    const field = (value as Record<string, unknown>)[names[i] as string]
    if (typeof field !== 'string' && typeof field !== 'boolean' && !isFiniteNumber(field)) return false
  }
  return true
}

/** `valueOf` gives what to write for each promise. */
export function encodeResult(
  result: unknown,
  markerOf: MarkerOf,
  valueOf: (promise: Promise<unknown>) => unknown,
): string | undefined {
  if (typeof result === 'string' || typeof result === 'number') return stringify(result)
  return encode(result, markerOf, { bigint: (value) => toText(value), promise: valueOf, lossy: (value) => value })
}

const MAX_TEXT = 16_000

/** A `GuestError` as JSON text. */
export function encodeError(kind: GuestError['kind'], name = 'Error', message = '', stack = ''): string {
  const text = (value: string): string => stringify(value.length > MAX_TEXT ? `${slice(value, 0, MAX_TEXT)}…` : value)
  return `{"kind":"${kind}","name":${text(name)},"message":${text(message)},"stack":${text(stack)}}`
}

/** Anything can be thrown, and reading it can throw again. `explain` may add to the message of an error. */
export function encodeThrown(thrown: unknown, explain: (name: string, message: string) => string): string {
  try {
    if (typeof thrown !== 'object' || thrown === null) return encodeError('exception', 'Error', toText(thrown))
    const { name, message, stack } = thrown as Partial<Error>
    if (typeof name !== 'string' || typeof message !== 'string') {
      const json = encodeResult(
        thrown,
        () => undefined,
        () => null,
      )
      return encodeError('exception', 'Error', json)
    }
    return encodeError('exception', name, explain(name, message), typeof stack === 'string' ? stack : '')
  } catch {
    return encodeError('exception', 'Error', 'The program threw a value that cannot be shown.')
  }
}
