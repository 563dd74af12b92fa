import type { AnyNode, Expression, ExpressionStatement, Program } from 'acorn'
import { topLevelFunctions, unusedFunctions } from './references.ts'
import type { Rewrite } from './rewrite.ts'
import {
  type AnyFunction,
  arityOf,
  boundNames,
  endBeforeSemicolon,
  isFunction,
  someOutsideFunctions,
  withoutExport,
} from './tree.ts'

const ENTRY_NAMES = ['main', 'run']
const TIMERS = new Set(['setTimeout', 'setInterval', 'setImmediate'])

/** Decides what a program gives when it reaches its end without a `return`. Returns the expression for that. */
export function implicitResult(rewrite: Rewrite, format: 'function' | 'repl'): string | undefined {
  const { program } = rewrite
  if (program.body.some((statement) => statement.type === 'ReturnStatement')) return undefined

  const steps = program.body.filter((statement) => !isInert(rewrite, statement))
  const last = steps.at(-1)
  const trailing = last?.type === 'ExpressionStatement' && hasValue(last.expression) ? last : undefined
  const functions = topLevelFunctions(program)
  const unused = functions.size > 0 ? unusedFunctions(program, functions) : new Set<string>()
  const callOnce = (name: string | undefined): string | undefined =>
    name !== undefined && unused.has(name) ? call(name, functions.get(name)) : undefined

  const exported = defaultExport(program)
  if (exported) {
    const name = nameOf(exported)
    if (name === undefined || !functions.has(name)) return exportedValue(rewrite, exported, name)
    if (unused.has(name)) return callOnce(name)
  }

  const value = trailing && significant(trailing.expression)
  if (trailing && isFunction(value)) return call(capture(rewrite, trailing), value)
  // In a repl, a named function is there for later runs.
  const uncalled = format === 'function' && callOnce(uncalledEntry(program, steps, value, functions, unused))
  if (uncalled) return uncalled

  const statement = trailing ?? steps.findLast((step) => startsEntry(step))
  return statement && capture(rewrite, statement)
}

/** Statements that do nothing at their place in the program, so that an expression before them still trails. */
function isInert({ source }: Rewrite, statement: AnyNode): boolean {
  const node = withoutExport(statement)
  if (node.type === 'ExpressionStatement') {
    const isEnumOrNamespace = node.expression.type === 'CallExpression' && source.isGenerated(node.end - 1)
    return node.directive === 'use strict' || (isEnumOrNamespace && source.isGenerated(node.start))
  }
  if (node.type === 'VariableDeclaration') return source.isGenerated(node.start)
  return /^(?:Empty|Export|FunctionDeclaration|ClassDeclaration)/.test(node.type)
}

/** The expression whose value counts. `void` only silences a linter, and the run still has to wait for the call. */
function significant(expression: Expression): Expression {
  if (expression.type === 'SequenceExpression') return expression.expressions.at(-1) ?? expression
  return expression.type === 'UnaryExpression' && expression.operator === 'void' && calleeOf(expression.argument)
    ? expression.argument
    : expression
}

/** Logging gives nothing, and a timer's handle is nothing that an author wants back. */
function hasValue(expression: Expression): boolean {
  const callee = calleeOf(significant(expression))
  if (callee?.type === 'MemberExpression') return nameOf(callee.object) !== 'console'
  return !TIMERS.has(nameOf(callee) ?? '')
}

function calleeOf(node: AnyNode): AnyNode | undefined {
  return node.type === 'CallExpression' ? node.callee : undefined
}

function nameOf(node: AnyNode | undefined): string | undefined {
  if (node?.type === 'FunctionDeclaration' || node?.type === 'ClassDeclaration') return node.id?.name
  return node?.type === 'Identifier' ? node.name : undefined
}

