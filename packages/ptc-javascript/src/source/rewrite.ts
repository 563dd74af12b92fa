import type { AnyNode, Function as FunctionNode, Pattern, Program } from 'acorn'
import type { Edits, MappedText } from './mapped-text.ts'

/** What every pass works on: a parsed JavaScript program, and the edits to it so far. */
export interface Rewrite {
  source: MappedText
  program: Program
  edits: Edits
  names: Names
}

const STEM = '$sluice'
const TAKEN = /\$sluice(\d+)/g
const ASCII_ESCAPE = /\\u(?:00|\{0*)([2-7][\da-f])\}?/gi

/** Gives the names for generated code. None of them occurs in the program. */
export type Names = (purpose: string) => string

export function namesFor(text: string): Names {
  const decoded = text.replace(ASCII_ESCAPE, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)))
  let serial = 0
  if (decoded.includes(STEM)) {
    const taken = new Set(Array.from(decoded.matchAll(TAKEN), (match) => match[1]))
    while (taken.has(String(serial))) serial++
  }
  return (purpose) => `${STEM}${serial}_${purpose}`
}

/** `Object.defineProperty`, for generated code in a program that may shadow `Object`. */
export const DEFINE_PROPERTY = '({}).constructor.defineProperty'

export type AnyFunction = Extract<AnyNode, FunctionNode>

const TRIVIA = /\s+|\/\/.*|\/\*[\s\S]*?\*\//y

/**
 * Visits each node before the nodes inside it, and skips those when `visit` returns false.
 * It does not recurse, because a chain such as `a.b().c()` is as deep as it is long.
 */
export function walk(root: AnyNode, visit: (node: AnyNode, parent: AnyNode) => boolean | undefined): void {
  const nodes = [root]
  const parents = [root]
  const enqueue = (child: unknown, parent: AnyNode): void => {
    if (Array.isArray(child)) for (let index = child.length - 1; index >= 0; index--) enqueue(child[index], parent)
    else if (typeof child === 'object' && child !== null && 'type' in child) {
      nodes.push(child as AnyNode)
      parents.push(parent)
    }
  }
  for (let node = nodes.pop(); node; node = nodes.pop()) {
    if (visit(node, parents.pop() as AnyNode) !== false) enqueue(Object.values(node), node)
  }
}

/** Whether a node that runs as part of the top level, outside every function, passes the test. */
export function someOutsideFunctions(root: AnyNode, test: (node: AnyNode) => boolean): boolean {
  let found = false
  walk(root, (node) => {
    found ||= test(node)
    return !found && !isFunction(node)
  })
  return found
}

export function isFunction(node: AnyNode | null | undefined): node is AnyFunction {
  const type = node?.type
  return type === 'FunctionDeclaration' || type === 'FunctionExpression' || type === 'ArrowFunctionExpression'
}

export function isStrict(body: Program['body']): boolean {
  return body.some((statement) => statement.type === 'ExpressionStatement' && statement.directive === 'use strict')
}

/** The number of parameters before the first default or rest: a function's `length`. */
export function arityOf({ params }: AnyFunction): number {
  const optional = params.findIndex(({ type }) => type === 'AssignmentPattern' || type === 'RestElement')
  return optional === -1 ? params.length : optional
}

/** The declaration under an `export`, or else the statement itself. */
export function withoutExport(statement: AnyNode): AnyNode {
  if (statement.type === 'ExportNamedDeclaration') return statement.declaration ?? statement
  return statement.type === 'ExportDefaultDeclaration' && isNamedDeclaration(statement.declaration)
    ? statement.declaration
    : statement
}

export function isNamedDeclaration(node: AnyNode): boolean {
  return (node.type === 'FunctionDeclaration' || node.type === 'ClassDeclaration') && Boolean(node.id)
}

export function declaredNames(node: AnyNode | null | undefined): string[] {
  if (node?.type === 'VariableDeclaration') return node.declarations.flatMap(({ id }) => boundNames(id))
  return (node?.type === 'FunctionDeclaration' || node?.type === 'ClassDeclaration') && node.id ? [node.id.name] : []
}

export function boundNames(pattern: Pattern | null | undefined, names: string[] = []): string[] {
  if (pattern?.type === 'Identifier') names.push(pattern.name)
  else if (pattern?.type === 'AssignmentPattern') boundNames(pattern.left, names)
  else if (pattern?.type === 'RestElement') boundNames(pattern.argument, names)
  else if (pattern?.type === 'ArrayPattern') for (const element of pattern.elements) boundNames(element, names)
  else if (pattern?.type === 'ObjectPattern') {
    for (const part of pattern.properties) boundNames(part.type === 'Property' ? part.value : part, names)
  }
  return names
}

/** The offset of the next token. The tree does not record where keywords and brackets are. */
export function skipTrivia(text: string, offset: number): number {
  let next = offset
  for (TRIVIA.lastIndex = next; TRIVIA.test(text); ) next = TRIVIA.lastIndex
  return next
}

/** Where a statement ends, before its semicolon if it has one. */
export function endBeforeSemicolon(text: string, statement: AnyNode): number {
  return text[statement.end - 1] === ';' ? statement.end - 1 : statement.end
}
