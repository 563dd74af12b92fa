import type { MappedText } from './mapped-text.ts'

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
