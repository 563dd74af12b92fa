import type { AccessExpression, CallExpression, Expression, Identifier, Node } from '@typescript/typescript6'
import { type Compiled, nodesOf, TOOLS_FILE, ts } from './compiler.ts'

/** Why an expression's inferred type is sure to hold: it is part of a tool's result, or another value that cannot differ. */
export type Origin = 'result' | 'value' | undefined

const words = (text: string): Set<string> => new Set(text.split(' '))
const MUTATORS = words('push unshift splice fill')
const WRITERS = words('Object.assign Object.defineProperty Object.defineProperties Object.setPrototypeOf Reflect.set')
const CONVERSIONS = words(
  'String Number Boolean parseInt parseFloat JSON.stringify Date.now Math.round Math.floor Math.max Math.min',
)
/** Their callback's first parameter is an element. */
const ITERATORS = words('map flatMap filter forEach find findLast findIndex some every sort toSorted')
/** What they return follows from their receiver alone. */
const METHODS = words(
  'filter find findLast slice at sort toSorted reverse toReversed pop shift join split trim toUpperCase toLowerCase toFixed toString replace replaceAll includes indexOf some every',
)

/**
 * TypeScript infers types that loose JavaScript does not keep to: a variable is set to something else, or an object
 * gains a field. This tells the expressions whose types can be relied on. Where it cannot tell, it says no.
 */
export class Certainty {
  /** The fields that the program sets anywhere. */
  readonly assignedFields = new Set<string>()
  /** Whether it may give a result a field whose name cannot be known. */
  writesUnknownFields = false
  readonly #compiled: Compiled
  /** By name: the variables that are set again, or whose contents are. */
  readonly #changed = new Set<string>()
  readonly #uses: Map<string, Identifier[]>
  readonly #origins = new Map<Node, Origin>()

  constructor(compiled: Compiled) {
    this.#compiled = compiled
    this.#uses = Map.groupBy(compiled.nodes.filter(ts.isIdentifier), ({ text }) => text)
    for (const node of compiled.nodes) this.#noteWrites(node)
  }

  /** The name of the tool that `tools.a.b`, or a constant for it, stands for. It is empty for `tools` itself. */
  toolNameOf(expression: Node, seen = new Set<Node>()): string | undefined {
    const node = bare(expression)
    const member = (owner: Node | undefined, key: string | undefined): string | undefined => {
      const prefix = owner && key !== undefined ? this.toolNameOf(owner, seen) : undefined
      return prefix === undefined ? undefined : prefix ? `${prefix}.${key}` : key
    }
    if (isAccess(node)) return member(node.expression, keyOf(node))
    const declaration = ts.isIdentifier(node) ? this.#declarationOf(node) : node
    if (!declaration || seen.has(declaration)) return undefined
    seen.add(declaration)
    if (declaration.getSourceFile().fileName === TOOLS_FILE) return ''
    if (ts.isBindingElement(declaration)) return member(declaration.parent.parent, keyOf(declaration))
    return ts.isVariableDeclaration(declaration) && declaration.initializer
      ? this.toolNameOf(declaration.initializer, seen)
      : undefined
  }

  /** What a constant was set to, if nothing but tool calls ever gets it. Otherwise the expression itself. */
  literalOf(expression: Expression): Node {
    const node = bare(expression)
    const declaration = ts.isIdentifier(node) ? this.#declarationOf(node) : undefined
    if (!declaration || !ts.isVariableDeclaration(declaration) || !declaration.initializer || declaration.type)
      return node
    const isHarmless = (use: Node): boolean => {
      let { parent } = use
      if (ts.isShorthandPropertyAssignment(parent) || ts.isPropertyAssignment(parent)) parent = parent.parent.parent
      return parent === declaration || (ts.isCallExpression(parent) && Boolean(this.toolNameOf(parent.expression)))
    }
    return this.#uses.get(node.getText())?.every(isHarmless) ? bare(declaration.initializer) : node
  }

