import type { ReadOnlyMarks } from '@sluice/approval/internal'
import type { ScopeKey, ToolSchema } from '@sluice/core'
import { nearestName } from '@sluice/core/internal'
import type { Policy, Ruling } from '@sluice/policy/internal'
import { stampOfTool, type ToolEntry } from './entry.ts'

/** The tools that one user has in one scope. `schemas` keeps its identity until they change. */
export interface Catalog {
  /** What to show, by name. Tools that policy denies are left out. */
  readonly schemas: readonly ToolSchema[]
  /** Denied tools stay here, so that calling one gives the denial and not a riddle. */
  readonly entries: ReadonlyMap<string, ToolEntry>
  /** What the policy said when this was made. It is `ask` wherever that depends on the arguments. */
  readonly rulings: ReadonlyMap<ToolEntry, Ruling>
  /** The tools that `narrowToolSet` took out, which count as denied, and what to tell whoever calls one. */
  readonly withheld?: { readonly names: ReadonlySet<string>; readonly reason: string }
  /** @internal */
  readonly unavailable?: readonly UnavailableSource[] | undefined
  /** @internal Whose it is, unless that is the local user. Only the types that were learned from their results go with it. */
  readonly account?: string | undefined
}

/** A server or service that has no tools at present. */
export interface UnavailableSource {
  /** Its tools would be `NAME.TOOL`. */
  name: string
  /** A whole message for the model: what is wrong, and what would mend it. */
  reason: string
  /** Tries to bring its tools back. It is called before a program or a search that has its name in it. */
  retry?: (() => Promise<unknown>) | undefined
}

/** A snapshot of the tools of one request. The prompt and the calls that answer it share one. */
export interface ToolSet {
  readonly scope: ScopeKey | undefined
  readonly catalog: Catalog
}

const policies = new WeakMap<Catalog['rulings'], Policy | undefined>()

/** The rules that held when a catalog was made. One that was put together by hand has only its `rulings`. */
export function policyOf({ rulings }: Catalog): Policy | undefined {
  return policies.get(rulings)
}

export function createCatalog(
  entries: ToolEntry[],
  policy: Policy | undefined,
  rule = ({ schema, trusted }: ToolEntry): Ruling => policy?.ruling(schema.name, schema.readOnly || !!trusted) ?? 'ask',
): Catalog {
  const sorted = entries.toSorted((a, b) => (a.schema.name < b.schema.name ? -1 : 1))
  const rulings = new Map(sorted.map((entry) => [entry, rule(entry)]))
  policies.set(rulings, policy)
  return Object.freeze({
    rulings,
    schemas: Object.freeze(sorted.filter((entry) => rulings.get(entry) !== 'deny').map((entry) => entry.schema)),
    entries: new Map(sorted.map((entry) => [entry.schema.name, entry])),
  })
}

/** Shows a tool that a person has marked read-only as a read. The catalog itself is everyone's, and stays as it is. */
export function withMarks<T extends { name: string; readOnly: boolean }>(
  listed: T[],
  { entries }: Catalog,
  marks: ReadOnlyMarks | undefined,
): T[] {
  return listed.map((tool) => {
    const entry = entries.get(tool.name)
    return entry && marks?.(tool.name, stampOfTool(entry)) ? { ...tool, readOnly: true } : tool
  })
}

export function unknownTool(name: string, catalog: Catalog): string {
  const { schemas, unavailable } = catalog
  const down = unavailable?.find((source) => name.startsWith(`${source.name}.`))
  if (down) return `${name} cannot be called now. ${down.reason}`
  const names = schemas.map((schema) => schema.name)
  const nearest = nearestName(name, names)
  return `${name} is not a tool.${nearest ? ` Did you mean ${nearest}?` : ''}`
}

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

function withhold(catalog: Catalog, refused: string[], reason: string): Catalog {
  const { entries, rulings, withheld } = catalog
  const names = new Set([...(withheld?.names ?? []), ...refused])
  const rule = (entry: ToolEntry): Ruling => (names.has(entry.schema.name) ? 'deny' : (rulings.get(entry) as Ruling))
  return Object.freeze({
    ...createCatalog([...entries.values()], policyOf(catalog), rule),
    withheld: { names, reason },
    unavailable: catalog.unavailable,
    account: catalog.account,
  })
}
