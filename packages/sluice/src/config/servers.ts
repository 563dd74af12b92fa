import { hash } from 'node:crypto'
import { statSync } from 'node:fs'
import { basename } from 'node:path'
import { codeOf, messageOf, nearestName } from '@sluice/core/internal'
import { expander } from '@sluice/upstream/internal'
import { isThere } from './clients/client.ts'
import { identify, workspaceOf } from './clients/table.ts'
import { type Import, importFrom, readImport, type ServerEntry } from './import.ts'
import { ignoredKeys, readOwnFile } from './load.ts'
import { type LoadedConfig, resolvePath, type Source, sourceOf } from './source.ts'

export type { ServerEntry }

/** The servers of a config and of the files that it imports, without starting any. */
export function listServers(config: LoadedConfig, warn: (message: string) => void): ServerEntry[] {
  return collectServers(sourceOf(config, warn))
}

/**
 * The config's own servers, and those of the files that it imports. A name belongs to the config itself, and else
 * to the first import that has it. Only servers and their limits are imported, so another program's file allows nothing.
 */
export function collectServers(source: Source): ServerEntry[] {
  const warn = (message: string): void => {
    if (!source.warned.has(message)) source.warn(message)
    source.warned.add(message)
  }
  const { own, imports } = readAll(source)
  // A client's general settings are full of keys of its own.
  if (!own.client || basename(source.origin).includes('mcp'))
    for (const problem of slipsIn(source, own)) warn(`${source.origin}: ${problem}`)

  const entries = new Map<string, ServerEntry>()
  for (const { servers, warnings } of [own, ...imports]) {
    for (const { name, message } of warnings) if (!entries.has(name)) warn(message)
    for (const { entry } of servers) if (!entries.has(entry.name)) entries.set(entry.name, entry)
  }
  for (const { servers, leftOut, reading } of imports) {
    if (servers.length || leftOut.length) continue
    const where = 'projects' in reading.document ? ` for ${reading.project}` : ''
    warn(`${reading.file} has no MCP server to import${where}. Add one there, or remove the file from "import".`)
  }
  return [...entries.values()]
}

/** One plan asks for both the servers and the files, and an import can be large. */
const readings = new WeakMap<Source, { own: Import; imports: Import[] }>()

function readAll(source: Source): { own: Import; imports: Import[] } {
  const all = readings.get(source) ?? {
    own: readOwn(source),
    imports: source.config.import.map((path) => readImport(resolvePath(source.folder, path), source.folder)),
  }
  readings.set(source, all)
  return all
}

/** The config may be a client's own file, and then that client's rules hold for its servers. */
function readOwn({ configFile, folder, origin, writtenServers }: Source): Import {
  const document = readOwnFile(configFile)
  const asOurs = { file: origin, document, scope: 'other', project: workspaceOf(folder), configFolder: folder } as const
  // By its path alone: a key that looks like a client's may be a slip for one of ours.
  const asClients = configFile ? identify(configFile, {}, folder) : undefined
  return importFrom(asClients?.client ? { ...asClients, document } : asOurs, [
    { path: ['mcpServers'], entries: writtenServers },
  ])
}

/** Keys that are ignored, and that the user may be relying on. */
function slipsIn({ writtenServers }: Source, { reading }: Import): string[] {
  const inEntries = Object.entries(writtenServers).flatMap(([name, entry]) =>
    Object.keys(entry ?? {}).flatMap((key) => {
      const meant = /^(dis|en)abled(_t|T)ools$|^enabled$/.test(key) ? key : nearestName(key, NARROWING_KEYS)
      return meant && meant !== key ? `mcpServers.${name}: the key "${key}" is ignored. Did you mean "${meant}"?` : []
    }),
  )
  return [...ignoredKeys(reading.document), ...inEntries]
}

const NARROWING_KEYS = ['includeTools', 'excludeTools', 'disabled']

/** The files that decide which servers a config has, other than the config: its imports, and the settings beside them. */
export function importsOf(source: Source): string[] {
  const { own, imports } = readAll(source)
  return [own, ...imports].flatMap(({ reading: { taken, mustStayMissing } }) => [
    ...[...taken.keys()].filter(isThere),
    ...mustStayMissing,
  ])
}

/**
 * For each file that the config's imports read or look for, a function that gives a digest of what they take from it
 * now. A client keeps much else in those files. They can be large, and they change all the time.
 */
export function importDigests(source: Source): Map<string, () => string> {
  const { config, folder } = source
  const files = config.import.map((path) => resolvePath(folder, path))
  const trackers = [
    track([], () => readOwn(source)),
    ...files.map((file) => track([file], () => readImport(file, folder))),
  ]
  const paths = new Set(trackers.flatMap((tracker) => tracker.paths))
  return new Map(
    [...paths].map((path) => {
      const readers = trackers.filter((tracker) => tracker.paths.includes(path))
      return [path, () => readers.map(({ digest }) => digest(path)).join()]
    }),
  )
}

/** Reads again only when one of the files has changed. */
function track(known: string[], read: () => Import): { paths: string[]; digest(path: string): string } {
  const attempt = (): Map<string, unknown> | string => {
    try {
      return read().reading.taken
    } catch (error) {
      return messageOf(error)
    }
  }
  const first = attempt()
  const paths = typeof first === 'string' ? known : [...first.keys()]
  let stamps = new Map<string, string>()
  let digests = new Map<string, string>()
  return {
    paths,
    digest(path) {
      if (stamps.get(path) !== stampOf(path)) {
        stamps = new Map(paths.map((path) => [path, stampOf(path)]))
        const taken = attempt()
        // An import that cannot be read says nothing new about the files beside it.
        if (typeof taken === 'string') for (const path of known) digests.set(path, taken)
        else digests = new Map(paths.map((path) => [path, hash('sha256', JSON.stringify(taken.get(path) ?? null))]))
      }
      return digests.get(path) ?? ''
    },
  }
}

function stampOf(path: string): string {
  try {
    const { ino, size, ctimeMs } = statSync(path)
    return `${ino} ${size} ${ctimeMs}`
  } catch (error) {
    return `${codeOf(error)}`
  }
}

/** Where a server's `envFile` is, with its variables filled in as they are when the server starts. */
export function envFileOf({ server: { envFile, cwd = '.' }, workspaceFolder }: ServerEntry): string | undefined {
  const expand = expander({ workspaceFolder, missing: () => '' })
  return envFile && resolvePath(resolvePath('.', expand(cwd)), expand(envFile))
}
