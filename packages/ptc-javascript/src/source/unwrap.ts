import { MappedText } from './mapped-text.ts'

const OPENING_FENCE = /^(\s*)(`{3,}|~{3,})/
const SHEBANG = /^\s*#!.*/
/** When code follows the fence on its line, only a known language is told apart from it. */
const INLINE_LANGUAGE = /^(?:[jt]s|javascript|typescript)\s/i

/** Blanks a code fence around the whole, and a shebang. Every offset stays what it was. */
export function unwrap(source: string): MappedText {
  // A lone CR means the same as LF everywhere in JavaScript, but not every engine counts it as a line.
  const text = source.replace(/\r(?!\n)/g, '\n')
  return new MappedText(blankFence(text).replace(SHEBANG, blank))
}

function blankFence(text: string): string {
  const [opening, padding = '', fence = ''] = OPENING_FENCE.exec(text) ?? []
  if (opening === undefined) return text

  const closingEnd = text.trimEnd().length
  let end = closingEnd
  while (end > opening.length && text[end - 1] === fence[0]) end--
  // The program may have been cut short, and half a program must not run.
  if (closingEnd - end < 3) {
    const message = 'The code fence is not closed at the end. Send the whole program, with no text after it.'
    throw new MappedText(text).errorAt(padding.length, message)
  }
  // Backticks beyond the fence's own close a template, when they share a line with code.
  const closingLine = text.slice(text.lastIndexOf('\n', end) + 1, end)
  if (closingLine.trim()) end = Math.max(end, closingEnd - fence.length)

  const inside = text.slice(opening.length, end)
  const infoLength = inside.includes('\n') ? inside.indexOf('\n') : (INLINE_LANGUAGE.exec(inside)?.[0].length ?? 0)
  const start = opening.length + infoLength
  return blank(text.slice(0, start)) + text.slice(start, end) + blank(text.slice(end))
}

function blank(text: string): string {
  return text.replace(/[^\r\n]+/g, (run) => ' '.repeat(run.length))
}
