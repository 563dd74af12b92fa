import type { ToolEntry } from './entry.ts'
import type { Ruling } from './policy.ts'
import { type Catalog, createCatalog, type ToolSet } from './tool-set.ts'

const KEPT_PER_CATALOG = 8

const narrowed = new WeakMap<Catalog, Map<string, Catalog>>()

/**
 * A resolved tool set, without the tools that `permits` refuses. No prompt or search shows them, and the gate denies a
 * call to one with its name and then `reason`. The same choice from the same catalog gives the same catalog.
 */
export function narrowToolSet(toolSet: ToolSet, permits: (name: string) => boolean, reason: string): ToolSet {
  const { scope, catalog } = toolSet
  const refused = catalog.schemas.map(({ name }) => name).filter((name) => !permits(name))
  if (!refused.length) return toolSet

  const known = narrowed.get(catalog) ?? new Map<string, Catalog>()
  const key = JSON.stringify([reason, refused])
  if (!known.has(key)) {
    if (known.size === KEPT_PER_CATALOG) known.clear()
    narrowed.set(catalog, known.set(key, withhold(catalog, refused, reason)))
  }
  return { scope, catalog: known.get(key) as Catalog }
}

function withhold({ entries, rulings, withheld }: Catalog, refused: string[], reason: string): Catalog {
  const names = new Set([...(withheld?.names ?? []), ...refused])
  const rule = (entry: ToolEntry): Ruling => (names.has(entry.schema.name) ? 'deny' : (rulings.get(entry) as Ruling))
  return Object.freeze({ ...createCatalog([...entries.values()], rule), withheld: { names, reason } })
}
