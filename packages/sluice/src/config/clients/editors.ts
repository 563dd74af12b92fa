import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import type { JsonObject } from '@sluice/core'
import { isJsonObject } from '@sluice/core/internal'
import { matcher } from '@sluice/tools/internal'
import { z } from 'zod'
import { appData, type Client, Names, xdgConfig } from './client.ts'
import { afterPrefix, LayerLimits, type Limit, lastRuleWins, type Rule } from './limits.ts'
import { editorVariables, literal, withHome } from './variables.ts'

const codeFolder = (platform: NodeJS.Platform): string => join(appData(platform), 'Code', 'User')

const CodeSettings = z.object({ 'chat.mcp.enabled': z.boolean().optional(), 'chat.mcp.access': z.string().optional() })

// https://code.visualstudio.com/docs/copilot/reference/mcp-configuration
export const vsCode: Client = {
  id: 'vscode',
  name: 'VS Code',
  projectFiles: ['.vscode/mcp.json', '.vscode/settings.json'],
  userFiles: (platform) => ['mcp.json', 'settings.json'].map((name) => join(codeFolder(platform), name)),
  otherUserFiles: /\/(Code[^/]*|VSCodium|\.vscode-server[^/]*\/data)\/User\/(profiles\/[^/]+\/)?(mcp|settings)\.json$/,
  key: 'servers',
  dialect: withHome(editorVariables),
  launchEntry: (launch) => ({ type: 'stdio', ...launch }),
  limits(reading) {
    const folders = [dirname(reading.file), codeFolder(process.platform), ...reading.inProject('.vscode')]
    const files = folders.map((folder) => join(folder, 'settings.json'))
    const limits = reading
      .layers(files, CodeSettings)
      .flatMap(({ file, 'chat.mcp.enabled': isEnabled, 'chat.mcp.access': access }): Limit[] => [
        { blocked: (isEnabled === false || access === 'none') && `${file} switches MCP off` },
        { blocked: access === 'registry' && `${file} allows only a registry's servers, which Sluice cannot check` },
      ])
    return () => limits
  },
}

const CursorSettings = z.object({ permissions: z.object({ deny: Names }).prefault({}) })
/** A list of names. A missing file is an empty map. */
const CursorSwitches = z.union([z.array(z.string()), z.object({}).transform((): string[] => [])])

// https://cursor.com/docs/mcp and /docs/cli/reference/permissions
export const cursor: Client = {
  id: 'cursor',
  name: 'Cursor',
  projectFiles: ['.cursor/mcp.json'],
  userFiles: () => [join(homedir(), '.cursor', 'mcp.json')],
  dialect: withHome(editorVariables),
  translate({ auth, ...entry }) {
    if (!isJsonObject(auth)) return entry
    const oauth = { clientId: auth.CLIENT_ID, clientSecret: auth.CLIENT_SECRET, scopes: auth.scopes }
    return { oauth: JSON.parse(JSON.stringify(oauth)), ...entry }
  },
  limits(reading) {
    const folder = join(homedir(), '.cursor')
    const denied = reading
      .layers([join(folder, 'cli-config.json'), ...reading.inProject('.cursor/cli.json')], CursorSettings)
      .flatMap(({ permissions }) => permissions.deny.flatMap((rule) => /^Mcp\((.*)\)$/is.exec(rule)?.[1] ?? []))
    // What `agent mcp disable` writes.
    const slug = reading.project.replace(/[^A-Za-z0-9]+/g, '-').replace(/^-|-$/g, '')
    const file = join(folder, 'projects', slug, 'mcp-disabled.json')
    const disabled = reading.settings(file, CursorSwitches)
    return (name) => [
      {
        off: disabled.includes(name) && `it is switched off in ${file}`,
        exclude: denied.flatMap((rule) => {
          const [server = '', ...tool] = rule.split(':')
          return matcher([server])(name) ? tool.join(':') || '*' : []
        }),
      },
    ]
  },
}

