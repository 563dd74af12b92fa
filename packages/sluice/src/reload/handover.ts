import { type Context, type Disposable, type Effect, symbols } from 'cordis'
import type { Mounted, Part } from '../compose/parts.ts'
import { inTime } from './deadline.ts'
import type { Steps } from './steps.ts'

type Listener = (...args: unknown[]) => unknown

/** Their first argument names a call. */
const CALL_EVENTS = /^tools\/(?!change$)/

/**
 * A part that can hand over to its successor while steps are under way. When it retires, it gives up its tools,
 * sections and other names at once. It stays alive for the steps that began with it, and hears of their calls alone.
 */
export class Handover implements Mounted {
  readonly part: Part
  readonly fiber: Mounted['fiber']
  readonly #ctx: Context
  readonly #steps: Steps
  readonly #claims: Disposable[] = []
  readonly #since: number
  #until = Infinity

  constructor(parent: Context, part: Part, steps: Steps) {
    this.part = part
    this.#steps = steps
    this.#since = steps.epoch
    this.#ctx = this.#enclose(parent)
    this.fiber = this.#ctx.plugin(part.plugin, part.config)
  }

  started(): Promise<unknown> {
    return inTime(this.fiber.await())
  }

  async retire(): Promise<void> {
    const steps = this.#steps
    this.#until = steps.epoch
    const services = this.#services()
    if (this.part.drains && !services.some(({ dependents }) => dependents.size)) return this.#dispose()
    // A service has one provider, and its going restarts every plugin that uses it, guards among them.
    if (services.length) await steps.ended()

    steps.sparing(() => {
      for (const giveUp of this.#claims.splice(0)) Promise.try(giveUp).catch((error) => this.#ctx.logger.warn(error))
    })
    if (steps.isIdle) await this.#dispose()
    else steps.afterThem(() => this.#dispose())
  }

  /** One that hangs as it starts or stops is left behind. It has no claims, and hears of no more calls. */
  async #dispose(): Promise<void> {
    const isStarting = this.fiber.inertia !== undefined
    const disposal = Promise.resolve(this.fiber.dispose())
    if (isStarting) return
    await inTime(disposal).catch(() => this.#ctx.logger.warn('%s', `The plugin ${this.fiber.name} did not stop.`))
  }

  #services(): { dependents: Set<unknown> }[] {
    const { store } = this.#ctx.reflect
    const provided = Object.getOwnPropertySymbols(store).flatMap((key) => store[key] ?? [])
    return provided.filter(({ ctx }) => Object.prototype.isPrototypeOf.call(this.#ctx, ctx))
  }

  /** A context through which everything that the part registers, in any plugin or scope of its own, is seen. */
  #enclose(parent: Context): Context {
    const claim = (register: () => Disposable): Disposable => {
      if (this.#until !== Infinity) return () => {}
      const giveUp = register()
      this.#claims.push(giveUp)
      return giveUp
    }
    const pin = (listener: Listener): Listener => this.#pin(listener)

    return parent.extend({
      effect(this: Context, execute: () => Effect, label?: string): Disposable {
        const register = (): Disposable => this.fiber.effect(execute, label)
        // cordis marks the context that a service uses on its caller's behalf. Any other effect is the part's own resource.
        return symbols.shadow in this ? claim(register) : register()
      },
      on(this: Context, name: string | symbol, listener: Listener, options?: object): Disposable {
        const listen = (callback: Listener): Disposable =>
          Reflect.apply(this.events.on, this.events, [name, callback, options])
        return CALL_EVENTS.test(String(name)) ? listen(pin(listener)) : claim(() => listen(listener))
      },
    })
  }

  #pin(listener: Listener): Listener {
    return (...args) => {
      const epoch = this.#steps.epochOf(args[0] as { rootCallId: string })
      if (this.#since <= epoch && epoch < this.#until) return listener(...args)
      const next = args.at(-1)
      return typeof next === 'function' ? next() : undefined
    }
  }
}
