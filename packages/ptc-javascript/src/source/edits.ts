import { type Copy, MappedText } from './mapped-text.ts'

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
