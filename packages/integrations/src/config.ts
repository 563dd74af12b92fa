import { z } from 'zod'

const isWebAddress = (text: string): boolean => /^https?:$/.test(URL.parse(text)?.protocol ?? '')

export const OtlpConfig = z.strictObject({
  /** The whole address, such as `http://collector:4318/v1/traces`. There is no default. */
  url: z.string().refine(isWebAddress, 'expected an http:// or https:// URL'),
  headers: z.record(z.string(), z.string()).default({}),
  serviceName: z.string().min(1).default('sluice'),
  /** Puts arguments, results and error messages into spans. */
  content: z.boolean().default(false),
  timeoutMs: z.int().positive().default(3000),
})

export const TelemetryConfig = z.strictObject({
  /** A JSON Lines file, which is appended to. */
  file: z.string().min(1).optional(),
  otlp: OtlpConfig.optional(),
})

export type OtlpConfig = z.output<typeof OtlpConfig>
export type TelemetryConfig = z.input<typeof TelemetryConfig>
