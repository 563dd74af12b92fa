import type { User } from '@sluice/session'
import { isNamedIn } from './sources.ts'
import type { Catalog, UnavailableSource } from './tool-set.ts'

declare module 'cordis' {
  interface Events {
    /** Answered by each source whose tools differ from user to user. */
    'tools/personal'(): PersonalSource
  }
}

/** What a request may do with a source's tools: call one, show them to a model, or neither. */
export type Need = 'call' | 'show' | 'none'

export interface PersonalSource {
  /** Its tools are `NAME.TOOL`. */
  name: string
  /** Registers the user's own tools, or gives the reason why they have none. It never rejects. */
  prepare(user: User, need: Need): Promise<string | undefined>
}

/** A search or a saved program may reach a source that the text does not name. */
const REACHES_ANY = /search_?tools|\bprograms\b/i

/** Returns the sources that have no tools for this user. `wanted` is a program or a query, if there is one yet. */
export async function prepareFor(
  user: User,
  sources: PersonalSource[],
  wanted: string | undefined,
): Promise<UnavailableSource[]> {
  const prepare = async ({ name, prepare }: PersonalSource): Promise<UnavailableSource[]> => {
    const need = wanted === undefined ? 'show' : isNamedIn(wanted, name) || REACHES_ANY.test(wanted) ? 'call' : 'none'
    const reason = await prepare(user, need)
    return reason ? [{ name, reason }] : []
  }
  return (await Promise.all(sources.map(prepare))).flat()
}

const last = new WeakMap<Catalog, { key: string; catalog: Catalog }>()

/** The same reasons give the same catalog, on which much is cached. */
export function withUnavailable(catalog: Catalog, added: UnavailableSource[]): Catalog {
  if (!added.length) return catalog
  const key = JSON.stringify(added)
  const known = last.get(catalog)
  if (known?.key === key) return known.catalog
  const own = Object.freeze({ ...catalog, unavailable: [...added, ...(catalog.unavailable ?? [])] })
  last.set(catalog, { key, catalog: own })
  return own
}
