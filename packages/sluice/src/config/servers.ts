import { homedir } from 'node:os'
import { basename, dirname } from 'node:path'
import type { JsonObject, JsonValue } from '@sluice/core'
import { isJsonObject, messageOf } from '@sluice/core/internal'
import { ServerConfig } from '@sluice/mcp'
import { expander } from '@sluice/upstream/internal'
import { readDocument } from './document.ts'
import { ConfigError, parseOrThrow } from './error.ts'
import { type LoadedConfig, resolvePath, type Source, sourceOf } from './source.ts'

export interface ServerEntry {
  name: string
  server: ServerConfig
  workspaceFolder: string
}

/** The servers of a config and of the files that it imports, without starting any. */
export function listServers(config: LoadedConfig, warn: (message: string) => void): ServerEntry[] {
  return collectServers(sourceOf(config, warn))
}

/** The servers of a config file, under any of the keys that clients use for them. */
export function serversOf(document: JsonObject, file: string): JsonObject {
  const nested = isJsonObject(document.mcp) ? document.mcp.servers : undefined
  const lists = { 'mcp.servers': nested, servers: document.servers, mcpServers: document.mcpServers }
  const entries = Object.entries(lists).flatMap(([key, list]): [string, JsonValue][] => {
    if (isJsonObject(list)) return Object.entries(list)
    if (list === undefined || list === null) return []
    throw new ConfigError(file, `${key}: expected a map from each server's name to its settings.`)
  })
  return Object.fromEntries(entries)
}

/**
 * The config's own servers, and those of the files that it imports. A name belongs to the config itself, and else
 * to the first import that has it. Nothing but servers is imported, so another program's file cannot change policy.
 */
export function collectServers(source: Source): ServerEntry[] {
  const { config, folder, warn } = source
  const entries = new Map<string, ServerEntry>()
  for (const [name, server] of Object.entries(config.mcpServers)) entries.set(name, place(name, server, folder))

  for (const file of importsOf(source)) {
    for (const [name, settings] of Object.entries(serversOf(readDocument(file), file))) {
      if (entries.has(name)) continue
      try {
        entries.set(name, place(name, parseOrThrow(ServerConfig, settings, file, ['mcpServers', name]), dirname(file)))
      } catch (error) {
        warn(`MCP server "${name}" is left out. ${messageOf(error)}`)
      }
    }
  }
  return [...entries.values()]
}

export function importsOf({ config, folder }: Source): string[] {
  return config.import.map((path) => resolvePath(folder, path))
}

/** Where a server's `envFile` is, with its variables filled in as they are when the server starts. */
export function envFileOf({ server: { envFile, cwd = '.' }, workspaceFolder }: ServerEntry): string | undefined {
  const expand = expander({ workspaceFolder, missing: () => '' })
  return envFile && resolvePath(resolvePath('.', expand(cwd)), expand(envFile))
}

function place(name: string, server: ServerConfig, folder: string): ServerEntry {
  // An editor keeps a project's servers in a folder of its own, inside the project.
  const isEditorFolder = ['.vscode', '.cursor'].includes(basename(folder))
  const project = isEditorFolder ? dirname(folder) : folder
  const { cwd = '.' } = server
  return {
    name,
    server: { ...server, cwd: cwd.startsWith('${') ? cwd : resolvePath(folder, cwd) },
    workspaceFolder: project === homedir() ? process.cwd() : project,
  }
}
