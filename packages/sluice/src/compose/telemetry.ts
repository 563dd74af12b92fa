import { parseOrThrow } from '../config/error.ts'
import { resolvePath, type Source } from '../config/source.ts'
import type { Part } from './parts.ts'

export async function telemetryPart({ config: { telemetry }, folder, origin }: Source): Promise<Part> {
  const { Telemetry, TelemetryConfig } = await import('@sluice/integrations')
  const { file, otlp } = parseOrThrow(TelemetryConfig, telemetry, origin, ['telemetry'])
  return { plugin: Telemetry, config: { file: file && resolvePath(folder, file), otlp } }
}
