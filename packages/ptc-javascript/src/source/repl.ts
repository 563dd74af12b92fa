import type { AnyNode, VariableDeclaration } from 'acorn'
import {
  DEFINE_PROPERTY,
  declaredNames,
  endBeforeSemicolon,
  isFunction,
  type Rewrite,
  walk,
  withoutExport,
} from './rewrite.ts'

/** No global object lets these be assigned, so a program that shadows one does so for its own run. */
const READ_ONLY_GLOBALS = new Set(['undefined', 'NaN', 'Infinity'])

/**
 * Turns top-level declarations into assignments to globals. No local binding remains, so a closure from any run
 * sees the latest value. Returns the code that has to run first, in the place of hoisting.
 */
export function persistDeclarations(rewrite: Rewrite): string {
  const { source, program, edits, names } = rewrite
  const topLevel = new Set(program.body.map(withoutExport))
  const declared = new Set<string>()
  const hoisted = new Map<string, string>()

  walk(program, (node, parent) => {
    if (node.type === 'VariableDeclaration') {
      const isLexical = node.kind === 'let' || node.kind === 'const'
      if (node.kind !== 'var' && !(isLexical && topLevel.has(node))) return false
      for (const name of declaredNames(node)) {
        declared.add(name)
        // An enum or a namespace starts afresh, and does not add to the one from an earlier run.
        if (source.isGenerated(node.start) && !hoisted.has(name)) hoisted.set(name, 'void 0')
      }
      assignVariables(rewrite, node, parent)
    } else if (node.type === 'ClassDeclaration' && node.id && topLevel.has(node)) {
      declared.add(node.id.name)
      edits.open(node.start, `${node.id.name}=`).close(node.end, ';')
    } else if (node.type === 'FunctionDeclaration' && node.id && topLevel.has(node)) {
      // The declaration stays where it is, under another name, and so it is still hoisted.
      const { name, start, end } = node.id
      const alias = names(`function_${name}`)
      declared.add(name)
      edits.replace(start, end, alias)
      hoisted.set(name, `${DEFINE_PROPERTY}(${alias},'name',{value:'${name}'})`)
    }
    return !isFunction(node) && node.type !== 'ClassBody'
  })

  const state = `${names('support')}.state`
  const declare = (name: string): string =>
    READ_ONLY_GLOBALS.has(name) ? `let ${name};` : `if(!('${name}'in ${state}))${state}.${name}=void 0;`
  return [...Array.from(declared, declare), ...Array.from(hoisted, ([name, value]) => `${name}=${value};`)].join('')
}

function assignVariables({ source, edits }: Rewrite, node: VariableDeclaration, parent: AnyNode): void {
  const keywordEnd = node.start + node.kind.length
  if ((parent.type === 'ForOfStatement' || parent.type === 'ForInStatement') && parent.left === node) {
    edits.replace(node.start, keywordEnd, '')
    return
  }
  const isLoopHead = parent.type === 'ForStatement' && parent.init === node
  const end = endBeforeSemicolon(source.text, node)
  edits.replace(node.start, keywordEnd, 'void(').close(end, isLoopHead || end < node.end ? ')' : ');')
  if (node.kind === 'var') return
  for (const { id, init } of node.declarations) if (!init) edits.close(id.end, '=void 0')
}
