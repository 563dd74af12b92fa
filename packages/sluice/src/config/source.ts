import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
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
  warn(message: string): void
}

export function sourceOf({ configFile: given, ...settings }: LoadedConfig, warn: Source['warn']): Source {
  const configFile = given && resolve(given)
  const origin = configFile ?? 'createSluice'
  const folder = configFile ? dirname(configFile) : process.cwd()
  return { config: parseOrThrow(Config, settings, origin), configFile, folder, origin, warn }
}

export function resolvePath(folder: string, path: string): string {
  return /^~($|[/\\])/.test(path) ? join(homedir(), path.slice(1)) : resolve(folder, path)
}
