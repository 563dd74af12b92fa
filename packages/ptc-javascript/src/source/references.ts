import type { AnyNode, Program } from 'acorn'
import { type AnyFunction, boundNames, declaredNames, isFunction, walk, withoutExport } from './tree.ts'

/** The functions that a program declares at its top level, by name. Generators are left out: calling one runs nothing. */
export function topLevelFunctions(program: Program): Map<string, AnyFunction> {
  const functions = new Map<string, AnyFunction>()
  for (const statement of program.body) {
    const node = withoutExport(statement)
    if (node.type === 'FunctionDeclaration' && node.id && !node.generator) functions.set(node.id.name, node)
    if (node.type !== 'VariableDeclaration') continue
    for (const { id, init } of node.declarations) {
      if (id.type === 'Identifier' && isFunction(init) && !init.generator) functions.set(id.name, init)
    }
  }
  return functions
}

/** The functions that nothing uses. Recursion is no use, nor is an export, a bare mention or a local of the same name. */
export function unusedFunctions(program: Program, functions: ReadonlyMap<string, AnyFunction>): Set<string> {
  const unused = new Set(functions.keys())
  // The walk follows the text, so a name is shadowed up to the end of the outermost node that binds it again.
  const shadowedUntil = new Map<string, number>()
  walk(program, (node, parent) => {
    for (const name of namesBoundBy(node)) shadowedUntil.set(name, Math.max(node.end, shadowedUntil.get(name) ?? 0))
    if (node.type !== 'Identifier' || !isUse(node, parent)) return
    const own = functions.get(node.name)
    const isRecursion = own && own.start <= node.start && node.start < own.end
    if (!isRecursion && node.start >= (shadowedUntil.get(node.name) ?? 0)) unused.delete(node.name)
  })
  return unused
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
