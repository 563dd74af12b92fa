type Kind =
  | 'Int8'
  | 'Uint8'
  | 'Int16'
  | 'Uint16'
  | 'Int32'
  | 'Uint32'
  | 'BigInt64'
  | 'BigUint64'
  | 'Float32'
  | 'Float64'

/** The name in Node's `Buffer`, and the name in `DataView`. */
const KINDS: Record<string, Kind> = {
  Int8: 'Int8',
  UInt8: 'Uint8',
  Int16: 'Int16',
  UInt16: 'Uint16',
  Int32: 'Int32',
  UInt32: 'Uint32',
  BigInt64: 'BigInt64',
  BigUInt64: 'BigUint64',
  Float: 'Float32',
  Double: 'Float64',
}

/** `readUInt32BE`, `writeDoubleLE` and the rest of their family. */
export function numberMethods(): Record<string, unknown> {
  const methods: Record<string, unknown> = {}
  for (const [name, kind] of Object.entries(KINDS)) {
    const bits = Number(kind.replace(/\D+/, ''))
    const size = bits / 8
    const lowest = kind.includes('Int') ? -(2 ** (bits - 1)) : 0
    // QuickJS finds that `-1n < -(2 ** 63)`, so the bounds have the type of the value.
    const toBound = kind.startsWith('Big') ? BigInt : Number
    const min = toBound(lowest)
    const end = toBound(lowest + 2 ** bits)
    const view = (bytes: Uint8Array, offset: number): DataView => {
      if (Number.isInteger(offset) && offset >= 0 && offset + size <= bytes.length) {
        return new DataView(bytes.buffer, bytes.byteOffset + offset, size)
      }
      throw new RangeError(`${name} at offset ${offset} does not fit in a buffer of ${bytes.length} bytes`)
    }
    for (const order of size === 1 ? [''] : ['LE', 'BE']) {
      for (const spelling of [name, name.replace('UInt', 'Uint')]) {
        methods[`read${spelling}${order}`] = function (this: Uint8Array, offset = 0): number | bigint {
          return view(this, offset)[`get${kind}`](0, order === 'LE')
        }
        methods[`write${spelling}${order}`] = function (this: Uint8Array, value: never, offset = 0): number {
          if (!kind.startsWith('Float') && (value < min || value >= end)) {
            throw new RangeError(`${value} is out of range for ${name}`)
          }
          view(this, offset)[`set${kind}`](0, value, order === 'LE')
          return offset + size
        }
      }
    }
  }
  return methods
}
