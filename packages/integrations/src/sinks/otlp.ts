import { ROOT_CONTEXT, SpanStatusCode, TraceFlags, type Tracer, trace } from '@opentelemetry/api'
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http'
import { resourceFromAttributes } from '@opentelemetry/resources'
import { BatchSpanProcessor, type SpanExporter, TracerProvider } from '@opentelemetry/sdk-trace'
import { proxyFor } from '@sluice/upstream/internal'
import type { OtlpConfig } from '../config.ts'
import type { Sink, TraceEvent } from '../events.ts'
import type { Warn } from '../failures.ts'
import { describeSpan } from './gen-ai.ts'

const MAX_QUEUE = 8192

/** Exports a span for each closing event. Its provider is its own, so an application's OpenTelemetry is untouched. */
export class OtlpSink implements Sink {
  readonly #provider: TracerProvider
  readonly #tracer: Tracer
  readonly #withContent: boolean
  readonly #lost: (reason: string) => void
  /** The SDK makes ids itself. It is handed those of the event, so that spans and the trace file agree. */
  #ids = { trace_id: '', span_id: '' }
  #queued = 0

  constructor({ url, headers, serviceName, content, timeoutMs }: OtlpConfig, warn: Warn) {
    // The rest of the URL may be a secret, and so may whatever the receiver answers.
    this.#lost = (reason) => warn(`Spans for ${new URL(url).origin} are being lost (${reason}). Check the receiver.`)
    this.#withContent = content
    const proxy = proxyFor(new URL(url))
    const httpAgentOptions = proxy
      ? { keepAlive: true, proxyEnv: { HTTP_PROXY: proxy, HTTPS_PROXY: proxy } }
      : undefined
    const exporter = this.#watched(new OTLPTraceExporter({ url, headers, timeoutMillis: timeoutMs, httpAgentOptions }))
    this.#provider = new TracerProvider({
      resource: resourceFromAttributes({ 'service.name': serviceName }),
      idGenerator: { generateTraceId: () => this.#ids.trace_id, generateSpanId: () => this.#ids.span_id },
      spanProcessors: [new BatchSpanProcessor({ exporter, maxQueueSize: MAX_QUEUE, scheduledDelayMillis: 1000 })],
    })
    this.#tracer = this.#provider.getTracer('@sluice/integrations')
  }

  write(event: TraceEvent, opening?: TraceEvent): void {
    const { duration_ms: duration, trace_id: traceId, parent_span_id: spanId, timestamp } = event
    if (duration === undefined) return
    if (this.#queued >= MAX_QUEUE) return this.#lost('it takes them too slowly')
    this.#queued++
    this.#ids = event

    const { name, kind, attributes } = describeSpan(event, opening?.input, this.#withContent)
    const parent = spanId && trace.setSpanContext(ROOT_CONTEXT, { traceId, spanId, traceFlags: TraceFlags.SAMPLED })
    const startTime = new Date(opening?.timestamp ?? Date.parse(timestamp) - duration)
    const span = this.#tracer.startSpan(name, { kind, attributes, startTime }, parent || ROOT_CONTEXT)
    const message = this.#withContent ? event.error : undefined
    if (event.status === 'failed') span.setStatus({ code: SpanStatusCode.ERROR, message })
    span.end(new Date(timestamp))
  }

  flush(): Promise<void> {
    return this.#provider.forceFlush().catch(() => this.#lost('the export failed'))
  }

  close(): Promise<void> {
    return this.#provider.shutdown().catch(() => this.#lost('the export failed'))
  }

  /** The SDK reports failures only to a logger that is global. */
  #watched(exporter: SpanExporter): SpanExporter {
    return {
      shutdown: () => exporter.shutdown(),
      export: (spans, done) => {
        this.#queued -= spans.length
        exporter.export(spans, (result) => {
          const { code = 'no answer' } = (result.error ?? {}) as { code?: string | number }
          if (result.code) this.#lost(typeof code === 'number' ? `HTTP ${code}` : code)
          done(result)
        })
      },
    }
  }
}
