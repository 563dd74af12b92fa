import { join } from 'node:path'
import type { ModelChoice } from '@sluice/agent'
import { Approval } from '@sluice/approval'
import { Site } from '@sluice/auth/internal'
import { sluiceHome } from '@sluice/core/internal'
import { PtcExecutor } from '@sluice/executor-ptc'
import { McpServer, McpService } from '@sluice/mcp'
import { Runs } from '@sluice/runs'
import { SandboxPolicyService } from '@sluice/sandbox-policy'
import { Discovery } from '@sluice/sdk'
import { TypeCheck } from '@sluice/sdk/internal'
import { MemoryStore, type SessionStore, Sessions, SqliteStore } from '@sluice/session'
import { SystemPrompt } from '@sluice/system-prompt'
import { ToolSearch } from '@sluice/tool-search'
import { NativeToolExecutor, type PolicyRules, ToolRegistry } from '@sluice/tools'
import type { Context } from 'cordis'
import { ConfigError, parseOrThrow } from '../config/error.ts'
import { type Layer, layersOf, presetNames, unknownPreset } from '../config/presets.ts'
import type { Config } from '../config/schema.ts'
import { collectServers, type ServerEntry } from '../config/servers.ts'
import type { RuntimeName } from '../config/shared.ts'
import { resolvePath, type Source } from '../config/source.ts'
import { apiParts } from './apis.ts'
import { type Part, registration } from './parts.ts'
import { pluginParts } from './plugins.ts'
import { capFileMode, refuseWrites, warnOfLoosening } from './preset-limits.ts'
import { protectedPaths } from './protected-paths.ts'

/** Everything that a config asks for and a reload can change. It is loaded and checked, and nothing has started. */
export interface Plan {
  readonly deployment: readonly Part[]
  readonly presets: ReadonlyMap<string, readonly Part[]>
}

type Planned = Part[] | Promise<Part[]>

/** What one key mounts. */
interface Row {
  /** Services that everything else depends on. A change to such a key takes a restart. */
  services?(source: Source): Planned
  /** At the top of the config, if the key is set. */
  deployment?(source: Source, servers: readonly ServerEntry[]): Planned
  /** In a preset. `layers` are the definitions that set the key, farthest ancestor first, and `nearest` is the last. */
  preset?(source: Source, layers: Layer[], nearest: Layer): Planned
}

/**
 * From config keys to plugins, in the order of mounting. If several layers of a preset make a choice, the nearest wins.
 * Limits, prompts and plugins add up, so a preset is never looser than what it extends.
 */
const KEYS: Partial<Record<keyof Config | keyof Layer, Row>> = {
  store: { services: async ({ config }) => [{ plugin: Sessions, config: { store: await createStore(config.store) } }] },
  sandbox: {
    services: ({ config: { sandbox }, folder }) => [
      {
        plugin: SandboxPolicyService,
        config: { ...sandbox, workspaceRoot: resolvePath(folder, sandbox.workspaceRoot) },
      },
    ],
    preset: (_, layers) => layers.flatMap(({ sandbox }) => (sandbox ? fileMode(sandbox.mode) : [])),
  },
  auth: { services: siteServices },
  limits: { services: toolServices },
  agent: { services: agentServices },
  executor: { preset: (_, __, { executor }) => (executor === 'native' ? [{ plugin: NativeToolExecutor }] : []) },
  tools: { preset: restrictionParts },
  policy: {
    deployment: ({ config }, servers) => [policy(config.policy), ...askParts(servers)],
    preset: (_, layers) => layers.map((layer) => policy(layer.policy ?? {})),
  },
  prompt: { preset: (_, layers) => promptParts(layers.map((layer) => layer.prompt).join('\n\n')) },
  mcpServers: { deployment: (_, servers) => servers.map((config) => ({ plugin: McpServer, config })) },
  apis: { deployment: apiParts },
  runtime: {
    deployment: (source) => runtimeParts(source, source.config.runtime),
    preset: (source, _, { runtime }) =>
      runtime && runtime !== source.config.runtime ? runtimeParts(source, runtime) : [],
  },
  workspace: { deployment: workspaceParts },
  typeCheck: { deployment: ({ config }) => (config.typeCheck ? [{ plugin: TypeCheck }] : []) },
  programs: { deployment: programParts },
  model: {
    deployment: (source) => modelParts(source, source.config.model, ['model']),
    preset: (source, _, { name, model }) => modelParts(source, model, ['presets', name, 'model']),
  },
  groups: { deployment: ({ config }) => [groups(config.groups ?? {})] },
  catalog: { deployment: catalogParts },
  webhook: {
    deployment: async ({ config }) => [{ plugin: (await import('../webhook.ts')).Webhook, config: config.webhook }],
  },
  // `serve` reads it as it starts.
  prune: { services: () => [] },
  telemetry: { deployment: telemetryParts },
  plugins: {
    deployment: (source) => pluginParts(source, source.config.plugins, 'plugins'),
    preset: (source, layers) =>
      inTurn(layers, ({ name, plugins }) => pluginParts(source, plugins, `presets.${name}.plugins`)),
  },
}

