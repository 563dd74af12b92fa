// https://developers.openai.com/codex/config-reference

import { homedir } from 'node:os'
import { join } from 'node:path'
import type { JsonObject } from '@sluice/core'
import { isJsonObject } from '@sluice/core/internal'
import type { ServerConfig } from '@sluice/mcp'
import { z } from 'zod'
import { parseOrThrow } from '../error.ts'
import { type Client, type Reading, systemFolder } from './client.ts'
import { combine, EntryLimits, type Limit } from './limits.ts'
import { literal, rewrite } from './variables.ts'

const ToolSettings = z.object({ enabled: z.boolean().optional(), approval_mode: z.string().optional() })

const CodexLimits = z
  .object({
    default_tools_approval_mode: z.string().optional(),
    tools: z.record(z.string(), ToolSettings).default({}),
    experimental_environment: z.string().default('local'),
  })
  .transform(({ default_tools_approval_mode: mode, tools, experimental_environment: environment }): Limit => {
    const names = Object.keys(tools)
    return {
      blocked: environment !== 'local' && 'Codex runs it on another machine',
      exclude: names.filter((name) => tools[name]?.enabled === false),
      ask: mode === 'prompt' ? ['*'] : names.filter((name) => tools[name]?.approval_mode === 'prompt'),
    }
  })

const Layer = z.object({ mcp_servers: z.record(z.string(), EntryLimits).default({}) })
const CodexLayer = z.object({ mcp_servers: z.record(z.string(), CodexLimits).default({}) })

const Identity = z.object({ command: z.unknown().optional(), url: z.unknown().optional() })
const Requirements = z.object({ mcp_servers: z.record(z.string(), z.object({ identity: Identity })).optional() })

const userFile = (): string => join(process.env.CODEX_HOME || join(homedir(), '.codex'), 'config.toml')

export const codex: Client = {
  id: 'codex',
  name: 'Codex',
  projectFiles: ['.codex/config.toml'],
  userFiles: () => [userFile()],
  wrote: (document) => 'mcp_servers' in document,
  key: 'mcp_servers',
  translate,
  // It passes a server only a few variables, and those that the entry names.
  launchEntry: (launch, variables) => ({ ...launch, ...(variables.length && { env_vars: variables }) }),
  limits,
}

/** What is no number stays as it is, for the schema to refuse. */
function milliseconds(seconds: unknown): unknown {
  return Number(seconds) > 0 ? Math.ceil(Number(seconds) * 1000) : seconds
}

function translate(written: JsonObject): JsonObject | undefined {
  if (!written.command && !written.url && !written.args) return undefined
  const { http_headers = {}, bearer_token_env_var, scopes, oauth, ...others } = written
  const { client_id: clientId } = isJsonObject(oauth) ? oauth : {}
  const settings = { ...(scopes && { scopes }), ...(clientId && { clientId }) }
  // Codex has no variables in its text, and names them in keys of their own.
  const entry = rewrite({ ...others, headers: http_headers, oauth: settings }, literal, '', () => {})
  const timeouts = Object.entries({
    startupTimeoutMs: milliseconds(entry.startup_timeout_sec) ?? entry.startup_timeout_ms,
    callTimeoutMs: milliseconds(entry.tool_timeout_sec),
  }).filter(([, value]) => value !== undefined)
  if (bearer_token_env_var && isJsonObject(entry.headers))
    entry.headers = { ...entry.headers, Authorization: `Bearer \${env:${bearer_token_env_var}}` }
  return { ...entry, ...(Object.fromEntries(timeouts) as JsonObject) }
}

const PassedVariables = z.object({
  env_vars: z.array(z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)])).default([]),
  env_http_headers: z.record(z.string(), z.string()).default({}),
})

/** The names of the variables that `env_vars` and `env_http_headers` pass on. */
export function passedVariables(entry: JsonObject): string[] {
  const { env_vars, env_http_headers } = PassedVariables.parse(entry)
  return [...env_vars, ...Object.values(env_http_headers)]
}

/** The entry with those variables in its `env` and `headers`. One that is not set is left out, and not empty. */
export function withPassedVariables(entry: JsonObject, file: string, at: string[]): JsonObject {
  const { env_vars, env_http_headers } = parseOrThrow(PassedVariables, entry, file, at)
  const passed = (pairs: [key: string, name: string][]): JsonObject =>
    Object.fromEntries(pairs.filter(([, name]) => process.env[name]).map(([key, name]) => [key, `\${env:${name}}`]))
  return {
    ...entry,
    env: { ...passed(env_vars.map((name) => [name, name])), ...(entry.env as JsonObject | undefined) },
    // In the library, they may be a function.
    ...(typeof entry.headers !== 'function' && {
      headers: { ...(entry.headers as JsonObject | undefined), ...passed(Object.entries(env_http_headers)) },
    }),
  }
}

function limits(reading: Reading): (name: string, server: ServerConfig) => Limit[] {
  const system = systemFolder({ linux: '/etc/codex', win32: 'C:\\ProgramData\\OpenAI\\Codex' })
  const files = [
    reading.file,
    userFile(),
    ...reading.inProject('.codex/config.toml'),
    ...['config.toml', 'managed_config.toml'].map((name) => join(system, name)),
  ]
  const layers = [...reading.layers(files, Layer), ...reading.layers(files, CodexLayer)]
  const requirements = join(system, 'requirements.toml')
  const { mcp_servers: allowed } = reading.settings(requirements, Requirements)

  const Trust = z.object({ trust_level: z.string().optional() })
  const levels = reading.projectFolders.map((folder) => reading.settings(userFile(), Trust, ['projects', folder]))
  const isDistrusted = reading.scope === 'project' && levels.find((it) => it.trust_level)?.trust_level === 'untrusted'

  return (name, { type, command, url }) => {
    const identity = allowed?.[name]?.identity
    // An identity that is a matcher, and not text, matches nothing here.
    const isAllowed = type === 'stdio' ? identity?.command === command : identity?.url === url
    return [
      { blocked: isDistrusted && `its project is not trusted in ${userFile()}` },
      {
        blocked: allowed !== undefined && !isAllowed && `${requirements} does not allow it by name and plain identity`,
      },
      combine(layers.map(({ mcp_servers }) => mcp_servers[name] ?? {})),
    ]
  }
}
