import type { ScopeKey } from '@sluice/core'
import { KEPT_USERS, Recent, ScopeMap } from '@sluice/core/internal'
import { type CompiledRules, matcher, Policy } from '@sluice/policy/internal'
import { LOCAL_USER } from '@sluice/session/internal'
import { asReadOnly, type ToolEntry } from './entry.ts'
import { type Catalog, createCatalog, policyOf, type UnavailableSource } from './tool-set.ts'

/** What was registered in one scope. */
export interface Layer {
  readonly tools: Map<string, ToolEntry>
  /** The tools that only one user has, by account. */
  readonly personal: Map<string, Map<string, ToolEntry>>
  readonly restrictions: Restriction[]
  readonly policies: CompiledRules[]
  readonly unavailable: UnavailableSource[]
  /** Tools that are on their way, and what their names start with. */
  readonly arrivals: { prefix: string; done: Promise<unknown> }[]
}

interface Restriction {
  permits(name: string): boolean
  /** Whether it hides every name that starts so. */
  hidesAll(prefix: string): boolean
  readonly hidesWrites: boolean
}

/** What a scope sees, before any tool's `when` is asked. */
export interface View {
  readonly catalog: Catalog
  readonly policy: Policy
  readonly isConditional: boolean
  /** Whether neither a restriction nor a rule would hide a tool of this name. */
  permits(name: string): boolean
}

/** The views of one chain of layers. Users with no tools of their own share all of `common` but its account. */
interface Views {
  readonly layers: Layer[]
  readonly common: View
  readonly local: View
  readonly byAccount: Recent<string, View>
}

const registered = new WeakMap<Policy, ToolEntry[]>()

/** The tools of a catalog's scope, with those that a restriction or a `when` keeps out of it. */
export function registeredNames(catalog: Catalog): string[] {
  const policy = policyOf(catalog)
  return (policy && registered.get(policy)?.map(({ schema }) => schema.name)) ?? [...catalog.entries.keys()]
}

/** Everything registered, by scope, and what each scope sees of it. */
export class Layers {
  readonly #layers = new ScopeMap<Layer>(() => ({
    tools: new Map(),
    personal: new Map(),
    restrictions: [],
    policies: [],
    unavailable: [],
    arrivals: [],
  }))
  #views = new WeakMap<Layer, Views>()

  own(scope: ScopeKey | undefined): Layer {
    return this.#layers.own(scope)
  }

  /** Call it after changing a layer. */
  invalidate(): void {
    this.#views = new WeakMap()
  }

  view(scope: ScopeKey | undefined, account = LOCAL_USER): View {
    const { layers, common, local, byAccount } = this.#viewsOf(scope)
    if (account === LOCAL_USER) return local
    return byAccount.obtain(account, () => {
      const view = personalView(layers, account) ?? common
      return { ...view, catalog: Object.freeze({ ...view.catalog, account }) }
    })
  }

  #viewsOf(scope: ScopeKey | undefined): Views {
    const cached = this.#views.get(this.#layers.nearest(scope))
    if (cached && this.#layers.sees(scope, cached.layers)) return cached
    const layers = this.#layers.visible(scope)
    const common = createView(layers)
    const views = {
      layers,
      common,
      local: personalView(layers, LOCAL_USER) ?? common,
      byAccount: new Recent<string, View>(KEPT_USERS),
    }
    this.#views.set(layers[0] as Layer, views)
    return views
  }

  /** Whether a restriction hides from `scope` every name that starts so. */
  hidesAll(scope: ScopeKey | undefined, prefix: string): boolean {
    return this.#layers.visible(scope).some(({ restrictions }) => restrictions.some(({ hidesAll }) => hidesAll(prefix)))
  }

  /** What `scope` waits for: the arrivals of tools that it will be able to see. */
  arrivals(scope: ScopeKey | undefined): Promise<unknown>[] {
    const layers = this.#layers.visible(scope)
    return layers.flatMap(({ arrivals }) =>
      arrivals.flatMap(({ prefix, done }) => (this.hidesAll(scope, prefix) ? [] : done)),
    )
  }
}

function personalView(layers: Layer[], account: string): View | undefined {
  return layers.some(({ personal }) => personal.has(account)) ? createView(layers, account) : undefined
}

function createView(layers: Layer[], account = ''): View {
  const restrictions = layers.flatMap((layer) => layer.restrictions)
  const [deployment = [], ...inner] = layers.toReversed().map((layer) => layer.policies)
  const policy = new Policy(deployment, inner.flat())
  const all: ToolEntry[] = []
  const visible = new Map<string, ToolEntry>()
  for (const layer of layers.toReversed()) {
    for (const [name, entry] of [...layer.tools, ...(layer.personal.get(account) ?? [])]) {
      all.push(entry)
      visible.set(name, policy.marksReadOnly(name) ? asReadOnly(entry) : entry)
    }
    if (layer.restrictions.some(({ hidesWrites }) => hidesWrites))
      for (const [name, { isWrite }] of visible) if (isWrite) visible.delete(name)
  }
  const entries = [...visible.values()].filter(({ schema }) =>
    restrictions.every(({ permits }) => permits(schema.name)),
  )
  const permits = (name: string): boolean =>
    restrictions.every((restriction) => restriction.permits(name)) && policy.ruling(name, true) !== 'deny'
  const unavailable = layers
    .flatMap((layer) => layer.unavailable)
    .filter(({ name }) => !restrictions.some(({ hidesAll }) => hidesAll(`${name}.`)))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
  const catalog = Object.freeze({ ...createCatalog(entries, policy), ...(unavailable.length > 0 && { unavailable }) })
  registered.set(policy, all)
  return { policy, catalog, permits, isConditional: entries.some((entry) => entry.when) }
}

export function compileRestriction(
  allow: readonly string[],
  deny: readonly string[],
  hidesWrites: boolean,
): Restriction {
  const [isAllowed, isDenied] = [matcher(allow), matcher(deny)]
  const deniesAll = matcher(deny.filter((pattern) => pattern.endsWith('*')))
  const mayAllow = (prefix: string): boolean =>
    allow.some((pattern) => {
      const star = pattern.indexOf('*')
      return pattern.startsWith(prefix) || (star >= 0 && prefix.startsWith(pattern.slice(0, star)))
    })
  return {
    permits: (name) => isAllowed(name) && !isDenied(name),
    hidesAll: (prefix) => deniesAll(prefix) || !mayAllow(prefix),
    hidesWrites,
  }
}
