import type { SearchDocument, ToolSearch } from '@sluice/tool-search'
import { termOf, termsOf, wordsOf } from '@sluice/tool-search/internal'
import type { Entry } from '../catalog/entry.ts'
import { POLICY } from './policy.ts'

/** As much of a request as tool search reads. */
const MAX_TASK_CHARS = 1000

/** Search ranks by these too. But any request may have them, so sharing one is no reason to install anything. */
const COMMON = new Set(
  termsOf(`after all anything before best between get give good hello help hi know let like look make many more most much
  need new now ok one only other out over provide see show something specific sure tell thank thing try up use user want
  way yes`),
)

export interface Match {
  entry: Entry
  relevance: number
  /** The words of the request that the entry has too. */
  matched: string[]
}

/**
 * Tool search says which entries match best, but gives the best a full score however poor it is.
 * To be able to abstain, each score is scaled by how much the entry and the request have in common.
 */
export class Relevance {
  readonly #documents: SearchDocument[] = []
  readonly #indexed = new Map<string, { entry: Entry; weights: Map<string, number> }>()
  readonly #frequency = new Map<string, number>()

  constructor(entries: Iterable<Entry>) {
    for (const entry of entries) {
      const { id, description } = entry
      // A server's namespace says who published it, and not what it does.
      const name = entry.name.slice(entry.name.indexOf('/') + 1)
      const weights = new Map<string, number>()
      for (const stem of keywordsOf(description).keys()) weights.set(stem, 1)
      for (const stem of keywordsOf(name).keys()) weights.set(stem, POLICY.support.nameWeight)
      for (const stem of weights.keys()) this.#frequency.set(stem, (this.#frequency.get(stem) ?? 0) + 1)
      this.#documents.push({ id, name, description })
      this.#indexed.set(id, { entry, weights })
    }
  }

  /** Best first, by the order of tool search. Each is weighed only when it is asked for. */
  async rank(search: ToolSearch, task: string, signal: AbortSignal): Promise<Iterable<Match>> {
    const hits = await search.search(this.#documents, task, { limit: Math.max(1, this.#documents.length), signal })
    const words = [...keywordsOf(task.trim().slice(0, MAX_TASK_CHARS))]
    const enough = enoughSupport(words.length, this.#documents.length)
    return hits.values().flatMap(({ id, score }) => {
      const indexed = this.#indexed.get(id)
      if (!indexed) return []
      const { entry, weights } = indexed
      const shared = words.filter(([stem]) => weights.has(stem))
      const support = shared.reduce((sum, [stem]) => sum + (weights.get(stem) ?? 0) * this.#rarity(stem), 0)
      const relevance = Math.round(POLICY.relevance * Math.min(1, score) * Math.min(1, support / enough))
      return [{ entry, relevance, matched: shared.map(([, spelling]) => spelling) }]
    })
  }

  /** 1 for a word that one entry has, and less the more have it. */
  #rarity(stem: string): number {
    const size = this.#documents.length
    return Math.log(1 + size / (this.#frequency.get(stem) ?? 1)) / Math.log(1 + size)
  }
}

/** Words are shared by chance more often in a longer request, and in a larger catalog. */
function enoughSupport(words: number, entries: number): number {
  const { minWords, maxWords, perTenfold, maxEntries } = POLICY.support
  const length = Math.max(minWords, Math.min(words, maxWords))
  return Math.sqrt(length) * (1 + perTenfold * Math.log10(Math.min(entries, maxEntries)))
}

/** The words that say what a text is about: each stem, with its first spelling. Numbers say nothing. */
function keywordsOf(text: string): Map<string, string> {
  const keywords = new Map<string, string>()
  for (const word of wordsOf(text)) {
    const stem = termOf(word)
    if (/\p{L}/u.test(word) && !COMMON.has(stem) && !keywords.has(stem)) keywords.set(stem, word)
  }
  return keywords
}
