import type { ModelChoice } from '@sluice/agent'
import type { Plugin } from 'cordis'
import { z } from 'zod'

// What the deployment and a preset both take.

/** A key of an optional package. That package checks the value, so a config without the key does not load it. */
export function deferred<Value>(): z.ZodOptional<z.ZodCustom<Value, Value>> {
  return z.custom<Value>().optional()
}

export const RuntimeName = z.enum(['quickjs', 'isolated-vm', 'python'])
export type RuntimeName = z.output<typeof RuntimeName>

export const Model = deferred<ModelChoice>()

export const isPlugin = (value: unknown): value is Plugin =>
  typeof (value as { apply?: unknown } | null)?.apply === 'function'

const PluginSource = z.union([z.string().min(1), z.custom<Plugin>(isPlugin)])
const PluginEntry = z
  .union([PluginSource, z.strictObject({ plugin: PluginSource, config: z.unknown().optional() })], {
    error: 'expected a path, a package name, or { plugin, config }',
  })
  .transform((entry) => (typeof entry === 'object' && 'plugin' in entry ? entry : { plugin: entry, config: undefined }))

export const PluginList = z.array(PluginEntry).default([])
export type PluginList = z.output<typeof PluginList>
