import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { parseEnv } from 'node:util'
import type { JsonObject } from '@sluice/core'
import { codeOf } from '@sluice/core/internal'
import {
  argumentIdentities,
  type Expand,
  expander,
  expandHome,
  expandValues,
  isSecretName,
  type Person,
  type Redactor,
  type Remote,
  resolveRemote,
  unresolved,
  urlIdentity,
} from '@sluice/upstream/internal'
import type { ServerConfig } from './config.ts'

export interface LocalTarget {
  kind: 'local'
  command: string
  args: string[]
  env: Record<string, string>
  cwd: string
}

export interface RemoteTarget extends Remote {
  kind: 'remote'
  /** When absent, streamable HTTP is tried first and then SSE. */
  transport: 'http' | 'sse' | undefined
}

/** How to reach a server, with every variable filled in. */
export type Target = LocalTarget | RemoteTarget

/** Expands the entry's variables and teaches `redactor` its secrets. Throws a SluiceError that names what is missing. */
export function resolveTarget(
  server: ServerConfig,
  redactor: Redactor,
  workspaceFolder?: string,
  person?: Person,
): Target {
  const expand = expander({ workspaceFolder, redactor, claims: person?.claims })
  if (server.type === 'stdio') return localTarget(server, expand, redactor)
  return { kind: 'remote', transport: server.type, ...resolveRemote(server, expand, redactor, person?.headers) }
}

/** What makes it that very server. It holds no secret, and stays the same when only a token changes. */
export function identityOf(server: ServerConfig, target: Target, workspaceFolder?: string): JsonObject {
  if (target.kind === 'remote') return { url: urlIdentity(server.url ?? '', workspaceFolder) }
  return { command: target.command, args: argumentIdentities(server.args, workspaceFolder), cwd: target.cwd }
}

function localTarget(server: ServerConfig, expand: Expand, redactor: Redactor): LocalTarget {
  const expandPath = (path: string): string => expandHome(expand(path))
  const cwd = resolve(expandPath(server.cwd ?? '.'))
  const args = server.args.map(expand)
  const fromFile = server.envFile ? readEnvFile(resolve(cwd, expandPath(server.envFile))) : {}
  const env = { ...fromFile, ...expandValues(server.env, expand) }

  for (const [name, value] of Object.entries(env)) redactor.add(name, value)
  for (const [index, arg] of args.entries()) {
    const [, flag, value = args[index + 1]] = /^--([\w-]+)(?:=(.*))?$/s.exec(arg) ?? []
    if (flag && value && isSecretName(flag)) redactor.add(flag, value)
  }
  return { kind: 'local', command: expandPath(server.command ?? ''), args, env, cwd }
}

function readEnvFile(path: string): Record<string, string> {
  try {
    return parseEnv(readFileSync(path, 'utf8')) as Record<string, string>
  } catch (error) {
    throw unresolved(`its envFile ${path} cannot be read (${codeOf(error)}).`)
  }
}
