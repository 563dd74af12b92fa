import { type ScopeKey, scopeOf } from '@sluice/core'
import { optionalService } from '@sluice/core/internal'
import { PtcExecutor } from '@sluice/executor-ptc'
import type { PtcRuntime } from '@sluice/ptc-runtime'
import type { Context } from 'cordis'

// A scope that once had its own executor or runtime never falls back by itself, and a reload can take either away.

/** Gives a scope `run_code`, whichever executor the scope above it has. */
export function enterCodeMode(ctx: Context): void {
  ctx.tools.setExecutor({ present: (toolSet) => PtcExecutor.nearest(ctx).present(toolSet) })
}

/** Gives a scope the deployment's runtime, unless a plugin mounts another in it. */
export function shareRuntime(ctx: Context): void {
  const [scope, deployed] = [scopeOf(ctx) as ScopeKey, optionalService(ctx.root, 'ptcRuntime')]
  ctx.on('ptc-runtime/find', () => ({ scope, runtime: deployed() as PtcRuntime }), { prepend: true })
}
