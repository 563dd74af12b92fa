import { format } from 'node:util'
import { messageOf } from '@sluice/core/internal'
import type { Context } from 'cordis'
import { fixedSources, type LoadedConfig, type Source, sourceOf } from '../config/source.ts'
import { type GivenTools, registerGivenTools } from '../foreign-tools.ts'
import { editsOf } from '../reload/files.ts'
import { Reloader } from '../reload/reloader.ts'
import { Composition } from './composition.ts'
import { mountPlainly } from './parts.ts'
import { mountServices, planFor } from './plan.ts'

interface ComposeOptions {
  settings: LoadedConfig
  tools: GivenTools
  watch: boolean
  warn: Source['warn']
}

/** Mounts the plugins that a config describes. Servers go on starting in the background. */
export async function compose(ctx: Context, { settings, tools, watch, warn }: ComposeOptions): Promise<void> {
  const source = sourceOf(settings, warn)
  if (!watch) fixedSources.set(ctx, source)
  const readConfig = watch ? editsOf(settings, source) : undefined
  const plan = await planFor(source)
  const reloader = readConfig && new Reloader(ctx, readConfig, source, plan)
  const composition = new Composition(ctx, reloader ?? { mount: mountPlainly })

  let isBooted = false
  ctx.logger.exporter({
    export({ type, args }) {
      // A plugin's failure to start is thrown, which says it once.
      if (type === 'warn' || (type === 'error' && isBooted && !composition.isChanging))
        warn(args[0] instanceof Error ? messageOf(args[0]) : format(...args))
    },
  })

  await mountServices(ctx, source)
  await registerGivenTools(ctx, tools)
  await composition.apply(plan)
  reloader?.start(composition)
  isBooted = true
}
