import { withoutContent } from './build-event.ts'
import { TelemetryConfig } from './config.ts'
import type { Sink } from './events.ts'
import { flushAtExit } from './exit.ts'
import { fail, isAbort, messageOf, once, type Warn, warn } from './failures.ts'
import { FileSink } from './sinks/file.ts'
import { loadOtlpSink } from './sinks/load-otlp.ts'
import { isExportDisabled } from './sinks/otel-variables.ts'

export interface TracingOptions extends TelemetryConfig {
  /** A sink of your own, besides the others. */
  sink?: Sink
  /** By default, a sink's failure is a process warning. */
  onWarning?: Warn
}

export interface Tracing extends AsyncDisposable {
  flush(): Promise<void>
  close(): Promise<void>
}

/** Each open trace. One that has an owner gets the events of frameworks, but not those of another owner. */
const traces = new Map<Sink, object | undefined>()

export const publish: Sink['write'] = (event, opening) => {
  for (const trace of traces.keys()) trace.write(event, opening)
}

export function publishAs(source: object): Sink['write'] {
  return (event, opening) => {
    for (const [trace, owner = source] of traces) if (owner === source) trace.write(event, opening)
  }
}

/** Sends every event of this process to the given sinks, until it is closed. */
export function startTracing(options: TracingOptions): Promise<Tracing> {
  return openTrace(options, undefined)
}

export async function openTrace(options: TracingOptions, owner: object | undefined): Promise<Tracing> {
  const { sink, onWarning = warn, ...config } = options
  const { file, otlp, captureContent = true } = TelemetryConfig.parse(config)
  const sinks: Sink[] = []
  if (otlp && !isExportDisabled()) sinks.push(new (await loadOtlpSink())(otlp, once(onWarning)))
  if (file) sinks.push(new FileSink(file, once(onWarning)))
  // Last, because only this one can be cancelled.
  if (sink) sinks.push(sink)

  const trace = combine(sinks, once(onWarning))
  const { write } = trace
  if (!captureContent)
    trace.write = (event, opening) => write(withoutContent(event), opening && withoutContent(opening))
  const forget = flushAtExit(trace)
  traces.set(trace, owner)
  const close = async (): Promise<void> => {
    forget()
    if (traces.delete(trace)) await trace.close()
  }
  return { flush: trace.flush, close, [Symbol.asyncDispose]: close }
}

/** One sink's failure does not reach the others. */
function combine(sinks: Sink[], tell: Warn): Pick<Sink, 'write'> & Pick<Tracing, 'flush' | 'close'> {
  const failed = (error: unknown): void => {
    if (isAbort(error)) throw error
    fail(`A trace sink failed: ${messageOf(error)}`, tell)
  }
  const each = (method: 'flush' | 'close') => async (): Promise<void> => {
    await Promise.all(sinks.map((sink) => Promise.try(() => sink[method]?.()).catch(failed)))
  }
  const write: Sink['write'] = (event, opening) => {
    for (const sink of sinks) {
      try {
        sink.write(event, opening)
      } catch (error) {
        failed(error)
      }
    }
  }
  return { write, flush: each('flush'), close: each('close') }
}
