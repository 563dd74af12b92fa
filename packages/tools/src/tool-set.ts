import type { ScopeKey, ToolSchema } from '@sluice/core'
import { nearestName } from '@sluice/core/internal'
import type { ToolEntry } from './entry.ts'
import type { Ruling } from './policy.ts'

/** The part of a tool set that does not depend on who asks. It keeps its identity until the tools change. */
export interface Catalog {
  /** What to show, by name. Tools that policy denies are left out. */
  readonly schemas: readonly ToolSchema[]
  /** Denied tools stay here, so that calling one gives the denial and not a riddle. */
  readonly entries: ReadonlyMap<string, ToolEntry>
  /** What the policy said when this was made. */
  readonly rulings: ReadonlyMap<ToolEntry, Ruling>
  /** The tools that `narrowToolSet` took out, which count as denied, and what to tell whoever calls one. */
  readonly withheld?: { readonly names: ReadonlySet<string>; readonly reason: string }
}

/** A snapshot of the tools of one request. The prompt and the calls that answer it share one. */
export interface ToolSet {
  readonly scope: ScopeKey | undefined
  readonly catalog: Catalog
}

export function createCatalog(entries: ToolEntry[], rule: (entry: ToolEntry) => Ruling): Catalog {
  const sorted = entries.toSorted((a, b) => (a.schema.name < b.schema.name ? -1 : 1))
  const rulings = new Map(sorted.map((entry) => [entry, rule(entry)]))
  return Object.freeze({
    rulings,
    schemas: Object.freeze(sorted.filter((entry) => rulings.get(entry) !== 'deny').map((entry) => entry.schema)),
    entries: new Map(sorted.map((entry) => [entry.schema.name, entry])),
  })
}

export function unknownTool(name: string, { schemas }: Catalog): string {
  const names = schemas.map((schema) => schema.name)
  const nearest = nearestName(name, names)
  return `${name} is not a tool.${nearest ? ` Did you mean ${nearest}?` : ''}`
}
