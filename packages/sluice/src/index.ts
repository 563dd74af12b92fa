// For their declarations: importing `sluice` gives `ctx` the type of every service and event.
import '@sluice/approval'
import '@sluice/mcp'
import '@sluice/ptc-runtime'
import '@sluice/system-prompt'
import '@sluice/tool-search'
import { dirname } from 'node:path'
import type { LoadedConfig } from './config/load.ts'
import { Config } from './config/schema.ts'
import { collectServers, type ServerEntry } from './config/servers.ts'

export type { ApprovalOutcome, ApprovalRequest } from '@sluice/approval'
export type { JsonValue } from '@sluice/core'
export type { PendingRequest, RunDetails, RunResult, RunSummary } from '@sluice/executor-ptc'
export type { SessionEvent } from '@sluice/session'
export { defineTool, type Tool, type ToolContext } from '@sluice/tools'
export type { Context } from 'cordis'
export { z } from 'zod'
export { loadConfig } from './config/load.ts'
export type { SluiceConfig } from './config/schema.ts'
export { createSluice, type ResumeOptions, type RunOptions, type Sluice, type SluiceOptions } from './create-sluice.ts'

/** The servers of a config and of the files that it imports, without starting any. */
export function listServers({ configFile, ...config }: LoadedConfig, warn: (message: string) => void): ServerEntry[] {
  return collectServers(Config.parse(config), configFile ? dirname(configFile) : process.cwd(), warn)
}
