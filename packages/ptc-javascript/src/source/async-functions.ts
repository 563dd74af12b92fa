import type { AnyNode, ArrowFunctionExpression, MethodDefinition, Property } from 'acorn'
import type { Rewrite } from './rewrite.ts'
import { type AnyFunction, arityOf, isStrict, skipTrivia } from './tree.ts'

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
