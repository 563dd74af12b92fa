export interface SearchDocument {
  readonly id: string
  readonly name: string
  readonly description: string
}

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
  /** One score for each document, in order, on any scale on which 0 is no match. `undefined` sits this search out. */
  score(documents: readonly SearchDocument[], query: string): Promise<ArrayLike<number> | undefined>
}
