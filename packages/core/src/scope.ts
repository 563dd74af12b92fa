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

const shared = globalThis as { [PARENTS]?: WeakMap<ScopeKey, ScopeKey> }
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
}
