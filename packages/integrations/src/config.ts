import { z } from 'zod'
import * as variables from './sinks/otel-variables.ts'

const isWebAddress = (text: string): boolean => /^https?:$/.test(URL.parse(text)?.protocol ?? '')

const Address = z
  .string()
  .refine(isWebAddress, 'expected an http:// or https:// URL, here or in OTEL_EXPORTER_OTLP_ENDPOINT')

export const OtlpConfig = z.strictObject({
  /** The whole address, such as `http://collector:4318/v1/traces`. A config file may leave it to the environment. */
  // Its released type is that of a required key, which code that reads a config relies on.
  url: Address.prefault(() => variables.endpoint() ?? '') as unknown as typeof Address,
  headers: z.record(z.string(), z.string()).default({}),
  serviceName: z
    .string()
    .min(1)
    .default(() => variables.serviceName() || 'sluice'),
  /** Puts arguments, results and error messages into spans. */
  content: z.boolean().default(false),
  timeoutMs: z
    .int()
    .positive()
    .default(() => variables.timeoutMs() ?? 3000),
})

export const TelemetryConfig = z.strictObject({
  /** A JSON Lines file, which is appended to. */
  file: z.string().min(1).optional(),
  otlp: OtlpConfig.optional(),
  /** With `false`, no sink gets an input, an output or the text of an error. */
  captureContent: z.boolean().optional(),
})

export type OtlpConfig = z.output<typeof OtlpConfig>
export type TelemetryConfig = z.input<typeof TelemetryConfig>
