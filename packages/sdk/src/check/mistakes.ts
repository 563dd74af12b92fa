import { prepareSource, SourceError, unwrap } from '@sluice/ptc-javascript/internal'
import type { CallExpression, Node, Type, TypeChecker } from '@typescript/typescript6'
import { ArgumentCheck, type Problem, suggest } from './arguments.ts'
import { Certainty, isAccess, keyOf } from './certainty.ts'
import { type CheckedTool, type Compiled, compile, nodesOf, ts } from './compiler.ts'

/** A certain mistake. With `tool`, it is one only if there is no such tool, and the host writes its message. */
export interface Mistake {
  line: number
  column: number
  message: string
  tool?: string
}

/** The certain mistakes in a program, in order. `named` are the tools that it may name. */
export function findMistakes(code: string, named: readonly CheckedTool[]): Mistake[] {
  try {
    prepareSource(code, 'function')
  } catch (error) {
    if (error instanceof SourceError) return [{ line: error.line, column: error.column, message: error.message }]
    throw error
  }
  // Nothing holds a value to a type that is only expected, such as that of a REST API's response.
  const tools: CheckedTool[] = JSON.parse(
    JSON.stringify(named, (key, value) => (key === 'x-expected' ? undefined : value)),
  )
  const compiled = compile(unwrap(code).text, tools)
  const search = new Search(compiled, tools)
  return compiled.nodes
    .flatMap((node): Finding[] => (ts.isCallExpression(node) ? search.inCall(node) : search.inRead(node)))
    .sort((a, b) => a.node.getStart() - b.node.getStart())
    .map(({ node, text, tool }) => {
      const { line, character } = compiled.file.getLineAndCharacterOfPosition(node.getStart())
      return { line: line + 1, column: character + 1, message: text.replace(/[^.?]$/, '$&.'), ...(tool && { tool }) }
    })
}

type Finding = Problem & { tool?: string }

class Search {
  readonly #checker: TypeChecker
  readonly #certainty: Certainty
  readonly #tools: Map<string, CheckedTool>
  /** The names that the program tests for anywhere. It knows that they may be absent. */
  readonly #tested = new Set<string>()
  readonly #toolCalls: Set<Node>

  constructor(compiled: Compiled, tools: readonly CheckedTool[]) {
    const certainty = new Certainty(compiled)
    this.#checker = compiled.checker
    this.#certainty = certainty
    this.#tools = new Map(tools.map((tool) => [tool.name, tool]))
    this.#toolCalls = new Set(
      compiled.nodes.filter((node) => ts.isCallExpression(node) && certainty.toolNameOf(node.expression)),
    )
    for (const node of compiled.nodes) {
      const name = testedName(node, this.#checker)
      if (name !== undefined) this.#tested.add(name)
    }
  }

