import type {
  AnyNode,
  ArrowFunctionExpression,
  CallExpression,
  Expression,
  MethodDefinition,
  Property,
  Super,
} from 'acorn'
import { type AnyFunction, arityOf, isStrict, type Rewrite, skipTrivia } from './rewrite.ts'

/** What the guest bridge passes to a prepared program. */
export interface ProgramSupport {
  /** Tracks the promise of an async function, so that an unhandled rejection is noticed. Returns the same promise. */
  watch<T>(promise: Promise<T>): Promise<T>
  /** Given the `tools` object, returns its twin on which a wrong name throws. Anything else comes back as it is. */
  callee(value: unknown, site: number): unknown
  /** Throws the error that says there are no imports. */
  refuse(specifier: unknown): never
  /** In a dry run, hear of each value that is tested and of what each `+` gives. Both return the value. */
  tested<T>(value: T): T
  summed<T>(value: T): T
  /** The guest's global object. In the repl format, top-level declarations are its properties. */
  readonly state: Record<string, unknown>
}

/**
 * Where `tools.a.b(…)` is called outright, a wrong name should throw an error that suggests the right one.
 * Anywhere else, as in `typeof tools.a` or `tools.a?.()`, it must stay `undefined`. Only the parser can tell them apart.
 */
export function markToolCallee({ edits, names }: Rewrite, call: CallExpression): void {
  if (call.optional || call.callee.type !== 'MemberExpression') return
  let root: Expression | Super = call.callee
  while (root.type === 'MemberExpression' && !root.optional) root = root.object
  if (root.type !== 'Identifier' || root.name !== 'tools') return
  edits.replace(root.start, root.end, `${names('support')}.callee(tools,${root.start})`)
}

/**
 * Makes an async function hand its promise to `support.watch`. It becomes a plain function of the same name and
 * length, around an async arrow with the original parameters and body. The arrow shares `this`, `arguments` and
 * `super`, and turns a throwing parameter into a rejection.
 */
export function watchAsyncFunction(rewrite: Rewrite, node: AnyFunction, parent: AnyNode): void {
  if (!node.async || node.generator) return
  const { source, edits, names } = rewrite
  const placeholders = Array.from({ length: arityOf(node) }, (_, index) => names(String(index)))
  const watch = `return ${names('support')}.watch((`
  if (node.type === 'ArrowFunctionExpression') {
    const parameters = [...placeholders, `...${names('rest')}`].join()
    // The outer arrow has a block body, so that nothing on the next line can continue it.
    edits.open(node.start, `${mayStartStatement(node, parent) ? '0,' : ''}(${parameters})=>{${watch}`)
    edits.close(node.end, `)(${parameters}))}`)
    return
  }
  if (repeatsParameter(node)) return

  const method = methodOf(node, parent)
  const open = method ? node.start : parametersStart(source.text, node)
  // In a class, a semicolon keeps the method's key from continuing the field before it.
  const separator = method?.type === 'MethodDefinition' && !method.static ? ';' : ''
  const keyword = asyncKeyword(source.text, method ?? node)
  const strict = isStrict(node.body.type === 'BlockStatement' ? node.body.body : []) ? "'use strict';" : ''
  edits.replace(keyword, keyword + 'async'.length, separator)
  edits.open(open, `(${placeholders.join()}){${strict}${watch}async`)
  edits.close(parametersEnd(source.text, node, open), '=>')
  edits.close(node.end, ')(...arguments))}')
}

/** A statement that begins with a parenthesis would call the line before it. */
function mayStartStatement(node: ArrowFunctionExpression, parent: AnyNode): boolean {
  return (parent.type === 'ExpressionStatement' || parent.type === 'SequenceExpression') && parent.start === node.start
}

/** `function (_, _)` is legal, and the same arrow is not. */
function repeatsParameter({ params }: AnyFunction): boolean {
  return new Set(params.map((param) => (param.type === 'Identifier' ? param.name : param))).size < params.length
}

function methodOf(node: AnyFunction, parent: AnyNode): MethodDefinition | Property | undefined {
  const isMethod = parent.type === 'MethodDefinition' || (parent.type === 'Property' && parent.method)
  return isMethod && parent.value === node ? (parent as MethodDefinition | Property) : undefined
}

function asyncKeyword(text: string, node: AnyNode): number {
  return node.type === 'MethodDefinition' && node.static ? skipTrivia(text, node.start + 'static'.length) : node.start
}

function parametersStart(text: string, node: AnyFunction): number {
  return skipTrivia(text, node.id?.end ?? skipTrivia(text, node.start + 'async'.length) + 'function'.length)
}

function parametersEnd(text: string, node: AnyFunction, open: number): number {
  const next = skipTrivia(text, node.params.at(-1)?.end ?? open + 1)
  return (text[next] === ',' ? skipTrivia(text, next + 1) : next) + 1
}

const COMPARISONS = new Set(['==', '!=', '===', '!==', '<', '<=', '>', '>='])
/** Expressions that never give a placeholder. Leaving them alone also keeps a long chain from nesting. */
const KNOWN_VALUE = /^(?:Literal|(?:Unary|Binary|Function|ArrowFunction)Expression)$/

/**
 * For a dry run: passes each value that `node` tests through `support.tested`, and a sum through `support.summed`.
 * A placeholder is a proxy, and cannot notice these uses by itself.
 */
export function watchBranches({ edits, names }: Rewrite, node: AnyNode): void {
  const wrap = ({ start, end }: AnyNode, method: string, before = ''): void => {
    edits.open(start, ` ${names('support')}.${method}((${before}`).close(end, '))')
  }
  const isAddition = node.type === 'BinaryExpression' && node.operator === '+'
  if (isAddition || (node.type === 'AssignmentExpression' && node.operator === '+=')) {
    if (!isText(node.left) && !isText(node.right)) wrap(node, 'summed')
  } else if (node.type === 'UnaryExpression' && node.operator === 'typeof' && node.argument.type === 'Identifier') {
    // The name need not be declared.
    wrap(node.argument, 'tested', `typeof ${node.argument.name}==='undefined'?void 0:`)
  } else {
    for (let value of testedBy(node)) {
      // The left side is tested by the operator itself.
      while (value?.type === 'LogicalExpression') value = value.right
      if (value && !KNOWN_VALUE.test(value.type)) wrap(value, 'tested')
    }
  }
}

function isText(node: AnyNode): boolean {
  return node.type === 'TemplateLiteral' || (node.type === 'Literal' && typeof node.value === 'string')
}

function testedBy(node: AnyNode): (AnyNode | null | undefined)[] {
  if ('test' in node) return [node.test]
  if (node.type === 'SwitchStatement') return [node.discriminant]
  if (node.type === 'LogicalExpression') return [node.left]
  if (node.type === 'UnaryExpression') return node.operator === '!' || node.operator === 'typeof' ? [node.argument] : []
  return node.type === 'BinaryExpression' && COMPARISONS.has(node.operator) ? [node.left, node.right] : []
}
