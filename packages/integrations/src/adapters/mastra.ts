import type { AnyExportedSpan, TracingEvent, UsageStats } from '@mastra/core/observability'
import { endingOf } from '../ending.ts'
import type { Installation } from '../installation.ts'
import { mastraListeners } from '../mastra-exporter.ts'
import type { RunTracker } from '../tracker.ts'

interface Attributes {
  model?: string
  provider?: string
  usage?: UsageStats
  toolCallId?: string
}

export function install(installation: Installation): void {
  const listener = installation.hook('exportTracingEvent', ({ type, exportedSpan: span }: TracingEvent) => {
    if (type === 'span_started') start(installation.tracker, span)
    if (type === 'span_ended') end(installation.tracker, span)
  })
  mastraListeners.add(listener)
  installation.onRemove(() => mastraListeners.delete(listener))
}

function start(tracker: RunTracker, span: AnyExportedSpan): void {
  const { id, parentSpanId: parent, input, entityName = span.entityId ?? span.name } = span
  const { model, provider, toolCallId = id } = (span.attributes ?? {}) as Attributes
  switch (span.type) {
    case 'agent_run':
    case 'workflow_run':
      return tracker.startAgent(id, entityName, { parent })
    // A generation and a step also hold tool calls. An inference is the request alone.
    case 'model_inference':
      return tracker.start('model_request', id, { parent, model, provider })
    case 'tool_call':
    case 'mcp_tool_call':
      return tracker.start('tool_use', id, { parent, tool_name: entityName, tool_call_id: toolCallId, input })
    default:
      if (!span.isEvent) tracker.link(id, parent)
  }
}

function end(tracker: RunTracker, { id, output, errorInfo, attributes }: AnyExportedSpan): void {
  const { model, provider, usage: counts } = (attributes ?? {}) as Attributes
  const usage = counts && {
    input_tokens: counts.inputTokens,
    output_tokens: counts.outputTokens,
    cached_input_tokens: counts.inputDetails?.cacheRead,
  }
  tracker.end(id, { model, provider, usage, output, ...(errorInfo && endingOf(errorInfo)) })
}
