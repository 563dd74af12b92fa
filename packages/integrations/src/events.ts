/** The trace file is a stored format. Add to it freely, and raise this only if a field changes its meaning. */
export const FORMAT_VERSION = 1

export interface Usage {
  input_tokens?: number | undefined
  output_tokens?: number | undefined
  /** The part of `input_tokens` that came from the provider's cache. */
  cached_input_tokens?: number | undefined
}

type Status = 'ok' | 'failed' | 'cancelled'

export interface SpanLink {
  trace_id: string
  span_id: string
}

/** What an event may say, besides where and when it happened. */
export interface Fields {
  parent_id?: string | undefined
  /** Spans of other traces that this agent continues. */
  links?: SpanLink[] | undefined
  model?: string | undefined
  provider?: string | undefined
  request_id?: string | undefined
  usage?: Usage | undefined
  tool_name?: string | undefined
  tool_call_id?: string | undefined
  hook_name?: string | undefined
  input?: unknown
  output?: unknown
  status?: Status | undefined
  error?: string | undefined
  duration_ms?: number | undefined
}

const ENDING = ['status', 'error', 'duration_ms'] as const

/** The fields that each type of event declares. */
export const SCHEMA = {
  agent_start: ['parent_id', 'input', 'links'],
  agent_end: ['parent_id', 'output', 'usage', ...ENDING, 'links'],
  model_request: ['model', 'provider', 'request_id'],
  model_response: ['model', 'provider', 'request_id', 'usage', ...ENDING],
  tool_use: ['tool_name', 'tool_call_id', 'input'],
  tool_result: ['tool_name', 'tool_call_id', 'output', ...ENDING],
  hook_triggered: ['hook_name'],
  hook_completed: ['hook_name', ...ENDING],
  human_wait: ['tool_name', 'tool_call_id', 'request_id', 'input'],
  human_input: ['tool_name', 'tool_call_id', 'request_id', 'output', ...ENDING],
  error: ['error'],
} as const satisfies Record<string, readonly (keyof Fields)[]>

export type EventType = keyof typeof SCHEMA

/** Each event that opens a span, and the event that closes it. */
export const CLOSING = {
  agent_start: 'agent_end',
  model_request: 'model_response',
  tool_use: 'tool_result',
  hook_triggered: 'hook_completed',
  human_wait: 'human_input',
} as const

export type OpeningType = keyof typeof CLOSING

export interface Envelope {
  v: typeof FORMAT_VERSION
  /** ISO 8601, in UTC. */
  timestamp: string
  type: EventType
  session_id: string
  agent_id: string
  user_id?: string | undefined
  trace_id: string
  /** The same on an opening event and its closing event. */
  span_id: string
  parent_span_id: string | undefined
  framework: string | undefined
  framework_version: string | undefined
  sluice_version: string
}

export type TraceEvent = Envelope & Fields & { [extra: `fw_${string}`]: unknown }

export interface Sink {
  /** Must not block. A closing event comes with the event that opened its span. */
  write(event: TraceEvent, opening?: TraceEvent): void
  flush?(): void | Promise<void>
  close?(): void | Promise<void>
}
