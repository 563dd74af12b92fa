import type { ModelChoice } from '@sluice/agent'
import { parseOrThrow } from '../config/error.ts'
import type { Source } from '../config/source.ts'
import { type Part, registration } from './parts.ts'

const choice = registration<ModelChoice>(['agents'], (ctx, model) => ctx.agents.setModel(model))
const setModel = (model: ModelChoice): Part => ({ ...choice(model), overlaps: true })

export async function modelPart({ origin }: Source, model: ModelChoice, at: string[]): Promise<Part> {
  // In code, it can be a model that one of the AI SDK's providers made.
  if (typeof (model as { doStream?: unknown } | null)?.doStream === 'function') return setModel(model)
  const { ModelConfig } = await import('@sluice/agent')
  return setModel(parseOrThrow(ModelConfig, model, origin, at))
}