// https://docs.windsurf.com/windsurf/cascade/mcp
export const windsurf: Client = {
  id: 'windsurf',
  name: 'Windsurf',
  userFiles: () => [['windsurf'], []].map((folder) => join(homedir(), '.codeium', ...folder, 'mcp_config.json')),
  otherUserFiles: /\/(\.codeium(\/[^/]+)?|devin)\/mcp_config\.json$/,
  dialect: editorVariables,
}

// https://docs.cline.bot/mcp/mcp-overview
export const cline: Client = {
  id: 'cline',
  name: 'Cline',
  userFiles: (platform) =>
    [join(homedir(), '.cline', 'data'), join(codeFolder(platform), 'globalStorage', 'saoudrizwan.claude-dev')].map(
      (folder) => join(folder, 'settings', 'cline_mcp_settings.json'),
    ),
  otherUserFiles: /\/settings\/cline_mcp_settings\.json$/,
  dialect: editorVariables,
  translate: ({ transport, ...entry }) =>
    isJsonObject(transport) ? { ...entry, ...transport } : { ...entry, ...(transport && { transport }) },
}

const ZedProfile = z.object({
  enable_all_context_servers: z.boolean().optional(),
  context_servers: z.record(z.string(), z.object({ tools: z.record(z.string(), z.boolean()).default({}) })).default({}),
})

const ZedDecision = z.enum(['allow', 'confirm', 'deny']).optional()

const ZedSettings = z.object({
  context_servers: z.record(z.string(), LayerLimits).default({}),
  disable_ai: z.boolean().optional(),
  agent: z
    .object({
      default_profile: z.string().default('write'),
      profiles: z.record(z.string(), ZedProfile).default({}),
      tool_permissions: z
        .object({ default: ZedDecision, tools: z.record(z.string(), z.object({ default: ZedDecision })).default({}) })
        .prefault({}),
    })
    .prefault({}),
})

function zedFile(platform: NodeJS.Platform): string {
  if (platform === 'win32') return join(appData(platform), 'Zed', 'settings.json')
  return join(platform === 'darwin' ? join(homedir(), '.config') : xdgConfig(), 'zed', 'settings.json')
}

// https://zed.dev/docs/ai/mcp and /docs/ai/tool-permissions
export const zed: Client = {
  id: 'zed',
  name: 'Zed',
  projectFiles: ['.zed/settings.json'],
  userFiles: (platform) => [zedFile(platform)],
  otherUserFiles: /\/zed\/settings\.json$/i,
  wrote: (document) => 'context_servers' in document,
  key: 'context_servers',
  dialect: literal,
  translate(entry): JsonObject | undefined {
    // Older versions keep the command in an object of its own.
    if (isJsonObject(entry.command)) {
      const { path, args, env } = entry.command
      return { ...entry, command: path ?? '', args: args ?? [], env: env ?? {} }
    }
    if (entry.command || entry.url) return entry
    if (entry.enabled === false) return undefined
    throw new Error('A Zed extension starts it, so Sluice has no command for it.')
  },
  limits(reading) {
    const files = [reading.file, zedFile(process.platform), ...reading.inProject('.zed/settings.json')]
    const settings = reading.layers(files, ZedSettings)
    return (name) =>
      settings.flatMap(({ file, context_servers, disable_ai, agent }): Limit[] => {
        const { default: fallback, tools } = agent.tool_permissions
        const permissions = Object.entries(tools).flatMap(([tool, { default: decision }]): Rule[] =>
          decision
            ? [{ tools: afterPrefix(tool, `mcp:${name}:`), action: decision === 'confirm' ? 'ask' : decision }]
            : [],
        )
        const profile = agent.profiles[agent.default_profile]
        const switches = Object.entries(profile?.context_servers[name]?.tools ?? {})
        const those = (isOn: boolean): string[] => switches.flatMap(([tool, state]) => (state === isOn ? tool : []))
        return [
          context_servers[name] ?? {},
          { blocked: disable_ai === true && `${file} has disable_ai` },
          { include: profile?.enable_all_context_servers === false ? those(true) : undefined, exclude: those(false) },
          lastRuleWins([{ tools: ['*'], action: fallback === 'deny' ? 'deny' : 'allow' }, ...permissions]),
        ]
      })
  },
}