const ROWS = Object.entries(KEYS)

/** The keys that take a restart. */
export const FIXED_KEYS = ROWS.flatMap(([key, row]) => (row.services ? (key as keyof Config) : []))

export async function mountServices(ctx: Context, source: Source): Promise<void> {
  await ctx.plugin(SystemPrompt)
  await ctx.plugin(Approval)
  await ctx.plugin(McpService, { configFile: source.configFile })
  await ctx.plugin(ToolSearch)
  for (const [, row] of ROWS) await mountAll(ctx, row.services?.(source))
}

/** For a reload whose config is the first to use agents. */
export async function mountAgents(ctx: Context, source: Source): Promise<void> {
  if (!ctx.get('agents')) await mountAll(ctx, agentServices(source))
}

export async function planFor(source: Source): Promise<Plan> {
  const { config } = source
  const servers = collectServers(source)
  const parts = await inTurn(ROWS, ([key, row]) => (isSet(config, key) ? row.deployment?.(source, servers) : []))
  const presets = new Map<string, Part[]>()
  for (const name of presetNames(config.presets)) presets.set(name, await planPreset(source, name))
  warnOfLoosening(source)
  // What the plugins import is known only now that they are all loaded.
  return { deployment: [protection(protectedPaths(source, servers)), ...parts], presets }
}

function planPreset(source: Source, name: string): Promise<Part[]> {
  const all = layersOf(name, source.config.presets)
  return inTurn(ROWS, ([key, row]) => {
    const layers = all.filter((layer) => isSet(layer, key))
    const nearest = layers.at(-1)
    return nearest && row.preset?.(source, layers, nearest)
  })
}

function isSet(settings: object, key: string): boolean {
  return Reflect.get(settings, key) !== undefined
}

async function inTurn<T>(items: readonly T[], partsOf: (item: T) => Planned | undefined): Promise<Part[]> {
  const parts: Part[] = []
  for (const item of items) parts.push(...((await partsOf(item)) ?? []))
  return parts
}

async function mountAll(ctx: Context, services: Planned = []): Promise<void> {
  for (const { plugin, config } of await services) await ctx.plugin(plugin, config)
}

const policy = registration<PolicyRules>(['tools'], (ctx, rules) => ctx.tools.addPolicy(rules))
const restriction = registration<NonNullable<Layer['tools']>>(['tools'], (ctx, names) => ctx.tools.restrict(names))
const readOnly = registration<void>(['tools'], refuseWrites)
const fileMode = registration(['sandboxPolicy'], capFileMode)
const groups = registration<Record<string, string[]>>(['agents'], (ctx, named) => ctx.agents.setGroups(named))
const modelChoice = registration<ModelChoice>(['agents'], (ctx, model) => ctx.agents.setModel(model), {
  overlaps: true,
})
const protection = registration<string[]>(
  ['sandboxPolicy'],
  ({ sandboxPolicy }, paths) => paths.map((path) => sandboxPolicy.protect(path)),
  { overlaps: true },
)
const prompt = registration<string>(['systemPrompt'], ({ systemPrompt }, text) =>
  systemPrompt.section({ name: 'preset', order: systemPrompt.getSectionOrder('instructions'), text, literal: true }),
)
const refusal = registration<string>([], (ctx, reason) => ctx.on('tools/pre-execute', () => ({ kind: 'deny', reason })))

/** What is left of a preset that was taken out of the config while it was in use. */
export const REMOVED_PRESET = [
  restriction({ allow: [] }),
  refusal('This preset was removed from the config, so nothing runs under it. The user can restore it.'),
]

async function createStore(store: string): Promise<SessionStore> {
  if (store === 'memory') return new MemoryStore()
  if (store === 'sqlite') return new SqliteStore(join(sluiceHome(), 'sessions.db'))
  const { PostgresStore } = await import('@sluice/session-postgres')
  return new PostgresStore(store)
}

function siteServices({ config: { auth, presets }, origin }: Source): Part[] {
  const known = presetNames(presets)
  for (const [group, name] of Object.entries(auth?.presets ?? {})) {
    if (!known.includes(name)) throw new ConfigError(origin, `auth.presets.${group}: ${unknownPreset(name, known)}`)
  }
  return [{ plugin: Site, config: { auth } }]
}

async function toolServices({ config }: Source): Promise<Part[]> {
  const { maxParallelSubCalls, outputBytes, sdkChars, approvalMs } = config.limits
  const shapesFolder = config.store === 'memory' ? undefined : join(sluiceHome(), 'shapes')
  return [
    { plugin: ToolRegistry, config: { maxParallelSubCalls } },
    { plugin: Discovery, config: { shapesFolder } },
    { plugin: PtcExecutor, config: { outputBytes, sdkChars, directTools: await controlTools(config) } },
    { plugin: Runs, config: { outputBytes, approvalMs } },
  ]
}

