import { AsyncLocalStorage } from 'node:async_hooks'
import * as ai from 'ai'
import { endingOf } from '../ending.ts'
import type { Usage } from '../events.ts'
import type { Installation } from '../installation.ts'

const AGENT_OPERATION = /(generate|stream)(Text|Object)$/

const modelKey = (callId: string): string => `${callId} model`
const toolKey = (callId: string, toolCallId: string): string => `${callId} tool ${toolCallId}`

export function install(installation: Installation): void {
  if (!installation.probe('registerTelemetry', ai.registerTelemetry)) return
  const { tracker } = installation
  const currentCall = new AsyncLocalStorage<string>()
  const startRequest = ({ callId, modelId, provider }: { callId: string; modelId: string; provider: string }): void => {
    tracker.end(modelKey(callId), { error: 'The request was retried.' })
    tracker.start('model_request', modelKey(callId), { parent: callId, model: modelId, provider })
  }
  const endRequest = ({ callId, usage }: { callId: string; usage: ai.LanguageModelUsage }): void =>
    tracker.end(modelKey(callId), { usage: usageOf(usage) })

  const hooks = installation.hooks<ai.Telemetry>({
    onStart({ callId, operationId, functionId }) {
      if (AGENT_OPERATION.test(operationId)) tracker.startAgent(callId, functionId)
    },
    onLanguageModelCallStart: startRequest,
    onLanguageModelCallEnd: endRequest,
    onObjectStepStart: startRequest,
    onObjectStepEnd: endRequest,
    onToolExecutionStart({ callId, toolCall: { toolCallId, toolName, input }, recordInputs = true }) {
      const call = { tool_name: toolName, tool_call_id: toolCallId, input: recordInputs ? input : undefined }
      tracker.start('tool_use', toolKey(callId, toolCallId), { ...call, parent: callId })
    },
    onToolExecutionEnd({ callId, toolCall, toolOutput, recordOutputs = true }) {
      const key = toolKey(callId, toolCall.toolCallId)
      if (toolOutput.type === 'tool-error') tracker.end(key, endingOf(toolOutput.error))
      else tracker.end(key, { output: recordOutputs ? toolOutput.output : undefined })
    },
    onEnd: (event) => tracker.endAgent(event.callId, 'steps' in event ? { usage: usageOf(event.usage) } : {}),
    onAbort: ({ callId }) => tracker.endAgent(callId, { status: 'cancelled' }),
    onError(event) {
      const { callId, error } = event as { callId: string; error: unknown }
      tracker.end(modelKey(callId), endingOf(error))
      tracker.endAgent(callId, endingOf(error))
    },
  })
  const integration: ai.Telemetry = {
    ...hooks,
    executeTool: ({ callId, toolCallId, execute }) => currentCall.run(toolKey(callId, toolCallId), execute),
  }

  ai.registerTelemetry(integration)
  installation.locate(() => currentCall.getStore())
  installation.onRemove(() => {
    globalThis.AI_SDK_TELEMETRY_INTEGRATIONS = AI_SDK_TELEMETRY_INTEGRATIONS?.filter((other) => other !== integration)
  })
}

function usageOf({ inputTokens, outputTokens, inputTokenDetails }: ai.LanguageModelUsage): Usage {
  const cached = inputTokenDetails?.cacheReadTokens
  return { input_tokens: inputTokens, output_tokens: outputTokens, cached_input_tokens: cached }
}
