import { hash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { JsonObject } from '@sluice/core'
import { replacePrivateFile, sluiceHome } from '@sluice/core/internal'
import { builtInValue, replaceVariables, type Variable } from '@sluice/upstream/internal'
import { commonLists, type ImportedServer, readDocument } from 'sluice/internal'
import { type ClientConfig, importedServers } from './clients.ts'

/** Keys by which a client gets a server's credentials in a way of its own. */
const SIGN_IN_KEYS = ['headersHelper', 'http_headers_helper', 'targetServiceAccount']

/** The key under which a copied entry names the file that it came from. */
const ORIGIN = 'x-from'

export interface Listed {
  file: string
  server: ImportedServer
}

/** The copy is kept apart from the config, because entries may hold secrets and a config is often committed. */
export function copyFileOf(configFile: string): string {
  return join(sluiceHome(), 'servers', `${hash('sha256', configFile).slice(0, 12)}.json`)
}

/** Adds servers to the config's copy, or updates them. It drops none: the copy may be all that is left of one. */
export async function copyServers(servers: Listed[], configFile: string): Promise<void> {
  const file = copyFileOf(configFile)
  const earlier = existsSync(file) ? (commonLists({ document: readDocument(file), file })[0]?.entries ?? {}) : {}
  // The user may have mended the copy of an entry that works only in its client.
  const fresh = servers.filter(({ server }) => !(Object.hasOwn(earlier, server.entry.name) && needOfClient(server)))
  const copies = fresh.map(({ file, server }) => [server.entry.name, { ...detach(server), [ORIGIN]: file }])
  const mcpServers = { ...earlier, ...Object.fromEntries(copies) }
  await replacePrivateFile(file, `${JSON.stringify({ mcpServers }, null, 2)}\n`)
}

/** The copied servers that have left their clients. Another client's server of the same name must not replace one. */
export function onlyInCopy(listed: ClientConfig[], configFile: string): Listed[] {
  const file = copyFileOf(configFile)
  const hasLeft = ({ entry: { name }, portable: { [ORIGIN]: origin } }: ImportedServer): boolean =>
    origin !== undefined &&
    !listed.some(({ file, servers }) => file === origin && servers.some(({ entry }) => entry.name === name))
  return (existsSync(file) ? importedServers(file, configFile) : []).filter(hasLeft).map((server) => ({ file, server }))
}

/** Why only the server's client can start it, if that is so. */
export function needOfClient({ entry, portable }: ImportedServer): string | undefined {
  const editorOnly = variablesIn(entry.server).find(({ source = 'env' }) => source !== 'env')
  if (editorOnly) return `only its client can fill in ${editorOnly.text}`
  const isGoogle = portable.authProviderType === 'google_credentials'
  const key = isGoogle ? 'authProviderType' : SIGN_IN_KEYS.find((key) => key in portable)
  return key && `only its client can sign in by its ${key}`
}

export function variablesIn(value: unknown): Variable[] {
  if (typeof value === 'object' && value) return Object.values(value).flatMap(variablesIn)
  const found: Variable[] = []
  if (typeof value === 'string') replaceVariables(value, (variable) => String(found.push(variable)))
  return found
}

/** The entry, with what it took from the place of its file spelled out. */
function detach({ entry: { server, workspaceFolder }, portable, followsProject }: ImportedServer): JsonObject {
  if (followsProject) return portable
  const fill = (text: string): string =>
    replaceVariables(
      text,
      (variable) =>
        (variable.name.startsWith('workspaceFolder') && builtInValue(variable, workspaceFolder)) || variable.text,
    )
  const placed = JSON.stringify({ ...portable, cwd: server.cwd })
  return JSON.parse(placed, (_, value) => (typeof value === 'string' ? fill(value) : value))
}
