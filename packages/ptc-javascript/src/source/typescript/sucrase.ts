import { createRequire } from 'node:module'
import type * as Tokenizer from 'sucrase/dist/types/parser/tokenizer/index.d.ts'
import type * as Keywords from 'sucrase/dist/types/parser/tokenizer/keywords.d.ts'
import type State from 'sucrase/dist/types/parser/tokenizer/state.d.ts'
import type * as Types from 'sucrase/dist/types/parser/tokenizer/types.d.ts'
import type * as Base from 'sucrase/dist/types/parser/traverser/base.d.ts'
import type * as Traverser from 'sucrase/dist/types/parser/traverser/index.d.ts'
import type TokenProcessor from 'sucrase/dist/types/TokenProcessor.d.ts'
import type RootTransformer from 'sucrase/dist/types/transformers/RootTransformer.d.ts'

export type Token = Tokenizer.Token

/**
 * The stages of sucrase's `transform`. They are run one by one, because `transform` itself has no bound on its
 * backtracking, drops namespaces, and misplaces errors inside arrow functions. The version is pinned for this.
 */
interface Sucrase {
  parser: { initParser: typeof Base.initParser; state: State }
  parseFile: typeof Traverser.parseFile
  State: typeof State
  TokenProcessor: typeof TokenProcessor
  RootTransformer: typeof RootTransformer
  type: typeof Types.TokenType
  keyword: typeof Keywords.ContextualKeyword
}

/** Defers `create` to first use. Loading sucrase takes tens of milliseconds, and plain JavaScript never needs it. */
export function lazy<T>(create: () => T): () => T {
  let value: T | undefined
  return () => (value ??= create())
}

export const sucrase = lazy((): Sucrase => {
  const require = createRequire(import.meta.url)
  return {
    parser: require('sucrase/dist/parser/traverser/base.js'),
    parseFile: require('sucrase/dist/parser/traverser/index.js').parseFile,
    State: require('sucrase/dist/parser/tokenizer/state.js').default,
    TokenProcessor: require('sucrase/dist/TokenProcessor.js').default,
    RootTransformer: require('sucrase/dist/transformers/RootTransformer.js').default,
    type: require('sucrase/dist/parser/tokenizer/types.js').TokenType,
    keyword: require('sucrase/dist/parser/tokenizer/keywords.js').ContextualKeyword,
  }
})
