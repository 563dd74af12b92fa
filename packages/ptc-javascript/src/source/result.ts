import type { AnyNode, Expression, ExpressionStatement, Program } from 'acorn'
import {
  type AnyFunction,
  arityOf,
  boundNames,
  declaredNames,
  endBeforeSemicolon,
  isFunction,
  type Rewrite,
  someOutsideFunctions,
  walk,
  withoutExport,
} from './rewrite.ts'

/** A top-level constant of this name is passed to the default export. */
export const ARGUMENTS = '$sluiceArguments'

const ENTRY_NAMES = ['main', 'run']
const TIMERS = new Set(['setTimeout', 'setInterval', 'setImmediate'])

/** Decides what a program gives when it reaches its end without a `return`. Returns the expression for that. */
export function implicitResult(rewrite: Rewrite, format: 'function' | 'repl'): string | undefined {
  const { program } = rewrite
  if (program.body.some((statement) => statement.type === 'ReturnStatement')) return undefined

  const actions = program.body.filter((statement) => !isInert(rewrite, statement))
  const last = actions.at(-1)
  const trailing = last?.type === 'ExpressionStatement' && hasValue(last.expression) ? last : undefined
  const functions = topLevelFunctions(program)

  const exported = defaultExport(program)
  if (exported && program.body.some((statement) => declaredNames(statement).includes(ARGUMENTS))) {
    const name = nameOf(exported) ?? rewrite.names('default')
    return `typeof ${name}==='function'?${name}(${ARGUMENTS}):${name}`
  }
  if (exported) {
    const named = functions.get(nameOf(exported) ?? '')
    if (!named) return exportedValue(rewrite, exported)
    if (!named.reached) return call(named.name, named.node)
  }

  const value = trailing && significant(trailing.expression)
  if (trailing && isFunction(value)) return call(capture(rewrite, trailing), value)
  // In a repl, a named function is there for later runs.
  const entry = format === 'function' ? uncalledEntry(program, actions, value, functions) : undefined
  if (entry) return call(entry.name, entry.node)

  const statement = trailing ?? actions.findLast((action) => startsEntry(action))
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

/** What the program exports by default, unless that is a class, which is neither a program nor a result. */
export function defaultExport({ body }: Program): AnyNode | undefined {
  const [exported] = body.flatMap((statement): AnyNode[] => {
    if (statement.type === 'ExportDefaultDeclaration') return [statement.declaration]
    if (statement.type !== 'ExportNamedDeclaration') return []
    return statement.specifiers
      .filter((specifier) => nameOf(specifier.exported) === 'default')
      .map(({ local }) => local)
  })
  if (!exported || exported.type === 'ClassDeclaration') return undefined
  const isClass = (node: AnyNode): boolean => node.type === 'ClassDeclaration' && nameOf(node) === nameOf(exported)
  return body.map(withoutExport).some(isClass) ? undefined : exported
}

/** Only the run can tell whether `export default makeJob()` is a function. */
function exportedValue({ names }: Rewrite, exported: AnyNode): string {
  const name = nameOf(exported) ?? names('default')
  return `typeof ${name}==='function'?${call(name, isFunction(exported) ? exported : undefined)}:${name}`
}

/** The function that the author defined as the program, and left for the runtime to call. */
function uncalledEntry(
  program: Program,
  actions: AnyNode[],
  trailing: Expression | undefined,
  functions: TopLevelFunctions,
): TopLevelFunction | undefined {
  const idle = [...functions.values()].filter(({ reached }) => !reached)
  if (idle.length === 0 || someOutsideFunctions(program, (node) => node.type === 'ReturnStatement')) return undefined
  const mentioned = idle.find(({ name }) => name === nameOf(trailing))
  if (mentioned) return mentioned

  const onlyDefines = actions.every(isDefinition)
  // Beside code that does the work itself, a `run(query)` is a helper that was not needed.
  const conventional = ENTRY_NAMES.flatMap((wanted) =>
    idle.filter(({ name, node }) => name === wanted && (onlyDefines || !needsArguments(node))),
  )
  const outermost = conventional.find(({ referenced }) => !referenced)
  if (outermost || !onlyDefines) return outermost

  // With nothing but definitions, the program is the one function that no other uses.
  const roots = idle.filter(({ node, referenced }) => !referenced && (functions.size === 1 || !needsArguments(node)))
  return roots.length === 1 ? roots[0] : conventional[0]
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

function needsArguments(node: AnyFunction): boolean {
  return arityOf(node) > (toolsArgument(node) ? 1 : 0)
}

/** A function declared at the top level. Generators are left out, since calling one runs nothing. */
interface TopLevelFunction {
  name: string
  node: AnyFunction
  /** Whether anything but the function itself uses it. */
  referenced: boolean
  /** Whether the top level uses it, directly or through other functions. */
  reached: boolean
}

type TopLevelFunctions = ReadonlyMap<string, TopLevelFunction>

function topLevelFunctions(program: Program): TopLevelFunctions {
  const functions = new Map<string, TopLevelFunction>()
  const add = (id: AnyNode | null | undefined, node: AnyNode | null | undefined): void => {
    if (id?.type !== 'Identifier' || !isFunction(node) || node.generator) return
    functions.set(id.name, { name: id.name, node, referenced: false, reached: false })
  }
  for (const statement of program.body) {
    const node = withoutExport(statement)
    if (node.type === 'FunctionDeclaration') add(node.id, node)
    if (node.type === 'VariableDeclaration') for (const { id, init } of node.declarations) add(id, init)
  }
  if (functions.size === 0) return functions

  const uses = Map.groupBy(findUses(program, functions), ({ user }) => user)
  const pending = uses.get(undefined) ?? []
  for (const { used } of pending) {
    if (!used.reached) for (const use of uses.get(used) ?? []) pending.push(use)
    used.reached = true
  }
  return functions
}

interface Use {
  /** Undefined for the top level itself. */
  user: TopLevelFunction | undefined
  used: TopLevelFunction
}

/** Also marks what is referenced. An export, a bare mention or a local of the same name is no use. */
function findUses(program: Program, functions: TopLevelFunctions): Use[] {
  const byNode = new Map<AnyNode, TopLevelFunction>(functions.values().map((entry) => [entry.node, entry]))
  const uses: Use[] = []
  // The walk follows the text, so a name is shadowed up to the end of the outermost node that binds it again.
  const shadowedUntil = new Map<string, number>()
  let latest: TopLevelFunction | undefined
  walk(program, (node, parent) => {
    latest = byNode.get(node) ?? latest
    for (const name of namesBoundBy(node)) shadowedUntil.set(name, Math.max(node.end, shadowedUntil.get(name) ?? 0))
    if (node.type !== 'Identifier' || node.start < (shadowedUntil.get(node.name) ?? 0)) return
    const user = latest && node.start < latest.node.end ? latest : undefined
    const used = functions.get(node.name)
    if (!used || used === user || !isUse(node, parent)) return
    used.referenced = true
    uses.push({ user, used })
  })
  return uses
}

function namesBoundBy(node: AnyNode): string[] {
  if (isFunction(node)) {
    const ownName = node.type === 'FunctionExpression' ? boundNames(node.id) : []
    return [...ownName, ...node.params.flatMap((param) => boundNames(param))]
  }
  if (node.type === 'BlockStatement') return node.body.flatMap(declaredNames)
  if (node.type === 'CatchClause') return boundNames(node.param)
  if (node.type === 'ForStatement') return declaredNames(node.init)
  return node.type === 'ForOfStatement' || node.type === 'ForInStatement' ? declaredNames(node.left) : []
}

function isUse(identifier: AnyNode, parent: AnyNode): boolean {
  switch (parent.type) {
    case 'MemberExpression':
      return parent.computed || parent.object === identifier
    case 'Property':
    case 'PropertyDefinition':
    case 'MethodDefinition':
      return parent.computed || parent.value === identifier
    case 'VariableDeclarator':
      return parent.init === identifier
    case 'ExportSpecifier':
    case 'ExportDefaultDeclaration':
    case 'ExpressionStatement':
    case 'LabeledStatement':
    case 'BreakStatement':
    case 'ContinueStatement':
      return false
    default:
      return true
  }
}
