import type { Context } from 'cordis'

/** Any object names a scope. An agent is its own key. The deployment has none. */
export type ScopeKey = object

export interface Scope {
  /** Whatever is registered through this context belongs to the scope. */
  readonly ctx: Context
  /** Ends the scope. Every call waits until all of its cleanup is done. */
  dispose(): Promise<void>
}

// Registered symbols, so that two installed copies of this package agree on scopes.
const SCOPE = Symbol.for('sluice.scope')
const PARENTS = Symbol.for('sluice.scope-parents')
const PROVIDED = Symbol.for('sluice.providers')

const shared = globalThis as { [PARENTS]?: WeakMap<ScopeKey, ScopeKey>; [PROVIDED]?: WeakMap<object, Provided> }
const parents = (shared[PARENTS] ??= new WeakMap())

/** Opens a scope under `ctx`. Its parent is the scope of `ctx`, unless `bindScopeParent` names another. */
export function createScope(ctx: Context, key: ScopeKey): Scope {
  const enclosing = scopeOf(ctx)
  if (enclosing && enclosing !== key && !parents.has(key)) bindScopeParent(key, enclosing)
  const fiber = ctx.plugin({ name: 'scope', apply: () => {} })
  // A scope declares no dependencies, so that it outlives any one service, and like the root it can reach them all.
  const { ctx: own } = fiber
  own.on('internal/get', (user, name, _error, next) => (user.fiber === own.fiber && user.reflect.get(name)) || next())
  let disposal: Promise<void> | undefined
  return {
    ctx: own.extend({ [SCOPE]: key }),
    dispose: () => (disposal ??= Promise.resolve(fiber.dispose())),
  }
}

export function bindScopeParent(child: ScopeKey, parent: ScopeKey): void {
  if (scopeChain(parent).includes(child)) throw new Error('A scope cannot be its own ancestor.')
  parents.set(child, parent)
}

export function scopeOf(ctx: Context): ScopeKey | undefined {
  return (ctx as { [SCOPE]?: ScopeKey })[SCOPE]
}

/** The scope and its ancestors, nearest first. The last is always `undefined`: the deployment. */
export function scopeChain(scope: ScopeKey | undefined): (ScopeKey | undefined)[] {
  const chain = [scope]
  for (let key = scope; key; chain.push(key)) key = parents.get(key)
  return chain
}

/** One value for each scope, made on first use. */
export class ScopeMap<T> {
  readonly #values = new WeakMap<ScopeKey, T>()
  readonly #create: () => T

  constructor(create: () => T) {
    this.#create = create
    this.#values.set(this, create())
  }

  own(scope: ScopeKey | undefined): T {
    const key = scope ?? this
    if (!this.#values.has(key)) this.#values.set(key, this.#create())
    return this.#values.get(key) as T
  }

  /** The values that `scope` can see, nearest first. The deployment's is always there, and last. */
  visible(scope: ScopeKey | undefined): T[] {
    const values: T[] = []
    for (let key = scope; key; key = parents.get(key)) if (this.#values.has(key)) values.push(this.own(key))
    values.push(this.own(undefined))
    return values
  }

  /** The first of `visible`. */
  nearest(scope: ScopeKey | undefined): T {
    let key = scope
    while (key && !this.#values.has(key)) key = parents.get(key)
    return this.own(key)
  }

  /** Whether `visible` would give just these. Every call asks, so it makes no list. */
  sees(scope: ScopeKey | undefined, values: readonly T[]): boolean {
    let count = 0
    for (let key = scope; key; key = parents.get(key)) {
      const value = this.#values.get(key)
      if (value !== undefined && value !== values[count++]) return false
    }
    return count === values.length - 1
  }
}

/** The providers of one scope, by kind. An empty list means that the scope's own provider was unloaded. */
type Provided = Map<string | symbol, unknown[]>

/** By scope. A deployment's are under its root context. */
const provided = (shared[PROVIDED] ??= new WeakMap<object, Provided>())

interface ProviderOptions<T> {
  /** Whether a scope whose provider was unloaded gets its parent's. By default it has none until it gets another. */
  fallsBack?: boolean
  /** The deployment's provider, where that is a cordis service. */
  deployed?: () => T | undefined
}

/** Something that each scope may provide for itself and its descendants, such as an executor or a runtime. */
export class Providers<T> {
  readonly #root: Context
  readonly #kind: string | symbol
  readonly #options: ProviderOptions<T>

  constructor(ctx: Context, kind: string | symbol, options: ProviderOptions<T> = {}) {
    this.#root = ctx.root
    this.#kind = kind
    this.#options = options
  }

  /** Adds a provider to the scope of `ctx`. Returns the function that removes it, so that it can be an effect. */
  add(ctx: Context, provider: T): () => void {
    const key = scopeOf(ctx) ?? this.#root
    const kinds: Provided = provided.get(key) ?? new Map()
    const list = kinds.get(this.#kind) ?? []
    provided.set(key, kinds.set(this.#kind, list))
    list.push(provider)
    return () => {
      list.splice(list.indexOf(provider), 1)
      if (!list.length && this.#options.fallsBack) kinds.delete(this.#kind)
    }
  }

  /** The scope's own provider, if it has one. */
  own(scope: ScopeKey | undefined): T | undefined {
    return this.#listOf(scope)?.at(-1)
  }

  /** The provider of the nearest scope that chose one. */
  nearest(scope: ScopeKey | undefined): T | undefined {
    const list = this.#nearestList(scope)
    return list ? list.at(-1) : this.#options.deployed?.()
  }

  /** Whether `nearest` finds nothing because the chosen provider was unloaded. */
  wasUnloaded(scope: ScopeKey | undefined): boolean {
    return this.#nearestList(scope)?.length === 0
  }

  #nearestList(scope: ScopeKey | undefined): T[] | undefined {
    return this.#listOf(scopeChain(scope).find((key) => this.#listOf(key)))
  }

  #listOf(scope: ScopeKey | undefined): T[] | undefined {
    return provided.get(scope ?? this.#root)?.get(this.#kind) as T[] | undefined
  }
}

/** Lets a scope use its parent's providers again, wherever its own were unloaded for good. */
export function inheritProviders(scope: ScopeKey): void {
  const kinds = provided.get(scope)
  for (const [kind, list] of kinds ?? []) if (!list.length) kinds?.delete(kind)
}
