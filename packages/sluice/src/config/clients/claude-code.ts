// https://code.claude.com/docs/en/mcp, /managed-mcp and /permissions

import { homedir } from 'node:os'
import { basename, join, sep } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { ServerConfig } from '@sluice/mcp'
import { matcher } from '@sluice/tools/internal'
import { expander } from '@sluice/upstream/internal'
import { z } from 'zod'
import { type Client, commonLists, isThere, listAt, Names, type Reading, systemFolder, valueAt } from './client.ts'
import { afterPrefix, type Limit, modelName } from './limits.ts'

const ServerRule = z.object({
  serverName: z.string().optional(),
  serverUrl: z.string().optional(),
  serverCommand: z.array(z.string()).optional(),
})
type ServerRule = z.output<typeof ServerRule>

const Switches = z.object({ disabledMcpServers: Names, disabledMcpjsonServers: Names })

const Settings = Switches.extend({
  permissions: z.object({ deny: Names, ask: Names }).prefault({}),
  allowedMcpServers: z.array(ServerRule).optional(),
  deniedMcpServers: z.array(ServerRule).default([]),
  allowManagedMcpServersOnly: z.boolean().optional(),
  strictPluginOnlyCustomization: z.union([z.boolean(), z.array(z.string())]).optional(),
})

/** Claude Code's own tools for resources, and what Sluice calls them. */
const RESOURCE_TOOLS = new Map([
  ['ListMcpResourcesTool', 'list_resources'],
  ['ReadMcpResourceTool', 'read_resource'],
])

