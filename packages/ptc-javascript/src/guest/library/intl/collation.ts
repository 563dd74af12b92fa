export type Compare = (left: string, right: string) => number

/** The printable ASCII symbols in Unicode's root order. They sort before digits, and digits before letters. */
const SYMBOLS = ' _-,;:!?.\'"()[]{}@*/\\&#%`^+<=>|~$'
/** Below the 254 digits at which ICU splits a number in two. */
const MAX_KEY_LENGTH = 250
const MAX_KEYS = 20_000

/**
 * A sort asks for many comparisons, and most are of ASCII text in English.
 * Those are answered here from a key for each string. All the others go to `compareExactly`.
 */
export function withAsciiShortcut(options: Intl.ResolvedCollatorOptions, compareExactly: Compare): Compare {
  const { locale, collation, caseFirst, ignorePunctuation, numeric, sensitivity } = options
  const isRootOrder = /^en(-[A-Z]{2})?$/.test(locale) && collation === 'default' && caseFirst === 'false'
  if (!isRootOrder || ignorePunctuation) return compareExactly
  const heedsCase = sensitivity === 'variant' || sensitivity === 'case'
  const keys = new Map<string, string | null>()

  const addKey = (text: string): string | null => {
    if (text.length > MAX_KEY_LENGTH) return null
    if (keys.size === MAX_KEYS) keys.clear()
    const key = /[^ -~]/.test(text) ? null : caselessKey(text, numeric)
    keys.set(text, key)
    return key
  }

  return (left, right) => {
    if (left === right) return 0
    let leftKey = keys.get(left)
    if (leftKey === undefined) leftKey = addKey(left)
    let rightKey = keys.get(right)
    if (rightKey === undefined) rightKey = addKey(right)
    if (leftKey === null || rightKey === null) return compareExactly(left, right)
    if (leftKey !== rightKey) return leftKey < rightKey ? -1 : 1
    if (!heedsCase) return 0
    const leftLetters = left.replace(/[^a-z]+/gi, '')
    const rightLetters = right.replace(/[^a-z]+/gi, '')
    // Lower case comes first, the reverse of the order of code units.
    return leftLetters === rightLetters ? 0 : leftLetters > rightLetters ? -1 : 1
  }
}

function caselessKey(text: string, isNumeric: boolean): string {
  const key = text.toLowerCase().replace(/[^a-z\d]/g, (symbol) => String.fromCharCode(SYMBOLS.indexOf(symbol)))
  return isNumeric ? key.replace(/0*(\d+)/g, (_, digits) => `0${String.fromCharCode(digits.length)}${digits}`) : key
}
