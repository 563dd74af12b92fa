import { createRequire } from 'node:module'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { messageOf } from '@sluice/core'
import type { Context, Fiber, Plugin } from 'cordis'
import { ConfigError } from './config/error.ts'
import type { Config } from './config/schema.ts'
import { resolvePath } from './config/servers.ts'

/** Mounts the config's plugins. One that cannot load, fails or still waits for a service is a config error. */
export async function mountPlugins(
  ctx: Context,
  entries: Config['plugins'],
  folder: string,
  source: string,
): Promise<void> {
  const mounted: { label: string; fiber: Fiber }[] = []
  const attempt = async (label: string, work: () => Promise<unknown>): Promise<unknown> =>
    work().catch((error: unknown) => {
      throw new ConfigError(source, `plugins: ${label}: ${messageOf(error)}`)
    })

  for (const entry of entries) {
    const { plugin, config } =
      typeof entry === 'object' && 'plugin' in entry ? entry : { plugin: entry, config: undefined }
    const label = typeof plugin === 'string' ? plugin : plugin.name || 'a plugin with no name'
    await attempt(label, async () => {
      const fiber = ctx.plugin(typeof plugin === 'string' ? await importPlugin(plugin, folder) : plugin, config)
      mounted.push({ label, fiber })
      await fiber
    })
  }

  // A plugin may wait for a service that a later one provides, so this comes last.
  for (const { label, fiber } of mounted) {
    await attempt(label, async () => {
      await fiber.await()
      const missing = Object.keys(fiber.inject).filter((name) => fiber.ctx.get(name) === undefined)
      if (missing.length) throw new Error(`it waits for ${missing.join(', ')}, which no plugin provides.`)
    })
  }
}

async function importPlugin(specifier: string, folder: string): Promise<Plugin> {
  const module = await import(locate(specifier, folder))
  return module.apply ? module : module.default
}

function locate(specifier: string, folder: string): string {
  // Sluice's own optional plugins come with it.
  if (specifier.startsWith('@sluice/')) return specifier
  const isPath = /^[.~/]|\.[cm]?[jt]s$/.test(specifier)
  const file = isPath ? resolvePath(folder, specifier) : createRequire(join(folder, 'sluice.yml')).resolve(specifier)
  return pathToFileURL(file).href
}
