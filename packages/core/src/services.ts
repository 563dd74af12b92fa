import { type Context, symbols } from 'cordis'
import { type ScopeKey, scopeChain, scopeOf } from './scope.ts'

// cordis hands out each service behind a new proxy, which ties registrations to the caller's context.
// That costs tens of microseconds a method call and hides the service's identity, so hot paths go around it.

/** The service itself. Use it only for methods that register nothing. */
export function unproxied<T extends object>(service: T): T {
  return (Reflect.get(service, symbols.original) as T | undefined) ?? service
}

/** A function that gives the unproxied service as it is at the time, if there is one. */
export function optionalService<Name extends keyof Context & string>(
  ctx: Context,
  name: Name,
): () => Context[Name] | undefined {
  const { reflect } = ctx
  // The public `get` builds that proxy, and takes three times as long.
  return () => reflect._getImpl(name)?.value
}

/** The providers of one scope, by kind. An empty list means that the scope's own provider was unloaded. */
type Provided = Map<string | symbol, unknown[]>

// A registered symbol, so that two installed copies of this package agree.
const PROVIDED = Symbol.for('sluice.providers')
/** By scope. A deployment's are under its root context. */
const provided = ((globalThis as { [PROVIDED]?: WeakMap<object, Provided> })[PROVIDED] ??= new WeakMap<
  object,
  Provided
>())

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
