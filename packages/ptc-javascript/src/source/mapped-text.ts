import { SourceError } from './source-error.ts'

/** `length` characters at offset `at`, copied unchanged from offset `from` of the parent text. */
export interface Copy {
  at: number
  from: number
  length: number
}

/** A text that knows, through any number of rewrites, where each of its characters came from. */
export class MappedText {
  readonly text: string
  readonly #parent: MappedText | undefined
  readonly #copies: readonly Copy[]

  constructor(text: string, parent?: MappedText, copies: readonly Copy[] = []) {
    this.text = text
    this.#parent = parent
    this.#copies = copies
  }

  /** The position in the first text. A generated character is not `exact`, and gets the end of the copy before it. */
  origin(offset: number): { line: number; column: number; exact: boolean } {
    const { root, at, exact } = this.#trace(offset)
    const lines = root.slice(0, at).split('\n')
    return { line: lines.length, column: (lines.at(-1) ?? '').length + 1, exact }
  }

  /** The offset in the first text, by which failures in different rewrites compare. */
  originOffset(offset: number): number {
    return this.#trace(offset).at
  }

  isGenerated(offset: number): boolean {
    return !this.#trace(offset).exact
  }

  errorAt(offset: number, message: string): SourceError {
    return new SourceError(message, this.origin(offset))
  }

  #trace(offset: number): { root: string; at: number; exact: boolean } {
    if (!this.#parent) return { root: this.text, at: offset, exact: true }
    const { at, from, length } = this.#copyBefore(offset) ?? { at: 0, from: 0, length: 0 }
    const traced = this.#parent.#trace(from + Math.min(offset - at, length))
    return offset < at + length ? traced : { ...traced, exact: false }
  }

  #copyBefore(offset: number): Copy | undefined {
    let low = 0
    let high = this.#copies.length
    while (low < high) {
      const middle = (low + high) >>> 1
      if ((this.#copies[middle] as Copy).at <= offset) low = middle + 1
      else high = middle
    }
    return this.#copies[low - 1]
  }
}
