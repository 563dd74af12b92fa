import { statSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { FIXED_KEYS } from '../compose/services.ts'
import { ConfigError } from '../config/error.ts'
import { loadConfig } from '../config/load.ts'
import { type LoadedConfig, type Source, sourceOf } from '../config/source.ts'

type Key = keyof LoadedConfig

/** A function that reads the config as it has been edited since `first`, less the edits that cannot take effect. */
export function editsOf(given: LoadedConfig, first: Source): () => Source {
  const { configFile, warn } = first
  if (!configFile) return () => first
  const original = loadConfig(configFile)
  const overridden = (Object.keys({ ...original, ...given }) as Key[]).filter(
    (key) => key !== 'configFile' && !isDeepStrictEqual(given[key], original[key]),
  )

  return () => {
    const edited = loadConfig(configFile)
    // An editor empties a file before it writes it, and no settings would mean no policy.
    if (!statSync(configFile).size) throw new ConfigError(configFile, 'it is empty. For no settings, write {}.')
    const keep = (keys: readonly Key[], why: string): LoadedConfig => {
      const ignored = keys.filter((key) => !isDeepStrictEqual(edited[key], original[key]))
      if (ignored.length) warn(`The change to ${ignored.join(' and ')} was not loaded: ${why}`)
      return Object.fromEntries(keys.map((key) => [key, given[key]]))
    }
    const others = overridden.filter((key) => !FIXED_KEYS.some((fixed) => fixed === key))
    const kept = {
      ...keep(FIXED_KEYS, 'it takes a restart.'),
      ...keep(others, 'the program that started Sluice has set its own.'),
    }
    return sourceOf({ ...edited, ...kept }, warn)
  }
}
