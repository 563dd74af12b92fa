import { PtcExecutor } from '@sluice/executor-ptc'
import type { Context } from 'cordis'

/** Gives a scope `run_code`, whichever executor the scope above it has. */
export function enterCodeMode(ctx: Context): void {
  ctx.tools.setExecutor({ present: (toolSet) => PtcExecutor.nearest(ctx).present(toolSet) })
}
