import { z } from 'zod'
import { DEFAULT_ENGINE_LIMITS as DEFAULTS } from './pipe/limits.ts'

const MB = 2 ** 20
/** The longest delay that `setTimeout` takes. */
const MAX_MS = 2 ** 31 - 1

const count = (max: number): z.ZodNumber => z.number().int().positive().max(max)

export const RunLimits = z.strictObject({
  timeoutMs: count(MAX_MS).default(120_000),
  /** The most that a request may ask for. By default it can only shorten `timeoutMs`. */
  maxTimeoutMs: count(MAX_MS).optional(),
  cpuMs: count(MAX_MS).default(DEFAULTS.cpuMs),
  memoryMb: count(2000).min(8).default(DEFAULTS.memoryMb),
  stackKb: count(2048).min(128).default(DEFAULTS.stackKb),
  sourceBytes: count(16 * MB).default(MB),
  valueBytes: count(256 * MB).default(DEFAULTS.valueBytes),
  transferBytes: count(Number.MAX_SAFE_INTEGER).default(256 * MB),
  outputBytes: count(64 * MB)
    .min(256)
    .default(32_000),
  maxCalls: count(10_000_000).default(100_000),
})
export type RunLimits = z.output<typeof RunLimits>

export const RuntimeConfig = z
  .strictObject({
    limits: RunLimits.prefault({}),
    programFormat: z.enum(['function', 'repl']).default('function'),
    pool: z
      .strictObject({ warm: z.number().int().min(0).max(1024).default(1), max: count(1024).default(64) })
      .prefault({}),
  })
  .prefault({})
export type RuntimeConfig = z.output<typeof RuntimeConfig>
export type RuntimeOptions = z.input<typeof RuntimeConfig>
