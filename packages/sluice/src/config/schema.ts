import type { AgentConfig } from '@sluice/agent'
import { AuthConfig } from '@sluice/auth/internal'
import type { CatalogConfig } from '@sluice/capabilities'
import { ageMs } from '@sluice/core/internal'
import type { TelemetryConfig } from '@sluice/integrations'
import { ServerConfig } from '@sluice/mcp'
import type { ApiConfig } from '@sluice/openapi/internal'
import { RunLimits, RuntimeConfig } from '@sluice/ptc-runtime'
import { SandboxConfig } from '@sluice/sandbox-policy'
import { PolicyConfig } from '@sluice/tools'
import { TextMap } from '@sluice/upstream/internal'
import type { WorkspaceToolsConfig } from '@sluice/workspace-tools'
import { z } from 'zod'
import { PresetsConfig } from './presets.ts'
import { deferred, Model, PluginList, RuntimeName } from './shared.ts'

const { programFormat, pool } = RuntimeConfig.unwrap().shape

const Python = z.strictObject({
  interpreter: z.string().min(1).optional(),
  maxProcesses: z.int().positive().max(4096).optional(),
})

const Webhook = z.strictObject({
  url: z.string().min(1),
  headers: TextMap.default({}),
  /** Where the link leads, if not to the gateway of this process or of `auth`. */
  gatewayUrl: z.string().min(1).optional(),
})

const AN_AGE = 'expected a number above 0 and s, m, h or d, such as 30d'
const Age = z.string(AN_AGE).refine((text) => Number.isFinite(ageMs(text)) && ageMs(text) > 0, AN_AGE)
const Prune = z.strictObject({ olderThan: Age, every: Age.optional(), keepAudit: z.boolean().optional() })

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
  webhook: Webhook.optional(),
  prune: Prune.optional(),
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
