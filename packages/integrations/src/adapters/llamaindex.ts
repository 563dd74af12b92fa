import * as llamaindex from 'llamaindex'
import type { Usage } from '../events.ts'
import type { Installation } from '../installation.ts'
import { copiesOf } from './copies.ts'

type Manager = typeof llamaindex.Settings.callbackManager
type Listen = (...args: Parameters<Manager['on']>) => void
/** One link in the chain of calls that led to an event. */
type Caller = { id: string; caller: unknown; parent: Caller | null }

export function install(installation: Installation): void {
  for (const { Settings } of copiesOf('llamaindex', llamaindex)) {
    const manager = Settings.callbackManager
    if (installation.probe('Settings.callbackManager.on', manager?.on)) listen(installation, manager)
  }
}

function listen(installation: Installation, manager: Manager): void {
  const { tracker } = installation
  const subscribe: Listen = (name, handler) => {
    const hook = installation.hook(name, handler)
    manager.on(name, hook)
    installation.onRemove(() => manager.off(name, hook))
  }
  const on = subscribe as Manager['on']
  const agentOf = (link: Caller | null): Caller | undefined =>
    link ? (tracker.placeOf(link.id) ? link : agentOf(link.parent)) : undefined
  // A tool that throws has no closing event, so it is known to have failed once its agent moves on.
  const unanswered = new WeakMap<Caller, string[]>()
  const failUnanswered = (agent: Caller): void => {
    for (const key of unanswered.get(agent)?.splice(0) ?? []) tracker.end(key, { error: 'The tool failed.' })
  }

  on('agent-start', ({ reason }) => {
    if (!reason) return
    // It comes once for each step.
    tracker.startAgent(reason.id, reason.caller?.constructor.name, { parent: agentOf(reason.parent)?.id })
    failUnanswered(reason)
  })
  on('agent-end', ({ reason }) => reason && tracker.endAgent(reason.id))
  on('llm-start', ({ reason, detail }) => {
    const agent = agentOf(reason)
    const model = (agent?.caller as { llm?: llamaindex.LLM } | undefined)?.llm?.metadata.model
    tracker.start('model_request', detail.id, { parent: agent?.id, model })
  })
  on('llm-end', ({ detail }) => tracker.end(detail.id, { usage: usageOf(detail.response.raw) }))
  on('llm-tool-call', ({ reason, detail: { toolCall } }) => {
    const agent = agentOf(reason)
    const key = `${agent?.id} ${toolCall.id}`
    const call = { tool_name: toolCall.name, tool_call_id: toolCall.id, input: toolCall.input }
    tracker.start('tool_use', key, { ...call, parent: agent?.id })
    if (agent) unanswered.set(agent, [...(unanswered.get(agent) ?? []), key])
  })
  on('llm-tool-result', ({ reason, detail: { toolCall, toolResult } }) => {
    tracker.end(`${agentOf(reason)?.id} ${toolCall.id}`, { output: toolResult.output })
  })
}

/** LlamaIndex passes on the provider's own response, or for a stream its chunks. */
function usageOf(raw: unknown): Usage | undefined {
  type Counted = { usage?: Record<string, number | undefined> } | null
  const responses: Counted[] = Array.isArray(raw) ? raw.map((chunk) => chunk.raw) : [raw]
  const usage = responses.findLast((response) => response?.usage)?.usage
  if (!usage) return undefined
  const { input_tokens = usage.prompt_tokens, output_tokens = usage.completion_tokens } = usage
  return { input_tokens, output_tokens }
}
