import { type Context, type Disposable, type Effect, symbols } from 'cordis'
import type { Mounted, Part } from '../compose/parts.ts'
import type { Steps } from './steps.ts'

const LIMIT_MS = 30_000

/**
 * Mounts a part so that it can be replaced while steps are under way. When it retires, its tools, listeners and other
 * registrations make way for its successor's at once. It keeps its resources until those steps have ended.
 */
export function mountReplaceable(parent: Context, part: Part, steps: Steps): Mounted {
  const { ctx, unregisterAll } = trackRegistrations(parent)
  const fiber = ctx.plugin(part.plugin, part.config)

  /** One that hangs as it starts or stops is left behind, with nothing registered. */
  async function unload(): Promise<void> {
    const isStarting = fiber.inertia !== undefined
    const disposal = Promise.resolve(fiber.dispose())
    if (!isStarting) await inTime(disposal).catch(() => ctx.logger.warn('%s', `The plugin ${fiber.name} did not stop.`))
  }

  async function retire(): Promise<void> {
    const services = servicesOf(ctx)
    if (part.drains && !services.some(({ dependents }) => dependents.size)) return unload()
    // A service has one provider, and unloading that restarts every plugin that uses it, guards among them.
    if (services.length) await steps.ended()
    unregisterAll()
    if (steps.isIdle) await unload()
    else steps.onEnded(unload)
  }

  return { part, fiber, started: () => inTime(fiber.await()), retire }
}

/** Steps wait for a reload, so no plugin may hold one up for ever. */
export async function inTime<T>(work: Promise<T>): Promise<T> {
  const late = Promise.withResolvers<never>()
  const timer = setTimeout(() => late.reject(new Error(`it took more than ${LIMIT_MS / 1000} s to load.`)), LIMIT_MS)
  return Promise.race([work, late.promise]).finally(() => clearTimeout(timer))
}

/**
 * A context that keeps a list of the listeners and registrations made under it, with any service. cordis can only end
 * all of a plugin's effects together, which would also close what its tools still need.
 */
function trackRegistrations(parent: Context): { ctx: Context; unregisterAll(): void } {
  const undos: Disposable[] = []
  let isRetired = false
  const track = (register: () => Disposable): Disposable => {
    if (isRetired) return () => {}
    const undo = register()
    undos.push(undo)
    return undo
  }
  const ctx = parent.extend({
    effect(this: Context, execute: () => Effect, label?: string): Disposable {
      const register = (): Disposable => this.fiber.effect(execute, label)
      // cordis marks the context that a service uses on its caller's behalf. Any other effect is a resource.
      return symbols.shadow in this ? track(register) : register()
    },
    on(this: Context, ...args: Parameters<Context['events']['on']>): Disposable {
      return track(() => this.events.on(...args))
    },
  })
  const unregisterAll = (): void => {
    isRetired = true
    for (const undo of undos.splice(0)) Promise.try(undo).catch((error) => ctx.logger.warn(error))
  }
  return { ctx, unregisterAll }
}

/** The services that are provided under `owner`. */
function servicesOf(owner: Context): { dependents: Set<unknown> }[] {
  const { store } = owner.reflect
  const provided = Object.getOwnPropertySymbols(store).flatMap((key) => store[key] ?? [])
  return provided.filter(({ ctx }) => Object.prototype.isPrototypeOf.call(owner, ctx))
}
