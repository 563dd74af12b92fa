import type { AnyNode, Program } from 'acorn'
import { type AnyFunction, boundNames, declaredNames, isFunction, walk, withoutExport } from './tree.ts'

/** A function declared at the top level. Generators are left out, since calling one runs nothing. */
export interface TopLevelFunction {
  name: string
  node: AnyFunction
  /** Whether anything but the function itself uses it. */
  referenced: boolean
  /** Whether the top level uses it, directly or through other functions. */
  reached: boolean
}

export type TopLevelFunctions = ReadonlyMap<string, TopLevelFunction>

export function topLevelFunctions(program: Program): TopLevelFunctions {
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
