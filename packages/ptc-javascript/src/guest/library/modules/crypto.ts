import { fromBinary, toBinary, viewBytes } from '../bytes.ts'
import { type LibraryModule, namedError } from '../environment.ts'

/** The limit in the Web Crypto standard. */
const MAX_BYTES = 65_536

const cryptoModule: LibraryModule = ({ ask, randomUint32 }) => {
  const crypto = {
    subtle: {
      digest(algorithm: string | { name: string }, data: unknown): Promise<ArrayBuffer> {
        return new Promise((resolve) => {
          if (typeof data === 'string') throw new TypeError('digest takes bytes. Pass new TextEncoder().encode(text)')
          const name = typeof algorithm === 'string' ? algorithm : algorithm.name
          resolve(fromBinary(ask('bytes.digest', name, toBinary(viewBytes(data))) as string).buffer)
        })
      },
    },

    getRandomValues(array: unknown): unknown {
      if (!/Int|Uint/.test(Object.prototype.toString.call(array))) {
        throw namedError('TypeMismatchError', 'getRandomValues takes an integer array, such as a Uint8Array')
      }
      const bytes = viewBytes(array)
      if (bytes.length > MAX_BYTES) {
        throw namedError('QuotaExceededError', `getRandomValues fills at most ${MAX_BYTES} bytes in one call`)
      }
      const words = Uint32Array.from({ length: Math.ceil(bytes.length / 4) }, () => randomUint32())
      bytes.set(new Uint8Array(words.buffer, 0, bytes.length))
      return array
    },

    randomUUID(): string {
      const hex = (word: number): string => (word >>> 0).toString(16).padStart(8, '0')
      const first = hex(randomUint32())
      const versioned = hex((randomUint32() & 0xffff0fff) | 0x4000)
      const variant = hex((randomUint32() & 0x3fffffff) | 0x80000000)
      const last = hex(randomUint32())
      return `${first}-${versioned.slice(0, 4)}-${versioned.slice(4)}-${variant.slice(0, 4)}-${variant.slice(4)}${last}`
    },
  }
  return { crypto }
}

export default cryptoModule
