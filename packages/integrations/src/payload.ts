import { isBoxedPrimitive, isRegExp, isTypedArray } from 'node:util/types'

const FIELD_LIMIT = 8192
const FIELDS_PER_EVENT = 16
const MAX_DEPTH = 32
const MAX_DESCRIPTION = 200
const CUT = '…[cut]'

/** Turns the values of one event into JSON of a bounded size. It reads no more of a value than the event can hold. */
export class Payload {
  isTruncated = false
  /** At least the length of the JSON text of what was converted. */
  sizeBound = 0
  readonly eventLimit: number
  readonly #limit: number
  readonly #ancestors: object[] = []
  #room = 0

  constructor(fieldLimit = FIELD_LIMIT) {
    this.#limit = fieldLimit
    this.eventLimit = fieldLimit * FIELDS_PER_EVENT
  }

  convert(value: unknown): unknown {
    this.#room = this.eventLimit
    const json = this.#convert(value)
    // An escape makes six characters of one.
    this.sizeBound += (this.eventLimit - this.#room) * 6
    return json
  }

  #convert(value: unknown): unknown {
    if (typeof value === 'string') return this.#text(value)
    if (typeof value === 'object' && value !== null) return this.#object(value)
    if (typeof value === 'function') return this.#text(`[function ${value.name}]`)
    const isJson = value === null || value === undefined || typeof value === 'boolean' || Number.isFinite(value)
    if (!isJson) return this.#text(String(value))
    this.#room -= String(value ?? null).length + 1
    return value
  }

  #text(text: string, most = Infinity): string {
    const limit = Math.min(most, this.#limit)
    this.#room -= Math.min(text.length, limit) + 3
    if (text.length <= limit) return text
    this.isTruncated = true
    return (text.slice(0, Math.max(0, limit - CUT.length)).toWellFormed() + CUT).slice(0, limit)
  }

  #object(value: object): unknown {
    if (this.#ancestors.includes(value)) return this.#text('[cycle]')
    if (this.#ancestors.length >= MAX_DEPTH) return this.#cut()
    this.#ancestors.push(value)
    this.#room -= 2
    try {
      return this.#contents(value)
    } catch {
      return this.#text('[a value that cannot be read]')
    } finally {
      this.#ancestors.pop()
    }
  }

  #contents(value: object): unknown {
    if (value instanceof ArrayBuffer) return this.#contents(new Uint8Array(value))
    if (value instanceof Uint8Array) return this.#text(new TextDecoder().decode(value.subarray(0, this.#limit * 4 + 4)))
    if ('toJSON' in value && typeof value.toJSON === 'function') return this.#convert(value.toJSON())
    if (Array.isArray(value) || value instanceof Set || isTypedArray(value)) return this.#list(value)
    if (value instanceof Map) return this.#record(value)
    if (value instanceof Error) return this.#record(Object.entries({ name: value.name, message: value.message }))
    if (isBoxedPrimitive(value)) return this.#convert(value.valueOf())
    const entries = Object.entries(value)
    const description = entries.length ? undefined : describe(value)
    return description === undefined ? this.#record(entries) : this.#text(description, MAX_DESCRIPTION)
  }

  #list(items: Iterable<unknown>): unknown[] {
    const list: unknown[] = []
    for (const item of items) {
      if (this.#room < 0) return [...list, this.#cut()]
      list.push(this.#convert(item) ?? null)
    }
    return list
  }

  #record(entries: Iterable<[unknown, unknown]>): object {
    const record: Record<string, unknown> = {}
    for (const [key, item] of entries) {
      if (this.#room < 0) return { ...record, [CUT]: this.#cut() }
      const name = this.#text(String(key))
      const value = this.#convert(item)
      if (name === '__proto__') Object.defineProperty(record, name, { value, enumerable: true })
      else if (value !== undefined) record[name] = value
    }
    return record
  }

  #cut(): string {
    this.isTruncated = true
    return this.#text(CUT)
  }
}

/** Stands in for an object that JSON would show as `{}`. Gives nothing for one that really is empty. */
function describe(value: object): string | undefined {
  if (isRegExp(value)) return String(value)
  const tag = Object.prototype.toString.call(value).slice('[object '.length, -1)
  const name = (Object.getPrototypeOf(value)?.constructor?.name as string | undefined) ?? tag
  if (name === 'Object' && tag === 'Object') return undefined
  const kind = name && name !== 'Object' ? name : tag
  // Only the names, since the values are often credentials.
  if (value instanceof Headers) return `[${kind}: ${[...value.keys()].join(', ')}]`
  const text = typeof value.toString === 'function' ? String(value) : ''
  return text && !text.startsWith('[object ') ? `[${kind}: ${text}]` : `[${kind}]`
}
