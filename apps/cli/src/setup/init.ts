import { existsSync, lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { SluiceError } from '@sluice/core'
import { loadConfig } from 'sluice'
import { printNote } from '../terminal.ts'
import type { GlobalOptions } from '../with-sluice.ts'
import { type ClientConfig, findClientConfigs, type Launch, launchOf, type ServerEntry } from './clients.ts'
import { copyFileOf, copyServers } from './server-copy.ts'

/** The names that the other commands look for. */
const DEFAULT_FILES = ['sluice.yml', 'sluice.yaml', 'sluice.json']

export interface InitFlags extends GlobalOptions {
  copy?: boolean
  force?: boolean
}

export interface SetUpReport {
  configFile: string
  /** False if the config was there already, and was left as it is. */
  written: boolean
  found: { client: string; file: string; servers: string[] }[]
  /** With `--copy`. `path` is how a config names the copy. */
  copy?: { file: string; path: string; imported: boolean }
  /** What to paste into a client's config. */
  mcpServers: { sluice: Launch }
}

export async function setUp({ config, copy, force }: InitFlags): Promise<SetUpReport> {
  const configFile = resolve(config ?? DEFAULT_FILES.find((name) => existsSync(name)) ?? 'sluice.yml')
  const existing = lstatSync(configFile, { throwIfNoEntry: false })
  const mayWrite = force === true || !existing
  // Clients keep their servers in JSON, so this also keeps --force away from their files.
  if (mayWrite && !/\.ya?ml$/i.test(configFile)) {
    throw new SluiceError(`init writes YAML, and will not write ${configFile}. Pass --config sluice.yml.`, 'BAD_USAGE')
  }

  const found = findClientConfigs(configFile, warn)
  const servers = firstOfEachName(found)
  const copyFile = copyFileOf(configFile)
  const path = shorten(copyFile, configFile)
  const clientFiles = found.map(({ file }) => file)
  // What a plain `init` wrote holds nothing of the user's, so `--copy` can finish the job.
  const isUnedited = (): boolean => readFileSync(configFile, 'utf8') === configText(configFile, clientFiles)
  const written = mayWrite || (copy === true && existing.isFile() && isUnedited())
  if (copy) await copyServers(servers, configFile, warn)
  if (written) {
    const files = [...(copy ? [] : clientFiles), ...(existsSync(copyFile) ? [copyFile] : [])]
    writeConfig(configFile, configText(configFile, files))
  }
  return {
    configFile,
    written,
    found: found.map(({ client, file, servers }) => ({ client, file, servers: servers.map(({ name }) => name) })),
    ...(copy && { copy: { file: copyFile, path, imported: loadConfig(configFile).import?.includes(path) === true } }),
    mcpServers: { sluice: launchOf(configFile) },
  }
}

function warn(message: string): void {
  printNote(`sluice: ${message}`, 'yellow')
}

/** As `import` does. */
function firstOfEachName(found: ClientConfig[]): ServerEntry[] {
  const chosen = new Map<string, { file: string; entry: ServerEntry }>()
  const identity = ({ server: { command, args, url } }: ServerEntry): unknown => [command, args, url]
  for (const { file, servers } of found) {
    for (const entry of servers) {
      const first = chosen.get(entry.name)
      if (!first) chosen.set(entry.name, { file, entry })
      else if (!isDeepStrictEqual(identity(first.entry), identity(entry)))
        warn(`"${entry.name}" in ${file} is left out, as ${first.file} has another server of that name. Rename one.`)
    }
  }
  return [...chosen.values()].map(({ entry }) => entry)
}

function configText(configFile: string, files: string[]): string {
  // A JSON string is a YAML string too.
  const imports = files.map((file) => `\n  - ${JSON.stringify(shorten(file, configFile))}`).join('')
  return `# Servers are read from these files at each start, so no secret is in this one.
import:${imports || ' []'}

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
