import { ServerConfig } from '@sluice/mcp'
import { RunLimits, RuntimeConfig } from '@sluice/ptc-runtime'
import { PolicyConfig } from '@sluice/tools'
import type { Plugin } from 'cordis'
import { z } from 'zod'

const isPlugin = (value: unknown): boolean => typeof (value as { apply?: unknown } | null)?.apply === 'function'
const PluginSource = z.union([z.string().min(1), z.custom<Plugin>(isPlugin)])
const PluginEntry = z.union([PluginSource, z.strictObject({ plugin: PluginSource, config: z.unknown().optional() })], {
  error: 'expected a path, a package name, or { plugin, config }',
})

const { programFormat, pool } = RuntimeConfig.unwrap().shape

export const Config = z.strictObject({
  mcpServers: z.record(z.string().min(1), ServerConfig).default({}),
  import: z.array(z.string().min(1)).default([]),
  runtime: z.enum(['quickjs', 'isolated-vm']).default('quickjs'),
  programFormat,
  pool,
  limits: RunLimits.extend({
    maxParallelSubCalls: z.int().positive().default(16),
    approvalMs: z.int().positive().optional(),
    sdkChars: z.int().positive().default(16_000),
  }).prefault({}),
  policy: PolicyConfig,
  store: z
    .string()
    .regex(/^(memory|sqlite|postgres(ql)?:\/\/.*)$/, 'expected "sqlite", "memory" or a postgres:// URL')
    .default('memory'),
  plugins: z.array(PluginEntry).default([]),
})

export type Config = z.output<typeof Config>
export type SluiceConfig = z.input<typeof Config>
