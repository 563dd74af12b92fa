import ts from '@typescript/typescript6'

const TAG = '@internal'
const CAN_BE_TAGGED = [ts.isTypeElement, ts.isClassElement, ts.isParameter, ts.isFunctionDeclaration]

/**
 * Declarations without the members, parameters and functions that are tagged as internal. The compiler's own
 * `stripInternal` would hide them from the other packages too.
 */
export function withoutInternalMembers(declarations: string): string {
  if (!declarations.includes(TAG)) return declarations
  let kept = ''
  let from = 0
  const visit = (node: ts.Node): void => {
    if (CAN_BE_TAGGED.some((is) => is(node)) && declarations.slice(node.pos, node.getStart()).includes(TAG)) {
      kept += declarations.slice(from, node.pos)
      from = node.end
    } else node.forEachChild(visit)
  }
  visit(ts.createSourceFile('api.d.ts', declarations, ts.ScriptTarget.Latest, true))
  return kept + declarations.slice(from)
}
