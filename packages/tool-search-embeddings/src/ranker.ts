import { setImmediate } from 'node:timers/promises'
import { untilAborted } from '@sluice/core/internal'
import type { Ranker, SearchDocument } from '@sluice/tool-search'
import { loadModel, type Model, type ModelOptions } from './model.ts'
import { VectorCache } from './vector-cache.ts'

/** The model was trained on short passages, and its time grows faster than the text. */
const MAX_TEXT_CHARS = 1_000
/** Unrelated texts reach about this cosine. */
const NOISE = 0.1

interface Options extends ModelOptions {
  readonly weight: number
  readonly waitMs: number
}

/** Scores documents by how near they are to the query in meaning. Nothing is loaded before the first search. */
export class EmbeddingRanker implements Ranker {
  readonly name = 'embeddings'
  readonly weight: number
  readonly #options: Options
  readonly #warn: (message: string) => void
  readonly #catalogs = new WeakMap<readonly SearchDocument[], Promise<Float32Array[]>>()
  readonly #disposal = new AbortController()
  #model: Promise<Model> | undefined
  #cache: VectorCache | undefined

  constructor(options: Options, warn: (message: string) => void) {
    this.weight = options.weight
    this.#options = options
    this.#warn = warn
  }

  async score(documents: readonly SearchDocument[], query: string): Promise<Float64Array | undefined> {
    const catalog = this.#catalogs.get(documents) ?? this.#embedAll(documents)
    this.#catalogs.set(documents, catalog)
    // A download or a large new catalog can take minutes. That work goes on, for a later search.
    const patience = AbortSignal.any([AbortSignal.timeout(this.#options.waitMs), this.#disposal.signal])
    try {
      const vectors = await untilAborted(catalog, patience)
      const wanted = await this.#embed(query)
      return Float64Array.from(vectors, (vector) => dot(vector, wanted) - NOISE)
    } catch (error) {
      if (error === patience.reason || this.#disposal.signal.aborted) return undefined
      throw error
    }
  }

  dispose(): void {
    this.#disposal.abort()
    this.#cache?.close()
    // Not awaited, as the model may still be downloading. If it failed to load, a search has said so.
    this.#model?.then((model) => model.dispose()).catch(() => {})
  }

  async #embedAll(documents: readonly SearchDocument[]): Promise<Float32Array[]> {
    const { folder, model, dtype } = this.#options
    const cache = (this.#cache ??= new VectorCache(folder, `${model} ${dtype}`, this.#warn))
    const vectors: Float32Array[] = []
    for (const text of documents.map(textOf)) {
      await setImmediate()
      const cached = cache.get(text)
      const vector = cached ?? (await this.#embed(text))
      if (!cached) cache.set(text, vector)
      vectors.push(vector)
    }
    return vectors
  }

  async #embed(text: string): Promise<Float32Array> {
    this.#disposal.signal.throwIfAborted()
    const model = await (this.#model ??= loadModel(this.#options))
    return model.embed(text)
  }
}

function textOf({ name, description }: SearchDocument): string {
  const words = name.replace(/[._-]+|(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
  return `${words}: ${description}`.slice(0, MAX_TEXT_CHARS)
}

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0
  for (let index = 0; index < a.length; index++) sum += (a[index] as number) * (b[index] as number)
  return sum
}
