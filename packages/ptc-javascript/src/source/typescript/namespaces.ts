import type { Names } from '../rewrite.ts'
import { sucrase, type Token, type Tokenized } from './tokenize.ts'

interface Block {
  /** The names of the classes, functions and enums declared so far, which a namespace adds to. */
  declared: Set<string>
  /** For the body of a namespace: the indexes of its keyword and of its `{`. */
  header?: [number, number]
  hasValues: boolean
}

/**
 * Turns `namespace A { … }` into a function that fills the object `A`, as TypeScript does. The `export` keywords
 * inside stay for the pass over the syntax tree, which knows what each declaration binds.
 */
export function lowerNamespaces(text: string, { tokens, namespaces }: Tokenized, names: Names): Map<Token, string> {
  const replacements = new Map<Token, string>()
  if (namespaces.size === 0) return replacements
  const { type } = sucrase()
  const textOf = (token: Token): string => text.slice(token.start, token.end)
  const replace = (token: Token | undefined, code: string): void => {
    if (token) replacements.set(Object.assign(token, { isType: false }), code)
  }

  const lower = ([keyword, brace]: [number, number], end: Token, outer: Block): void => {
    const header = tokens.slice(keyword + 1, brace)
    const path = header.filter((token) => token.type !== type.dot).map(textOf)
    const [name = ''] = path
    const before = tokens[keyword - 1]
    const exported = outer.header && before?.type === type._export ? 'export ' : ''
    const declaration = outer.declared.has(name) ? '' : `${exported}var ${name}`
    const self = names('namespace')
    const levels = path.map((part, depth) => ({
      open: `(function(${self}){${depth > 0 ? `var ${part}=${self};` : ''}`,
      close: `})(${depth > 0 ? `${self}.` : ''}${part}||={});`,
    }))
    replace(tokens[keyword], `${declaration};`)
    for (const token of header) replace(token, '')
    replace(tokens[brace], levels.map((level) => level.open).join(''))
    replace(
      end,
      levels
        .map((level) => level.close)
        .reverse()
        .join(''),
    )
    outer.hasValues = true
  }

  // The end of each namespace that holds only types, by its keyword.
  const typesOnly = new Map<number, number>()
  const outers: Block[] = []
  let block: Block = { declared: new Set(), hasValues: false }
  let keyword: number | undefined
  for (const [index, token] of tokens.entries()) {
    if (namespaces.has(token)) keyword = index
    else if (token.isType || token.type === type.semi) continue
    else if (token.type === type.braceL || token.type === type.dollarBraceL) {
      outers.push(block)
      block = { declared: new Set(), hasValues: false, header: keyword === undefined ? undefined : [keyword, index] }
      keyword = undefined
    } else if (token.type === type.braceR) {
      const { header, hasValues } = block
      block = outers.pop() ?? block
      if (!header) block.hasValues = true
      else if (hasValues) lower(header, token, block)
      else typesOnly.set(header[0], index)
    } else if (keyword === undefined) {
      block.hasValues = true
      const before = tokens[index - 1]?.type
      if (before === type._class || before === type._function || before === type._enum)
        block.declared.add(textOf(token))
    }
  }

  let typeEnd = -1
  for (const [index, token] of tokens.entries()) {
    typeEnd = Math.max(typeEnd, typesOnly.get(index) ?? -1)
    token.isType ||= index <= typeEnd
  }
  return replacements
}
