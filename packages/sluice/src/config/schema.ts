import type { AgentConfig } from '@sluice/agent'
import { AuthConfig } from '@sluice/auth/internal'
import type { CatalogConfig } from '@sluice/capabilities'
import type { TelemetryConfig } from '@sluice/integrations'
import { ServerConfig } from '@sluice/mcp'
import type { ApiConfig } from '@sluice/openapi'
import { RunLimits, RuntimeConfig } from '@sluice/ptc-runtime'
import { SandboxConfig } from '@sluice/sandbox-policy'
import { PolicyConfig } from '@sluice/tools'
import type { WorkspaceToolsConfig } from '@sluice/workspace-tools'
import { z } from 'zod'
import { PresetsConfig } from './presets.ts'
import { deferred, Model, PluginList, RuntimeName } from './shared.ts'

const { programFormat, pool } = RuntimeConfig.unwrap().shape

const Python = z.strictObject({
  interpreter: z.string().min(1).optional(),
  maxProcesses: z.int().positive().max(4096).optional(),
})

export const Config = z.strictObject({
  mcpServers: z.record(z.string().min(1), ServerConfig).default({}),
  apis: deferred<Record<string, z.input<typeof ApiConfig>>>(),
  import: z.array(z.string().min(1)).default([]),
  runtime: RuntimeName.default('quickjs'),
  python: z
    .preprocess(
      (value: string | z.input<typeof Python>) => (typeof value === 'string' ? { interpreter: value } : value),
      Python,
    )
    .default({}),
  programFormat,
  pool,
  limits: RunLimits.extend({
    maxParallelSubCalls: z.int().positive().default(16),
    approvalMs: z.int().positive().optional(),
    sdkChars: z.int().positive().default(16_000),
  }).prefault({}),
  policy: PolicyConfig,
  auth: AuthConfig.optional(),
  store: z
    .string()
    .regex(/^(memory|sqlite|postgres(ql)?:\/\/.*)$/, 'expected "sqlite", "memory" or a postgres:// URL')
    .default('memory'),
  sandbox: SandboxConfig,
  workspace: deferred<boolean | z.input<typeof WorkspaceToolsConfig>>(),
  programs: z.string().min(1).optional(),
  typeCheck: z.boolean().optional(),
  model: Model,
  groups: z.record(z.string().min(1), z.array(z.string().min(1))).optional(),
  agent: deferred<z.input<typeof AgentConfig>>(),
  presets: PresetsConfig,
  plugins: PluginList,
  catalog: deferred<z.input<typeof CatalogConfig>>(),
  telemetry: deferred<TelemetryConfig>(),
})

export type Config = z.output<typeof Config>
export type SluiceConfig = z.input<typeof Config>
