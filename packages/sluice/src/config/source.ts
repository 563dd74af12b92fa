import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import type { JsonObject } from '@sluice/core'
import { parseOrThrow } from './error.ts'
import { Config, type SluiceConfig } from './schema.ts'

export interface LoadedConfig extends SluiceConfig {
  /** The file that the config came from. Its paths are relative to this, or else to the current folder. */
  configFile?: string
}

/** A checked config, and where it came from. */
export interface Source {
  readonly config: Config
  readonly configFile: string | undefined
  /** What its paths are relative to. */
  readonly folder: string
  /** What errors call it. */
  readonly origin: string
  /** `mcpServers` as it was written, with the keys of other clients that the schema drops. */
  readonly writtenServers: JsonObject
  /** The warnings about its files that were given, so that a reload does not repeat them. */
  readonly warned: Set<string>
  warn(message: string): void
}

/** By the context of each Sluice that loads no edits, the config that it keeps to. */
export const fixedSources = new WeakMap<object, Source>()

export function sourceOf(loaded: LoadedConfig, warn: Source['warn'], warned = new Set<string>()): Source {
  const { configFile: given, ...settings } = loaded
  const configFile = given && resolve(given)
  const origin = configFile ?? 'createSluice'
  const folder = configFile ? dirname(configFile) : process.cwd()
  const config = parseOrThrow(Config, settings, origin)
  return { config, configFile, folder, origin, writtenServers: (settings.mcpServers ?? {}) as JsonObject, warned, warn }
}

export function resolvePath(folder: string, path: string): string {
  return /^~($|[/\\])/.test(path) ? join(homedir(), path.slice(1)) : resolve(folder, path)
}
