import Prism from 'prismjs'
import 'prismjs/components/prism-json.js'
import 'prismjs/components/prism-python.js'
import 'prismjs/components/prism-typescript.js'

/** Some grammars take quadratic time on odd text, so longer text stays plain. */
const MAX_LENGTH = 20_000

export type Piece = { text: string; type?: string | undefined }

/** Source as lines of pieces. It never makes markup. */
export function highlight(source: string, language: string): Piece[][] {
  const grammar = source.length <= MAX_LENGTH && Prism.languages[language]
  const lines: Piece[][] = [[]]
  const add = (stream: Prism.TokenStream, type?: string): void => {
    if (Array.isArray(stream)) return stream.forEach((token) => add(token, type))
    if (typeof stream !== 'string') return add(stream.content, stream.type)
    for (const [index, text] of stream.split(/\r?\n/).entries()) {
      if (index) lines.push([])
      if (text) lines.at(-1)?.push({ text, type })
    }
  }
  add(grammar ? Prism.tokenize(source, grammar) : source)
  return lines
}
