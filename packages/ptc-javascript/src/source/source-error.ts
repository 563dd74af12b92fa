import type { MappedText } from './mapped-text.ts'

/** A program that cannot run. `line` and `column` are 1-based, in the text as sent. */
export class SourceError extends Error {
  override name = 'SyntaxError'
  readonly line: number
  readonly column: number

  constructor(message: string, position: { line: number; column: number }) {
    super(message)
    this.line = position.line
    this.column = position.column
  }
}

/** How deep brackets may nest, and how deep scopes may. */
export const MAX_NESTING = 256

const WORD_OR_SIGN = /^(?:[\p{ID_Continue}$]+|=>|\S)/u
const PYTHON_LINE =
  /^\s*(?:(?:async )?def \w+\(|from [\w.]+ import |import [\w.]+(?: as \w+)?\s*$|(?:for|while|if|elif|with|except) [^({].*:\s*$|(?:try|else|except):\s*$|print\(|# |\w+ = .*(?:\b(?:True|False|None)\b|\bfor \w+ in ))/

/** Why one parser gave up. It is not yet an error, since another reading of the text may succeed. */
export class Failure {
  readonly source: MappedText
  readonly offset: number
  readonly reason: string
  /** The start of a statement that may parse when it is read as an expression. */
  expressionStart: number | undefined

  constructor(source: MappedText, offset: number, reason: string) {
    this.source = source
    this.offset = offset
    this.reason = reason
  }

  /** The reading that got further is the one that the author meant. A tie goes to this one. */
  orFurther(other: Failure): Failure {
    return other.source.originOffset(other.offset) > this.source.originOffset(this.offset) ? other : this
  }

  toError(): SourceError {
    const { text } = this.source
    const end = text.trimEnd().length
    const advice = looksLikePython(text) ? ' This looks like Python, but this runtime takes TypeScript.' : ''
    if (this.offset < end) return this.source.errorAt(this.offset, `${this.#describe()}.${advice}`)
    return this.source.errorAt(end, `Unexpected end of the program. Something is unfinished or not closed.${advice}`)
  }

  #describe(): string {
    const found = WORD_OR_SIGN.exec(this.source.text.slice(this.offset, this.offset + 40))?.[0]
    if (found === '@') return 'Decorators are not supported. Call the decorating function directly'
    // A parser expects a semicolon wherever an expression stops, so that is seldom the remedy.
    const reason = this.reason.replace(', expected ";"', '').replace(/\.$/, '').slice(0, 300)
    return found ? reason.replace(/^Unexpected token(?=,|$)/, () => `Unexpected token '${found}'`) : reason
  }
}

export function tooDeep(source: MappedText, offset: number): SourceError {
  return source.errorAt(
    offset,
    `The program nests too deeply: brackets and scopes may nest ${MAX_NESTING} levels, and a chain of operators ` +
      'or branches about a thousand. Split it into separate statements.',
  )
}

function looksLikePython(text: string): boolean {
  const lines = text.split('\n', 200).map((line) => line.slice(0, 200))
  return lines.some((line) => PYTHON_LINE.test(line)) && !lines.some((line) => /^\s*(?:const|let) /.test(line))
}
