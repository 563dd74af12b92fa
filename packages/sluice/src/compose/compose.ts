import { format } from 'node:util'
import { messageOf } from '@sluice/core/internal'
import { ToolRegistry } from '@sluice/tools'
import type { Context } from 'cordis'
import { type LoadedConfig, type Source, sourceOf } from '../config/source.ts'
import { type GivenTools, registerGivenTools } from '../foreign-tools.ts'
import { Composition } from './composition.ts'
import { mountPlainly } from './parts.ts'
import { planFor } from './plan.ts'
import { mountServices } from './services.ts'

interface ComposeOptions {
  settings: LoadedConfig
  tools: GivenTools
  watch: boolean
  warn: Source['warn']
}

/** Mounts the plugins that a config describes. Servers go on starting in the background. */
export async function compose(ctx: Context, { settings, tools, watch, warn }: ComposeOptions): Promise<void> {
  const source = sourceOf(settings, warn)
  const reloader = watch ? new (await import('../reload/reloader.ts')).Reloader(ctx, settings, source) : undefined
  const composition = new Composition(ctx, reloader ?? { mount: mountPlainly })

  let isBooted = false
  ctx.logger.exporter({
    export({ type, args }) {
      // A plugin's failure to start is thrown, which says it once.
      if (type === 'warn' || (type === 'error' && isBooted && !composition.isChanging))
        warn(args[0] instanceof Error ? messageOf(args[0]) : format(...args))
    },
  })

  const plan = await planFor(source)
  reloader?.noteLoaded()
  await mountServices(ctx, source, reloader?.Registry ?? ToolRegistry)
  await registerGivenTools(ctx, tools)
  await composition.apply(plan)
  await reloader?.start(composition, plan)
  isBooted = true
}
