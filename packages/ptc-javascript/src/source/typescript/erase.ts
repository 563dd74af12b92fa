import type { SucraseContext } from 'sucrase'
import { type Copy, lineBreaksOf, MappedText } from '../mapped-text.ts'
import { NO_IMPORTS } from '../modules.ts'
import type { Names } from '../rewrite.ts'
import { Failure, SourceError, tooDeep } from '../source-error.ts'
import { lowerNamespaces } from './namespaces.ts'
import { Budget, lazy, sucrase, type Token, tokenize } from './tokenize.ts'

/** An enum grows tenfold, and what it grows to still has to be parsed. */
const MAX_GROWTH = 1_000_000

/** Turns TypeScript into JavaScript with the same lines. */
export function eraseTypes(source: MappedText, names: Names): MappedText | Failure {
  const budget = new Budget(source)
  const tokenized = tokenize(source, budget)
  if (tokenized instanceof Failure) return tokenized

  const { tokens } = tokenized
  refuseImportRequire(source, tokens)
  const replacements = lowerNamespaces(source.text, tokenized, names)
  keepStatementsApart(source.text, tokens, replacements)
  const writer = new (tokenWriter())(source.text, tokens, budget)
  try {
    const { code, mappings } = transform(writer, replacements)
    if (code.length > source.text.length + MAX_GROWTH) {
      throw source.errorAt(0, 'The enums and namespaces expand to over 1 MB of code. Use plain objects instead.')
    }
    return new MappedText(code, source, copiedTokens(source.text, tokens, code, mappings))
  } catch (error) {
    if (error instanceof SourceError) throw error
    const offset = tokens[writer.currentIndex()]?.start ?? source.text.length
    if (error instanceof RangeError) throw tooDeep(source, offset)
    // sucrase's parser lets some nonsense through, on which its transformer then trips.
    return new Failure(source, offset, 'Unexpected token')
  }
}

const tokenWriter = lazy(() => {
  return class TokenWriter extends sucrase().TokenProcessor {
    readonly budget: Budget

    constructor(text: string, tokens: Token[], budget: Budget) {
      // The helpers serve only the ES transforms, which are off.
      super(text, tokens, false, true, undefined as never)
      this.budget = budget
      // So do these marks, but sucrase would still search the expression that each one starts.
      for (const token of tokens) {
        token.isOptionalChainStart = false
        token.numNullishCoalesceStarts = 0
      }
    }

    // A class is scanned and then written, which doubles the work for each class nested in a field.
    override nextToken(): void {
      this.budget.spend(1, this.currentToken().start)
      super.nextToken()
    }

    override previousWhitespaceAndComments(): string {
      const gap = super.previousWhitespaceAndComments()
      this.budget.spend(10 + gap.length, this.tokenAtRelativeIndex(-1)?.start ?? 0)
      return gap
    }

    /** A template literal type may span lines. */
    override removeToken(): void {
      const isTemplate = this.matches1(sucrase().type.template)
      this.replaceTokenTrimmingLeftWhitespace(isTemplate ? lineBreaksOf(this.currentTokenCode()) : '')
    }
  }
})

function transform(
  writer: SucraseContext['tokenProcessor'],
  replacements: ReadonlyMap<Token, string>,
): { code: string; mappings: (number | undefined)[] } {
  // No name or helper that sucrase asks for reaches the output, and its own search for free names is quadratic.
  const context = {
    tokenProcessor: writer,
    nameManager: { claimFreeName: (name: string) => name },
    helperManager: { emitHelpers: () => '' },
  } as SucraseContext
  const options = { transforms: ['typescript' as const], disableESTransforms: true }
  const transformer = new (sucrase().RootTransformer)(context, options.transforms, false, options)
  const processToken = transformer.processToken.bind(transformer)
  transformer.processToken = (): void => {
    const replacement = replacements.get(writer.currentToken())
    if (replacement === undefined) processToken()
    else writer.replaceToken(replacement)
  }
  return transformer.transform()
}

/** sucrase would turn `import x = require('y')` into a plain call. */
function refuseImportRequire(source: MappedText, tokens: Token[]): void {
  const { type, keyword } = sucrase()
  const found = tokens.find(
    (token, index) =>
      token.type === type._import &&
      tokens[index + 2]?.type === type.eq &&
      tokens[index + 3]?.contextualKeyword === keyword._require,
  )
  if (found) throw source.errorAt(found.start, NO_IMPORTS)
}

/** Where a type ends a statement, a semicolon takes its place, or `a ⏎ type T = U ⏎ (b)` would become `a(b)`. */
function keepStatementsApart(text: string, tokens: Token[], replacements: Map<Token, string>): void {
  const { type } = sucrase()
  let first: Token | undefined
  for (const [index, last] of tokens.entries()) {
    first = last.isType ? (first ?? last) : undefined
    const next = tokens[index + 1]
    if (!first || !next || next.isType) continue
    // Type arguments, an optional method's `?` and a `this` parameter stand in the middle of something.
    if (first.type === type.lessThan || first.type === type.question || last.type === type.comma) continue
    const isDeclaration = last.type === type.semi
    const wouldJoin = '([`'.includes(text.charAt(next.start)) && text.slice(last.end, next.start).includes('\n')
    if (isDeclaration || wouldJoin) replacements.set(Object.assign(last, { isType: false, type: type.semi }), ';')
  }
}

function copiedTokens(text: string, tokens: Token[], code: string, offsets: (number | undefined)[]): Copy[] {
  const copies: Copy[] = []
  for (const [index, { start, end, isType }] of tokens.entries()) {
    const at = offsets[index]
    if (at === undefined || isType || !code.startsWith(text.slice(start, end), at)) continue
    copies.push({ at, from: start, length: end - start })
  }
  return copies
}
