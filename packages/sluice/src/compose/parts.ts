import { isDeepStrictEqual } from 'node:util'
import { scopeOf } from '@sluice/core'
import { inheritProviders, messageOf } from '@sluice/core/internal'
import type { Context, Fiber, Plugin } from 'cordis'
import { ConfigError } from '../config/error.ts'

/** One plugin that a config asks for. A reload keeps it running for as long as its plugin and config stay the same. */
export interface Part {
  readonly plugin: Plugin
  readonly config?: unknown
  /** Where the user named it. A failure is then a config error. */
  readonly named?: { origin: string; key: string }
  /** It leaves only once its successor is in place. */
  readonly overlaps?: boolean
  /** It sees its own runs to their end when it is unloaded. */
  readonly drains?: boolean
}

export interface Mounted {
  readonly part: Part
  readonly fiber: Fiber
  started(): Promise<unknown>
  /** Resolves once a successor can be mounted. */
  retire(): Promise<void>
}

export type Mount = (ctx: Context, part: Part) => Mounted

export const mountPlainly: Mount = (ctx, part) => {
  const fiber = ctx.plugin(part.plugin, part.config)
  return { part, fiber, started: () => fiber.await(), retire: async () => fiber.dispose() }
}

/** The parts of one scope. Starting up is the first change to them, and each reload is another. */
export class Parts {
  readonly #ctx: Context
  readonly #mount: Mount
  readonly #mounted = new Set<Mounted>()
  #lastChange: Promise<unknown> = Promise.resolve()

  constructor(ctx: Context, mount: Mount) {
    this.#ctx = ctx
    this.#mount = mount
  }

  /** Rejects if a part fails or still waits for a service. What was mounted by then stays until the next change. */
  change(wanted: readonly Part[]): Promise<void> {
    const change = this.#lastChange.then(() => this.#reconcile(wanted))
    this.#lastChange = change.catch(() => {})
    return change
  }

  async #reconcile(wanted: readonly Part[]): Promise<void> {
    const outgoing = new Set(this.#mounted)
    const incoming = wanted.filter((part) => {
      const kept = outgoing.values().find((mounted) => isSame(mounted.part, part))
      return !kept || !outgoing.delete(kept)
    })

    await this.#retire([...outgoing].filter(({ part }) => !part.overlaps))
    for (const part of incoming) {
      const mounted = this.#mount(this.#ctx, part)
      this.#mounted.add(mounted)
      await this.#expect(mounted, () => mounted.started())
    }
    await this.#retire([...outgoing].filter(({ part }) => part.overlaps))

    // A plugin may wait for a service that a later one provides, so this comes last.
    for (const mounted of this.#mounted) await this.#expect(mounted, () => expectRunning(mounted))

    // A preset that no longer names an executor or a runtime uses the deployment's.
    const scope = scopeOf(this.#ctx)
    if (scope) inheritProviders(scope)
  }

  /** A part that has failed is taken out, so that the next change starts it afresh. */
  async #expect(mounted: Mounted, check: () => Promise<unknown>): Promise<void> {
    try {
      await blame(mounted.part, check)
    } catch (error) {
      await this.#retire([mounted])
      throw error
    }
  }

  async #retire(outgoing: Mounted[]): Promise<void> {
    for (const mounted of outgoing) this.#mounted.delete(mounted)
    await Promise.all(outgoing.map((mounted) => mounted.retire()))
  }
}

function isSame(a: Part, b: Part): boolean {
  return a.plugin === b.plugin && isDeepStrictEqual(a.config, b.config)
}

async function expectRunning(mounted: Mounted): Promise<void> {
  await mounted.started()
  const { fiber } = mounted
  const missing = Object.keys(fiber.inject).filter((name) => fiber.ctx.get(name) === undefined)
  if (missing.length) throw new Error(`it waits for ${missing.join(', ')}, which no plugin provides.`)
}

export async function blame<T>({ named }: Pick<Part, 'named'>, work: () => Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (error) {
    throw named ? new ConfigError(named.origin, `${named.key}: ${messageOf(error)}`) : error
  }
}

/** Makes parts that do no more than register something with a service. */
export function registration<Value>(
  inject: string[],
  register: (ctx: Context, value: Value) => unknown,
  options: Pick<Part, 'overlaps'> = {},
): (value: Value) => Part {
  const plugin = { inject, apply: (ctx: Context, value: Value) => void register(ctx, value) }
  return (config) => ({ plugin, config, ...options })
}
