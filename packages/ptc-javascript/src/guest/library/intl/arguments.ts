import type { JsonObject, JsonValue } from '@sluice/core'
import { isRecord } from '../environment.ts'

/** Converts an argument as `Intl` would, here where its `valueOf` and `toString` can run, into JSON for a helper. */
export type Convert = (value: unknown) => JsonValue

export const toText = (value: unknown): string => `${value}`

/** JSON would turn NaN and the infinities into null, and drop the sign of zero. */
export const toNumber: Convert = (value) => {
  const number = +(value as number)
  if (Object.is(number, -0)) return '-0'
  return Number.isFinite(number) ? number : String(number)
}

/** `NumberFormat` keeps every digit of a BigInt or a decimal string. */
export const toExactNumber: Convert = (value) => {
  const primitive = isRecord(value) ? value.valueOf() : value
  if (typeof primitive === 'bigint') return { bigint: String(primitive) }
  return typeof primitive === 'string' ? primitive : toNumber(value)
}

export const toList: Convert = (list = []) =>
  [...(list as Iterable<unknown>)].map((item) => {
    if (typeof item === 'string') return item
    throw new TypeError(`A list to format holds only strings, but got ${typeof item}`)
  })

export function required(convert: Convert): Convert {
  return (value) => {
    if (value === undefined) throw new TypeError('A range needs both a start and an end')
    return convert(value)
  }
}

export function toLocales(locales: unknown): string[] {
  if (locales === undefined) return []
  if (typeof locales === 'string' || Object.prototype.toString.call(locales) === '[object Intl.Locale]') {
    return [`${locales}`]
  }
  return Array.from(locales as ArrayLike<unknown>, (tag) => {
    if (typeof tag === 'string' || isRecord(tag)) return `${tag}`
    throw new TypeError(`A locale is a tag such as 'en-US', but got ${tag === null ? tag : typeof tag}`)
  })
}

export function toOptions(options: unknown): JsonObject {
  if (options === null) throw new TypeError('Options must be an object or undefined, but got null')
  const plain: JsonObject = {}
  for (const name in options as object) {
    const value = (options as Record<string, unknown>)[name]
    if (value === null || typeof value === 'boolean' || Number.isFinite(value)) plain[name] = value as JsonValue
    else if (value !== undefined) plain[name] = String(value)
  }
  return plain
}