async function agentServices({ config, origin }: Source): Promise<Part[]> {
  if (!usesAgents(config)) return []
  const { Agents, AgentConfig } = await import('@sluice/agent')
  return [{ plugin: Agents, config: parseOrThrow(AgentConfig, config.agent, origin, ['agent']) }]
}

/** An agent's own `ask_user` and `update_plan`. They steer the turn, so a model should not need a program for them. */
async function controlTools(config: Config): Promise<string[]> {
  return usesAgents(config) ? [...(await import('@sluice/agent')).CONTROL_TOOLS] : []
}

function usesAgents({ agent, model, groups, presets }: Config): boolean {
  return [agent, model, groups, ...Object.values(presets).map((preset) => preset.model)].some(
    (key) => key !== undefined,
  )
}

async function restrictionParts({ config }: Source, layers: Layer[]): Promise<Part[]> {
  const control = await controlTools(config)
  const parts = layers.map(({ tools }) =>
    restriction({ ...tools, allow: tools?.allow && [...tools.allow, ...control] }),
  )
  return layers.some(({ tools }) => tools?.readOnly) ? [...parts, readOnly()] : parts
}

/** What a server's own client asks about, Sluice asks about too. */
function askParts(servers: readonly ServerEntry[]): Part[] {
  const ask = servers.flatMap(({ name, askTools = [] }) => askTools.map((tool) => `${name}.${tool}`))
  return ask.length ? [policy({ ask })] : []
}

function promptParts(text: string): Part[] {
  return text ? [prompt(text)] : []
}

const RUNTIMES = {
  quickjs: () => import('@sluice/ptc-runtime-quickjs'),
  'isolated-vm': () => import('@sluice/ptc-runtime-isolated-vm'),
  python: () => import('@sluice/ptc-runtime-python'),
}

async function runtimeParts(source: Source, name: RuntimeName): Promise<Part[]> {
  const { programFormat, pool } = source.config
  const { maxParallelSubCalls: _calls, sdkChars: _chars, approvalMs: _approval, ...limits } = source.config.limits
  const config = { limits, programFormat, pool, ...(name === 'python' && pythonOptions(source)) }
  return [{ plugin: (await RUNTIMES[name]()).default, config, drains: true }]
}

function pythonOptions({ config, folder }: Source): object {
  const { interpreter, maxProcesses } = config.python
  // A bare name is looked up on the PATH.
  return {
    python: interpreter && /[/\\]/.test(interpreter) ? resolvePath(folder, interpreter) : interpreter,
    maxProcesses,
  }
}

async function workspaceParts({ config: { workspace }, folder, origin }: Source): Promise<Part[]> {
  if (workspace === false) return []
  const { WorkspaceTools, WorkspaceToolsConfig } = await import('@sluice/workspace-tools')
  const config = parseOrThrow(WorkspaceToolsConfig, workspace === true ? {} : workspace, origin, ['workspace'])
  const readablePaths = config.shell.readablePaths.map((path) => resolvePath(folder, path))
  return [{ plugin: WorkspaceTools, config: { ...config, shell: { ...config.shell, readablePaths } } }]
}

async function programParts({ config, folder: base }: Source): Promise<Part[]> {
  const { SavedPrograms } = await import('@sluice/saved-programs/internal/plugin')
  const folder = resolvePath(base, config.programs as string)
  return [protection([folder]), { plugin: SavedPrograms, config: { folder } }]
}

async function modelParts({ origin }: Source, model: unknown, at: string[]): Promise<Part[]> {
  // In code, it can be a model that one of the AI SDK's providers made.
  if (typeof (model as { doStream?: unknown } | null)?.doStream === 'function')
    return [modelChoice(model as ModelChoice)]
  const { ModelConfig } = await import('@sluice/agent')
  return [modelChoice(parseOrThrow(ModelConfig, model, origin, at))]
}

async function catalogParts({ config, folder, origin }: Source): Promise<Part[]> {
  const { Capabilities, CatalogConfig } = await import('@sluice/capabilities')
  const { sources: given, level } = parseOrThrow(CatalogConfig, config.catalog, origin, ['catalog'])
  const isUrl = (source: string): boolean => /^https?:\/\//i.test(source)
  const sources = given.map((source) => (isUrl(source) ? source : resolvePath(folder, source)))
  return [protection(sources.filter((source) => !isUrl(source))), { plugin: Capabilities, config: { sources, level } }]
}

async function telemetryParts({ config: { telemetry }, folder, origin }: Source): Promise<Part[]> {
  const { Telemetry, TelemetryConfig } = await import('@sluice/integrations')
  const { file, ...rest } = parseOrThrow(TelemetryConfig, telemetry, origin, ['telemetry'])
  return [{ plugin: Telemetry, config: { ...rest, file: file && resolvePath(folder, file) } }]
}
