import * as agents from '@openai/agents'
import { parsedIfJson } from '../ending.ts'
import type { Usage } from '../events.ts'
import type { Installation } from '../installation.ts'
import type { Details, RunTracker } from '../tracker.ts'

type Span = agents.Span<agents.SpanData>

/** There is no way to remove one processor, so it goes quiet instead. */
export function install(installation: Installation): void {
  if (!installation.probe('addTraceProcessor', agents.addTraceProcessor)) return
  const spans = new Spans(installation.tracker)
  const start = installation.hook('onSpanStart', (span: Span) => spans.start(span))
  const end = installation.hook('onSpanEnd', (span: Span) => spans.end(span))
  const nothing = async (): Promise<void> => {}
  agents.addTraceProcessor({
    onTraceStart: nothing,
    onTraceEnd: nothing,
    onSpanStart: async (span) => start(span),
    onSpanEnd: async (span) => end(span),
    forceFlush: nothing,
    shutdown: nothing,
  })
  if (installation.probe('getCurrentSpan', agents.getCurrentSpan))
    installation.locate(() => agents.getCurrentSpan()?.spanId)
}

class Spans {
  readonly #tracker: RunTracker
  /** The turns in which the model made no span. Only OpenAI's own models and its AI SDK bridge make one. */
  readonly #silentTurns = new Set<string>()

  constructor(tracker: RunTracker) {
    this.#tracker = tracker
  }

  start(span: Span): void | Promise<void> {
    const { spanId: key, spanData: data } = span
    const parent = span.parentId ?? undefined
    const tracker = this.#tracker
    switch (data.type) {
      case 'task':
      case 'agent':
        // A task holds every agent that a run is handed to.
        return tracker.startAgent(key, data.name, { parent })
      case 'generation':
      case 'response':
        if (parent) this.#silentTurns.delete(parent)
        return tracker.start('model_request', key, { parent })
      case 'function':
        // The arguments are filled in just after the span starts.
        return Promise.resolve().then(() => {
          const input = data.input ? parsedIfJson(data.input) : undefined
          tracker.start('tool_use', key, { parent, tool_name: data.name, tool_call_id: key, input })
        })
      case 'guardrail':
        return tracker.start('hook_triggered', key, { parent, hook_name: data.name })
      default:
        if (data.type === 'turn') this.#silentTurns.add(key)
        return tracker.link(key, parent)
    }
  }

  end({ spanId: key, spanData: data, error }: Span): void {
    if (this.#silentTurns.delete(key) && data.type === 'turn' && data.usage) {
      this.#tracker.start('model_request', `${key} model`, { parent: key })
      this.#tracker.end(`${key} model`, { usage: usageOf(data.usage) })
    }
    this.#tracker.end(key, { ...resultOf(data), error: error?.message })
  }
}

function resultOf(data: agents.SpanData): Details {
  if (data.type === 'function') return { output: data.output }
  if (data.type === 'guardrail') return { extras: { triggered: data.triggered } }
  if (data.type === 'generation') return { model: data.model, usage: usageOf(data.usage ?? data.output?.[0]?.usage) }
  if (data.type !== 'response') return {}
  return { model: data._response?.model, request_id: data.response_id, usage: usageOf(data._response?.usage) }
}

/** The Responses API and Chat Completions name their counts differently. */
function usageOf(usage: Record<string, unknown> | undefined): Usage | undefined {
  if (!usage) return undefined
  const { input_tokens, prompt_tokens, output_tokens, completion_tokens } = usage as Record<string, number | undefined>
  return { input_tokens: input_tokens ?? prompt_tokens, output_tokens: output_tokens ?? completion_tokens }
}