  originOf(node: Node | undefined): Origin {
    if (!node || this.#origins.has(node)) return node && this.#origins.get(node)
    // What depends on itself is not certain.
    this.#origins.set(node, undefined)
    const origin = this.#trace(bare(node))
    this.#origins.set(node, origin)
    return origin
  }

  #trace(node: Node): Origin {
    if (ts.isLiteralExpression(node) || ts.isTemplateExpression(node) || ts.isPrefixUnaryExpression(node))
      return 'value'
    if (node.kind === ts.SyntaxKind.TrueKeyword || node.kind === ts.SyntaxKind.FalseKeyword) return 'value'
    if (ts.isAwaitExpression(node) || ts.isSpreadElement(node)) return this.originOf(node.expression)
    if (ts.isIdentifier(node)) return this.originOf(this.#declarationOf(node))
    if (isAccess(node)) return this.assignedFields.has(keyOf(node) ?? '') ? undefined : this.originOf(node.expression)
    if (ts.isCallExpression(node)) return this.#traceCall(node)
    if (ts.isConditionalExpression(node)) return this.#oneOf([node.whenTrue, node.whenFalse])
    if (ts.isArrayLiteralExpression(node)) return this.#oneOf(node.elements)
    if (ts.isBinaryExpression(node)) {
      const isFallback = ['??', '||'].includes(node.operatorToken.getText())
      if (isFallback && node.right.getText() === '[]') return this.originOf(node.left)
      return node.operatorToken.getText() === '&&' ? undefined : this.#oneOf([node.left, node.right])
    }
    if (ts.isBindingElement(node)) {
      const isOwn = node.initializer || node.dotDotDotToken || this.assignedFields.has(keyOf(node) ?? '')
      return isOwn ? undefined : this.originOf(node.parent.parent)
    }
    if (ts.isVariableDeclaration(node) && !node.type) {
      const loop = node.parent.parent
      return this.originOf(ts.isForOfStatement(loop) ? loop.expression : node.initializer)
    }
    if (!ts.isParameter(node) || node.type || node.initializer || node.parent.parameters[0] !== node) return undefined
    return this.originOf(iteratedBy(node.parent))
  }

  #traceCall({ expression, arguments: [first] }: CallExpression): Origin {
    const callee = bare(expression)
    if (this.toolNameOf(callee)) return 'result'
    const global = this.#globalNameOf(callee)
    if (CONVERSIONS.has(global)) return 'value'
    if (global === 'Promise.all' && first) {
      // A literal list becomes a tuple, which keeps the type of each element.
      return ts.isArrayLiteralExpression(first) ? this.#oneOf(first.elements) && 'result' : this.originOf(first)
    }
    if (!isAccess(callee)) return ts.isIdentifier(callee) ? this.#returnedBy(this.#declarationOf(callee)) : undefined
    const method = keyOf(callee) ?? ''
    if (method === 'map') return this.#returnedBy(first)
    return METHODS.has(method) ? this.originOf(callee.expression) : undefined
  }

