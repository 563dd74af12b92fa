import type { ToolSchema } from '@sluice/core'
import type { Language } from './languages.ts'
import { limitLevels, type Shape } from './shapes/shape.ts'

export type ShapeSource = (schema: ToolSchema) => Shape | undefined

const LEVELS = [Infinity, 3, 2, 1, 0]

/**
 * The SDK with the learned result types that fit in `room` more characters than `plain`, which has none.
 * Small types come first, and a large one loses its deeper levels before it is left out.
 */
export function withLearnedTypes(
  plain: string,
  schemas: readonly ToolSchema[],
  { renderSdk }: Language,
  room: number,
  shapeFor: ShapeSource | undefined,
): string {
  const learned = schemas.flatMap((schema) => {
    const shape = shapeFor?.(schema)
    if (!shape) return []
    const without = renderSdk([schema], {}).length
    const versions = LEVELS.map((levels) => limitLevels(shape, levels))
    const costOf = (version: Shape): number => renderSdk([schema], { observed: () => version }).length - without
    return { name: schema.name, versions, costOf, cost: costOf(shape) }
  })
  if (!learned.length) return plain

  const chosen = new Map<string, Shape | undefined>()
  let left = room
  for (const { name, versions, costOf } of learned.sort((a, b) => a.cost - b.cost)) {
    const share = left / (learned.length - chosen.size)
    const version = versions.find((each) => costOf(each) <= share)
    chosen.set(name, version)
    if (version) left -= costOf(version)
  }
  const sdk = renderSdk(schemas, { observed: (name) => chosen.get(name) })
  return sdk.length <= plain.length + room ? sdk : plain
}
