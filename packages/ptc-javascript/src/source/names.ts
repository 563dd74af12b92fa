const STEM = '$sluice'
const TAKEN = /\$sluice(\d+)/g
const ASCII_ESCAPE = /\\u(?:00|\{0*)([2-7][\da-f])\}?/gi

/** Gives the names for generated code. None of them occurs in the program. */
export type Names = (purpose: string) => string

export function namesFor(text: string): Names {
  const decoded = text.replace(ASCII_ESCAPE, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)))
  let serial = 0
  if (decoded.includes(STEM)) {
    const taken = new Set(Array.from(decoded.matchAll(TAKEN), (match) => match[1]))
    while (taken.has(String(serial))) serial++
  }
  return (purpose) => `${STEM}${serial}_${purpose}`
}

/** `Object.defineProperty`, for generated code in a program that may shadow `Object`. */
export const DEFINE_PROPERTY = '({}).constructor.defineProperty'
