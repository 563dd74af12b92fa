import { existsSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { SluiceError } from '@sluice/core'
import { messageOf, nearestName } from '@sluice/core/internal'
import {
  CLIENTS,
  type Client,
  type ImportedServer,
  type Launch,
  LOCATION_VARIABLES,
  readImport,
  resolvePath,
} from 'sluice/internal'

/** Many clients give up on a call after 60 seconds. */
const ANSWER_WITHIN_MS = 45_000

export interface ClientConfig {
  client: string
  file: string
  servers: ImportedServer[]
  /** The names of the entries that Sluice cannot use. */
  leftOut: string[]
}

/** By its id or its name, in any case. */
export function clientNamed(wanted: string): Client {
  const fold = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, '')
  const client = CLIENTS.find(({ id, name }) => [fold(id), fold(name)].includes(fold(wanted)))
  if (client) return client
  const ids = CLIENTS.map(({ id }) => id)
  const nearest = nearestName(wanted, ids)
  const hint = nearest ? ` Did you mean "${nearest}"?` : ''
  throw new SluiceError(`There is no client "${wanted}".${hint} The clients are: ${ids.join(', ')}.`, 'BAD_USAGE')
}

/** Where clients keep their servers. A project's files come first, so that its servers keep their names. */
export function clientFiles(project: string, platform = process.platform): [client: string, file: string][] {
  const each = (filesOf: (client: Client) => string[]): [string, string][] =>
    CLIENTS.flatMap((client) => filesOf(client).map((file): [string, string] => [client.name, file]))
  return [
    ...each(({ projectFiles = [] }) => projectFiles.map((name) => join(project, name))),
    ...each((client) => client.userFiles(platform)),
  ]
}

/** The client configs that list a server. One that cannot be read is left out. */
export function findClientConfigs(configFile: string, warn: (message: string) => void): ClientConfig[] {
  // In the home folder, a project's files are the user's.
  const clients = new Map(clientFiles(process.cwd()).map(([client, file]) => [file, client]))
  return [...clients].flatMap(([file, client]) => {
    if (!existsSync(file)) return []
    try {
      const { servers: all, leftOut, warnings } = readImport(file, dirname(configFile))
      const servers = all.filter((server) => !isGateway(server, configFile))
      for (const { message } of warnings) warn(message)
      return servers.length || leftOut.length ? [{ client, file, servers, leftOut }] : []
    } catch (error) {
      warn(`The config of ${client} is left out. ${messageOf(error)}`)
      return []
    }
  })
}

/** What `configFile` gets by importing `file`: its servers, less the entry that starts this very gateway. */
export function importedServers(file: string, configFile: string): ImportedServer[] {
  const folder = dirname(configFile)
  return readImport(resolvePath(folder, file), folder).servers.filter((server) => !isGateway(server, configFile))
}

export function isGateway({ entry: { server } }: ImportedServer, configFile: string): boolean {
  return server.args.includes('serve') && server.args.includes(configFile)
}

/** How a client starts the gateway. Paths are absolute, because a client has its own PATH and folder. */
export function launchOf(configFile: string): Launch {
  const bin = fileURLToPath(new URL('../../bin/sluice.js', import.meta.url))
  const folders = ['SLUICE_HOME', ...LOCATION_VARIABLES].flatMap((name) => {
    const folder = process.env[name]
    return folder ? [[name, resolve(folder)]] : []
  })
  return {
    command: process.execPath,
    args: [bin, 'serve', '--answer-within', String(ANSWER_WITHIN_MS), '--config', configFile],
    ...(folders.length && { env: Object.fromEntries(folders) }),
  }
}
