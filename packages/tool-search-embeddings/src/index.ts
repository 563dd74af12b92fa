import { join, resolve } from 'node:path'
import { sluiceHome } from '@sluice/core/internal'
import type { Context } from 'cordis'
import { z } from 'zod'
import { EmbeddingRanker } from './ranker.ts'

export const name = 'tool-search-embeddings'
export const inject = ['toolSearch']

export const Config = z
  .object({
    /** A name on the Hugging Face hub, or the absolute path of a folder. It must use mean pooling. */
    model: z.string().min(1).default('Xenova/all-MiniLM-L6-v2'),
    /** Which of the model's ONNX files to use, such as `q8` or `fp32`. */
    dtype: z.string().default('q8'),
    /** Holds vectors and downloaded models, and may hold `@huggingface/transformers`. */
    folder: z.string().default(() => join(sluiceHome(), 'embeddings')),
    /** The share of meaning in the blend, where keywords have 1. */
    weight: z.number().positive().default(4),
    /** How long a search waits for the model and for new tools' vectors before it uses keywords alone. */
    waitMs: z.int32().nonnegative().default(10_000),
  })
  .prefault({})

export function apply(ctx: Context, config: z.output<typeof Config>): void {
  const warn = (message: string): void => ctx.logger.warn('%s', message)
  const ranker = new EmbeddingRanker({ ...config, folder: resolve(config.folder) }, warn)
  ctx.effect(() => () => ranker.dispose())
  ctx.toolSearch.register(ranker)
}
