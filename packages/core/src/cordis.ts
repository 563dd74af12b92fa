import { type Context, type Events, symbols } from 'cordis'
import { messageOf } from './errors.ts'
import { type ScopeKey, scopeChain, scopeOf } from './scope.ts'

// Quick ways to cordis's listeners and services, for the path of a call. No other file reads its private members.

const NONE: readonly never[] = []

/**
 * Dispatches cordis events within a scope: a listener hears its own scope and that scope's descendants.
 * It reads cordis's private listener table. `ctx.emit` costs microseconds even with nobody listening, and the only public
 * way to list listeners, `dispatch`, is deprecated and ten times slower.
 */
export class ScopedEvents {
  readonly #ctx: Context
  #hooks: Context['events']['_hooks']

  constructor(ctx: Context) {
    this.#ctx = ctx
    this.#hooks = ctx.events._hooks
  }

  listeners<K extends keyof Events>(name: K, scope: ScopeKey | undefined): readonly Events[K][] {
    const hooks = this.#hooks[name]
    if (!hooks) return NONE
    const chain = scopeChain(scope)
    return hooks.filter((hook) => hook.global || chain.includes(scopeOf(hook.ctx))).map((hook) => hook.callback)
  }

  /** Tells every observer. One that throws or rejects is reported, and disturbs nobody else. */
  notify<K extends keyof Events>(name: K, scope: ScopeKey | undefined, ...args: Parameters<Events[K]>): void {
    for (const listener of this.listeners(name, scope)) {
      const report = (error: unknown): void => this.warn(`A ${String(name)} listener failed: ${messageOf(error)}`)
      try {
        const returned: unknown = Reflect.apply(listener, undefined, args)
        if (returned) Promise.resolve(returned).catch(report)
      } catch (error) {
        report(error)
      }
    }
  }

  /** From now on this dispatches to the listeners that there are now, whichever come or go. */
  freeze(): void {
    this.#hooks = Object.fromEntries(Object.entries(this.#hooks).map(([name, hooks]) => [name, [...hooks]]))
  }

  warn(message: string): void {
    this.#ctx.logger.warn('%s', message)
  }
}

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
