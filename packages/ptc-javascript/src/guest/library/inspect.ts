import { INSPECT } from './environment.ts'

const MAX_DEPTH = 32
const ERROR_HEADER = ['name', 'message', 'stack']
const ESCAPES: Record<string, string> = { '\b': 'b', '\t': 't', '\n': 'n', '\f': 'f', '\r': 'r', '\\': '\\', "'": "'" }

/**
 * Shows values much as Node does, on one line, and runs no getter of their own.
 * It stops soon after `room` characters, so the cost follows the room and not the value.
 */
export class Inspector {
  room: number
  #ancestors: object[] = []

  constructor(room: number) {
    this.room = room
  }

  /** Text as it is. A cut text still overflows the room, so that the log knows it was cut. */
  text(text: string): string {
    const kept = text.length > this.room ? text.slice(0, Math.max(this.room, 0) + 1) : text
    this.room -= kept.length
    return kept
  }

  value(value: unknown): string {
    if (typeof value === 'string') return quote(this.text(value))
    if (typeof value === 'bigint') return this.text(`${value}n`)
    if (value === null || (typeof value !== 'object' && typeof value !== 'function')) {
      return this.text(Object.is(value, -0) ? '-0' : String(value))
    }
    if (this.#ancestors.includes(value)) return this.text('[Circular]')
    if (this.#ancestors.length === MAX_DEPTH) return this.text('[Nested too deeply]')
    this.#ancestors.push(value)
    try {
      return this.#object(value)
    } catch {
      return this.text('[Unreadable]')
    } finally {
      this.#ancestors.pop()
    }
  }

  /** An own property's value. */
  property(owner: object, key: PropertyKey): string {
    const { get, set, value } = Object.getOwnPropertyDescriptor(owner, key) ?? {}
    return get || set ? this.text(get && set ? '[Getter/Setter]' : get ? '[Getter]' : '[Setter]') : this.value(value)
  }

  #object(object: object): string {
    const custom = (object as Record<symbol, unknown>)[INSPECT]
    if (typeof custom === 'function') {
      const shown = custom.call(object, MAX_DEPTH, {}, (inner: unknown) => new Inspector(this.room).value(inner))
      return typeof shown === 'string' ? this.text(shown) : this.value(shown)
    }
    const prototype = Object.getPrototypeOf(object)
    const name: string = prototype ? prototype.constructor?.name || 'Object' : '[Object: null prototype]'
    if (Array.isArray(object) || (ArrayBuffer.isView(object) && !(object instanceof DataView))) {
      const items = object as unknown[]
      return this.#wrap(name === 'Array' ? '' : `${name}(${items.length})`, '[', this.#items(items), ']')
    }
    if (object instanceof Map || object instanceof Set) {
      const show = ([key, item]: unknown[]): string =>
        object instanceof Map ? `${this.value(key)} => ${this.value(item)}` : this.value(key)
      return this.#wrap(`${name}(${object.size})`, '{', this.#each(object.entries(), object.size, show), '}')
    }
    const label = this.#label(object, name)
    const fields = this.#fields(object, Reflect.ownKeys(object))
    if (label) return fields.length ? this.#wrap(label, '{', fields, '}') : this.text(label)
    const tag = (object as Record<symbol, unknown>)[Symbol.toStringTag]
    return this.#wrap(name !== 'Object' ? name : typeof tag === 'string' ? `Object [${tag}]` : '', '{', fields, '}')
  }

  /** How to show an object whose content is not in its properties. */
  #label(object: object, name: string): string | undefined {
    if (typeof object === 'function') {
      if (/^class\b/.test(Function.prototype.toString.call(object))) return `[class ${object.name || '(anonymous)'}]`
      return object.name ? `[${name}: ${object.name}]` : `[${name} (anonymous)]`
    }
    if (name === 'Object') return undefined
    if (object instanceof Error) {
      const header = `${object.name === 'Error' ? name : object.name}${object.message ? `: ${object.message}` : ''}`
      return this.#ancestors.length > 1 ? `[${header}]` : header
    }
    if (object instanceof Date) return Number.isNaN(object.getTime()) ? 'Invalid Date' : object.toISOString()
    if (object instanceof RegExp) return String(object)
    if (object instanceof Promise) return 'Promise { <await it to see its value> }'
    if (object instanceof WeakMap || object instanceof WeakSet) return `${name} { <items unknown> }`
    if (object instanceof ArrayBuffer || object instanceof DataView)
      return `${name} { byteLength: ${object.byteLength} }`
    if ([String, Number, Boolean, BigInt, Symbol].some((type) => object instanceof type)) {
      return `[${name}: ${new Inspector(this.room).value(object.valueOf())}]`
    }
    return undefined
  }

  #items(items: unknown[]): string[] {
    const parts: string[] = []
    let keys: string[] | undefined
    let present = 0
    for (let index = 0; index < items.length; index++) {
      this.room -= 2
      if (this.room < 0) return [...parts, `... ${items.length - index} more`]
      if (index in items) {
        parts.push(this.property(items, index))
        present++
        continue
      }
      keys ??= Object.getOwnPropertyNames(items)
      const holes = (Number(keys[present]) || items.length) - index
      parts.push(this.text(`<${holes} empty item${holes > 1 ? 's' : ''}>`))
      index += Math.max(holes - 1, 0)
    }
    return parts.concat(this.#fields(items, Reflect.ownKeys(items).slice(present)))
  }

  #fields(object: object, keys: (string | symbol)[]): string[] {
    const isEnumerable = (key: PropertyKey): boolean => Object.prototype.propertyIsEnumerable.call(object, key)
    let shown = object instanceof String ? [] : keys.filter(isEnumerable)
    if (object instanceof Error) {
      const hidden = ['cause', 'errors'].filter((key) => keys.includes(key) && !isEnumerable(key))
      shown = shown.filter((key) => !ERROR_HEADER.includes(key as string)).concat(hidden)
    }
    return this.#each(shown, shown.length, (key) => {
      const name = typeof key === 'string' && !/^[a-z_]\w*$/i.test(key) ? this.value(key) : this.text(String(key))
      return `${name}: ${this.property(object, key)}`
    })
  }

  #each<Item>(items: Iterable<Item>, count: number, show: (item: Item) => string): string[] {
    const parts: string[] = []
    for (const item of items) {
      this.room -= 2
      if (this.room < 0) return [...parts, `... ${count - parts.length} more`]
      parts.push(show(item))
    }
    return parts
  }

  #wrap(prefix: string, open: string, parts: string[], close: string): string {
    return `${prefix && `${this.text(prefix)} `}${open}${parts.length ? ` ${parts.join(', ')} ` : ''}${close}`
  }
}

function quote(text: string): string {
  const mark = text.includes("'") ? (['"', '`'].find((other) => !text.includes(other)) ?? "'") : "'"
  const escaped = text.replace(/[\p{Cc}\p{Cs}\\']/gu, (character) => {
    if (character === "'" && mark !== "'") return character
    const hex = character.charCodeAt(0).toString(16)
    return `\\${ESCAPES[character] ?? (hex.length > 2 ? `u${hex}` : `x${hex.toUpperCase().padStart(2, '0')}`)}`
  })
  return mark + escaped + mark
}
