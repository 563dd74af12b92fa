import type { Context, Events } from 'cordis'
import { messageOf } from './errors.ts'
import { type ScopeKey, scopeChain, scopeOf } from './scope.ts'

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

type Middleware<Args extends unknown[], Result> = (
  ...args: [...Args, next: () => Promise<Result>]
) => Result | Promise<Result>

/** Runs listeners as middleware around `innermost`. As in cordis, each may call `next` once. */
export function waterfall<Args extends unknown[], Result>(
  listeners: readonly Middleware<Args, Result>[],
  args: [...Args],
  innermost: () => Result | Promise<Result>,
): Promise<Result> {
  const run = async (index: number): Promise<Result> => {
    const listener = listeners[index]
    if (!listener) return innermost()
    let called = false
    return listener(...args, () => {
      if (called) throw new Error('next() was called twice. To retry, wrap the whole call.')
      called = true
      return run(index + 1)
    })
  }
  return run(0)
}
