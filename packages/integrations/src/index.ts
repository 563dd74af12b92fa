import { FRAMEWORKS } from './frameworks.ts'
import { Registry } from './registry.ts'

export { TelemetryConfig } from './config.ts'
export type { Sink, TraceEvent } from './events.ts'
export { mastraExporter } from './mastra-exporter.ts'
export { Telemetry } from './plugin.ts'
export { agent, session } from './scopes.ts'
export { startTracing, type Tracing, type TracingOptions } from './tracing.ts'
export { RunTracker } from './tracker.ts'

export const { available, active, instrument, uninstrument } = new Registry(FRAMEWORKS)
