import { markToolCallee, watchAsyncFunction, watchBranches } from './instrument.ts'
import { Edits, locate, type Position } from './mapped-text.ts'
import { moduleSyntaxRemover } from './modules.ts'
import { readProgram, unwrap } from './parse.ts'
import { persistDeclarations } from './repl.ts'
import { implicitResult } from './result.ts'
import { isFunction, isStrict, namesFor, type Rewrite, walk } from './rewrite.ts'

export interface PreparedSource {
  /** One expression, with the lines of the source. It yields a function from `ProgramSupport` to a promise. */
  code: string
  /** Maps a 1-based position in `code` to the text as sent. The wrapper around the program has none. */
  locate(line: number, column?: number): Position | undefined
}

/** A text without any of these has nothing for `rewriteNodes` to find. */
const NEEDS_WALK = /async|import|export|```|tools/

/** Turns a program as a model wrote it into code for a guest. Throws a `SourceError` if it cannot run. */
export function prepareSource(text: string, format: 'function' | 'repl', isDryRun = false): PreparedSource {
  const names = namesFor(text)
  const { source, program } = readProgram(unwrap(text), names)
  const rewrite = { source, program, names, edits: new Edits(source) }

  const result = implicitResult(rewrite, format)
  const hoisted = format === 'repl' ? persistDeclarations(rewrite) : ''
  if (NEEDS_WALK.test(source.text)) rewriteNodes(rewrite, isDryRun)

  // Two functions, so that the program's `arguments` do not hold the support object.
  const prefix = `(${names('support')}=>(async function(){${isStrict(program.body) ? "'use strict';" : ''}${hoisted}`
  const code = rewrite.edits.apply(prefix, `\n${result ? `;return ${result}` : ''}})())`)
  return { code: code.text, locate: (line, column) => locate(code, prefix.length, line, column) }
}

function rewriteNodes(rewrite: Rewrite, isDryRun: boolean): void {
  const { source, program } = rewrite
  const removeModuleSyntax = moduleSyntaxRemover(rewrite)
  walk(program, (node, parent) => {
    if (isDryRun) watchBranches(rewrite, node)
    removeModuleSyntax(node, parent)
    if (node.type === 'CallExpression') markToolCallee(rewrite, node)
    if (isFunction(node)) watchAsyncFunction(rewrite, node, parent)
    // A stray fence parses, as one template that tags another.
    if (node.type === 'TemplateLiteral' && source.text.startsWith('```', node.start)) {
      throw source.errorAt(node.start, 'Unexpected code fence. Send one program, with no text around it.')
    }
  })
}
