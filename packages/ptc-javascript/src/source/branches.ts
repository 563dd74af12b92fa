import type { AnyNode } from 'acorn'
import type { Rewrite } from './rewrite.ts'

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
