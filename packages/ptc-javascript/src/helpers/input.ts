import type { JsonValue } from '@sluice/core'

/** Whatever a guest sent. Nothing about it is trusted, not even that it is there. */
export type Input = JsonValue | undefined

export type Helper = (...args: Input[]) => unknown

const MAX_TEXT_LENGTH = 2 ** 25

/** A table that finds only the names written in it, and never an inherited one such as `constructor`. */
export function allowList<Value>(what: string, entries: Record<string, Value>): (name: Input) => Value {
  const table = new Map<Input, Value>(Object.entries(entries))
  return (name) => {
    const value = table.get(name)
    if (value === undefined) throw new TypeError(`Unknown ${what}: ${text(name).slice(0, 100)}`)
    return value
  }
}

export function text(input: Input, maxLength = MAX_TEXT_LENGTH): string {
  if (typeof input !== 'string') throw new TypeError(`Expected a string, but got ${typeof input}`)
  if (input.length > maxLength) {
    throw new RangeError(`A length of ${input.length} is over the limit of ${maxLength}. Use a smaller input`)
  }
  return input
}

export function list(input: Input, maxItems: number): JsonValue[] {
  if (!Array.isArray(input)) throw new TypeError(`Expected an array, but got ${typeof input}`)
  if (input.length > maxItems) {
    throw new RangeError(`${input.length} items are over the limit of ${maxItems}. Use fewer at a time`)
  }
  return input
}

/** The numbers that JSON cannot hold come as text. */
export function number(input: Input): number {
  return typeof input === 'number' ? input : Number(text(input, '-Infinity'.length))
}
