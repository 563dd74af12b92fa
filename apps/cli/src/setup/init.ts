import { existsSync, lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { SluiceError } from '@sluice/core'
import { listServers, loadConfig } from 'sluice'
import { DEFAULT_FILES, type ImportedServer, type Launch, readImport } from 'sluice/internal'
import { printNote } from '../terminal.ts'
import type { GlobalOptions } from '../with-sluice.ts'
import { type ClientConfig, clientNamed, findClientConfigs, isGateway, launchOf } from './clients.ts'
import { type Change, install } from './install.ts'
import { copyFileOf, copyServers, type Listed, needOfClient, onlyInCopy } from './server-copy.ts'

export interface InitFlags extends GlobalOptions {
  copy?: boolean
  force?: boolean
  install?: string
  uninstall?: string
}

export interface SetUpReport {
  configFile: string
  /** False if the config was there already, and was left as it is. */
  written: boolean
  found: { client: string; file: string; servers: string[] }[]
  /** The servers that the gateway will not serve, and that must therefore stay in their clients. */
  keep: Kept[]
  /** With `--copy`. `path` is how a config names the copy. */
  copy?: { file: string; path: string; imported: boolean }
  /** With `--install`. */
  install?: Change
  /** What to paste into a client's config. */
  mcpServers: { sluice: Launch }
}

interface Kept {
  name: string
  file: string
  reason: string
}

export function configFileOf({ config }: GlobalOptions): string {
  return resolve(config ?? DEFAULT_FILES.find((name) => existsSync(name)) ?? 'sluice.yml')
}

export async function setUp(flags: InitFlags): Promise<SetUpReport> {
  const { copy, force } = flags
  const client = flags.install === undefined ? undefined : clientNamed(flags.install)
  const configFile = configFileOf(flags)
  const existing = lstatSync(configFile, { throwIfNoEntry: false })
  const mayWrite = force === true || !existing
  // Clients keep their servers in JSON and TOML, so this also keeps --force away from their files.
  if (mayWrite && !/\.ya?ml$/i.test(configFile)) {
    throw new SluiceError(`init writes YAML, and will not write ${configFile}. Pass --config sluice.yml.`, 'BAD_USAGE')
  }

  const listed = findClientConfigs(configFile, warn)
  const found = listed.filter(({ servers }) => servers.length)
  const { chosen, keep } = choose(listed, copy ? onlyInCopy(listed, configFile) : [])
  const copyFile = copyFileOf(configFile)
  const path = shorten(copyFile, configFile)
  const clientFiles = found.map(({ file }) => file)
  // What a plain `init` wrote holds nothing of the user's, so `--copy` can finish the job.
  const isUnedited = (): boolean => readFileSync(configFile, 'utf8') === configText(configFile, clientFiles)
  const written = mayWrite || (copy === true && existing.isFile() && isUnedited())
  if (copy) await copyServers(chosen, configFile)
  if (written) {
    const files = [...(copy ? [] : clientFiles), ...(existsSync(copyFile) ? [copyFile] : [])]
    writeConfig(configFile, configText(configFile, files))
  }
  const imported = copy === true && loadConfig(configFile).import?.includes(path) === true
  if (imported) keep.push(...overridden(found, keep, configFile))

  const isCopied = (file: string, name: string): boolean =>
    !keep.some((kept) => kept.file === file && kept.name === name)
  const change = client && (await install(client, configFile, imported ? isCopied : undefined))
  if (change) warnIfOff(change.file, configFile)
  return {
    configFile,
    written,
    found: found.map(({ client, file, servers }) => ({
      client,
      file,
      servers: servers.map(({ entry }) => entry.name),
    })),
    keep,
    ...(copy && { copy: { file: copyFile, path, imported } }),
    ...(change && { install: change }),
    mcpServers: { sluice: launchOf(configFile) },
  }
}

function warn(message: string): void {
  printNote(`sluice: ${message}`, 'yellow')
}

/** Entries that differ in any of these cannot stand in for each other. */
function identity({ server, askTools }: ImportedServer['entry']): unknown {
  const { command, args, url, env, headers, includeTools, excludeTools, disabled } = server
  return [command, args, url, env, headers, includeTools, excludeTools, askTools, disabled]
}

/** The first server of each name, as `import` takes them, and the entries that the gateway cannot stand in for. */
function choose(listed: ClientConfig[], settled: Listed[]): { chosen: Listed[]; keep: Kept[] } {
  const firsts = new Map(settled.map((first) => [first.server.entry.name, first]))
  const keep: Kept[] = []
  for (const { file, servers, leftOut } of listed) {
    keep.push(...leftOut.map((name) => ({ name, file, reason: 'Sluice cannot use its entry' })))
    for (const server of servers) {
      const { name } = server.entry
      const first = firsts.get(name) ?? { file, server }
      firsts.set(name, first)
      const isShadowed = !isDeepStrictEqual(identity(first.server.entry), identity(server.entry))
      const clash = isShadowed && `${first.file} has another entry of that name`
      if (clash && !server.entry.server.disabled) warn(`"${name}" in ${file} is left out, as ${clash}. Rename one.`)
      const reason = server.off ?? needOfClient(server) ?? clash
      if (reason) keep.push({ name, file, reason })
    }
  }
  return { chosen: [...firsts.values()].filter((first) => !settled.includes(first)), keep }
}

/** The copied servers whose names the config gives to other entries. */
function overridden(found: ClientConfig[], keep: Kept[], configFile: string): Kept[] {
  const served = new Map(listServers(loadConfig(configFile), () => {}).map((entry) => [entry.name, entry]))
  const copies = new Map(
    readImport(copyFileOf(configFile), dirname(configFile)).servers.map(({ entry }) => [entry.name, entry]),
  )
  return found.flatMap(({ file, servers }) =>
    servers.flatMap(({ entry }) => {
      const { name } = entry
      const actual = served.get(name)
      const isServed = [entry, copies.get(name)].some(
        (it) => it && actual && isDeepStrictEqual(identity(it), identity(actual)),
      )
      const isKept = keep.some((kept) => kept.file === file && kept.name === name)
      return isServed || isKept ? [] : { name, file, reason: `${configFile} has another entry of that name` }
    }),
  )
}

/** The client's own settings, such as a list of allowed servers, hold for the gateway too. */
function warnIfOff(file: string, configFile: string): void {
  const { off } = readImport(file, dirname(configFile)).servers.find((server) => isGateway(server, configFile)) ?? {}
  if (off) warn(`Your client may not start the gateway: ${off}.`)
}

function configText(configFile: string, files: string[]): string {
  // A JSON string is a YAML string too.
  const imports = files.map((file) => `\n  - ${JSON.stringify(shorten(file, configFile))}`).join('')
  return `# Servers are read from these files at each start, so no secret is in this one.
import:${imports || ' []'}

# Stops a program that has a certain mistake before its first write.
typeCheck: true

# Servers of your own.
# mcpServers:
#   fs: { command: mcp-server-filesystem, args: [./data] }

# Read-only tools run freely. Any other needs approval, unless it is allowed here.
# policy:
#   allow: ["fs.write_file"]
#   deny: ["fs.move_*"]
`
}

function writeConfig(configFile: string, text: string): void {
  mkdirSync(dirname(configFile), { recursive: true })
  // Removed first, so that a link is replaced and the file behind it is not.
  rmSync(configFile, { force: true })
  writeFileSync(configFile, text, { flag: 'wx' })
}

/** The path as a config should hold it: from the config's folder, or else from home, so that it can be shared. */
function shorten(file: string, configFile: string): string {
  const under = (folder: string, prefix: string): string | undefined => {
    const parts = relative(folder, file).split(sep)
    return parts[0] === '..' || isAbsolute(parts.join(sep)) ? undefined : [prefix, ...parts].join('/')
  }
  return under(dirname(configFile), '.') ?? under(homedir(), '~') ?? file
}
