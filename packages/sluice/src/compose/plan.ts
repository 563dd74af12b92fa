import { McpServer } from '@sluice/mcp'
import type { PolicyRules } from '@sluice/tools'
import { parseOrThrow } from '../config/error.ts'
import { collectServers } from '../config/servers.ts'
import { resolvePath, type Source } from '../config/source.ts'
import { planPresets } from '../presets/plan.ts'
import { modelPart } from './model.ts'
import { type Part, registration } from './parts.ts'
import { pluginParts } from './plugins.ts'
import { protectedPaths } from './protected-paths.ts'
import { runtimePart } from './runtime.ts'
import { telemetryPart } from './telemetry.ts'

/** Everything that a config asks for and a reload can change. It is loaded and checked, and nothing has started. */
export interface Plan {
  readonly deployment: readonly Part[]
  readonly presets: ReadonlyMap<string, readonly Part[]>
}

const policy = registration<PolicyRules>(['tools'], (ctx, rules) => ctx.tools.addPolicy(rules))
const groups = registration<Record<string, string[]>>(['agents'], (ctx, named) => ctx.agents.setGroups(named))
const protection = registration<string[]>(['sandboxPolicy'], (ctx, paths) => {
  const { sandboxPolicy } = ctx
  for (const path of paths) sandboxPolicy.protect(path)
})

/** To add a key, add it to the schema and its part to this list. Parts are mounted in this order. */
export async function planFor(source: Source): Promise<Plan> {
  const { config } = source
  const servers = collectServers(source)
  const plugins = await pluginParts(source, config.plugins, 'plugins')
  const presets = await planPresets(source)
  const deployment = [
    policy(config.policy),
    { ...protection(protectedPaths(source, servers)), overlaps: true },
    ...servers.map((server) => ({ plugin: McpServer, config: server })),
    await runtimePart(source, config.runtime),
    config.workspace !== undefined && config.workspace !== false && (await workspacePart(source)),
    config.model !== undefined && (await modelPart(source, config.model, ['model'])),
    config.groups !== undefined && groups(config.groups),
    ...(config.catalog === undefined ? [] : await catalogParts(source)),
    config.telemetry !== undefined && (await telemetryPart(source)),
    ...plugins,
  ]
  return { deployment: deployment.filter((part) => part !== false), presets }
}

async function catalogParts({ config, folder, origin }: Source): Promise<Part[]> {
  const { Capabilities, CatalogConfig } = await import('@sluice/capabilities')
  const { sources: given, level } = parseOrThrow(CatalogConfig, config.catalog, origin, ['catalog'])
  const isUrl = (source: string): boolean => /^https?:\/\//i.test(source)
  const sources = given.map((source) => (isUrl(source) ? source : resolvePath(folder, source)))
  return [
    { ...protection(sources.filter((source) => !isUrl(source))), overlaps: true },
    { plugin: Capabilities, config: { sources, level } },
  ]
}

async function workspacePart({ config: { workspace }, folder, origin }: Source): Promise<Part> {
  const { WorkspaceTools, WorkspaceToolsConfig } = await import('@sluice/workspace-tools')
  const config = parseOrThrow(WorkspaceToolsConfig, workspace === true ? {} : workspace, origin, ['workspace'])
  const readablePaths = config.shell.readablePaths.map((path) => resolvePath(folder, path))
  return { plugin: WorkspaceTools, config: { ...config, shell: { ...config.shell, readablePaths } } }
}
