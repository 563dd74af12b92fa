import { ROOT_CONTEXT, type SpanContext, SpanStatusCode, TraceFlags, type Tracer, trace } from '@opentelemetry/api'
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http'
import { resourceFromAttributes } from '@opentelemetry/resources'
import {
  BatchSpanProcessor,
  type SpanExporter,
  TraceIdRatioBasedSampler,
  TracerProvider,
} from '@opentelemetry/sdk-trace'
import { proxyFor } from '@sluice/upstream/internal'
import type { OtlpConfig } from '../config.ts'
import type { Sink, TraceEvent } from '../events.ts'
import type { Warn } from '../failures.ts'
import { describeSpan } from './gen-ai.ts'
import * as variables from './otel-variables.ts'

type ExporterOptions = NonNullable<ConstructorParameters<typeof OTLPTraceExporter>[0]>

/** Exports a span for each closing event. Its provider is its own, so an application's OpenTelemetry is untouched. */
export class OtlpSink implements Sink {
  readonly #provider: TracerProvider
  readonly #tracer: Tracer
  readonly #withContent: boolean
  readonly #batching = variables.batching()
  readonly #lost: (reason: string) => void
  /** The SDK makes ids itself. It is handed those of the event, so that spans and the trace file agree. */
  #ids = { trace_id: '', span_id: '' }
  #queued = 0

  constructor(config: OtlpConfig, warn: Warn) {
    const { url, serviceName, content } = config
    // The rest of the URL may be a secret, and so may whatever the receiver answers.
    this.#lost = (reason) => warn(`Spans for ${new URL(url).origin} are being lost (${reason}). Check the receiver.`)
    this.#withContent = content
    this.#provider = new TracerProvider({
      resource: resourceFromAttributes({ ...variables.resourceAttributes(), 'service.name': serviceName }),
      // It decides by the trace's id, so a trace is exported whole or not at all.
      sampler: new TraceIdRatioBasedSampler(variables.sampleRatio()),
      spanLimits: variables.spanLimits(),
      idGenerator: { generateTraceId: () => this.#ids.trace_id, generateSpanId: () => this.#ids.span_id },
      spanProcessors: [new BatchSpanProcessor({ exporter: this.#watched(createExporter(config)), ...this.#batching })],
    })
    this.#tracer = this.#provider.getTracer('@sluice/integrations')
  }

  write(event: TraceEvent, opening?: TraceEvent): void {
    const { duration_ms: duration, trace_id: traceId, parent_span_id: parentId, timestamp } = event
    if (duration === undefined) return
    if (this.#queued >= this.#batching.maxQueueSize) return this.#lost('it takes them too slowly')
    this.#ids = event

    const { name, kind, attributes } = describeSpan(event, opening?.input, this.#withContent)
    const parent = parentId ? trace.setSpanContext(ROOT_CONTEXT, contextOf(traceId, parentId)) : ROOT_CONTEXT
    const links = event.links?.map((link) => ({ context: contextOf(link.trace_id, link.span_id) }))
    const startTime = new Date(opening?.timestamp ?? Date.parse(timestamp) - duration)
    const span = this.#tracer.startSpan(name, { kind, attributes, links, startTime }, parent)
    if (span.isRecording()) this.#queued++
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

function contextOf(traceId: string, spanId: string): SpanContext {
  return { traceId, spanId, traceFlags: TraceFlags.SAMPLED }
}

function createExporter({ url, headers: configured, timeoutMs }: OtlpConfig): SpanExporter {
  const { headers, compression, tls } = variables.connectionTo(url)
  const proxy = proxyFor(new URL(url))
  const options: ExporterOptions = {
    url,
    headers: { ...headers, ...configured },
    timeoutMillis: timeoutMs,
    compression: compression as ExporterOptions['compression'],
    httpAgentOptions: { keepAlive: true, ...tls, proxyEnv: { HTTP_PROXY: proxy, HTTPS_PROXY: proxy } },
  }
  // The constructor adds the environment's headers whatever the URL is, and has no option to stop that.
  const { env } = process
  process.env = {}
  try {
    return new OTLPTraceExporter(options)
  } finally {
    process.env = env
  }
}
