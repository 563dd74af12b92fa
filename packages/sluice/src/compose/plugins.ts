import { existsSync, realpathSync } from 'node:fs'
import { createRequire, type ResolveHookSync, registerHooks } from 'node:module'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { isPlugin, type PluginList } from '../config/shared.ts'
import { resolvePath, type Source } from '../config/source.ts'
import { blame, type Part } from './parts.ts'

/** A plugin gets these from this Sluice, and needs no copy of its own. */
const SHARED = /^(?:cordis|sluice|sluice\/(?!.*internal).+)$/

/** The bundle's folder, or this file's own if it is not in one. */
const RUNNING_CODE = import.meta.resolve('./')

/** The files that each of a plugin's files imports by path. Node links a module once, so this lasts as its cache does. */
const imports = new Map<string, Set<string>>()

export async function pluginParts(source: Source, entries: PluginList, key: string): Promise<Part[]> {
  const parts: Part[] = []
  for (const { plugin, config } of entries) {
    const label = typeof plugin === 'string' ? plugin : plugin.name || 'a plugin with no name'
    const named = { origin: source.origin, key: `${key}: ${label}` }
    const loaded = typeof plugin === 'string' ? await blame({ named }, () => load(plugin, source.folder)) : plugin
    parts.push({ plugin: loaded, config, named })
  }
  return parts
}

/** The files of every plugin in the config, and what they import by path, as far as loading them has got. */
export function pluginFiles({ config, folder }: Source): string[] {
  const entries = [config, ...Object.values(config.presets)].flatMap(({ plugins }) => plugins)
  const files = new Set<string>()
  for (const { plugin } of entries) {
    if (typeof plugin !== 'string' || isBundled(plugin)) continue
    try {
      const file = locate(plugin, folder)
      files.add(file).add(followLinks(file))
    } catch {
      // Loading it says what is wrong.
    }
  }
  for (const file of files) for (const imported of imports.get(file) ?? []) files.add(imported)
  return [...files]
}

/** Makes the next import read these plugin files anew, and those that import them. Returns those that it cannot. */
export function forgetModules(changed: readonly string[]): string[] {
  const files = new Set(changed.filter((file) => imports.has(file)))
  if (!process.execArgv.includes('--expose-internals')) return [...files]
  for (const file of files) for (const [importer, imported] of imports) if (imported.has(file)) files.add(importer)

  const require = createRequire(import.meta.url)
  const { loadCache } = require('internal/modules/esm/loader').getOrInitializeCascadedLoader()
  for (const file of files) {
    // The cache's own `delete` forgets only one type of import.
    Map.prototype.delete.call(loadCache, pathToFileURL(file).href)
    delete require.cache[file]
  }
  return []
}

async function load(specifier: string, folder: string): Promise<Part['plugin']> {
  const module = await (isBundled(specifier)
    ? import(ownName(specifier))
    : importNoting(followLinks(locate(specifier, folder))))
  const plugin = [module, module.default].find(isPlugin)
  if (plugin) return plugin
  throw new Error('it is not a plugin. Export a function named apply, or a plugin as the default export.')
}

async function importNoting(file: string): Promise<{ default?: unknown }> {
  if (!existsSync(file)) throw new Error(`there is no file ${file}. Paths are relative to the config.`)
  const entry = pathToFileURL(file).href
  imports.set(file, imports.get(file) ?? new Set())
  const hooks = registerHooks({
    resolve(specifier, context, next) {
      const { parentURL } = context
      const siblings = parentURL?.startsWith('file:') && imports.get(fileURLToPath(parentURL))
      if (!siblings && specifier !== entry) return next(specifier, context)
      if (!siblings || !/^([./#]|file:)/.test(specifier)) return resolveForPlugin(specifier, context, next)
      // One that is missing is noted too, because it may yet be written.
      let url = new URL(specifier, parentURL).href
      try {
        const resolved = resolveForPlugin(specifier, context, next)
        url = resolved.url
        return resolved
      } finally {
        if (url.startsWith('file:')) note(siblings, fileURLToPath(url))
      }
    },
  })
  try {
    return await import(entry)
  } catch (error) {
    throw withPlace(error)
  } finally {
    hooks.deregister()
  }
}

/** Resolves a plugin's file, or an import of one, so that it works in any folder. */
const resolveForPlugin: ResolveHookSync = (specifier, context, next) => {
  if (SHARED.test(specifier)) {
    try {
      return next(ownName(specifier), { ...context, parentURL: RUNNING_CODE })
    } catch {
      // A part that this package does not depend on. The plugin's own folder may have it.
    }
  }
  const resolved = next(specifier, context)
  // `npm init` marks a folder as CommonJS, where `import` would be a syntax error.
  return resolved.url.endsWith('.ts') ? { ...resolved, format: 'module-typescript' } : resolved
}

/** Node gives the place of an error in TypeScript only in the stack's first line. */
function withPlace(error: unknown): unknown {
  if (!(error instanceof SyntaxError)) return error
  const [place] = /[^/\\]+:\d+$/.exec(error.stack?.split('\n', 1)[0] ?? '') ?? []
  return place ? new SyntaxError(`${place}: ${error.message}`, { cause: error }) : error
}

function note(siblings: Set<string>, file: string): void {
  siblings.add(file)
  if (!imports.has(file)) imports.set(file, new Set())
}

/** Sluice's own optional plugins come with it. */
function isBundled(specifier: string): boolean {
  return specifier.startsWith('@sluice/')
}

/** `imports` in package.json leads from `#sluice/NAME` to the copy that is running: the bundle's, or the workspace's. */
function ownName(specifier: string): string {
  return specifier.replace(/^@?sluice\//, '#sluice/')
}

function locate(specifier: string, folder: string): string {
  const isPath = /^[.~/]|\.[cm]?[jt]s$/.test(specifier)
  return isPath ? resolvePath(folder, specifier) : createRequire(join(folder, 'sluice.yml')).resolve(specifier)
}

/** Node knows a module by its real path. */
function followLinks(file: string): string {
  return existsSync(file) ? realpathSync(file) : file
}
