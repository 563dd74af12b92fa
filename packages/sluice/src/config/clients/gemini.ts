// https://geminicli.com/docs/tools/mcp-server and /docs/reference/policy-engine

import { homedir } from 'node:os'
import { dirname, join, sep } from 'node:path'
import type { ServerConfig } from '@sluice/mcp'
import { z } from 'zod'
import { type Client, Names, type Reading, systemFolder, valueAt } from './client.ts'
import { afterPrefix, LayerLimits, type Limit, lastRuleWins, modelName, type Rule } from './limits.ts'
import { geminiVariables } from './variables.ts'

const Sandbox = z.union([z.boolean(), z.string(), z.object({ enabled: z.boolean().optional() })]).nullish()

const Settings = z.object({
  mcpServers: z.record(z.string(), LayerLimits).nullish(),
  mcp: z.object({ allowed: z.array(z.string()).nullish(), excluded: Names }).prefault({}),
  tools: z.object({ exclude: Names, sandbox: Sandbox }).prefault({}),
  admin: z.object({ mcp: z.object({ enabled: z.boolean().optional() }).optional() }).optional(),
  // The same settings, as older versions spell them.
  allowMCPServers: z.array(z.string()).nullish(),
  excludeMCPServers: Names,
  excludeTools: Names,
  sandbox: Sandbox,
})

const Enablement = z.record(z.string(), z.object({ enabled: z.boolean().optional() }))

const PolicyRule = z.object({
  toolName: z.union([z.string().transform((name) => [name]), z.array(z.string())]).optional(),
  mcpName: z.string().optional(),
  decision: z.enum(['allow', 'deny', 'ask_user']),
  priority: z.number().default(0),
  modes: z.array(z.string()).optional(),
  argsPattern: z.string().optional(),
  toolAnnotations: z.unknown().optional(),
  subagent: z.string().optional(),
  interactive: z.boolean().optional(),
  commandPrefix: z.unknown().optional(),
  commandRegex: z.string().optional(),
})
type PolicyRule = z.output<typeof PolicyRule>

const Policy = z.object({ rule: z.array(PolicyRule).default([]) })

const userFolder = (): string => join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini')

export const gemini: Client = {
  id: 'gemini',
  name: 'Gemini CLI',
  projectFiles: ['.gemini/settings.json'],
  userFiles: () => [join(userFolder(), 'settings.json')],
  wrote: (document) =>
    ['mcp.allowed', 'mcp.excluded', 'tools.exclude', 'allowMCPServers', 'excludeMCPServers', 'excludeTools'].some(
      (key) => Array.isArray(valueAt(document, key.split('.'))),
    ),
  dialect: geminiVariables,
  // It keeps a variable that looks like a secret from a server, unless the entry names it.
  launchEntry: (launch, variables) => {
    const env = { ...Object.fromEntries(variables.map((name) => [name, `$${name}`])), ...launch.env }
    return { ...launch, ...(Object.keys(env).length && { env }) }
  },
  limits,
}

