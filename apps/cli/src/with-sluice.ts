import { stopSpareThread } from '@sluice/ptc-runtime-quickjs/internal'
import { createSluice, loadConfig, type Sluice, type SluiceOptions } from 'sluice'
import { confirmReloads } from './reloads.ts'
import { printNote } from './terminal.ts'

/** The options that every command takes. */
export interface GlobalOptions {
  config?: string
  json?: boolean
  /** Only `serve`, `agent` and `ui` have it. */
  watch?: boolean
}

/** Runs a command on the user's config, and leaves no engine or server behind. */
export async function withSluice<T>(
  { config, watch }: GlobalOptions,
  use: (sluice: Sluice, options: SluiceOptions) => Promise<T>,
  adjust: (options: SluiceOptions) => SluiceOptions = (options) => options,
): Promise<T> {
  const onWarning = (message: string): void => printNote(`sluice: ${message}`, 'yellow')
  const options = adjust({ store: 'sqlite', ...loadConfig(config), watch, onWarning })
  await using sluice = await createSluice(options)
  // It is still there if the config chose another engine.
  stopSpareThread()
  if (watch) confirmReloads(sluice.ctx)
  return await use(sluice, options)
}

/** For a command that only reads or answers stored runs, and so needs no engine, server or plugin. */
export function withStore<T>(flags: GlobalOptions, use: (sluice: Sluice) => Promise<T>): Promise<T> {
  return withSluice(flags, use, ({ store, limits, onWarning }) => ({ store, limits, onWarning, pool: { warm: 0 } }))
}
