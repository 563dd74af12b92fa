// https://opencode.ai/docs/mcp-servers, /docs/config and /docs/permissions

import { join } from 'node:path'
import type { JsonObject } from '@sluice/core'
import { isJsonObject } from '@sluice/core/internal'
import { z } from 'zod'
import { type Client, type Reading, valueAt, xdgConfig } from './client.ts'
import { afterPrefix, LayerLimits, type Limit, lastRuleWins, modelName, type Rule } from './limits.ts'
import { opencodeVariables } from './variables.ts'

const NAMES = ['opencode.json', 'opencode.jsonc']
const PROJECT_FILES = [...NAMES, ...NAMES.map((name) => `.opencode/${name}`)]

const Action = z.enum(['allow', 'ask', 'deny'])

/** Rules by a tool's input come down to the strictest of them, since Sluice cannot check the input. */
const StrictestAction = z
  .record(z.string(), Action)
  .transform((rules) => Action.options.findLast((action) => Object.values(rules).includes(action)) ?? 'allow')

const Permissions = z.object({
  tools: z.record(z.string(), z.boolean()).default({}),
  permission: z
    .union([Action.transform((action) => ({ '*': action })), z.record(z.string(), z.union([Action, StrictestAction]))])
    .default({}),
})

const Settings = Permissions.extend({
  mcp: z.record(z.string(), LayerLimits).default({}),
  agent: z.record(z.string(), Permissions).default({}),
  default_agent: z.string().optional(),
})

const userFiles = (): string[] => [...NAMES, 'config.json'].map((name) => join(xdgConfig(), 'opencode', name))

export const opencode: Client = {
  id: 'opencode',
  name: 'opencode',
  projectFiles: PROJECT_FILES,
  userFiles,
  wrote: ({ mcp }) =>
    isJsonObject(mcp) && Object.values(mcp).some((entry) => /^(local|remote)$/.test(`${valueAt(entry, ['type'])}`)),
  key: 'mcp',
  dialect: opencodeVariables,
  translate,
  launchEntry: ({ command, args, env }) => ({
    type: 'local',
    command: [command, ...args],
    ...(env && { environment: env }),
  }),
  limits,
}

function translate({ environment, ...entry }: JsonObject): JsonObject | undefined {
  const { command, url, type, oauth } = entry
  if (!command && !url && !type) return undefined
  return {
    ...entry,
    ...(Array.isArray(command) && { command: command[0] ?? '', args: command.slice(1) }),
    ...(environment && { env: environment }),
    ...(isJsonObject(oauth) && oauth.scope && { oauth: { ...oauth, scopes: oauth.scope } }),
  }
}

function limits(reading: Reading): (name: string) => Limit[] {
  const { OPENCODE_CONFIG } = process.env
  const files = [
    reading.file,
    ...userFiles(),
    ...(OPENCODE_CONFIG ? [OPENCODE_CONFIG] : []),
    ...reading.inProject(...PROJECT_FILES),
  ]
  const settings = reading.layers(files, Settings)

  return (name) => {
    const rulesOf = ({ tools, permission }: z.output<typeof Permissions>): Rule[] =>
      [
        ...Object.entries(tools).map(([pattern, isOn]) => [pattern, isOn ? 'allow' : 'deny'] as const),
        ...Object.entries(permission),
      ].map(([pattern, action]) => ({
        // The docs also switch a server off by its bare name.
        tools: pattern === name ? ['*'] : afterPrefix(pattern, `${modelName(name)}_`),
        action,
        isBlanket: pattern === '*',
      }))
    return settings.flatMap((layer) => {
      // The agent that the user talks to has the last word.
      const agent = layer.agent[layer.default_agent ?? 'build']
      return [layer.mcp[name] ?? {}, lastRuleWins([...rulesOf(layer), ...(agent ? rulesOf(agent) : [])])]
    })
  }
}
