import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { messageOf } from '@sluice/core/internal'
import { listServers } from 'sluice'

export type ServerEntry = ReturnType<typeof listServers>[number]

export interface ClientConfig {
  client: string
  file: string
  servers: ServerEntry[]
}

/** Where clients keep their servers. A project's files come first, so that its servers keep their names. */
export function clientFiles(project: string, platform = process.platform): [client: string, file: string][] {
  const home = homedir()
  const { APPDATA, XDG_CONFIG_HOME } = process.env
  const appData: Partial<Record<NodeJS.Platform, string>> = {
    darwin: join(home, 'Library', 'Application Support'),
    win32: APPDATA || join(home, 'AppData', 'Roaming'),
  }
  const apps = appData[platform] ?? (XDG_CONFIG_HOME || join(home, '.config'))
  const code = join(apps, 'Code', 'User')
  return [
    ['Claude Code', join(project, '.mcp.json')],
    ['Cursor', join(project, '.cursor', 'mcp.json')],
    ['VS Code', join(project, '.vscode', 'mcp.json')],
    ['Gemini CLI', join(project, '.gemini', 'settings.json')],
    ['Claude Code', join(home, '.claude.json')],
    ['Claude Desktop', join(apps, 'Claude', 'claude_desktop_config.json')],
    ['Cursor', join(home, '.cursor', 'mcp.json')],
    ['VS Code', join(code, 'mcp.json')],
    ['VS Code', join(code, 'settings.json')],
    ['Windsurf', join(home, '.codeium', 'windsurf', 'mcp_config.json')],
    ['Cline', join(code, 'globalStorage', 'saoudrizwan.claude-dev', 'settings', 'cline_mcp_settings.json')],
    ['Gemini CLI', join(home, '.gemini', 'settings.json')],
  ]
}

/** The client configs that list a server for `configFile` to import. One that cannot be read is left out. */
export function findClientConfigs(configFile: string, warn: (message: string) => void): ClientConfig[] {
  // In the home folder, a project's files are the user's.
  const clients = new Map(clientFiles(process.cwd()).map(([client, file]) => [file, client]))
  return [...clients].flatMap(([file, client]) => {
    if (!existsSync(file)) return []
    try {
      const servers = importedServers(file, configFile, warn)
      return servers.length ? [{ client, file, servers }] : []
    } catch (error) {
      warn(`The config of ${client} is left out. ${messageOf(error)}`)
      return []
    }
  })
}

/** What `configFile` gets by importing `file`: its servers, less the entry that starts this very gateway. */
export function importedServers(file: string, configFile: string, warn: (message: string) => void): ServerEntry[] {
  return listServers({ configFile, import: [file] }, warn).filter(
    ({ server: { args } }) => !(args.includes('serve') && args.includes(configFile)),
  )
}

export interface Launch {
  command: string
  args: string[]
  env?: Record<string, string>
}

/** How a client starts the gateway. Paths are absolute, because a client has its own PATH and folder. */
export function launchOf(configFile: string): Launch {
  const { SLUICE_HOME } = process.env
  const bin = fileURLToPath(new URL('../../bin/sluice.js', import.meta.url))
  return {
    command: process.execPath,
    args: [bin, 'serve', '--config', configFile],
    ...(SLUICE_HOME && { env: { SLUICE_HOME: resolve(SLUICE_HOME) } }),
  }
}
