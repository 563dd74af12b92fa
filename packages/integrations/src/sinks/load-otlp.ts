import type { OtlpSink } from './otlp.ts'

/** Together they weigh 20 MB, so they are no part of the default install. */
const LIBRARIES = [
  '@opentelemetry/api@1.10.0',
  '@opentelemetry/exporter-trace-otlp-http@0.302.0',
  '@opentelemetry/resources@3.1.2',
  '@opentelemetry/sdk-trace@3.1.2',
]

export async function loadOtlpSink(): Promise<typeof OtlpSink> {
  try {
    return (await import('./otlp.ts')).OtlpSink
  } catch (cause) {
    const remedy = `In the folder where you installed Sluice, run: npm install ${LIBRARIES.join(' ')}`
    throw new Error(`Export over OTLP needs OpenTelemetry, which did not load. ${remedy}`, { cause })
  }
}
