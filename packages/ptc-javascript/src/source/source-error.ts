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
