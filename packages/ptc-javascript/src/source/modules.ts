import type { AnyNode, ExportDefaultDeclaration, ExportNamedDeclaration, ImportExpression } from 'acorn'
import {
  DEFINE_PROPERTY,
  declaredNames,
  endBeforeSemicolon,
  isFunction,
  isNamedDeclaration,
  type Rewrite,
  skipTrivia,
} from './rewrite.ts'

export const NO_IMPORTS =
  'A program cannot import anything: there are no modules here. Use the tools instead, as in `await tools.name(args)`.'

/** Returns the visitor that refuses imports and takes `export` away. */
export function moduleSyntaxRemover(rewrite: Rewrite): (node: AnyNode, parent: AnyNode) => void {
  const { source, names } = rewrite
  const namespaceBodies = new Set<AnyNode>()
  return (node, parent) => {
    if (isStaticImport(node)) throw source.errorAt(node.start, NO_IMPORTS)
    if (node.type === 'ImportExpression') refuseWhenRun(rewrite, node)
    else if (node.type === 'ExportNamedDeclaration') removeExport(rewrite, node, namespaceBodies.has(parent))
    else if (node.type === 'ExportDefaultDeclaration') removeDefaultExport(rewrite, node, parent)
    else if (isFunction(node) && node.params[0]?.type === 'Identifier' && node.params[0].name === names('namespace')) {
      namespaceBodies.add(node.body)
    }
  }
}

function isStaticImport(node: AnyNode): boolean {
  if (node.type === 'ExportNamedDeclaration') return Boolean(node.source)
  if (node.type === 'MetaProperty') return node.meta.name === 'import'
  return node.type === 'ImportDeclaration' || node.type === 'ExportAllDeclaration'
}

/** The call to `refuse` is written in place, so that its error carries this line. */
function refuseWhenRun({ edits, names }: Rewrite, node: ImportExpression): void {
  const [support, specifier] = [names('support'), names('specifier')]
  const reject = `(async ${specifier}=>${support}.refuse(${specifier}))`
  edits.replace(node.start, node.start + 'import'.length, `${support}.watch(${reject}`).close(node.end, ')')
}

function removeExport({ edits, names }: Rewrite, node: ExportNamedDeclaration, inNamespace: boolean): void {
  const { declaration } = node
  edits.replace(node.start, declaration ? node.start + 'export'.length : node.end, declaration ? '' : ';')
  if (!inNamespace) return
  const [self, value] = [names('namespace'), names('value')]
  const isVariable = declaration?.type === 'VariableDeclaration' && declaration.kind !== 'const'
  const publish = (name: string): string =>
    isVariable
      ? `;${DEFINE_PROPERTY}(${self},'${name}',{enumerable:true,configurable:true,get:()=>${name},set(${value}){${name}=${value}}});`
      : `;${self}.${name}=${name};`
  // Another block of the same namespace may have begun an enum or a namespace that this one continues.
  const resume = (name: string): string => (isVariable ? `;${name}??=${self}.${name}` : '')
  edits.close(
    node.end,
    declaredNames(declaration)
      .map((name) => resume(name) + publish(name))
      .join(''),
  )
}

/** A default export that declares no name is kept under a generated one. */
function removeDefaultExport(rewrite: Rewrite, node: ExportDefaultDeclaration, parent: AnyNode): void {
  const { source, edits, names } = rewrite
  if (parent.type !== 'Program') throw source.errorAt(node.start, '`export default` belongs at the top level.')
  const keyword = skipTrivia(source.text, node.start + 'export'.length)
  const isNamed = isNamedDeclaration(node.declaration)
  edits.replace(node.start, node.start + 'export'.length, '')
  edits.replace(keyword, keyword + 'default'.length, isNamed ? '' : `var ${names('default')}=(0,`)
  if (!isNamed) edits.close(endBeforeSemicolon(source.text, node), ');')
}
