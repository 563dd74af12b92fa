import { hash } from 'node:crypto'

export type JsonValue = null | boolean | number | string | JsonValue[] | JsonObject
export type JsonObject = { [key: string]: JsonValue }

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** How deep the arguments of a call, and what a program returns, may nest. */
export const MAX_NESTING = 10_000

type Container = JsonValue[] | JsonObject

interface CopyFrame {
  source: Record<string, unknown>
  copy: Container
  keys: string[] | undefined
  length: number
  next: number
}

/**
 * A detached, deeply frozen copy. Throws a TypeError, with the path, for anything that JSON would lose or change.
 * Iterative, so depth cannot overflow the stack.
 */
export function snapshotJson(value: unknown, maxDepth = Infinity): JsonValue {
  // Most arguments are a few plain fields.
  const copy = isJsonObject(value) && isPlain(value) ? { ...value } : undefined
  return copy && isFlat(copy) ? Object.freeze(copy) : snapshotNested(value, maxDepth)
}

const shared = new WeakSet<object>()

/** A snapshot that later snapshots refer to, and do not copy. It is for a part that many values have in common. */
export function shareJson(value: JsonObject): JsonObject {
  const snapshot = snapshotJson(value) as JsonObject
  shared.add(snapshot)
  return snapshot
}

function isFlat(object: JsonObject): boolean {
  for (const key in object) {
    const field = object[key]
    if (typeof field !== 'string' && typeof field !== 'boolean' && !Number.isFinite(field)) return false
  }
  return true
}

function snapshotNested(value: unknown, maxDepth: number): JsonValue {
  const stack: CopyFrame[] = []
  const ancestors = new Set<unknown>()

  const refuse = (what: string): never => {
    const path = stack.slice(0, 20).map(({ keys, next }) => keys?.[next - 1] ?? next - 1)
    throw new TypeError(`${path.length ? path.join('.') : 'the value'} is ${what}, which JSON cannot hold`)
  }

  const open = (item: unknown): JsonValue => {
    if (item === null || typeof item === 'string' || typeof item === 'boolean') return item
    if (typeof item === 'number') return Number.isFinite(item) ? item : refuse(String(item))
    if (typeof item !== 'object') return refuse(item === undefined ? 'undefined' : `a ${typeof item}`)
    if (shared.has(item)) return item as JsonObject
    if (ancestors.has(item)) refuse('a circular reference')
    if (stack.length >= maxDepth) throw new RangeError(`the nesting limit is ${maxDepth} levels. Flatten the data`)
    const isArray = Array.isArray(item)
    if (!isArray && !isPlain(item)) refuse(`an instance of ${item.constructor?.name || 'a class'}`)
    const keys = isArray ? undefined : Object.keys(item)
    const copy: Container = isArray ? [] : {}
    ancestors.add(item)
    stack.push({ source: item as CopyFrame['source'], copy, keys, length: (keys ?? (item as [])).length, next: 0 })
    return copy
  }

  const root = open(value)
  for (let frame = stack.at(-1); frame; frame = stack.at(-1)) {
    const { source, copy, keys } = frame
    if (frame.next === frame.length) {
      Object.freeze(copy)
      ancestors.delete(source)
      stack.pop()
      continue
    }
    const index = frame.next++
    if (Array.isArray(copy)) copy.push(open(source[index]))
    else setOwn(copy, keys?.[index] as string, open(source[keys?.[index] as string]))
  }
  return root
}

function isPlain(object: object): boolean {
  const prototype = Object.getPrototypeOf(object)
  return prototype === null || Object.getPrototypeOf(prototype) === null
}

function setOwn(object: JsonObject, key: string, value: JsonValue): void {
  if (key !== '__proto__') object[key] = value
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true })
}

/** `JSON.stringify`, except that `undefined` gives `null` and that plain data may nest to any depth. */
export function stringifyJson(value: unknown): string {
  try {
    return JSON.stringify(value) ?? 'null'
  } catch (error) {
    if (!(error instanceof RangeError && error.message.includes('call stack'))) throw error
    return formatJson(snapshotJson(value), 0)
  }
}

/** JSON text whose first `indentedLevels` levels are indented. Deeper ones are compact, so the text stays linear. */
export function formatJson(value: JsonValue, indentedLevels: number): string {
  const parts: string[] = []
  const stack: { entries: JsonValue[]; keys: string[] | undefined; next: number }[] = []
  const lineBreak = (depth: number): string => (stack.length <= indentedLevels ? `\n${'  '.repeat(depth)}` : '')

  const open = (item: JsonValue): void => {
    if (typeof item !== 'object' || item === null) return void parts.push(JSON.stringify(item))
    const keys = Array.isArray(item) ? undefined : Object.keys(item)
    parts.push(keys ? '{' : '[')
    stack.push({ entries: Array.isArray(item) ? item : Object.values(item), keys, next: 0 })
  }

  open(value)
  for (let frame = stack.at(-1); frame; frame = stack.at(-1)) {
    const { entries, keys } = frame
    const index = frame.next++
    if (index === entries.length) {
      parts.push(index ? lineBreak(stack.length - 1) : '', keys ? '}' : ']')
      stack.pop()
      continue
    }
    parts.push(index ? ',' : '', lineBreak(stack.length))
    if (keys) parts.push(JSON.stringify(keys[index]), stack.length <= indentedLevels ? ': ' : ':')
    open(entries[index] as JsonValue)
  }
  return parts.join('')
}

/** A hash that is the same whatever the order of keys. Runs and grants store it, so it can never change. */
export function digestJson(root: unknown): string {
  const parts: unknown[] = []
  const pending = [root]
  while (pending.length) {
    const item = pending.pop()
    if (typeof item === 'object' && item !== null) {
      const keys = Object.keys(item).sort()
      parts.push([Array.isArray(item), keys])
      for (const key of keys) pending.push((item as Record<string, unknown>)[key])
    } else parts.push(item)
  }
  return hash('sha256', JSON.stringify(parts), 'base64url')
}