  #returnedBy(node: Node | undefined): Origin {
    if (node && ts.isVariableDeclaration(node)) return node.type ? undefined : this.#returnedBy(node.initializer)
    const isFunction =
      node && (ts.isArrowFunction(node) || ts.isFunctionDeclaration(node) || ts.isFunctionExpression(node))
    if (!isFunction || !node.body || node.type || node.asteriskToken) return undefined
    if (!ts.isBlock(node.body)) return this.originOf(node.body)
    const returns = nodesOf(node.body).filter(ts.isReturnStatement)
    return returns.length === 1 && ts.findAncestor(returns[0], ts.isFunctionLike) === node
      ? this.originOf(returns[0]?.expression)
      : undefined
  }

  /** The compiler merges the types of alternatives, and may drop a field that only one of them has. */
  #oneOf(nodes: readonly Node[]): Origin {
    return nodes.every((node) => this.originOf(node)) ? 'value' : undefined
  }

  /** `Promise.all` and its like, unless the program has its own. */
  #globalNameOf(callee: Node): string {
    const root = isAccess(callee) ? callee.expression : callee
    const source = this.#compiled.checker.getSymbolAtLocation(root)?.valueDeclaration?.getSourceFile()
    return ts.isIdentifier(root) && source?.isDeclarationFile ? callee.getText() : ''
  }

  /** For a name that is declared once, and never changed. */
  #declarationOf(name: Identifier): Node | undefined {
    const { checker } = this.#compiled
    const symbol = ts.isShorthandPropertyAssignment(name.parent)
      ? checker.getShorthandAssignmentValueSymbol(name.parent)
      : checker.getSymbolAtLocation(name)
    const [declaration, another] = symbol?.declarations ?? []
    return another || this.#changed.has(name.text) ? undefined : declaration
  }

  #noteWrites(node: Node): void {
    const { FirstAssignment, LastAssignment, PlusPlusToken, MinusMinusToken } = ts.SyntaxKind
    if (ts.isBinaryExpression(node)) {
      const { kind } = node.operatorToken
      if (kind >= FirstAssignment && kind <= LastAssignment) this.#noteTarget(node.left)
    } else if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) {
      if (node.operator === PlusPlusToken || node.operator === MinusMinusToken) this.#noteTarget(node.operand)
    } else if (ts.isDeleteExpression(node)) this.#noteTarget(node.expression)
    else if (ts.isForOfStatement(node) || ts.isForInStatement(node)) this.#noteTarget(node.initializer)
    else if (ts.isCallExpression(node) && isAccess(node.expression)) {
      if (MUTATORS.has(keyOf(node.expression) ?? '')) this.#changed.add(rootOf(node.expression).getText())
      if (node.arguments[0] && WRITERS.has(this.#globalNameOf(node.expression)))
        this.#noteUnknownField(node.arguments[0])
    }
  }

  #noteTarget(written: Node): void {
    const target = bare(written)
    const isPattern = ts.isArrayLiteralExpression(target) || ts.isObjectLiteralExpression(target)
    for (const node of isPattern ? nodesOf(target) : [target]) {
      if (ts.isIdentifier(node)) this.#changed.add(node.text)
      if (!isAccess(node)) continue
      const key = keyOf(node)
      if (key === undefined) this.#noteUnknownField(node.expression)
      else this.assignedFields.add(key)
    }
  }

  /** A result may have other names, so a write through one of them, or through a helper's parameter, could reach any. */
  #noteUnknownField(owner: Node): void {
    const { checker } = this.#compiled
    const root = rootOf(owner)
    this.#changed.add(root.getText())
    const declaration = checker.getSymbolAtLocation(root)?.valueDeclaration
    const isDeclared =
      checker.getTypeAtLocation(owner).symbol?.declarations?.[0]?.getSourceFile().fileName === TOOLS_FILE
    const isParameter = declaration && ts.isParameter(declaration) && !ts.isCallExpression(declaration.parent.parent)
    if (isDeclared || isParameter) this.writesUnknownFields = true
  }
}

export function isAccess(node: Node): node is AccessExpression {
  return ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node)
}

/** The name of the field that a node reads or sets, if it is written out. */
export function keyOf(node: Node): string | undefined {
  if (ts.isElementAccessExpression(node))
    return ts.isStringLiteralLike(node.argumentExpression) ? node.argumentExpression.text : undefined
  if (ts.isBindingElement(node) && (ts.isArrayBindingPattern(node.parent) || node.dotDotDotToken)) return undefined
  const name = (ts.isBindingElement(node) && node.propertyName) || (node as { name?: Node }).name
  return name && (ts.isIdentifier(name) || ts.isStringLiteral(name)) ? name.text : undefined
}

/** Without the syntax around it that changes neither its value nor its type. */
function bare(node: Node): Node {
  const isConst = ts.isAsExpression(node) && ts.isConstTypeReference(node.type)
  const isWrapper = ts.isParenthesizedExpression(node) || ts.isNonNullExpression(node) || ts.isSatisfiesExpression(node)
  return isConst || isWrapper ? bare(node.expression) : node
}

function rootOf(expression: Node): Node {
  const node = bare(expression)
  return isAccess(node) || ts.isAsExpression(node) ? rootOf(node.expression) : node
}

/** The list whose elements a callback gets. */
function iteratedBy(callback: Node): Node | undefined {
  const call = callback.parent
  const callee = ts.isCallExpression(call) && call.arguments[0] === callback ? call.expression : undefined
  return callee && isAccess(callee) && ITERATORS.has(keyOf(callee) ?? '') ? callee.expression : undefined
}