function limits(reading: Reading): (name: string, server: ServerConfig) => Limit[] {
  const { GEMINI_CLI_SYSTEM_SETTINGS_PATH, GEMINI_CLI_SYSTEM_DEFAULTS_PATH, SANDBOX } = process.env
  const user = userFolder()
  const system = systemFolder({
    linux: '/etc/gemini-cli',
    darwin: '/Library/Application Support/GeminiCli',
    win32: 'C:\\ProgramData\\gemini-cli',
  })
  const overrides = GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(system, 'settings.json')
  const defaults = GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(dirname(overrides), 'system-defaults.json')
  const files = [reading.file, defaults, join(user, 'settings.json'), ...reading.inProject('.gemini/settings.json')]
  const settings = reading.layers([...files, overrides], Settings)

  const enablementFile = join(user, 'mcp-server-enablement.json')
  const enablement = reading.settings(enablementFile, Enablement)
  const policies = [...new Set([user, ...reading.inProject('.gemini'), system])].map((folder) =>
    reading
      .layers(reading.filesIn(join(folder, 'policies'), '.toml'), Policy)
      .flatMap(({ rule }) => rule)
      .sort((a, b) => a.priority - b.priority || Number(a.decision === 'deny') - Number(b.decision === 'deny')),
  )
  const distrust = reading.scope === 'project' && distrustOf(reading, join(user, 'trustedFolders.json'))

  return (name, server) => {
    const id = name.trim().toLowerCase()
    const isIn = (names: string[]): boolean => names.some((other) => other.trim().toLowerCase() === id)
    return [
      { blocked: distrust, off: enablement[id]?.enabled === false && `it is switched off in ${enablementFile}` },
      ...policies.map((rules) => lastRuleWins(rules.flatMap((rule) => ruleFor(rule, name)))),
      ...settings.flatMap(({ file, mcp, tools, admin, mcpServers, ...older }): Limit[] => {
        const allowed = mcp.allowed ?? older.allowMCPServers
        const sandbox = tools.sandbox ?? older.sandbox
        const isSandboxed = sandbox && typeof sandbox === 'object' ? sandbox.enabled : sandbox && sandbox !== 'false'
        return [
          mcpServers?.[name] ?? {},
          { off: isIn([...mcp.excluded, ...older.excludeMCPServers]) && `it is excluded in ${file}` },
          { blocked: admin?.mcp?.enabled === false && `${file} switches MCP off` },
          { blocked: Boolean(allowed && !isIn(allowed)) && `it is not among the allowed servers of ${file}` },
          // Gemini CLI sets SANDBOX inside its sandbox, where Sluice and its servers are confined with it.
          {
            blocked:
              Boolean(isSandboxed && !SANDBOX && server.type === 'stdio') &&
              `${file} runs it in a sandbox, and Sluice cannot confine a server`,
          },
          { exclude: [...tools.exclude, ...older.excludeTools].flatMap((pattern) => toolsOf(pattern, name)) },
        ]
      }),
    ]
  }
}

/** The nearest folder that has a verdict decides. */
function distrustOf(reading: Reading, file: string): string | false {
  const verdicts = Object.entries(reading.settings(file, z.record(z.string(), z.string())))
  const [nearest] = verdicts
    .filter(([folder]) => `${reading.project}${sep}`.startsWith(join(folder, sep)))
    .sort(([a], [b]) => b.length - a.length)
  return nearest?.[1] === 'DO_NOT_TRUST' && `its folder is not trusted in ${file}`
}

/** A tool goes by `mcp_SERVER_TOOL`, in older versions by `SERVER__TOOL`, and by its own name. */
function toolsOf(pattern: string, server: string): string[] {
  // Only the shell tool takes arguments here.
  if (pattern.includes('(')) return []
  const names = [...new Set([server, modelName(server)])]
  if (names.some((name) => pattern === `mcp_${name}`)) return ['*']
  const tools = names.flatMap((name) => [`mcp_${name}_`, `${name}__`]).flatMap((prefix) => afterPrefix(pattern, prefix))
  return tools.length || /^mcp_|__/.test(pattern) ? tools : [pattern]
}

function ruleFor(rule: PolicyRule, server: string): Rule[] {
  const { toolName = ['*'], mcpName, decision, modes } = rule
  const isForOthers = rule.subagent || rule.commandPrefix || rule.commandRegex || (modes && !modes.includes('default'))
  if (isForOthers || (mcpName && mcpName !== '*' && mcpName !== server)) return []
  // Sluice cannot check a condition. So such a rule allows nothing, and holds back every call that it might.
  const isConditional = rule.argsPattern || rule.toolAnnotations || rule.interactive !== undefined
  if (isConditional && decision === 'allow') return []
  // A plain name is usually one of the client's own tools, but older versions match a server's tool by it too.
  const counts = (name: string): boolean => decision === 'deny' || /^mcp_|__|^\*$/.test(name)
  const tools = mcpName ? toolName : toolName.filter(counts).flatMap((name) => toolsOf(name, server))
  const isBlanket = (mcpName ?? '*') === '*' && toolName.includes('*')
  return [{ tools, action: decision === 'ask_user' ? 'ask' : decision, isBlanket }]
}