  inCall(call: CallExpression): Finding[] {
    const name = this.#certainty.toolNameOf(call.expression)
    if (!name || this.#isTried(call)) return []
    const tool = this.#tools.get(name)
    if (tool) {
      const problems = new ArgumentCheck(tool.parameters, this.#checker, this.#certainty).problems(
        call,
        call.arguments[0],
      )
      return problems.map(({ node, text }) => ({ node, text: `Invalid arguments for ${name}: ${text}` }))
    }
    const parts = name.split('.')
    // As in `tools.read.call(null, args)`.
    const isMethod = this.#tools.has(parts.slice(0, -1).join('.')) && (parts.at(-1) as string) in Function.prototype
    const isTested = [name, parts.at(-1), !this.#hasNamespace(parts[0]) && parts[0]].some(
      (part) => part && this.#tested.has(part),
    )
    return isMethod || isTested ? [] : [{ node: call, text: '', tool: name }]
  }

  inRead(node: Node): Finding[] {
    const isField = isAccess(node) || (ts.isBindingElement(node) && !node.initializer)
    const key = isField ? keyOf(node) : undefined
    const { assignedFields, writesUnknownFields } = this.#certainty
    if (!isField || key === undefined || /^\d+$/.test(key)) return []
    if (writesUnknownFields || assignedFields.has(key) || this.#tested.has(key)) return []
    const [owner, typed] = isAccess(node) ? [node.expression, node.expression] : [node.parent.parent, node.parent]
    if (this.#certainty.originOf(owner) !== 'result') return []

    const type = this.#checker.getTypeAtLocation(typed)
    if (!(type.isUnion() ? type.types : [type]).every((member) => this.#lacks(member, key))) return []
    return [{ node: ts.isPropertyAccessExpression(node) ? node.name : node, text: this.#explain(type, key) }]
  }

  #lacks(type: Type, key: string): boolean {
    const { Object: ObjectType, Intersection, StringLike, NumberLike, BooleanLike } = ts.TypeFlags
    if (!(type.flags & (ObjectType | Intersection | StringLike | NumberLike | BooleanLike))) return false
    const apparent = this.#checker.getApparentType(type)
    return !apparent.getStringIndexType() && !this.#checker.getPropertyOfType(apparent, key)
  }

  #explain(type: Type, key: string): string {
    if (type.symbol?.name === 'Promise') return `${key} is read from a promise. Did you forget to await it?`
    const hasFields = type.flags & ts.TypeFlags.Object && !this.#checker.isArrayType(type)
    if (!hasFields) return `This result has no field ${key}. It is ${this.#checker.typeToString(type)}`
    return `This result has no field ${key}. ${suggest(
      key,
      type.getProperties().map(({ name }) => name),
    )}`
  }

  #hasNamespace(first: string | undefined): boolean {
    return this.#tools.keys().some((name) => name.startsWith(`${first}.`))
  }

  /** A call with a `catch` of its own is expected to fail. A `try` around several calls says nothing about one of them. */
  #isTried(call: Node): boolean {
    if (isAccess(call.parent) && keyOf(call.parent) === 'catch') return true
    const block = ts.findAncestor(
      call,
      ({ parent }) => parent && ts.isTryStatement(parent) && Boolean(parent.catchClause),
    )
    const isTryBlock = block && ts.isTryStatement(block.parent) && block.parent.tryBlock === block
    return Boolean(isTryBlock && nodesOf(block).filter((node) => this.#toolCalls.has(node)).length === 1)
  }
}

const GUARDS = /^(?:Array\.isArray|Boolean)$/
const LOOKUPS = /^(?:includes|has|hasOwn|hasOwnProperty)$/

/** The field or tool whose presence this node tests, as in `if (r.error)`, `r.next ?? 0` or `'error' in r`. */
function testedName(node: Node, checker: TypeChecker): string | undefined {
  const { parent } = node
  if (ts.isStringLiteralLike(node)) {
    const isLookup = ts.isCallExpression(parent) && LOOKUPS.test(keyOf(parent.expression) ?? '')
    return isLookup || (ts.isBinaryExpression(parent) && parent.operatorToken.kind === ts.SyntaxKind.InKeyword)
      ? node.text
      : undefined
  }
  if (isAccess(node)) return isTested(node) ? keyOf(node) : undefined
  return ts.isIdentifier(node) && isTested(node) ? fieldBehind(node, checker) : undefined
}

/** For a variable that was read from a field, as in `const { error } = r`. */
function fieldBehind(name: Node, checker: TypeChecker): string | undefined {
  const declaration = checker.getSymbolAtLocation(name)?.valueDeclaration
  if (declaration && ts.isBindingElement(declaration)) return keyOf(declaration)
  const value = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : undefined
  return value && isAccess(value) ? keyOf(value) : undefined
}

function isTested(node: Node): boolean {
  const { parent } = node
  if (ts.isParenthesizedExpression(parent)) return isTested(parent)
  if (ts.isOptionalChain(parent) && 'questionDotToken' in parent && parent.questionDotToken)
    return parent.expression === node
  if (ts.isCallExpression(parent)) return parent.expression !== node && GUARDS.test(parent.expression.getText())
  if (ts.isConditionalExpression(parent)) return parent.condition === node
  if (ts.isPrefixUnaryExpression(parent)) return parent.operator === ts.SyntaxKind.ExclamationToken
  if (!ts.isBinaryExpression(parent))
    return (
      ts.isTypeOfExpression(parent) ||
      ts.isIfStatement(parent) ||
      ts.isWhileStatement(parent) ||
      ts.isDoStatement(parent)
    )
  const operator = parent.operatorToken.getText()
  const other = parent.left === node ? parent.right : parent.left
  if (/^[!=]==?$/.test(operator))
    return other.kind === ts.SyntaxKind.NullKeyword || (ts.isIdentifier(other) && other.text === 'undefined')
  return operator === '??' || operator === '||' || (operator === '&&' && (parent.left === node || isTested(parent)))
}
