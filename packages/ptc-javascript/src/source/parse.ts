import { type AnyNode, type Options, Parser, type Program, type TokenType, tokTypes } from 'acorn'
import { Edits, MappedText } from './mapped-text.ts'
import type { Names } from './rewrite.ts'
import { Failure, MAX_NESTING, tooDeep } from './source-error.ts'
import { eraseTypes } from './typescript/erase.ts'

/** Reads a text as JavaScript if that is all it can be, and otherwise as TypeScript. */
export function readProgram(source: MappedText, names: Names): Parsed {
  const plain = readJavaScript(source)
  if (!(plain instanceof Failure || plain.mayBeGeneric)) return plain

  const erased = withExpressionRetry(source, (text) => eraseTypes(text, names))
  const typed = erased instanceof Failure ? erased : readJavaScript(erased)
  if (!(typed instanceof Failure)) return typed
  if (!(plain instanceof Failure)) return plain
  throw (erased instanceof Failure ? plain.orFurther(typed) : typed).toError()
}

function readJavaScript(source: MappedText): Parsed | Failure {
  const parsed = withExpressionRetry(source, parseJavaScript)
  if (parsed instanceof Failure) return parsed
  const last = parsed.program.body.findLast((statement) => statement.type !== 'EmptyStatement')
  if (!last || !isObjectReadAsBlock(last)) return parsed
  const retried = parseJavaScript(asExpression(parsed.source, last.start))
  return retried instanceof Failure ? parsed : retried
}

/** Neither `{ a: 1, b: 2 }` nor `function () {}` is a statement, but programs end in both. */
function withExpressionRetry<T>(source: MappedText, parse: (text: MappedText) => T | Failure): T | Failure {
  const first = parse(source)
  if (!(first instanceof Failure) || first.expressionStart === undefined) return first
  const second = parse(asExpression(source, first.expressionStart))
  return second instanceof Failure ? first.orFurther(second) : second
}

/** Unlike a parenthesis, the comma operator needs no closing and cannot join the line before. */
function asExpression(source: MappedText, offset: number): MappedText {
  return new Edits(source).open(offset, '0,').apply()
}

/** `{}`, `{ a: 1 }` and `{ a, b }` are valid blocks, but useless ones. */
function isObjectReadAsBlock(statement: AnyNode): boolean {
  if (statement.type !== 'BlockStatement' || statement.body.length > 1) return false
  const [only] = statement.body
  if (only?.type !== 'ExpressionStatement') return !only || only.type === 'LabeledStatement'
  return only.expression.type === 'Identifier' || only.expression.type === 'SequenceExpression'
}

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

interface Parsed {
  source: MappedText
  program: Program
  /** Whether TypeScript might read type arguments where JavaScript compares, as in `f<T>(x)`. */
  mayBeGeneric: boolean
}

/** The part of acorn's plugin interface that is used here. Its own types leave it out. */
interface PluginParser {
  input: string
  pos: number
  start: number
  lastTokEnd: number
  type: TokenType
  value: unknown
  scopeStack: { flags: number; var: NameList; lexical: NameList; functions: NameList }[]
  parse(): Program
  readRegexp(): void
  skipLineComment(openerLength: number): void
  parseStatement(context: unknown, topLevel?: boolean, exports?: unknown): unknown
  finishToken(type: TokenType, value?: unknown): void
}

const OPTIONS: Options = { ecmaVersion: 'latest', allowImportExportEverywhere: true, allowHashBang: false }
/** acorn's SCOPE_FUNCTION | SCOPE_ASYNC: a program is the body of an async function. */
const ASYNC_FUNCTION_SCOPE = 2 | 4
/**
 * Two checks would cost more than linear time, so they stop here and leave the rest to the engine, which runs under
 * a deadline: the `var` names that a scope remembers, and the characters of regular expressions that are compiled.
 */
const MAX_CHECKED = 1000
const REST_OF_REGEXP = /(?:[^\\/[\n]|\\.|\[(?:[^\\\]\n]|\\.)*\])*\/\w*/y
const { braceL, braceR, bracketL, bracketR, parenL, parenR, dollarBraceL, backQuote, relational, bitShift } = tokTypes

