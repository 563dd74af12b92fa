import { type Attributes, SpanKind } from '@opentelemetry/api'
import type { TraceEvent } from '../events.ts'

interface SpanShape {
  name: string
  kind: SpanKind
  attributes: Attributes
}

/** The span that a closing event stands for, under OpenTelemetry's GenAI conventions. */
export function describeSpan(event: TraceEvent, input: unknown, withContent: boolean): SpanShape {
  const span = (operation: string, subject: string | undefined, attributes: Attributes): SpanShape => ({
    name: subject ? `${operation} ${subject}` : operation,
    kind: operation === 'chat' ? SpanKind.CLIENT : SpanKind.INTERNAL,
    attributes: {
      'gen_ai.operation.name': operation,
      'gen_ai.conversation.id': event.session_id,
      'gen_ai.agent.name': event.agent_id,
      // The conventions have both, and back ends differ in which they read.
      'user.id': event.user_id,
      'enduser.id': event.user_id,
      'gen_ai.usage.input_tokens': event.usage?.input_tokens,
      'gen_ai.usage.output_tokens': event.usage?.output_tokens,
      'gen_ai.usage.cache_read.input_tokens': event.usage?.cached_input_tokens,
      'error.type': event.status === 'failed' ? '_OTHER' : undefined,
      'sluice.framework': event.framework,
      'sluice.status': event.status,
      ...attributes,
    },
  })
  const tool = { 'gen_ai.tool.name': event.tool_name, 'gen_ai.tool.call.id': event.tool_call_id }

  switch (event.type) {
    case 'agent_end':
      return span('invoke_agent', event.agent_id, {})
    case 'model_response':
      return span('chat', event.model, { 'gen_ai.request.model': event.model, 'gen_ai.provider.name': event.provider })
    case 'tool_result':
      return span('execute_tool', event.tool_name, {
        ...tool,
        'gen_ai.tool.call.arguments': withContent ? asText(input) : undefined,
        'gen_ai.tool.call.result': withContent ? asText(event.output) : undefined,
      })
    case 'human_input':
      return span('await_approval', event.tool_name, {
        ...tool,
        'sluice.approval.outcome': asText(event.fw_outcome ?? (withContent ? event.output : undefined)),
      })
    default:
      return span('run_hook', event.hook_name, {})
  }
}

function asText(value: unknown): string | undefined {
  return typeof value === 'string' ? value : JSON.stringify(value)
}
