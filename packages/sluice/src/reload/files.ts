import { hash } from 'node:crypto'
import { readFileSync, statSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { codeOf, messageOf } from '@sluice/core/internal'
import type { Context } from 'cordis'
import { apiFiles } from '../compose/apis.ts'
import { FIXED_KEYS } from '../compose/plan.ts'
import { forgetModules, pluginFiles } from '../compose/plugins.ts'
import { ConfigError } from '../config/error.ts'
import { loadConfig } from '../config/load.ts'
import { importDigests } from '../config/servers.ts'
import { fixedSources, type LoadedConfig, type Source, sourceOf } from '../config/source.ts'

/** A hash of each file's content, by path. */
export type Digests = ReadonlyMap<string, string>

/** The files that both know, and that differ. */
export function changed(before: Digests, after: Digests): string[] {
  return [...after].flatMap(([file, digest]) => (before.has(file) && before.get(file) !== digest ? file : []))
}

/** The files of a config, and which of them changed while a tool was writing. */
export class WatchedFiles {
  /** The files that changed during a write, until a person has confirmed them. */
  readonly unconfirmed = new Set<string>()
  #readers = new Map<string, () => string>()
  #seen: Digests = new Map()
  #writes = 0

  follow(sources: readonly Source[]): void {
    const readers = new Map<string, () => string>()
    for (const source of sources) {
      for (const [file, digest] of [...importDigests(source), ...apiFiles(source)]) readers.set(file, digest)
      for (const file of [source.configFile, ...pluginFiles(source)]) {
        if (file) readers.set(file, () => attempt(() => readFileSync(file)))
      }
    }
    // A file that is no longer watched may be edited unseen, and then be named again.
    forgetModules([...this.#readers.keys()].filter((file) => !readers.has(file)))
    this.#readers = readers
  }

  read(): Digests {
    const now = new Map(this.#readers.entries().map(([file, read]) => [file, read()]))
    if (this.#writes) for (const file of changed(this.#seen, now)) this.unconfirmed.add(file)
    this.#seen = now
    return now
  }

  /** Reads the files at both ends of a write, so that it does not matter how late a change is noticed. */
  async during<T>(write: () => Promise<T>): Promise<T> {
    this.read()
    this.#writes++
    try {
      return await write()
    } finally {
      this.read()
      this.#writes--
    }
  }
}

/** A function that names the files of a Sluice's config that were edited after this call. With `watch`, it names none. */
export function followEdits(ctx: Context): () => string[] {
  const [source, files] = [fixedSources.get(ctx), new WatchedFiles()]
  files.follow(source ? [source] : [])
  const loaded = files.read()
  return () => changed(loaded, files.read())
}

function attempt(read: () => Buffer): string {
  try {
    return hash('sha256', read())
  } catch (error) {
    return `${codeOf(error)} ${messageOf(error)}`
  }
}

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
    return sourceOf({ ...edited, ...kept }, warn, first.warned)
  }
}
