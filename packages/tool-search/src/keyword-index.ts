import MiniSearch from 'minisearch'
import { spellingOf, termsOf } from './terms.ts'

export interface SearchDocument {
  readonly id: string
  readonly name: string
  readonly description: string
}

const MAX_QUERY_TERMS = 48
/** Shorter words are too near to unrelated ones to be corrected. */
const MIN_TYPO_CHARS = 4

/** BM25 over the names and descriptions of one list of documents, which it knows by position. */
export class KeywordIndex {
  readonly #documents: readonly SearchDocument[]
  readonly #vocabulary = new Set<string>()
  readonly #bySpelling = new Map<string, number[]>()
  readonly #engine = new MiniSearch<{ id: number; text: string }>({
    fields: ['text'],
    tokenize: termsOf,
    processTerm: (term) => {
      this.#vocabulary.add(term)
      return term
    },
  })

  private constructor(documents: readonly SearchDocument[]) {
    this.#documents = documents
    for (const [position, { name }] of documents.entries()) {
      for (const spelling of new Set([name, name.slice(name.indexOf('.') + 1)].map(spellingOf))) {
        if (!this.#bySpelling.get(spelling)?.push(position)) this.#bySpelling.set(spelling, [position])
      }
    }
  }

  /** Builds in slices, so a large catalog does not hold up other work. */
  static async of(documents: readonly SearchDocument[]): Promise<KeywordIndex> {
    const index = new KeywordIndex(documents)
    // A word of the name counts twice.
    const texts = documents.map(({ name, description }, id) => ({ id, text: `${name} ${name} ${description}` }))
    await index.#engine.addAllAsync(texts, { chunkSize: 500 })
    return index
  }

  scores(query: string): Float64Array {
    const terms = [...new Set(termsOf(query))].slice(0, MAX_QUERY_TERMS)
    const isUnknown = (term: string): boolean => !this.#vocabulary.has(term)
    const hits = this.#engine.search(query, {
      tokenize: () => terms,
      processTerm: (term) => term,
      prefix: (term) => isUnknown(term) && (term.length >= MIN_TYPO_CHARS || /\P{ASCII}/u.test(term)),
      fuzzy: (term) => isUnknown(term) && term.length >= MIN_TYPO_CHARS && 0.25,
      maxFuzzy: 2,
    })
    const scores = new Float64Array(this.#documents.length)
    // minisearch multiplies BM25 by the number of terms matched, which favours long descriptions.
    for (const { id, score, queryTerms } of hits) scores[id] = score / queryTerms.length
    return scores
  }

  /** The documents that the query names, each with how exactly: 3 to the letter, 2 in full, 1 without its server. */
  *named(query: string): Iterable<[position: number, exactness: number]> {
    const spelling = spellingOf(query.replace(/^tools(?=[.[])/, ''))
    const positions = this.#bySpelling.get(spellingOf(query)) ?? this.#bySpelling.get(spelling) ?? []
    for (const position of positions) {
      const { name } = this.#documents[position] as SearchDocument
      if (name === query) yield [position, 3]
      else if (spelling) yield [position, spellingOf(name) === spelling ? 2 : 1]
    }
  }
}
