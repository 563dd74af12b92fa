import { dirname, join } from 'node:path'
import { Approval } from '@sluice/approval'
import { sluiceHome } from '@sluice/core'
import { Discovery, PtcExecutor, Runs } from '@sluice/executor-ptc'
import { McpServer, McpService } from '@sluice/mcp'
import { IsolatedVmRuntime } from '@sluice/ptc-runtime-isolated-vm'
import { QuickJsRuntime } from '@sluice/ptc-runtime-quickjs'
import { MemoryStore, type SessionStore, Sessions, SqliteStore } from '@sluice/session'
import { PostgresStore } from '@sluice/session-postgres'
import { SystemPrompt } from '@sluice/system-prompt'
import { ToolSearch } from '@sluice/tool-search'
import { type Tool, ToolRegistry } from '@sluice/tools'
import type { Context } from 'cordis'
import type { Config } from './config/schema.ts'
import { collectServers } from './config/servers.ts'
import { mountPlugins } from './plugins.ts'

const RUNTIMES = { quickjs: QuickJsRuntime, 'isolated-vm': IsolatedVmRuntime }

export interface Composition {
  config: Config
  configFile: string | undefined
  tools: readonly Tool[]
  warn(message: string): void
}

/** Mounts the plugins that a config describes. Servers go on starting in the background. */
export async function compose(ctx: Context, { config, configFile, tools, warn }: Composition): Promise<void> {
  const folder = configFile ? dirname(configFile) : process.cwd()
  const servers = collectServers(config, folder, warn)
  const { maxParallelSubCalls, sdkChars, approvalMs, ...limits } = config.limits
  const { programFormat, pool, policy, store } = config

  await ctx.plugin(Sessions, { store: createStore(store) })
  await ctx.plugin(SystemPrompt)
  await ctx.plugin(Approval)
  await ctx.plugin(ToolRegistry, { policy, maxParallelSubCalls })
  for (const tool of tools) ctx.tools.register(tool, { trusted: true })
  await ctx.plugin(McpService, { configFile })
  for (const server of servers) await ctx.plugin(McpServer, server)
  await ctx.plugin(ToolSearch)
  await ctx.plugin(Discovery, { shapesFolder: store === 'memory' ? undefined : join(sluiceHome(), 'shapes') })
  await ctx.plugin(RUNTIMES[config.runtime], { limits, programFormat, pool })
  await ctx.plugin(PtcExecutor, { outputBytes: limits.outputBytes, sdkChars })
  await ctx.plugin(Runs, { outputBytes: limits.outputBytes, approvalMs })
  await mountPlugins(ctx, config.plugins, folder, configFile ?? 'createSluice')
}

function createStore(store: string): SessionStore {
  if (store === 'memory') return new MemoryStore()
  return store === 'sqlite' ? new SqliteStore(join(sluiceHome(), 'sessions.db')) : new PostgresStore(store)
}
