import type { CallExpression, Expression, Super } from 'acorn'
import type { Rewrite } from './rewrite.ts'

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
