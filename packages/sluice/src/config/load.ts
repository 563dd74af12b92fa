import { dirname, resolve } from 'node:path'
import type { JsonObject } from '@sluice/core'
import { nearestName } from '@sluice/core/internal'
import { commonLists, isThere, valueAt } from './clients/client.ts'
import { identify } from './clients/table.ts'
import { isJsonFile, readDocument } from './document.ts'
import { parseOrThrow } from './error.ts'
import { withoutEmptyKeys } from './import.ts'
import { Config, type SluiceConfig } from './schema.ts'
import type { LoadedConfig } from './source.ts'

export const DEFAULT_FILES = ['sluice.yml', 'sluice.yaml', 'sluice.json']
const KEYS = Object.keys(Config.shape)

/** Reads and checks a config file. By default that is `sluice.yml` in the current folder, if there is one. */
export function loadConfig(file: string | undefined = DEFAULT_FILES.find(isThere)): LoadedConfig {
  if (file === undefined) return {}
  const configFile = resolve(file)
  const document = readDocument(configFile)
  const lists = commonLists({ document, file: configFile })
  const servers = lists.toReversed().flatMap(({ entries }) => Object.entries(entries))

  // A client with a format of its own. None of its keys is ours, whatever they are called.
  const { client } = identify(configFile, {}, dirname(configFile))
  if (client?.key && client.key !== 'servers' && !servers.length)
    return { mcpServers: {}, import: [configFile], configFile }

  // Another client's JSON has keys of its own. One that looks like a slip for ours is still an error.
  const isForeign = (key: string): boolean =>
    key === 'servers' || key.startsWith('x-') || (isJsonFile(file) && (key === 'mcp' || !nearestName(key, KEYS)))
  const settings = Object.entries(document).filter(([key, value]) => value !== null && !isForeign(key))
  const mcpServers = Object.fromEntries(servers.map(([name, entry]) => [name, withoutEmptyKeys(entry)]))
  const config = { ...Object.fromEntries(settings), mcpServers }
  parseOrThrow(Config, config, configFile)
  return { ...(config as SluiceConfig), configFile }
}

/** The document of a JSON config, which may have keys that `loadConfig` left out. In code, `configFile` need not exist. */
export function readOwnFile(configFile: string | undefined): JsonObject {
  return configFile && isJsonFile(configFile) && isThere(configFile) ? readDocument(configFile) : {}
}

/** Says which keys of a JSON config have no effect. */
export function ignoredKeys(document: JsonObject): string[] {
  const isExpected = (key: string): boolean =>
    KEYS.includes(key) ||
    /^(servers|inputs|\$schema|x-.*)$/s.test(key) ||
    (key === 'mcp' && valueAt(document, ['mcp', 'servers']) !== undefined)
  const keys = Object.keys(document).filter((key) => !isExpected(key))
  if (!keys.length) return []
  const listed = keys.map((key) => `"${key}"`).join(', ')
  return [`ignoring the unknown ${keys.length > 1 ? 'keys' : 'key'} ${listed}. Expected one of: ${KEYS.join(', ')}.`]
}
