import { readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, resolve, sep } from 'node:path'
import { parseEnv } from 'node:util'
import { SluiceError } from '@sluice/core'
import { codeOf } from '@sluice/core/internal'
import type { OAuthSettings, ServerConfig } from './config.ts'
import { isSecretName, type Redactor } from './redactor.ts'

export interface LocalTarget {
  kind: 'local'
  command: string
  args: string[]
  env: Record<string, string>
  cwd: string
}

export interface RemoteTarget {
  kind: 'remote'
  /** When absent, streamable HTTP is tried first and then SSE. */
  transport: 'http' | 'sse' | undefined
  url: URL
  headers: Record<string, string>
  oauth: OAuthSettings
}

/** How to reach a server, with every variable filled in. */
export type Target = LocalTarget | RemoteTarget

/** Other uses of `${…}`, such as a shell's `${1}` or `${file%.txt}`, are left alone. */
const VARIABLE = /\$\{(?:(env|input|command|config):(?!-))?([A-Za-z_][\w.-]*|\/)(?::-([^}]*))?\}/g

/** Expands the entry's variables and teaches `redactor` its secrets. Throws a SluiceError that names what is missing. */
export function resolveTarget(server: ServerConfig, redactor: Redactor, workspaceFolder = process.cwd()): Target {
  const builtIns = new Map([
    ['workspaceFolder', workspaceFolder],
    ['workspaceFolderBasename', basename(workspaceFolder)],
    ['userHome', homedir()],
    ['pathSeparator', sep],
    ['/', sep],
  ])

  const expand = (text: string): string =>
    text.replace(VARIABLE, (whole, source: string | undefined, name: string, fallback: string | undefined) => {
      if (source && source !== 'env') {
        throw unresolved(`only an editor can fill in ${whole}. Use an environment variable, as \${NAME}, in its place.`)
      }
      const builtIn = source ? undefined : builtIns.get(name)
      if (builtIn !== undefined) return builtIn
      const value = Object.hasOwn(process.env, name) ? process.env[name] : undefined
      if (value) redactor.add(name, value)
      const result = value || (fallback ?? value)
      if (result === undefined) throw unresolved(`the environment variable ${name} is not set.`)
      return result
    })

  return server.type === 'stdio' ? localTarget(server, expand, redactor) : remoteTarget(server, expand, redactor)
}

type Expand = (text: string) => string

function localTarget(server: ServerConfig, expand: Expand, redactor: Redactor): LocalTarget {
  const expandPath = (path: string): string => expand(path).replace(/^~(?=$|[/\\])/, homedir)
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

function remoteTarget(server: ServerConfig, expand: Expand, redactor: Redactor): RemoteTarget {
  const url = URL.parse(expand(server.url ?? ''))
  if (!url || !/^https?:$/.test(url.protocol)) throw unresolved('its url is not an http or https URL.')
  if (url.username || url.password) throw unresolved('its url holds a password. Send it in an Authorization header.')
  const headers = expandValues(server.headers, expand)
  const { clientId, clientSecret } = server.oauth ?? {}
  const oauth = {
    ...server.oauth,
    clientId: clientId && expand(clientId),
    clientSecret: clientSecret && expand(clientSecret),
  }

  for (const [name, value] of url.searchParams) redactor.add(name, value)
  for (const [name, value] of Object.entries(headers)) redactor.add(name, value.replace(/^(Bearer|Basic|Token) /i, ''))
  redactor.add('clientSecret', oauth.clientSecret ?? '')
  return { kind: 'remote', transport: server.type === 'stdio' ? undefined : server.type, url, headers, oauth }
}

function expandValues(map: Record<string, string>, expand: Expand): Record<string, string> {
  return Object.fromEntries(Object.entries(map).map(([name, value]) => [name, expand(value)]))
}

function readEnvFile(path: string): Record<string, string> {
  try {
    return parseEnv(readFileSync(path, 'utf8')) as Record<string, string>
  } catch (error) {
    throw unresolved(`its envFile ${path} cannot be read (${codeOf(error)}).`)
  }
}

function unresolved(problem: string): SluiceError {
  return new SluiceError(problem, 'UNRESOLVED_CONFIG')
}
