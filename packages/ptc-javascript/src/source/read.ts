import type { AnyNode } from 'acorn'
import { Edits } from './edits.ts'
import { Failure } from './failure.ts'
import { type Parsed, parseJavaScript } from './javascript.ts'
import type { MappedText } from './mapped-text.ts'
import type { Names } from './names.ts'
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