/** Stands in for acorn's arrays of declared names, which take quadratic time in a large scope. */
class NameList {
  0: string | undefined
  #names: Set<string> | undefined
  #room: number

  constructor(room = Number.POSITIVE_INFINITY) {
    this.#room = room
  }

  push(name: string): void {
    if (this.#room-- <= 0) return
    this[0] ??= name
    this.#names ??= new Set()
    this.#names.add(name)
  }

  indexOf(name: string): number {
    return this.#names?.has(name) ? 0 : -1
  }
}

class ProgramParser extends (Parser as unknown as new (options: Options, input: string) => PluginParser) {
  mayBeGeneric = false
  readonly #source: MappedText
  #depth = 0
  #regexpLength = 0
  #sawLessThan = false
  #statementStart = 0

  constructor(source: MappedText) {
    super(OPTIONS, source.text)
    this.#source = source
  }

  enterScope(flags: number): void {
    const depth = this.scopeStack.push({
      flags: this.scopeStack.length === 0 ? ASYNC_FUNCTION_SCOPE : flags,
      var: new NameList(MAX_CHECKED),
      lexical: new NameList(),
      functions: new NameList(),
    })
    if (depth > MAX_NESTING + 1) throw tooDeep(this.#source, this.start)
  }

  override parseStatement(context: unknown, topLevel?: boolean, exports?: unknown): unknown {
    if (topLevel) this.#statementStart = this.start
    return super.parseStatement(context, topLevel, exports)
  }

  override finishToken(type: TokenType, value?: unknown): void {
    if (type === parenL || type === braceL || type === bracketL || type === dollarBraceL) {
      if (++this.#depth > MAX_NESTING) throw tooDeep(this.#source, this.start)
    } else if (type === parenR || type === braceR || type === bracketR) this.#depth--
    if (this.type === relational || this.type === bitShift) this.#noteAngleBracket(type)
    super.finishToken(type, value)
  }

  /** Type arguments end in `>`, and only a call, a template or a new line makes them win over a comparison. */
  #noteAngleBracket(next: TokenType): void {
    if (String(this.value).startsWith('<')) this.#sawLessThan = true
    else if (this.#sawLessThan) {
      const gap = this.input.slice(this.lastTokEnd, this.start)
      this.mayBeGeneric ||= next === parenL || next === backQuote || gap.includes('\n')
    }
  }

  override readRegexp(): void {
    REST_OF_REGEXP.lastIndex = this.pos
    const literal = REST_OF_REGEXP.exec(this.input)?.[0]
    this.#regexpLength += literal?.length ?? 0
    // A single Unicode property can take milliseconds to compile.
    if (literal && (this.#regexpLength > MAX_CHECKED || /\\p/i.test(literal))) {
      this.pos += literal.length
      this.finishToken(tokTypes.regexp, {})
    } else super.readRegexp()
  }

  /** Whether `-->` opens a comment depends on what precedes it on the line, which the wrapper changes. */
  override skipLineComment(openerLength: number): void {
    if (openerLength !== '//'.length) this.raise(this.pos, 'HTML comments are not supported. Use //')
    super.skipLineComment(openerLength)
  }

  /** A stack overflow is left to `parseJavaScript`. */
  catchStackOverflow<T>(parse: () => T): T {
    return parse()
  }

  raise(offset: number, reason: string): never {
    const failure = new Failure(this.#source, offset, reason)
    const statement = this.input.slice(this.#statementStart, offset + 1)
    if (/^(?:\{|(?:async\s+)?function\s*\($)/.test(statement)) failure.expressionStart = this.#statementStart
    throw failure
  }

  raiseRecoverable(offset: number, reason: string): never {
    this.raise(offset, reason)
  }
}

function parseJavaScript(source: MappedText): Parsed | Failure {
  const parser = new ProgramParser(source)
  try {
    return { source, program: parser.parse(), mayBeGeneric: parser.mayBeGeneric }
  } catch (error) {
    if (error instanceof Failure) return error
    throw error instanceof RangeError ? tooDeep(source, parser.start) : error
  }
}
