import { hash } from 'node:crypto'
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { basename, dirname, join, parse } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { type JsonObject, type JsonValue, SluiceError } from '@sluice/core'
import { ensurePrivateFolder, messageOf, replaceFile, sluiceHome } from '@sluice/core/internal'
import { builtInValue } from '@sluice/upstream/internal'
import { loadConfig } from 'sluice'
import {
  type Client,
  editServers,
  type ImportedServer,
  parseDocument,
  passedVariables,
  readImport,
  readText,
  valueAt,
} from 'sluice/internal'
import { clientFiles, importedServers, isGateway, launchOf } from './clients.ts'
import { variablesIn } from './server-copy.ts'

/** A change to the list of servers in a client's file. */
export interface Change {
  /** The client's id. */
  client: string
  file: string
  /** The keys that lead to the list. */
  path: string[]
  added: JsonObject
  /** Only names, since an entry may hold secrets. A name that is added too was replaced. */
  removed: string[]
  /** The file as it was before. Absent if there was no file, or nothing changed. */
  backup?: string
}

/** What `--uninstall` needs to know. */
interface Installation extends Change {
  configFile: string
  /** Of the text that was written. */
  digest: string
}

export interface Undone {
  file: string
  /** `restored` is byte for byte. `edited` keeps what was changed in the file after the install. */
  outcome: 'restored' | 'removed' | 'edited' | 'gone'
}

const backupsFolder = (): string => join(sluiceHome(), 'backups')
const digestOf = (text: string): string => hash('sha256', text)
const filesOf = (client: Client): string[] =>
  clientFiles(process.cwd()).flatMap(([name, file]) => (name === client.name ? file : []))

/**
 * Adds the gateway to a client's config. `isCopied` is given if the servers were copied, and says which of them the
 * gateway serves from its copy. Those are removed from the list that the gateway joins.
 */
export async function install(
  client: Client,
  configFile: string,
  isCopied?: (file: string, name: string) => boolean,
): Promise<Change> {
  const { file, servers } = targetOf(client, configFile)
  const gateway = servers.find((server) => isGateway(server, configFile))
  // A copy serves its servers wherever the gateway runs, so the gateway goes no further than they did.
  const neighbour = isCopied ? servers[0] : servers.find(({ path }) => path[0] !== 'projects')
  const path = (gateway ?? neighbour)?.path ?? [client.key ?? 'mcpServers']
  const name = gateway?.entry.name ?? 'sluice'

  const before = existsSync(file) ? readText(file) : undefined
  const existing = valueAt(parseDocument(before ?? '', file), [...path, name]) as JsonObject | undefined
  if (existing && !JSON.stringify(existing).includes('"serve"')) {
    throw new SluiceError(`${file} already has another server named "${name}". Rename or remove it.`, 'BAD_USAGE')
  }
  const entry = gatewayEntry(client, configFile, gateway && existing)
  const moved = servers.flatMap((server) => {
    const isHere = isDeepStrictEqual(server.path, path) && server.entry.name !== name
    return isHere && isCopied?.(file, server.entry.name) ? server.entry.name : []
  })
  const isCurrent = isDeepStrictEqual(JSON.parse(JSON.stringify(existing ?? null)), entry)
  // The user's own additions to the entry may hold secrets, so they are not shown.
  const added = isCurrent ? {} : { [name]: gatewayEntry(client, configFile) }
  const change: Change = {
    client: client.id,
    file,
    path,
    added,
    removed: existing && !isCurrent ? [name, ...moved] : moved,
  }
  if (isCurrent && !moved.length) return change

  const changes = new Map<string, JsonValue | undefined>(isCurrent ? [] : [[name, entry]])
  for (const server of moved) changes.set(server, undefined)
  const after = editServers(before ?? '', file, path, changes)
  // Apart from the client's file, which may be in a repository, and may hold secrets. The names sort by time.
  const stem = join(
    ensurePrivateFolder(backupsFolder()),
    `${new Date().toISOString().replaceAll(':', '')}-${client.id}`,
  )
  if (before !== undefined) {
    change.backup = `${stem}-${basename(file)}`
    writeFileSync(change.backup, before, { mode: 0o600, flag: 'wx' })
  }
  const installation: Installation = { ...change, configFile, digest: digestOf(after) }
  writeFileSync(`${stem}.undo`, JSON.stringify(installation), { mode: 0o600, flag: 'wx' })
  try {
    await rewrite(file, after)
  } catch (error) {
    rmSync(`${stem}.undo`)
    throw error
  }
  return change
}

