import { createScope } from '@sluice/core'
import { PtcExecutor } from '@sluice/executor-ptc'
import { presetOf } from '@sluice/session/internal'
import type { Context } from 'cordis'

/** The scopes in which the library runs programs: one under the deployment, and one under each preset. */
export class Callers {
  readonly deployment: Context
  readonly #ctx: Context
  readonly #byPreset = new Map<string, Context>()

  constructor(ctx: Context) {
    this.#ctx = ctx
    this.deployment = createScope(ctx, { name: 'library' }).ctx
  }

  async under(preset: string): Promise<Context> {
    const standing = await this.#ctx.presets.scope(preset)
    const known = this.#byPreset.get(preset)
    if (known) return known
    const { ctx } = createScope(standing, { name: 'library' })
    // A preset's executor says how a model sees the tools. A program can be run under either kind.
    ctx.tools.setExecutor({ present: (toolSet) => PtcExecutor.nearest(ctx).present(toolSet) })
    this.#byPreset.set(preset, ctx)
    return ctx
  }

  /** Where a stored run goes on: under the preset that it began under. */
  async ofRun(runId: string): Promise<Context> {
    const preset = presetOf((await this.#ctx.sessions.read(runId))?.summary.owner)
    return preset === undefined ? this.deployment : this.under(preset)
  }
}
