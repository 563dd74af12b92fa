import { numberMethods } from '../buffer-numbers.ts'
import { fromBinary, isArrayBuffer, toBinary, viewBytes } from '../bytes.ts'
import { defineMembers, INSPECT, isRecord, type LibraryModule } from '../environment.ts'

const SHOWN_BYTES = 50

const bufferModule: LibraryModule = ({ ask }) => {
  const encodingOf = (name: unknown): string => (typeof name === 'string' && name ? name : 'utf8')
  const encode = (text: string, encoding: unknown): Uint8Array<ArrayBuffer> =>
    fromBinary(ask('bytes.encode', text, encodingOf(encoding)) as string)
  const bytesOf = (value: unknown, encoding: unknown): Uint8Array => {
    if (typeof value === 'string') return encode(value, encoding)
    return typeof value === 'number' ? Uint8Array.of(value) : viewBytes(value)
  }

  const search = (bytes: Uint8Array, step: 1 | -1, value: unknown, from: unknown, encoding: unknown): number => {
    const needle = bytesOf(value, typeof from === 'string' ? from : encoding)
    let at = typeof from === 'number' && !Number.isNaN(from) ? Math.trunc(from) : step > 0 ? 0 : bytes.length
    if (at < 0) at += bytes.length
    if (!needle.length) return Math.min(Math.max(at, 0), bytes.length)
    const { indexOf, lastIndexOf } = Uint8Array.prototype
    for (at = step > 0 ? Math.max(at, 0) : at; at >= 0; at += step) {
      at = (step > 0 ? indexOf : lastIndexOf).call(bytes, needle[0] as number, at)
      if (at < 0 || needle.every((byte, index) => bytes[at + index] === byte)) return at
    }
    return -1
  }

  class Buffer extends Uint8Array {
    constructor(source: unknown, offsetOrEncoding?: unknown, length?: number) {
      if (typeof source === 'string') super(encode(source, offsetOrEncoding).buffer)
      else super(source as ArrayBuffer, offsetOrEncoding as number, length)
    }

    override toString(encoding?: unknown, start = 0, end = this.length): string {
      const binary = toBinary(this.subarray(Math.max(start, 0), Math.max(end, 0)))
      return ask('bytes.decode', binary, encodingOf(encoding)) as string
    }

    toJSON(): { type: 'Buffer'; data: number[] } {
      return { type: 'Buffer', data: Array.from(this) }
    }

    /** Unlike a typed array's, a buffer's slice shares its memory. */
    override slice(start?: number, end?: number): Uint8Array<ArrayBuffer> {
      return this.subarray(start, end)
    }

    equals(other: unknown): boolean {
      return compare(this, other) === 0
    }

    compare(other: unknown, otherStart?: number, otherEnd?: number, start?: number, end?: number): number {
      return compare(this.subarray(start, end), viewBytes(other).subarray(otherStart, otherEnd))
    }

    copy(target: Uint8Array, targetStart = 0, start = 0, end = this.length): number {
      const copied = this.subarray(start, end).subarray(0, Math.max(target.length - targetStart, 0))
      if (copied.length) target.set(copied, targetStart)
      return copied.length
    }

    write(text: string, ...rest: unknown[]): number {
      const [[offset = 0, length = this.length], encoding] = splitEncoding(rest)
      if (offset < 0 || offset > this.length) throw new RangeError(`The offset must be from 0 to ${this.length}`)
      const binary = ask('bytes.encodeUpTo', text, encodingOf(encoding), Math.min(length, this.length - offset))
      this.set(fromBinary(binary as string), offset)
      return (binary as string).length
    }

    override fill(value: unknown, ...rest: unknown[]): this {
      const [[start, end], encoding] = splitEncoding(rest)
      const pattern = bytesOf(typeof value === 'string' || isRecord(value) ? value : Number(value), encoding)
      if (pattern.length <= 1) return super.fill(pattern[0] ?? 0, start, end)
      const part = this.subarray(start, end)
      part.set(pattern.subarray(0, part.length))
      for (let filled = pattern.length; filled < part.length; filled *= 2) part.copyWithin(filled, 0, filled)
      return this
    }

    override indexOf(value: unknown, from?: unknown, encoding?: unknown): number {
      return search(this, 1, value, from, encoding)
    }

    override lastIndexOf(value: unknown, from?: unknown, encoding?: unknown): number {
      return search(this, -1, value, from, encoding)
    }

    override includes(value: unknown, from?: unknown, encoding?: unknown): boolean {
      return search(this, 1, value, from, encoding) >= 0
    }

    [INSPECT](): string {
      const more = this.length > SHOWN_BYTES ? ` ... ${this.length - SHOWN_BYTES} more bytes` : ''
      return `<Buffer ${this.toString('hex', 0, SHOWN_BYTES).replace(/..(?!$)/g, '$& ')}${more}>`
    }
  }

  const alloc = (size: unknown, fill?: unknown, encoding?: unknown): Buffer => {
    if (typeof size !== 'number') throw new TypeError(`The size of a buffer must be a number, but got ${typeof size}`)
    return fill === undefined ? new Buffer(size) : new Buffer(size).fill(fill, encoding)
  }

  defineMembers(Buffer.prototype, numberMethods())
  defineMembers(Buffer, {
    alloc,
    allocUnsafe: (size: unknown) => alloc(size),
    compare,
    isBuffer: (value: unknown) => value instanceof Buffer,
    isEncoding: (name: unknown) => typeof name === 'string' && ask('bytes.isEncoding', name),
    byteLength: (value: unknown, encoding?: unknown) =>
      typeof value === 'string' ? ask('bytes.length', value, encodingOf(encoding)) : viewBytes(value).length,
    from(source: unknown, offsetOrEncoding?: unknown, length?: number): Buffer {
      if (typeof source === 'string' || isArrayBuffer(source)) return new Buffer(source, offsetOrEncoding, length)
      if (source instanceof String) return new Buffer(source.valueOf(), offsetOrEncoding)
      if (isRecord(source) && source.length !== undefined) return new Buffer(source)
      if (isRecord(source) && source.type === 'Buffer' && Array.isArray(source.data)) return new Buffer(source.data)
      throw new TypeError(`Buffer.from takes a string, an array of bytes or an ArrayBuffer, but got ${typeof source}`)
    },
    concat(list: unknown[], totalLength?: number): Buffer {
      const parts = list.map(viewBytes)
      const joined = new Buffer(totalLength ?? parts.reduce((sum, part) => sum + part.length, 0))
      let offset = 0
      for (const part of parts) {
        joined.set(part.subarray(0, joined.length - offset), offset)
        offset = Math.min(offset + part.length, joined.length)
      }
      return joined
    },
  })
  return { Buffer }
}

export default bufferModule

function compare(first: unknown, second: unknown): number {
  const left = viewBytes(first)
  const right = viewBytes(second)
  const shared = Math.min(left.length, right.length)
  let index = 0
  while (index < shared && left[index] === right[index]) index++
  return Math.sign((left[index] ?? -1) - (right[index] ?? -1))
}

/** Node lets the encoding follow any number of the positions that come before it. */
function splitEncoding(args: unknown[]): [positions: (number | undefined)[], encoding: unknown] {
  return [args.filter((arg) => typeof arg !== 'string') as number[], args.find((arg) => typeof arg === 'string')]
}
