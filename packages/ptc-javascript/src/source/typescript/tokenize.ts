import type { StateSnapshot } from 'sucrase/dist/types/parser/tokenizer/state.d.ts'
import { Failure, tooDeep } from '../failure.ts'
import type { MappedText } from '../mapped-text.ts'
import { SourceError } from '../source-error.ts'
import type { Budget } from './budget.ts'
import { lazy, sucrase, type Token } from './sucrase.ts'

export interface Tokenized {
  tokens: Token[]
  /** The `namespace` keywords that are not under a `declare`. */
  namespaces: ReadonlySet<Token>
}

type ParserError = Error & { pos: number }

/** A failed guess builds an Error, which takes as long as this many steps. */
const STEPS_PER_FAILED_GUESS = 200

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
      this.budget.spend(STEPS_PER_FAILED_GUESS, this.tokenStart)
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
