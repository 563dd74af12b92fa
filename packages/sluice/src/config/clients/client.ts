import { existsSync, readdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import type { JsonObject, JsonValue } from '@sluice/core'
import { codeOf, isJsonObject } from '@sluice/core/internal'
import type { ServerConfig } from '@sluice/mcp'
import { isPlaceholder } from '@sluice/sandbox-policy/internal'
import { z } from 'zod'
import { readSettings } from '../document.ts'
import { ConfigError, parseOrThrow } from '../error.ts'
import type { Limit } from './limits.ts'
import type { Dialect } from './variables.ts'

/** What Sluice knows about one MCP client. Imports, `init` and `init --install` all work from this. */
export interface Client {
  /** What `init --install` calls it. */
  readonly id: string
  readonly name: string
  /** The files with a project's servers, from the project's folder. */
  readonly projectFiles?: readonly string[]
  /** The files with the user's servers. The first is the one to create. */
  userFiles(platform: NodeJS.Platform): string[]
  /** Recognises a user's file in another place, such as that of a preview build, by its path with forward slashes. */
  readonly otherUserFiles?: RegExp
  /** Recognises its format under any file name. */
  wrote?(document: JsonObject): boolean
  /** The key of its servers, if that is not `mcpServers`. */
  readonly key?: string
  /** The lists of servers that apply, the one that wins first. By default, those under the common keys and `key`. */
  lists?(reading: Reading): ServerList[]
  /** Set if the client has no project to start servers in. */
  readonly hasNoProject?: boolean
  readonly dialect?: Dialect
  /** An entry under Sluice's keys, or nothing if it only changes an entry of another file. Throws if it is of no use. */
  translate?(entry: JsonObject): JsonObject | undefined
  /** Reads the settings that hold servers or tools back, and returns what they say about a server. */
  limits?(reading: Reading): (name: string, server: ServerConfig) => Limit[]
  /** The entry that starts the gateway. `variables` are those that the gateway must be passed for its servers. */
  launchEntry?(launch: Launch, variables: string[]): JsonObject
}

export type Launch = {
  command: string
  args: string[]
  env?: Record<string, string>
}

export interface ServerList {
  /** The keys that lead to it in its file. */
  path: string[]
  entries: JsonObject
  /** The project that it belongs to, if the rest of its file is the user's. */
  project?: string
}

/** The map of servers at `path`, which may be missing. */
export function listAt({ document, file }: Pick<Reading, 'document' | 'file'>, ...path: string[]): ServerList {
  const entries = valueAt(document, path) ?? {}
  if (isJsonObject(entries)) return { path, entries }
  throw new ConfigError(file, `${path.join('.')}: expected a map from each server's name to its settings.`)
}

export function commonLists(reading: Pick<Reading, 'document' | 'file'>): ServerList[] {
  return [listAt(reading, 'mcpServers'), listAt(reading, 'servers'), listAt(reading, 'mcp', 'servers')]
}

export function valueAt(document: unknown, path: readonly string[]): JsonValue | undefined {
  const step = (value: unknown, key: string): unknown =>
    isJsonObject(value) && Object.hasOwn(value, key) ? value[key] : undefined
  return path.reduce(step, document) as JsonValue | undefined
}

export const Names = z
  .array(z.string())
  .nullish()
  .transform((names) => names ?? [])

/** Where desktop programs keep the user's settings. */
export function appData(platform: NodeJS.Platform): string {
  if (platform === 'darwin') return join(homedir(), 'Library', 'Application Support')
  return platform === 'win32' ? process.env.APPDATA || join(homedir(), 'AppData', 'Roaming') : xdgConfig()
}

export function xdgConfig(): string {
  return process.env.XDG_CONFIG_HOME || join(homedir(), '.config')
}

/** A folder for the whole machine, which an administrator fills. */
export function systemFolder(folders: { linux: string; darwin?: string; win32: string }): string {
  return folders[process.platform as keyof typeof folders] ?? folders.linux
}

/** While a confined process runs, a placeholder may stand where a protected file is missing. */
export function isThere(file: string): boolean {
  return existsSync(file) && !isPlaceholder(resolve(file))
}

/** Where an imported file stands. */
export interface Place {
  file: string
  document: JsonObject
  /** `project` for a project's file, `user` for one that applies in every project, and `other` for any other place. */
  scope: 'project' | 'user' | 'other'
  /** The folder that the client would be working in. */
  project: string
  /** The folder of the config that imports the file. */
  configFolder: string
}

/** One reading of an imported file. Every other file is read through it, so that each is protected and watched. */
export class Reading implements Place {
  readonly file: string
  readonly document: JsonObject
  readonly scope: Place['scope']
  readonly project: string
  readonly configFolder: string
  /** What was taken from each file or folder, also from those that are missing. */
  readonly taken = new Map<string, unknown[]>()
  /** Missing files that would lift a limit if they were created. */
  readonly mustStayMissing = new Set<string>()

  constructor({ file, document, scope, project, configFolder }: Place) {
    this.file = file
    this.document = document
    this.scope = scope
    this.project = project
    this.configFolder = configFolder
  }

  /** The project, and the root of its git repository: clients look for a project's settings in both. */
  get projectFolders(): string[] {
    for (let folder = this.project; folder !== dirname(folder) && folder !== homedir(); folder = dirname(folder))
      if (existsSync(join(folder, '.git'))) return [...new Set([this.project, folder])]
    return [this.project]
  }

  /** The paths of these names in the project's folders. */
  inProject(...names: readonly string[]): string[] {
    return this.projectFolders.flatMap((folder) => names.map((name) => join(folder, name)))
  }

  /** The part of a settings file that `schema` describes. A missing file counts as an empty one. */
  settings<T extends z.ZodType>(file: string, schema: T, at: string[] = []): z.output<T> {
    return this.take(file, () => {
      const document = file === this.file ? this.document : isThere(file) ? readSettings(file) : {}
      return parseOrThrow(schema, valueAt(document, at) ?? {}, file, at)
    })
  }

  /** The settings of several files, each once and with its path. */
  layers<T extends z.ZodObject>(files: readonly string[], schema: T): (z.output<T> & { file: string })[] {
    return [...new Set(files)].map((file) => ({ ...this.settings(file, schema), file }))
  }

  filesIn(folder: string, extension: string): string[] {
    return this.take(folder, () => {
      try {
        const names = readdirSync(folder).filter((name) => name.endsWith(extension))
        return names.sort().map((name) => join(folder, name))
      } catch (error) {
        if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return []
        throw error
      }
    })
  }

  take<T>(path: string, read: () => T): T {
    const values = this.taken.get(path) ?? []
    // Before it is read: a file that cannot be read is watched too, for its cure.
    this.taken.set(path, values)
    const value = read()
    values.push(value)
    return value
  }
}
