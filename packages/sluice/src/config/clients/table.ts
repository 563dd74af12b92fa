import { homedir } from 'node:os'
import { basename, dirname, join, parse, sep } from 'node:path'
import type { JsonObject } from '@sluice/core'
import { claudeCode } from './claude-code.ts'
import { appData, type Client, type Place } from './client.ts'
import { codex } from './codex.ts'
import { cline, cursor, vsCode, windsurf, zed } from './editors.ts'
import { gemini } from './gemini.ts'
import { opencode } from './opencode.ts'
import { literal, withHome } from './variables.ts'

const claudeDesktop: Client = {
  id: 'claude-desktop',
  name: 'Claude Desktop',
  userFiles: (platform) => [join(appData(platform), 'Claude', 'claude_desktop_config.json')],
  otherUserFiles: /\/Claude\/claude_desktop_config\.json$/,
  hasNoProject: true,
  dialect: withHome(literal),
}

/** To add a client, add it here. Of two that have a server of the same name, `init` takes the earlier one's. */
export const CLIENTS: readonly Client[] = [
  claudeCode,
  claudeDesktop,
  cursor,
  vsCode,
  windsurf,
  cline,
  gemini,
  codex,
  opencode,
  zed,
]

/** The variables that move a client's files. Sluice needs them too, to know those files. */
export const LOCATION_VARIABLES = ['CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'GEMINI_CLI_HOME', 'XDG_CONFIG_HOME']

/** What `init --copy` writes. It is known by its name, since a client may start Sluice without `SLUICE_HOME`. */
const COPY = /\/servers\/[0-9a-f]{12}\.json$/

/** Which client a file is from, by its path or else by its keys, and where that client would be working. */
export function identify(file: string, document: JsonObject, configFolder: string): Place & { client?: Client } {
  const place = { file, document, configFolder }
  const forUser = { ...place, scope: 'user' as const, project: currentProject(configFolder) }
  const path = file.replaceAll(sep, '/')
  if (COPY.test(path)) return forUser

  for (const client of CLIENTS) {
    if (client.userFiles(process.platform).includes(file) || client.otherUserFiles?.test(path)) {
      return client.hasNoProject ? { ...place, client, scope: 'other', project: dirname(file) } : { ...forUser, client }
    }
    const name = client.projectFiles?.findLast((name) => path.endsWith(`/${name}`))
    if (!name) continue
    const project = name.includes('/') ? dirname(dirname(file)) : dirname(file)
    return project === homedir() ? { ...forUser, client } : { ...place, client, scope: 'project', project }
  }
  const client = CLIENTS.find((client) => client.wrote?.(document))
  return { ...place, client, scope: 'other', project: workspaceOf(dirname(file)) }
}

/**
 * A client starts Sluice in the project that it has open. One that has none starts it in the home folder or at the
 * root, and a server must not get all of that for `.`.
 */
function currentProject(configFolder: string): string {
  const cwd = process.cwd()
  return cwd === homedir() || cwd === parse(cwd).root ? configFolder : cwd
}

/** What `${workspaceFolder}` stands for in a file that is in `folder`. */
export function workspaceOf(folder: string): string {
  // An editor keeps a project's settings in a folder of its own, inside the project.
  const project = ['.vscode', '.cursor'].includes(basename(folder)) ? dirname(folder) : folder
  return project === homedir() ? process.cwd() : project
}
