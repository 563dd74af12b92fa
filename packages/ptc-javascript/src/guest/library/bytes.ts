// Bytes cross to the helpers as "binary text": one character, from 0 to 255, for each byte.

/** Few enough arguments for the smallest guest stack. */
const CHUNK = 4096

export function toBinary(bytes: Uint8Array): string {
  const chunks: string[] = []
  for (let start = 0; start < bytes.length; start += CHUNK) {
    const chunk = new Uint8Array(bytes.buffer, bytes.byteOffset + start, Math.min(CHUNK, bytes.length - start))
    chunks.push(String.fromCharCode.apply(null, chunk as unknown as number[]))
  }
  return chunks.join('')
}

export function fromBinary(binary: string): Uint8Array<ArrayBuffer> {
  const { length } = binary
  const bytes = new Uint8Array(length)
  for (let index = 0; index < length; index++) bytes[index] = binary.charCodeAt(index)
  return bytes
}

export function isArrayBuffer(value: unknown): value is ArrayBufferLike {
  return value instanceof ArrayBuffer || (typeof SharedArrayBuffer === 'function' && value instanceof SharedArrayBuffer)
}

/** The same memory, seen as bytes. */
export function viewBytes(source: unknown): Uint8Array {
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
  if (isArrayBuffer(source)) return new Uint8Array(source)
  throw new TypeError(`Expected a Buffer, a typed array or an ArrayBuffer, but got ${typeof source}`)
}
