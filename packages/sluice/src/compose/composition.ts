import { createScope, SluiceError } from '@sluice/core'
import type { Context } from 'cordis'
import { unknownPreset } from '../config/presets.ts'
import { type Mount, Parts } from './parts.ts'
import { type Plan, REMOVED_PRESET } from './plan.ts'

declare module 'cordis' {
  interface Context {
    presets: Presets
  }
}

export interface Presets {
  /** Those that Sluice ships, and those of the config. */
  names(): string[]
  /** The standing scope of a preset, which is mounted on first use. With no name, the deployment's own context. */
  scope(name?: string): Promise<Context>
}

/** How parts are run: plainly, or so that they can be reloaded. */
export interface Mounter {
  readonly mount: Mount
  /** Resolves once no edit is waiting to be loaded. */
  settled?(): Promise<void>
}

/** Keeps the deployment, and each preset that has been used, in step with a plan. */
export class Composition {
  readonly #ctx: Context
  readonly #mounter: Mounter
  readonly #deployment: Parts
  readonly #standing = new Map<string, { parts: Parts; ready: Promise<Context> }>()
  #presets: Plan['presets'] = new Map()
  #changes = 0

  constructor(ctx: Context, mounter: Mounter) {
    this.#ctx = ctx
    this.#mounter = mounter
    this.#deployment = new Parts(ctx, mounter.mount)
    ctx.provide('presets', {
      names: () => [...this.#presets.keys()],
      scope: (name) => this.#scope(name),
    } satisfies Presets)
  }

  get isChanging(): boolean {
    return this.#changes > 0
  }

  async apply({ deployment, presets }: Plan): Promise<void> {
    this.#presets = presets
    await this.#change(this.#deployment, deployment)
    // A scope outlives its definition, because a gateway or an agent may be mounted in it.
    for (const [name, { parts }] of this.#standing) await this.#change(parts, presets.get(name) ?? REMOVED_PRESET)
  }

  async #scope(name: string | undefined): Promise<Context> {
    if (name === undefined) return this.#ctx
    await this.#mounter.settled?.()
    const wanted = this.#presets.get(name)
    if (!wanted) throw new SluiceError(`presets: ${unknownPreset(name, [...this.#presets.keys()])}`, 'BAD_CONFIG')
    const standing = this.#standing.get(name)
    if (standing) return standing.ready

    const scope = createScope(this.#ctx, { name: `preset ${name}`, preset: name })
    const parts = new Parts(scope.ctx, this.#mounter.mount)
    const ready = this.#change(parts, wanted).then(
      () => scope.ctx,
      async (error: unknown) => {
        this.#standing.delete(name)
        await scope.dispose()
        throw error
      },
    )
    this.#standing.set(name, { parts, ready })
    return ready
  }

  #change(parts: Parts, wanted: Plan['deployment']): Promise<void> {
    this.#changes++
    return parts.change(wanted).finally(() => this.#changes--)
  }
}
