import { join } from 'node:path'
import { Approval } from '@sluice/approval'
import { sluiceHome } from '@sluice/core/internal'
import { Discovery, PtcExecutor, Runs } from '@sluice/executor-ptc'
import { McpService } from '@sluice/mcp'
import { SandboxPolicyService } from '@sluice/sandbox-policy'
import { MemoryStore, type SessionStore, Sessions, SqliteStore } from '@sluice/session'
import { SystemPrompt } from '@sluice/system-prompt'
import { ToolSearch } from '@sluice/tool-search'
import type { ToolRegistry } from '@sluice/tools'
import type { Context } from 'cordis'
import { parseOrThrow } from '../config/error.ts'
import type { Config } from '../config/schema.ts'
import { resolvePath, type Source } from '../config/source.ts'

/** The keys that `mountServices` reads. Everything else depends on those services, so these take a restart. */
export const FIXED_KEYS = ['store', 'limits', 'sandbox', 'agent'] as const satisfies (keyof Config)[]

export async function mountServices(ctx: Context, source: Source, Registry: typeof ToolRegistry): Promise<void> {
  const { config, configFile, folder, origin } = source
  const { store, sandbox, limits } = config
  const { maxParallelSubCalls, outputBytes, sdkChars, approvalMs } = limits

  await ctx.plugin(Sessions, { store: await createStore(store) })
  await ctx.plugin(SystemPrompt)
  await ctx.plugin(Approval)
  await ctx.plugin(SandboxPolicyService, { ...sandbox, workspaceRoot: resolvePath(folder, sandbox.workspaceRoot) })
  await ctx.plugin(Registry, { maxParallelSubCalls })
  await ctx.plugin(McpService, { configFile })
  await ctx.plugin(ToolSearch)
  await ctx.plugin(Discovery, { shapesFolder: store === 'memory' ? undefined : join(sluiceHome(), 'shapes') })
  await ctx.plugin(PtcExecutor, { outputBytes, sdkChars, directTools: await controlTools(config) })
  await ctx.plugin(Runs, { outputBytes, approvalMs })
  if (usesAgents(config)) await mountAgents(ctx, config, origin)
}

export async function mountAgents(ctx: Context, { agent }: Config, origin: string): Promise<void> {
  const { Agents, AgentConfig } = await import('@sluice/agent')
  await ctx.plugin(Agents, parseOrThrow(AgentConfig, agent, origin, ['agent']))
}

/** An agent's own `ask_user` and `update_plan`. They steer the turn, so a model should not need a program for them. */
export async function controlTools(config: Config): Promise<string[]> {
  return usesAgents(config) ? [...(await import('@sluice/agent')).CONTROL_TOOLS] : []
}

export function usesAgents({ agent, model, groups, presets }: Config): boolean {
  return [agent, model, groups, ...Object.values(presets).map((preset) => preset.model)].some(
    (key) => key !== undefined,
  )
}

async function createStore(store: string): Promise<SessionStore> {
  if (store === 'memory') return new MemoryStore()
  if (store === 'sqlite') return new SqliteStore(join(sluiceHome(), 'sessions.db'))
  const { PostgresStore } = await import('@sluice/session-postgres')
  return new PostgresStore(store)
}