const stateFile = (): string => join(process.env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json')

/** How `.claude.json` spells a folder under `projects`. On Windows it has used both kinds of slash. */
const keysOf = (folder: string): string[] => [...new Set([folder, folder.replaceAll(sep, '/')])]

export const claudeCode: Client = {
  id: 'claude-code',
  name: 'Claude Code',
  projectFiles: ['.mcp.json'],
  userFiles: () => [stateFile()],
  otherUserFiles: /\/\.claude\.json$/,
  wrote: (document) =>
    Object.values(document.projects ?? {}).some((project) => valueAt(project, ['mcpServers'])) ||
    [['permissions', 'deny'], ['disabledMcpServers'], ['disabledMcpjsonServers']].some((at) => valueAt(document, at)),
  lists: (reading) => [
    ...foldersOf(reading).flatMap((project) =>
      keysOf(project).map((key) => ({ ...listAt(reading, 'projects', key, 'mcpServers'), project })),
    ),
    ...commonLists(reading),
  ],
  launchEntry: (launch) => ({ type: 'stdio', ...launch }),
  limits,
}

/** The project's folders. If Claude Code was never used there, another client started Sluice for the config's project. */
function foldersOf({ projectFolders, configFolder, document }: Reading): string[] {
  const isKnown = (folder: string): boolean => keysOf(folder).some((key) => valueAt(document, ['projects', key]))
  return !projectFolders.some(isKnown) && isKnown(configFolder) ? [...projectFolders, configFolder] : projectFolders
}

function limits(reading: Reading): (name: string, server: ServerConfig) => Limit[] {
  const system = systemFolder({
    linux: '/etc/claude-code',
    darwin: '/Library/Application Support/ClaudeCode',
    win32: 'C:\\Program Files\\ClaudeCode',
  })
  const folders = foldersOf(reading)
  const ownFiles = [
    join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'), 'settings.json'),
    ...[homedir(), ...folders].flatMap((folder) =>
      ['settings.json', 'settings.local.json'].map((name) => join(folder, '.claude', name)),
    ),
  ]
  const managedFiles = [
    join(system, 'managed-settings.json'),
    ...reading.filesIn(join(system, 'managed-settings.d'), '.json'),
  ]
  const managed = reading.layers(managedFiles, Settings)
  const settings = [...managed, ...reading.layers([...ownFiles, reading.file], Settings)]

  const places = [[], ...folders.flatMap(keysOf).map((key) => ['projects', key])]
  const switches = [
    ...settings,
    ...[...new Set([reading.file, stateFile()])].flatMap((file) =>
      places.map((at) => ({ ...reading.settings(file, Switches, at), file })),
    ),
  ]
  const isMcpJson = basename(reading.file) !== '.claude.json'

  const isManagedOnly = managed.some((layer) => layer.allowManagedMcpServersOnly)
  const allowlists = (isManagedOnly ? managed : settings).filter((layer) => layer.allowedMcpServers)
  const allowed = allowlists.flatMap((layer) => layer.allowedMcpServers ?? [])
  // These lists add up, so a new file could allow more.
  if (allowlists.length && !isManagedOnly) for (const file of ownFiles) reading.mustStayMissing.add(file)

  const exclusive = join(system, 'managed-mcp.json')
  const isExclusive = reading.take(exclusive, () => isThere(exclusive)) && reading.file !== exclusive

  return (name, server) => [
    { blocked: isExclusive && `${exclusive} allows only its own servers` },
    {
      blocked:
        allowlists.length > 0 &&
        !isAllowed(allowed, name, server) &&
        `it is not among the allowedMcpServers of ${allowlists.map(({ file }) => file).join(' and ')}`,
    },
    ...switches.map(({ file, disabledMcpServers, disabledMcpjsonServers }) => ({
      off:
        [...disabledMcpServers, ...(isMcpJson ? disabledMcpjsonServers : [])]
          .map(modelName)
          .includes(modelName(name)) && `it is switched off in ${file}`,
    })),
    ...managed.map(({ file, strictPluginOnlyCustomization: only }) => ({
      blocked:
        (only === true || (Array.isArray(only) && only.includes('mcp'))) && `${file} allows only plugins' servers`,
    })),
    ...settings.map(({ file, permissions, deniedMcpServers }) => ({
      blocked:
        deniedMcpServers.some((rule) => matches(rule, name, server)) && `it is among the deniedMcpServers of ${file}`,
      exclude: permissions.deny.flatMap((rule) => toolsOf(rule, name)),
      ask: permissions.ask.flatMap((rule) => toolsOf(rule, name)),
    })),
  ]
}

/** The server's tools that a permission rule covers. Sluice cannot check a rule's arguments, so it covers every call. */
function toolsOf(rule: string, server: string): string[] {
  const [pattern = ''] = rule.split('(')
  const resourceTool = RESOURCE_TOOLS.get(pattern)
  if (resourceTool) return [resourceTool]
  const prefixes = [...new Set([server, modelName(server)])].map((name) => `mcp__${name}`)
  return prefixes.flatMap((prefix) => (pattern === prefix ? '*' : afterPrefix(pattern, `${prefix}__`)))
}

/** Once the list names any command, a local server is not allowed by its name. Likewise for URLs and remote servers. */
function isAllowed(rules: ServerRule[], name: string, server: ServerConfig): boolean {
  const strict = rules.filter((rule) => (server.type === 'stdio' ? rule.serverCommand : rule.serverUrl))
  return (strict.length ? strict : rules).some((rule) => matches(rule, name, server))
}

function matches({ serverName, serverCommand, serverUrl }: ServerRule, name: string, server: ServerConfig): boolean {
  const expand = expander({ missing: ({ text }) => text })
  if (serverName !== undefined) return serverName === name
  if (server.type === 'stdio')
    return isDeepStrictEqual(serverCommand?.map(expand), [server.command ?? '', ...server.args].map(expand))
  if (serverUrl === undefined) return false
  const [wanted, actual] = [partsOf(expand(serverUrl)), partsOf(expand(server.url ?? ''))]
  return matcher([wanted.origin])(actual.origin) && matcher([wanted.path || '*'])(actual.path || '/')
}

/** Apart, so that a `*` for a host cannot match a piece of the path. */
function partsOf(url: string): { origin: string; path: string } {
  const [, origin = url, path = ''] = /^(.*?:\/\/[^/?#]*)(.*)$/s.exec(url) ?? []
  return { origin: origin.toLowerCase().replace(/\.(?=(:[^:/]*)?$)/, ''), path }
}
