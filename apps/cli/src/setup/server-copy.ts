import { hash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { replacePrivateFile, sluiceHome } from '@sluice/core/internal'
import { builtInValue, replaceVariables } from '@sluice/upstream/internal'
import { importedServers, type ServerEntry } from './clients.ts'

/** The copy is kept apart from the config, because entries may hold secrets and a config is often committed. */
export function copyFileOf(configFile: string): string {
  return join(sluiceHome(), 'servers', `${hash('sha256', configFile).slice(0, 12)}.json`)
}

/** Adds servers to the config's copy, or updates them. It drops none: the copy may be all that is left of one. */
export async function copyServers(
  servers: ServerEntry[],
  configFile: string,
  warn: (message: string) => void,
): Promise<void> {
  const file = copyFileOf(configFile)
  const earlier = existsSync(file) ? importedServers(file, configFile, warn) : []
  const mcpServers = Object.fromEntries([...earlier, ...servers].map((entry) => [entry.name, detach(entry)]))
  await replacePrivateFile(file, `${JSON.stringify({ mcpServers }, null, 2)}\n`)
}

/** The entry, with what it took from the place of its file spelled out. */
function detach({ server, workspaceFolder }: ServerEntry): unknown {
  const fill = (text: string): string =>
    replaceVariables(
      text,
      (variable) =>
        (variable.name.startsWith('workspaceFolder') && builtInValue(variable, workspaceFolder)) || variable.text,
    )
  return JSON.parse(JSON.stringify(server), (_, value) => (typeof value === 'string' ? fill(value) : value))
}
