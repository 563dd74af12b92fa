import { nearestName, type ScopeKey, type ToolSchema } from '@sluice/core'
import type { ToolEntry } from './entry.ts'

/** The part of a tool set that does not depend on who asks. It keeps its identity until the tools change. */
export interface Catalog {
  /** What to show, by name. Tools that policy denies are left out. */
  readonly schemas: readonly ToolSchema[]
  /** Denied tools stay here, so that calling one gives the denial and not a riddle. */
  readonly entries: ReadonlyMap<string, ToolEntry>
}

/** A snapshot of the tools of one request. The prompt and the calls that answer it share one. */
export interface ToolSet {
  readonly scope: ScopeKey | undefined
  readonly catalog: Catalog
}

export function createCatalog(entries: ToolEntry[], isShown: (entry: ToolEntry) => boolean): Catalog {
  const sorted = entries.toSorted((a, b) => (a.schema.name < b.schema.name ? -1 : 1))
  return Object.freeze({
    schemas: Object.freeze(sorted.filter(isShown).map((entry) => entry.schema)),
    entries: new Map(sorted.map((entry) => [entry.schema.name, entry])),
  })
}

export function unknownTool(name: string, { schemas }: Catalog): string {
  const names = schemas.map((schema) => schema.name)
  const nearest = nearestName(name, names)
  return `${name} is not a tool.${nearest ? ` Did you mean ${nearest}?` : ''}`
}
