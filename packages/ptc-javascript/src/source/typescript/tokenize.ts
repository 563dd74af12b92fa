import { createRequire } from 'node:module'
import type * as Tokenizer from 'sucrase/dist/types/parser/tokenizer/index.d.ts'
import type * as Keywords from 'sucrase/dist/types/parser/tokenizer/keywords.d.ts'
import type State from 'sucrase/dist/types/parser/tokenizer/state.d.ts'
import type { StateSnapshot } from 'sucrase/dist/types/parser/tokenizer/state.d.ts'
import type * as Types from 'sucrase/dist/types/parser/tokenizer/types.d.ts'
import type * as Base from 'sucrase/dist/types/parser/traverser/base.d.ts'
import type * as Traverser from 'sucrase/dist/types/parser/traverser/index.d.ts'
import type TokenProcessor from 'sucrase/dist/types/TokenProcessor.d.ts'
import type RootTransformer from 'sucrase/dist/types/transformers/RootTransformer.d.ts'
import type { MappedText } from '../mapped-text.ts'
import { Failure, SourceError, tooDeep } from '../source-error.ts'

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

/** Ordinary TypeScript takes under 10 units of work a character. */
const WORK_PER_CHARACTER = 50
const FREE_WORK = 500_000

/** Keeps sucrase's work linear in the text. It counts operations and not time, so a text always meets the same fate. */
export class Budget {
  readonly #source: MappedText
  #left: number

  constructor(source: MappedText) {
    this.#source = source
    this.#left = FREE_WORK + WORK_PER_CHARACTER * source.text.length
  }

  spend(work: number, offset: number): void {
    this.#left -= work
    if (this.#left >= 0) return
    throw this.#source.errorAt(
      offset,
      'The TypeScript here nests too deeply to read. Split nested casts, generics, arrow functions and classes ' +
        'into separate statements.',
    )
  }
}

export interface Tokenized {
  tokens: Token[]
  /** The `namespace` keywords that are not under a `declare`. */
  namespaces: ReadonlySet<Token>
}

type ParserError = Error & { pos: number }

/** A failed guess builds an Error, which takes as long as this many units of work. */
const WORK_PER_FAILED_GUESS = 200

/** sucrase's parser keeps all its state in one object, so that object can watch and steer it. */
const watchedState = lazy(() => {
  const { State, type, keyword } = sucrase()
  const Base = State as new () => Omit<InstanceType<typeof State>, 'pos' | 'start' | 'isType' | 'restoreFromSnapshot'>

  return class WatchedState extends Base {
    // The base constructor sets these through the accessors, before any field of this class would exist.
    declare current: number
    declare tokenStart: number
    declare inType: boolean
    readonly namespaces = new Set<Token>()
    readonly budget: Budget
    /** Backtracking forgets the true error and reports an earlier one. The furthest is the true one. */
    furthest: ParserError | undefined

    constructor(budget: Budget) {
      super()
      this.budget = budget
    }

    // Every loop over the text reads `pos` or `start` at each character.
    get pos(): number {
      this.budget.spend(1, this.tokenStart)
      return this.current
    }

    set pos(offset: number) {
      this.current = offset
    }

    get start(): number {
      this.budget.spend(1, this.tokenStart)
      return this.tokenStart
    }

    set start(offset: number) {
      this.tokenStart = offset
    }

    get isType(): boolean {
      return this.inType
    }

    /** sucrase would read the whole of a namespace as a type. Staying out of type mode keeps its values. */
    set isType(entering: boolean) {
      const last = entering && !this.inType && this.type === type.name ? this.tokens.at(-1) : undefined
      const word = last?.isType && last.contextualKeyword
      if (last && (word === keyword._namespace || word === keyword._module)) this.namespaces.add(last)
      else this.inType = entering
    }

    restoreFromSnapshot(snapshot: StateSnapshot): void {
      if (this.error) this.noteError(this.error as ParserError)
      State.prototype.restoreFromSnapshot.call(this, snapshot)
    }

    noteError(error: ParserError): ParserError {
      this.budget.spend(WORK_PER_FAILED_GUESS, this.tokenStart)
      if (!this.furthest || error.pos >= this.furthest.pos) this.furthest = error
      return this.furthest
    }
  }
})

/** Parses TypeScript into tokens, each marked as part of a type or not. */
export function tokenize(source: MappedText, budget: Budget): Tokenized | Failure {
  const { parser, parseFile } = sucrase()
  const state = new (watchedState())(budget)
  parser.initParser(source.text, false, true, false)
  parser.state = state
  try {
    parseFile()
  } catch (error) {
    if (error instanceof SourceError) throw error
    if (error instanceof RangeError) throw tooDeep(source, state.tokenStart)
    // After some syntax errors sucrase loses count of its scopes, and throws about that instead.
    state.error ??= Object.assign(new Error('Unexpected token'), { pos: state.tokenStart })
  }
  if (!state.error) return state

  const error = state.error as ParserError
  const { pos, message } = state.noteError(error)
  const failure = new Failure(source, pos, message)
  failure.expressionStart = expressionStart(state.tokens.filter((token) => token.start < error.pos))
  return failure
}

/** Where the tokens before an error stop inside a top-level `{`, or at a top-level function with no name. */
function expressionStart(tokens: Token[]): number | undefined {
  const { type, keyword } = sucrase()
  const open: Token[] = []
  for (const token of tokens) {
    if (token.type === type.braceL || token.type === type.dollarBraceL) open.push(token)
    else if (token.type === type.braceR) open.pop()
  }
  const [outermost] = open
  if (outermost) {
    // A block has a scope of its own, and the object in `x = {` has none.
    const inside = tokens[tokens.indexOf(outermost) + 1] ?? outermost
    return inside.scopeDepth === 1 && !inside.isType ? outermost.start : undefined
  }
  const [modifier, last] = [tokens.at(-2), tokens.at(-1)]
  if (last?.type !== type._function) return undefined
  return modifier?.contextualKeyword === keyword._async ? modifier.start : last.start
}
