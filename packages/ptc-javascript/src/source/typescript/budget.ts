import type { MappedText } from '../mapped-text.ts'

/** Ordinary TypeScript takes under 10 steps a character. */
const STEPS_PER_CHARACTER = 50
const FREE_STEPS = 500_000

/** Keeps sucrase's work linear in the text. It counts steps and not time, so a text always meets the same fate. */
export class Budget {
  readonly #source: MappedText
  #left: number

  constructor(source: MappedText) {
    this.#source = source
    this.#left = FREE_STEPS + STEPS_PER_CHARACTER * source.text.length
  }

  spend(steps: number, offset: number): void {
    this.#left -= steps
    if (this.#left >= 0) return
    throw this.#source.errorAt(
      offset,
      'The TypeScript here nests too deeply to read. Split nested casts, generics, arrow functions and classes ' +
        'into separate statements.',
    )
  }
}
