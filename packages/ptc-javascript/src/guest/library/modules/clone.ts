import { isArrayBuffer } from '../bytes.ts'
import { defineMembers, isRecord, type LibraryModule, namedError } from '../environment.ts'

type Copier = (value: unknown) => unknown
type ViewType = new (buffer: unknown, offset: number, length: number) => object

const ERROR_TYPES = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError]

const cloneModule: LibraryModule = () => ({ structuredClone })

export default cloneModule

/** Makes each container empty and fills it later, so depth cannot overflow the stack. */
function structuredClone(root: unknown, options?: { transfer?: Iterable<ArrayBuffer> }): unknown {
  const copies = new Map<object, object>()
  const copy: Copier = (value) => {
    if (typeof value === 'function' || typeof value === 'symbol') refuse(`A ${typeof value}`)
    if (!isRecord(value)) return value
    let made = copies.get(value)
    if (!made) {
      made = create(value, copy)
      copies.set(value, made)
    }
    return made
  }
  const result = copy(root)
  // A Map's iterator also visits the entries that are added while it runs.
  copies.forEach((made, source) => fill(made, source, copy))
  for (const buffer of options?.transfer ?? []) buffer.transfer(0)
  return result
}

function create(source: object, copy: Copier): object {
  if (Array.isArray(source)) return Object.assign([], { length: source.length })
  if (Object.getPrototypeOf(source) === Object.prototype) return {}
  if (source instanceof Map) return new Map()
  if (source instanceof Set) return new Set()
  if (source instanceof Date) return new Date(source.getTime())
  if (source instanceof RegExp) return new RegExp(source.source, source.flags)
  if (source instanceof Error) {
    const type = ERROR_TYPES.find(({ name }) => name === source.name) ?? Error
    return defineMembers(new type(source.message), { stack: source.stack })
  }
  if (isArrayBuffer(source)) return source instanceof ArrayBuffer ? source.slice(0) : source
  if ([String, Number, Boolean, BigInt].some((type) => source instanceof type)) return Object(source.valueOf())
  const tag = Object.prototype.toString.call(source).slice('[object '.length, -1)
  if (ArrayBuffer.isView(source)) {
    const type = Reflect.get(globalThis, tag) as ViewType
    return new type(copy(source.buffer), source.byteOffset, (source as Uint8Array).length ?? source.byteLength)
  }
  // A promise, a WeakMap or a URL keeps its content out of reach. An empty copy would hide the loss.
  if (tag !== 'Object' && !Object.keys(source).length) refuse(`A ${tag}`)
  return {}
}

function fill(made: object, source: object, copy: Copier): void {
  if (Array.isArray(made) || Object.getPrototypeOf(made) === Object.prototype) {
    for (const key of Object.keys(source)) {
      const value = copy((source as Record<string, unknown>)[key])
      if (key !== '__proto__') (made as Record<string, unknown>)[key] = value
      else Object.defineProperty(made, key, { value, enumerable: true, writable: true, configurable: true })
    }
  } else if (made instanceof Map) {
    for (const [key, value] of source as Map<unknown, unknown>) made.set(copy(key), copy(value))
  } else if (made instanceof Set) {
    for (const value of source as Set<unknown>) made.add(copy(value))
  } else if (made instanceof Error && Object.hasOwn(source, 'cause')) {
    defineMembers(made, { cause: copy((source as Error).cause) })
  }
}

function refuse(what: string): never {
  throw namedError('DataCloneError', `${what} could not be cloned. Leave it out, or turn it into plain data first`)
}
