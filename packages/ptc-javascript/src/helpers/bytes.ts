import { type Helper, type Input, number, text } from './input.ts'

// Bytes cross as "binary text": one character, from 0 to 255, for each byte.

const MAX_LABEL_LENGTH = 100
/** No encoding needs more than four bytes for a character. */
const MAX_PENDING_BYTES = 3

const bytes = (binary: Input): Buffer => Buffer.from(text(binary), 'latin1')

function encoding(input: Input): BufferEncoding {
  const name = text(input, MAX_LABEL_LENGTH)
  if (Buffer.isEncoding(name)) return name
  throw new TypeError(`Unknown encoding: ${name}. Use utf8, base64, base64url, hex, latin1, ascii or utf16le`)
}

/** Gives the text and the bytes of an unfinished last character, which the guest sends again with its next chunk. */
function decodeText(binary: Input, label: Input, fatal: Input, stream: Input): [text: string, pending: string] {
  const input = bytes(binary)
  const name = text(label, MAX_LABEL_LENGTH)
  const decoder = new TextDecoder(name, { fatal: fatal === true, ignoreBOM: true })
  if (stream !== true) return [decoder.decode(input), '']
  if (decoder.encoding === 'iso-2022-jp') throw new RangeError('iso-2022-jp cannot be streamed. Decode it in one call')
  const decoded = decoder.decode(input, { stream: true })
  // A decoder does not tell what it holds back. It is the shortest tail without which the input ends cleanly.
  const lenient = new TextDecoder(name, { ignoreBOM: true })
  const unit = decoder.encoding.startsWith('utf-16') ? 2 : 1
  let end = input.length - (input.length % unit)
  while (end - unit >= input.length - MAX_PENDING_BYTES && lenient.decode(input.subarray(0, end)) !== decoded)
    end -= unit
  return [decoded, input.toString('latin1', end)]
}

function digest(algorithm: Input, binary: Input): string {
  const name = text(algorithm, MAX_LABEL_LENGTH)
  const bits = /^SHA-(1|256|384|512)$/i.exec(name)?.[1]
  // Loaded only now, because it is slow to load and few programs need it.
  const { createHash } = process.getBuiltinModule('node:crypto')
  if (bits) return createHash(`sha${bits}`).update(bytes(binary)).digest().toString('latin1')
  throw new DOMException(`Unknown algorithm: ${name}. Use SHA-1, SHA-256, SHA-384 or SHA-512`, 'NotSupportedError')
}

export const byteHelpers: Record<string, Helper> = {
  'bytes.encode': (source, name) => Buffer.from(text(source), encoding(name)).toString('latin1'),
  'bytes.encodeUpTo': (source, name, maxBytes) => {
    const target = Buffer.alloc(Math.min(number(maxBytes), Buffer.byteLength(text(source), encoding(name))))
    return target.toString('latin1', 0, target.write(text(source), encoding(name)))
  },
  'bytes.decode': (binary, name) => bytes(binary).toString(encoding(name)),
  'bytes.digest': digest,
  'bytes.length': (source, name) => Buffer.byteLength(text(source), encoding(name)),
  'bytes.isEncoding': (name) => Buffer.isEncoding(text(name)),
  'text.encoding': (label) => new TextDecoder(text(label, MAX_LABEL_LENGTH)).encoding,
  'text.decode': decodeText,
  atob: (base64) => atob(text(base64)),
  btoa: (binary) => {
    if (!/[\u0100-\uffff]/.test(text(binary))) return btoa(text(binary))
    const remedy = "btoa takes only Latin-1. Use Buffer.from(text).toString('base64')"
    throw new DOMException(`Invalid character: ${remedy}`, 'InvalidCharacterError')
  },
}
