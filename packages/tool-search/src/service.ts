import { messageOf, untilAborted } from '@sluice/core/internal'
import { type Context, Service } from 'cordis'
import { KeywordIndex, type SearchDocument } from './keyword-index.ts'

export interface SearchHit {
  id: string
  /** Higher is better: up to 1, and above that for a document that the query names. */
  score: number
}

export interface SearchOptions {
  /** The most hits to return. The default is 10. */
  limit?: number
  signal?: AbortSignal
}

/** Another ranking, to blend with the keywords'. */
export interface Ranker {
  readonly name: string
  /** Its share of the blend, where the keywords have 1. */
  readonly weight: number
  /** One score for each document, in order, on any scale on which 0 is no match. `undefined` skips this search. */
  score(documents: readonly SearchDocument[], query: string): Promise<ArrayLike<number> | undefined>
}

declare module 'cordis' {
  interface Context {
    toolSearch: ToolSearch
  }
}

const MAX_QUERY_CHARS = 1_000

/** Ranks names and descriptions for a query, by keywords and by whatever rankers plugins add. */
export class ToolSearch extends Service {
  private readonly indexes = new WeakMap<readonly SearchDocument[], Promise<KeywordIndex>>()
  private readonly rankers = new Set<Ranker>()
  private readonly reported = new WeakSet<Ranker>()

  constructor(ctx: Context) {
    super(ctx, 'toolSearch')
  }

  /** Blends a ranker into every search, until its context ends. */
  register(ranker: Ranker): () => void {
    if (!(ranker.weight > 0 && ranker.weight < Infinity)) {
      throw new RangeError(`The weight of ranker ${ranker.name} must be a positive number, not ${ranker.weight}.`)
    }
    return this.ctx.effect(() => {
      this.rankers.add(ranker)
      return () => this.rankers.delete(ranker)
    })
  }

  /**
   * The best matches, best first. Only the first 1,000 characters of the query count.
   * The index is kept for as long as the `documents` array lives: pass the same one again, and never change it.
   */
  async search(documents: readonly SearchDocument[], query: string, options: SearchOptions = {}): Promise<SearchHit[]> {
    const { limit = 10, signal } = options
    if (!(limit >= 1)) throw new RangeError(`The limit of a search must be at least 1, not ${limit}.`)
    signal?.throwIfAborted()
    const text = query.trim().slice(0, MAX_QUERY_CHARS)
    if (text === '' || documents.length === 0) return []

    const rankings = Promise.all([...this.rankers].map((ranker) => this.consult(ranker, documents, text)))
    const work = Promise.all([this.indexOf(documents), rankings])
    const [index, others] = await (signal ? untilAborted(work, signal) : work)
    const scores = blend([{ weight: 1, scores: index.scores(text) }, ...others.flat()], documents.length)
    for (const [position, exactness] of index.named(text)) scores[position] = 2 * exactness + (scores[position] ?? 0)
    return topPositions(scores, limit).map((position) => ({
      id: (documents[position] as SearchDocument).id,
      score: scores[position] as number,
    }))
  }

  private indexOf(documents: readonly SearchDocument[]): Promise<KeywordIndex> {
    const index = this.indexes.get(documents) ?? KeywordIndex.of(documents)
    this.indexes.set(documents, index)
    return index
  }

  /** A ranker that fails is left out of this search, and reported the first time. */
  private async consult(ranker: Ranker, documents: readonly SearchDocument[], query: string): Promise<Ranking[]> {
    try {
      const scores = await ranker.score(documents, query)
      return scores ? [{ weight: ranker.weight, scores }] : []
    } catch (error) {
      if (this.reported.has(ranker)) return []
      this.reported.add(ranker)
      this.ctx.logger.warn('%s', `Tool search goes on without ${ranker.name}. ${messageOf(error)}`)
      return []
    }
  }
}

interface Ranking {
  readonly weight: number
  readonly scores: ArrayLike<number>
}

/** The weighted mean of the rankings, each scaled so that its best score is 1. */
function blend(rankings: readonly Ranking[], length: number): Float64Array {
  const totalWeight = rankings.reduce((sum, { weight }) => sum + weight, 0)
  const blended = new Float64Array(length)
  for (const { weight, scores } of rankings) {
    const matches = new Float64Array(scores).map((score) => (score > 0 && score < Infinity ? score : 0))
    const best = matches.reduce((a, b) => Math.max(a, b), 0)
    if (best === 0) continue
    for (let position = 0; position < length; position++) {
      blended[position] = (blended[position] ?? 0) + ((matches[position] ?? 0) / best) * (weight / totalWeight)
    }
  }
  return blended
}

/** The positions of the highest positive scores, best first. Ties keep their order. */
function topPositions(scores: Float64Array, limit: number): number[] {
  const lowest = Math.max(scores.toSorted().at(-limit) ?? 0, Number.MIN_VALUE)
  const at = (position: number): number => scores[position] ?? 0
  const positions = [...scores.keys()].filter((position) => at(position) >= lowest)
  return positions.sort((a, b) => at(b) - at(a)).slice(0, limit)
}