function defaultExport(program: Program): AnyNode | undefined {
  for (const statement of program.body) {
    if (statement.type === 'ExportDefaultDeclaration') {
      return statement.declaration.type === 'ClassDeclaration' ? undefined : statement.declaration
    }
    if (statement.type !== 'ExportNamedDeclaration') continue
    const specifier = statement.specifiers.find(({ exported }) => nameOf(exported) === 'default')
    if (specifier) return specifier.local
  }
  return undefined
}

/** Only the run can tell whether `export default makeJob()` is a function. */
function exportedValue({ names }: Rewrite, exported: AnyNode, name = names('default')): string {
  return `typeof ${name}==='function'?${call(name, isFunction(exported) ? exported : undefined)}:${name}`
}

/** The function that the author defined as the program, and left for the runtime to call. */
function uncalledEntry(
  program: Program,
  steps: AnyNode[],
  trailing: Expression | undefined,
  functions: ReadonlyMap<string, AnyFunction>,
  unused: ReadonlySet<string>,
): string | undefined {
  if (unused.size === 0 || someOutsideFunctions(program, (node) => node.type === 'ReturnStatement')) return undefined
  if (trailing?.type === 'Identifier' && functions.has(trailing.name)) return trailing.name

  const onlyDefines = steps.every(isDefinition)
  // Beside code that does the work itself, a `run(query)` is a helper that was not needed.
  const isReady = (name: string): boolean => !needsArguments(functions.get(name))
  const conventional = ENTRY_NAMES.find((name) => unused.has(name) && (onlyDefines || isReady(name)))
  if (conventional || !onlyDefines) return conventional
  const [only, ...others] = functions.size === 1 ? unused : [...unused].filter(isReady)
  return others.length === 0 ? only : undefined
}

function isDefinition(statement: AnyNode): boolean {
  const works = (node: AnyNode): boolean =>
    node.type === 'AwaitExpression' || (node.type === 'CallExpression' && rootOf(node.callee) === 'tools')
  return withoutExport(statement).type === 'VariableDeclaration' && !someOutsideFunctions(statement, works)
}

function rootOf(callee: AnyNode): string | undefined {
  let node = callee
  while (node.type === 'MemberExpression') node = node.object
  return nameOf(node)
}

/** `main()` or an async IIFE, with any `await`, `void`, `.then` or `.catch` around it. */
function startsEntry(statement: AnyNode): statement is ExpressionStatement {
  if (statement.type !== 'ExpressionStatement') return false
  const value = significant(statement.expression)
  let callee = calleeOf(value.type === 'AwaitExpression' ? value.argument : value)
  while (callee?.type === 'MemberExpression') callee = calleeOf(callee.object)
  return isFunction(callee) ? callee.async : ENTRY_NAMES.includes(nameOf(callee) ?? '')
}

/** Keeps the statement's value in a variable, since statements after it may still have to run. */
function capture({ source, edits, names }: Rewrite, statement: ExpressionStatement): string {
  const { expression } = statement
  if (expression.type === 'UnaryExpression' && significant(expression) !== expression) {
    edits.replace(expression.start, expression.start + 'void'.length, '')
  }
  edits.open(statement.start, `var ${names('result')}=(`).close(endBeforeSemicolon(source.text, statement), ');')
  return names('result')
}

function call(name: string, node: AnyFunction | undefined): string {
  return `${name}(${toolsArgument(node) ?? ''})`
}

/** `(tools) => …` and `({ tools }) => …` would otherwise hide the tools behind an undefined parameter. */
function toolsArgument(node: AnyFunction | undefined): string | undefined {
  const first = node?.params[0]
  if (first?.type === 'Identifier') return first.name === 'tools' ? 'tools' : undefined
  return first?.type === 'ObjectPattern' && boundNames(first).includes('tools') ? '{tools}' : undefined
}

function needsArguments(node: AnyFunction | undefined): boolean {
  return node !== undefined && arityOf(node) > (toolsArgument(node) ? 1 : 0)
}
