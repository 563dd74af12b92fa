import { fromBinary, toBinary, viewBytes } from '../bytes.ts'
import type { LibraryModule } from '../environment.ts'

const encodingModule: LibraryModule = ({ ask }) => {
  class TextEncoder {
    get encoding(): string {
      return 'utf-8'
    }

    encode(text: unknown = ''): Uint8Array {
      return fromBinary(ask('bytes.encode', `${text}`, 'utf8') as string)
    }

    encodeInto(text: string, target: Uint8Array): { read: number; written: number } {
      const binary = ask('bytes.encodeUpTo', text.slice(0, target.length + 1), 'utf8', target.length) as string
      target.set(fromBinary(binary))
      return { read: (ask('bytes.decode', binary, 'utf8') as string).length, written: binary.length }
    }
  }

  class TextDecoder {
    readonly encoding: string
    readonly fatal: boolean
    readonly ignoreBOM: boolean
    /** The start of a character that the last chunk of a stream left unfinished. */
    #pending = ''
    #isAtStart = true

    constructor(label: unknown = 'utf-8', options?: { fatal?: unknown; ignoreBOM?: unknown }) {
      this.encoding = ask('text.encoding', `${label}`) as string
      this.fatal = Boolean(options?.fatal)
      this.ignoreBOM = Boolean(options?.ignoreBOM)
    }

    decode(input?: unknown, options?: { stream?: unknown }): string {
      const stream = Boolean(options?.stream)
      const binary = this.#pending + (input === undefined ? '' : toBinary(viewBytes(input)))
      const wasAtStart = this.#isAtStart
      this.#pending = ''
      this.#isAtStart = true
      const [text, pending] = ask('text.decode', binary, this.encoding, this.fatal, stream) as [string, string]
      this.#pending = pending
      this.#isAtStart = !stream || (wasAtStart && !text)
      const hasMark = wasAtStart && !this.ignoreBOM && this.encoding.startsWith('utf-') && text.startsWith('\uFEFF')
      return hasMark ? text.slice(1) : text
    }
  }

  return {
    TextEncoder,
    TextDecoder,
    atob: (base64: unknown) => ask('atob', `${base64}`),
    btoa: (binary: unknown) => ask('btoa', `${binary}`),
  }
}

export default encodingModule
