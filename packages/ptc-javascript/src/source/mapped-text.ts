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

interface Edit {
  start: number
  end: number
  text: string
  /** Orders the edits at one offset: what closes, innermost first; what opens, outermost first; what replaces. */
  rank: number
}

/** Changes to a text, addressed by its own offsets. Edit a node before the nodes inside it. */
export class Edits {
  readonly #source: MappedText
  readonly #edits: Edit[] = []

  constructor(source: MappedText) {
    this.#source = source
  }

  /** Inserts text that belongs to the node starting at `offset`. */
  open(offset: number, text: string): this {
    this.#edits.push({ start: offset, end: offset, text, rank: 0 })
    return this
  }

  /** Inserts text that belongs to the node ending at `offset`. */
  close(offset: number, text: string): this {
    this.#edits.push({ start: offset, end: offset, text, rank: -1 - this.#edits.length })
    return this
  }

  /** Replaces a range, but keeps its line breaks. */
  replace(start: number, end: number, text: string): this {
    const lineBreaks = lineBreaksOf(this.#source.text.slice(start, end))
    this.#edits.push({ start, end, text: text + lineBreaks, rank: 1 })
    return this
  }

  apply(prefix = '', suffix = ''): MappedText {
    const original = this.#source.text
    const copies: Copy[] = []
    let text = prefix
    let from = 0
    const copyUntil = (end: number): void => {
      if (end > from) copies.push({ at: text.length, from, length: end - from })
      text += original.slice(from, end)
    }
    for (const edit of this.#edits.sort((a, b) => a.start - b.start || a.rank - b.rank)) {
      copyUntil(edit.start)
      text += edit.text
      from = edit.end
    }
    copyUntil(original.length)
    return new MappedText(text + suffix, this.#source, copies)
  }
}

export function lineBreaksOf(text: string): string {
  return text.replace(/[^\n]+/g, '')
}

export interface Position {
  line: number
  column?: number
}

/** Maps a position in prepared code to the text as sent. `prefixLength` characters of the wrapper share line 1. */
export function locate(code: MappedText, prefixLength: number, line: number, column?: number): Position | undefined {
  const { text } = code
  if (!Number.isInteger(line) || line < 1) return undefined
  let start = 0
  let end = text.indexOf('\n')
  for (let current = 1; current < line && end !== -1; current++) {
    start = end + 1
    end = text.indexOf('\n', start)
  }
  // The last line holds only the end of the wrapper.
  if (end === -1) return undefined
  if (column === undefined || column < 1) return { line }

  const offset = start + column - 1
  // V8 counts UTF-16 units and QuickJS does not, so their columns agree only over ASCII.
  if (offset >= end || /[^\0-\x7f]/.test(text.slice(start, offset))) return { line }
  if (offset < prefixLength) return undefined
  const origin = code.origin(offset)
  return origin.exact ? { line, column: origin.column } : { line }
}
