import { dirname } from 'node:path'
import type { JsonObject, JsonValue } from '@sluice/core'
import { isJsonObject, messageOf } from '@sluice/core/internal'
import { ServerConfig } from '@sluice/mcp'
import { type Client, commonLists, listAt, type Place, Reading, type ServerList } from './clients/client.ts'
import { withPassedVariables } from './clients/codex.ts'
import { combine, EntryLimits, type Limit, limited } from './clients/limits.ts'
import { identify } from './clients/table.ts'
import { fileContents, ownVariables, rewrite } from './clients/variables.ts'
import { readDocument } from './document.ts'
import { parseOrThrow } from './error.ts'
import { resolvePath } from './source.ts'

export interface ServerEntry {
  name: string
  server: ServerConfig
  workspaceFolder: string
  /** Tools that need approval even if they only read, because their client asks before it runs them. */
  askTools?: string[]
}

export interface ImportedServer {
  entry: ServerEntry
  /** The entry in Sluice's keys and variables, with its client's limits in it. It can stand in another file. */
  portable: JsonObject
  /** The keys that lead to its list in the file. */
  path: string[]
  /** Whether it starts in whichever project is open, and not in a folder of its own. */
  followsProject: boolean
  /** Why it is off, if it is. */
  off?: string
}

/** The servers of one file, as its client would run them. */
export interface Import {
  client: Client | undefined
  reading: Reading
  servers: ImportedServer[]
  /** The names of the entries that Sluice cannot use. */
  leftOut: string[]
  /** Each with the name of its server, since a server that loses its name to another needs no warning. */
  warnings: { name: string; message: string }[]
}

export function readImport(file: string, configFolder: string): Import {
  return importFrom(identify(file, readDocument(file), configFolder))
}

/** `lists` are the servers to take, if not all that apply in the file. */
export function importFrom({ client, ...place }: Place & { client?: Client }, given?: ServerList[]): Import {
  const reading = new Reading(place)
  const lists = given ?? reading.take(reading.file, () => listsOf(client, reading).filter(hasEntries))
  const limitsOf = lists.length ? readLimits(client, reading) : () => []
  const result: Import = { client, reading, servers: [], leftOut: [], warnings: [] }
  const seen = new Set<string>()
  for (const list of lists) {
    for (const [name, written] of Object.entries(list.entries)) {
      if (seen.has(name)) continue
      seen.add(name)
      const warn = (message: string): void => void result.warnings.push({ name, message })
      try {
        const server = importServer(name, written, { client, reading, list, limitsOf, warn })
        if (server) result.servers.push(server)
      } catch (error) {
        result.leftOut.push(name)
        warn(`MCP server "${name}" is left out. ${messageOf(error)}`)
      }
    }
  }
  return result
}

function listsOf(client: Client | undefined, reading: Reading): ServerList[] {
  return client?.lists?.(reading) ?? [...commonLists(reading), ...(client?.key ? [listAt(reading, client.key)] : [])]
}

const hasEntries = ({ entries }: ServerList): boolean => Object.keys(entries).length > 0

type LimitsOf = (name: string, server: ServerConfig) => Limit[]

function readLimits(client: Client | undefined, reading: Reading): LimitsOf {
  try {
    return client?.limits?.(reading) ?? (() => [])
  } catch (error) {
    const blocked = `a file that may hold it back cannot be read. ${messageOf(error).replace(/\.$/, '')}`
    return () => [{ blocked }]
  }
}

interface Origin {
  client: Client | undefined
  reading: Reading
  list: ServerList
  limitsOf: LimitsOf
  warn(message: string): void
}

function importServer(name: string, written: JsonValue, origin: Origin): ImportedServer | undefined {
  const { client, reading, list, limitsOf, warn } = origin
  const { file, scope } = reading
  const at = [...list.path, name]
  if (!isJsonObject(written)) parseOrThrow(ServerConfig, written, file, at)
  const cleaned = withoutEmptyKeys(written) as JsonObject
  const translated = client?.translate ? client.translate(cleaned) : cleaned
  if (!translated) return undefined

  const problems = new Set<string>()
  const note = (problem: string): void => void problems.add(problem)
  const spelled = client?.dialect ? rewrite(translated, client.dialect, file, note) : translated
  const limit = combine([
    parseOrThrow(EntryLimits, spelled, file, at),
    ...limitsOf(name, parseOrThrow(ServerConfig, spelled, file, at)),
  ])
  if (client && (limit.include?.length === 0 || limit.exclude?.includes('*')))
    limit.off ||= `${client.name} offers none of its tools`
  const off = limit.off || limit.blocked
  if (!limit.off && limit.blocked) warn(`MCP server "${name}" of ${file} stays off: ${limit.blocked}.`)
  if (!off) for (const problem of problems) warn(`MCP server "${name}": ${problem}`)

  const portable = limited(spelled, limit)
  const withPassed = withPassedVariables(portable, file, at)
  const withOwn = rewrite(withPassed, ownVariables, file, note)
  const server = parseOrThrow(
    ServerConfig,
    off ? withOwn : rewrite(withOwn, fileContents(reading), file, note),
    file,
    at,
  )

  const workspaceFolder = list.project ?? reading.project
  const { cwd = '.' } = server
  const folder = list.project ?? (scope === 'other' ? folderOf(reading) : reading.project)
  return {
    entry: {
      name,
      server: { ...server, cwd: cwd.startsWith('${') ? cwd : resolvePath(folder, cwd) },
      workspaceFolder,
      ...(limit.ask?.length && { askTools: limit.ask }),
    },
    portable,
    path: list.path,
    followsProject: scope === 'user' && !list.project,
    ...(off && { off }),
  }
}

/** A config that is given in code has no file, and only a name for its errors. */
function folderOf({ file, configFolder }: Reading): string {
  return dirname(file) === '.' ? configFolder : dirname(file)
}

/** A key with nothing after it, such as `env:`, is as good as absent. But an empty list of allowed tools is no list. */
export function withoutEmptyKeys(entry: JsonValue): JsonValue {
  if (!isJsonObject(entry)) return entry
  return Object.fromEntries(Object.entries(entry).filter(([key, value]) => value !== null || key === 'includeTools'))
}