/** The client's file that lists this gateway, or else the first that lists a server, or else the user's. */
function targetOf(client: Client, configFile: string): { file: string; servers: ImportedServer[] } {
  const listed = filesOf(client)
    .filter((file) => existsSync(file))
    .map((file) => ({ file, servers: readImport(file, dirname(configFile)).servers }))
  const [first = '', ...others] = client.userFiles(process.platform)
  // One of another name is a file of general settings, where servers no longer belong.
  const file = [first, ...others].find((file) => existsSync(file) && parse(file).name === parse(first).name) ?? first
  return (
    listed.find(({ servers }) => servers.some((server) => isGateway(server, configFile))) ??
    listed.find(({ servers }) => servers.length) ?? { file, servers: [] }
  )
}

/** What the user added to an earlier entry of this gateway stays: its flags, its variables and its other keys. */
function gatewayEntry(client: Client, configFile: string, earlier: JsonObject = {}): JsonObject {
  const launch = launchOf(configFile)
  const earlierArgs = [earlier.command, earlier.args].flat().filter((arg) => typeof arg === 'string')
  if (earlierArgs.includes('serve')) launch.args.splice(1, Infinity, ...earlierArgs.slice(earlierArgs.indexOf('serve')))
  const env = { ...((earlier.env ?? earlier.environment) as Record<string, string> | undefined), ...launch.env }
  if (Object.keys(env).length) launch.env = env

  const needed = variablesNeeded(configFile)
  const passed = Array.isArray(earlier.env_vars) ? earlier.env_vars.filter((name) => typeof name === 'string') : []
  const entry = client.launchEntry?.(launch, [...new Set([...passed, ...needed])]) ?? launch
  return JSON.parse(JSON.stringify({ ...earlier, ...entry }))
}

/** The environment variables that the config's servers take, whether or not they are set here. */
function variablesNeeded(configFile: string): string[] {
  const config = loadConfig(configFile)
  const imported = (config.import ?? []).flatMap((file) => importedServers(file, configFile)).filter(({ off }) => !off)
  const portables = imported.map(({ portable }) => portable)
  const inText = variablesIn([config.mcpServers, portables])
    .filter((variable) => (variable.source ?? 'env') === 'env' && !builtInValue(variable, '.'))
    .map(({ name }) => name)
  return [...inText, ...portables.flatMap(passedVariables)]
}

/** Undoes each install into this client for this config or this folder, the latest first. */
export async function uninstall(client: Client, configFile: string): Promise<Undone[]> {
  const folder = backupsFolder()
  const records = (existsSync(folder) ? readdirSync(folder) : []).filter((name) => name.endsWith(`-${client.id}.undo`))
  const undone: Undone[] = []
  for (const name of records.sort().reverse()) {
    const installation: Installation = JSON.parse(readFileSync(join(folder, name), 'utf8'))
    if (installation.configFile !== configFile && !filesOf(client).includes(installation.file)) continue
    undone.push({ file: installation.file, outcome: await undo(installation) })
    rmSync(join(folder, name))
  }
  if (undone.length) return undone
  throw new SluiceError(
    `There is no install into ${client.name} to undo for ${configFile}. Run this in the folder where you installed, or pass --config.`,
    'BAD_USAGE',
  )
}

async function undo({ file, path, added, removed, backup, digest }: Installation): Promise<Undone['outcome']> {
  if (!existsSync(file)) return 'gone'
  const now = readText(file)
  const before = backup && readText(backup)
  if (digestOf(now) === digest) {
    if (before === undefined) rmSync(file)
    else await rewrite(file, before)
    return before === undefined ? 'removed' : 'restored'
  }
  // The client or the user has changed the file since, and the backup would lose that.
  const [old, current] = [parseDocument(before ?? '', file), parseDocument(now, file)]
  const has = (name: string): boolean => valueAt(current, [...path, name]) !== undefined
  const changes = new Map<string, JsonValue | undefined>()
  for (const name of removed) if (!has(name) || name in added) changes.set(name, valueAt(old, [...path, name]))
  for (const name of Object.keys(added)) if (has(name) && !changes.has(name)) changes.set(name, undefined)
  if (changes.size) await rewrite(file, editServers(now, file, path, changes))
  return 'edited'
}

/** All at once, since the client may be reading. A link stays a link, and the file keeps its mode. */
async function rewrite(path: string, text: string): Promise<void> {
  try {
    const old = statSync(path, { throwIfNoEntry: false })
    const file = old ? realpathSync(path) : path
    mkdirSync(dirname(file), { recursive: true })
    await replaceFile(file, text, old ?? { mode: 0o600 })
  } catch (error) {
    throw new SluiceError(`Cannot write ${path}, so it is left as it is: ${messageOf(error)}`, 'BAD_CONFIG')
  }
}
