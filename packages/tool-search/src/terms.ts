import { stemmer } from 'stemmer'

const MAX_WORD_CHARS = 64

// English function words. Directions such as `up` and `off` are not among them, because they tell tools apart.
const STOP_WORDS = new Set(
  `a about also am an and any are as at be because been being both but by can could d did do does doing don each for
  from had has have having he her here hers him his how i if in into is it its itself just ll m may me might must my
  myself no nor not of on or our ours please re s shall she should so some such t than that the their theirs them then
  there these they this those through to too us ve very was we were what when where which while who whom whose why will
  with would you your yours`.split(/\s+/),
)

const UNSPACED = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar']
  .map((script) => `\\p{scx=${script}}`)
  .join('')
const LETTERS = '[\\p{L}\\p{M}\\p{N}]'
const RUN = new RegExp(`([${LETTERS}&&[${UNSPACED}]]+)|[${LETTERS}--[${UNSPACED}]]+`, 'gv')
/** Inside `readFile`, `HTTPServer` and `web3`, but not `URLs`. */
const WORD_BOUNDARY = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\p{L})(?=\p{N})|(?<=\p{N})(?=\p{L})/u

/** The words of a name, a description or a query, without case, accents or stop words. */
export function wordsOf(text: string): string[] {
  const words: string[] = []
  for (const [run, unspaced] of withoutAccents(text).matchAll(RUN)) {
    for (const word of unspaced ? pairsOf(run) : partsOf(run.slice(0, MAX_WORD_CHARS))) words.push(word)
  }
  return words
}

/** The stem of a word. Two words match if they have the same term. */
export function termOf(word: string): string {
  return stemmer(word)
}

export function termsOf(text: string): string[] {
  return wordsOf(text).map(termOf)
}

/** A name without its case and punctuation, so `read file` and `readFile` both spell `read_file`. */
export function spellingOf(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{M}\p{N}]/gu, '')
}

function withoutAccents(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
}

function partsOf(run: string): string[] {
  const parts = run.split(WORD_BOUNDARY)
  // The whole stays too, so that `github` finds `GitHub`.
  const words = (parts.length > 1 ? [run, ...parts] : parts).map((word) => word.toLowerCase())
  return words.filter((word) => !STOP_WORDS.has(word))
}

/** Where spaces do not mark words, overlapping pairs of characters stand in for them. */
function pairsOf(run: string): string[] {
  const characters = [...run]
  return characters.length === 1 ? characters : characters.slice(1).map((next, index) => characters[index] + next)
}
