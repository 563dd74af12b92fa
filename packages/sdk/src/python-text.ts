const KEYWORDS = new Set(
  `False None True and as assert async await break class continue def del elif else except finally for from global if
  import in is lambda nonlocal not or pass raise return try while with yield`.split(/\s+/),
)
/** Python ends a line at a carriage return too, and refuses a NUL anywhere in its source. */
const LINE_BREAK = /\r\n?|\n/
const UNPRINTABLE = /(?!\t)[\p{Cc}\p{Cs}]/gu

const INDENT = '    '

/** A class would mangle a name that starts with two underscores, and the compiler would normalise one beyond ASCII. */
export function isAttribute(name: string): boolean {
  return /^(?!__)[A-Za-z_]\w*$/.test(name) && !KEYWORDS.has(name)
}

/** Python reads every escape that JSON writes. */
export function printString(text: string): string {
  return JSON.stringify(text)
}

/** The colon keeps a note that starts with `type:` from instructing a type checker. */
export function printComments(notes: readonly string[]): string[] {
  return notes.flatMap(linesOf).map((line) => `#: ${line}`.trimEnd())
}

/** Its value is the text as it is, however many quotes and backslashes that has. */
export function printDocstring(text: string): string[] {
  const lines = linesOf(text.replace(/\\|"(?="|$)/g, '\\$&'))
  return `"""${lines.join('\n')}"""`.split('\n')
}

export function indent(lines: readonly string[]): string[] {
  return lines.map((line) => line && INDENT + line)
}

function linesOf(text: string): string[] {
  const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`
  return text.split(LINE_BREAK).map((line) => line.replace(UNPRINTABLE, escaped))
}
