import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { nearestName } from '@sluice/core/internal'
import { isPlaceholder } from '@sluice/sandbox-policy/internal'
import { isJsonFile, readDocument } from './document.ts'
import { parseOrThrow } from './error.ts'
import { Config, type SluiceConfig } from './schema.ts'
import { serversOf } from './servers.ts'
import type { LoadedConfig } from './source.ts'

export const DEFAULT_FILES = ['sluice.yml', 'sluice.yaml', 'sluice.json']
const KEYS = Object.keys(Config.shape)

/** While a confined process runs, a placeholder keeps it from creating one of these. */
const isThere = (name: string): boolean => existsSync(name) && !isPlaceholder(resolve(name))

/** Reads and checks a config file. By default that is `sluice.yml` in the current folder, if there is one. */
export function loadConfig(file: string | undefined = DEFAULT_FILES.find(isThere)): LoadedConfig {
  if (file === undefined) return {}
  const configFile = resolve(file)
  const document = readDocument(configFile)

  // Another client's JSON has keys of its own. One that looks like a slip for ours is still an error.
  const isForeign = (key: string): boolean =>
    key === 'servers' || key.startsWith('x-') || (isJsonFile(file) && (key === 'mcp' || !nearestName(key, KEYS)))
  const settings = Object.entries(document).filter(([key, value]) => value !== null && !isForeign(key))
  const config = { ...Object.fromEntries(settings), mcpServers: serversOf(document, configFile) }
  parseOrThrow(Config, config, configFile)
  return { ...(config as SluiceConfig), configFile }
}
