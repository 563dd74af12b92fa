import { AsyncLocalStorage } from 'node:async_hooks'
import { BaseCallbackHandler, type CallbackHandlerMethods } from '@langchain/core/callbacks/base'
import * as managers from '@langchain/core/callbacks/manager'
import { type AIMessage, ToolMessage } from '@langchain/core/messages'
import type { ChatGeneration, LLMResult } from '@langchain/core/outputs'
import * as singletons from '@langchain/core/singletons'
import { endingOf, parsedIfJson } from '../ending.ts'
import type { Usage } from '../events.ts'
import type { Installation } from '../installation.ts'
import { patch } from '../patch.ts'
import { surroundingPlace } from '../surroundings.ts'
import type { RunTracker } from '../tracker.ts'
import { copiesOf } from './copies.ts'

const HANDLER = 'sluice'

/**
 * `registerConfigureHook` keeps its hooks in the async context of whoever calls it, so it misses every run that starts
 * elsewhere, such as in a server's request handler. This adds the handler at the place where those hooks are applied.
 */
export function install(installation: Installation): void {
  const methods = BaseCallbackHandler.fromMethods(installation.hooks(callbacks(installation.tracker)))
  // In the background, a callback would run in another run's async context, and after the tool that it announces.
  const handler = Object.assign(methods, { name: HANDLER, awaitHandlers: true })

  for (const { CallbackManager } of copiesOf('@langchain/core/callbacks/manager', managers)) {
    if (!installation.probe('CallbackManager._configureSync', CallbackManager._configureSync)) continue
    const attach = installation.hook('configure', (manager: managers.CallbackManager = new CallbackManager()) => {
      if (!manager.handlers.some(({ name }) => name === HANDLER)) manager.addHandler(handler, true)
      return manager
    })
    const unpatch = patch(CallbackManager, '_configureSync', (original) => (...args) => {
      const manager = original.apply(CallbackManager, args)
      return attach(manager) ?? manager
    })
    installation.onRemove(unpatch)
  }
  followRuns(installation)
}

/** LangChain keeps an async context only once some entry points are imported, and turning it on changes how runs behave. */
function followRuns(installation: Installation): void {
  const currentRun = new AsyncLocalStorage<string | undefined>()
  for (const { AsyncLocalStorageProviderSingleton: provider } of copiesOf('@langchain/core/singletons', singletons)) {
    if (!installation.probe('runWithConfig', provider.runWithConfig)) continue
    const unpatch = patch(provider, 'runWithConfig', (original) => (config, callback, ...rest) => {
      const runId = config?.callbacks?.getParentRunId?.() ?? currentRun.getStore()
      return currentRun.run(runId, () => original.bind(provider)(config, callback, ...rest))
    })
    installation.onRemove(unpatch)
  }
  installation.locate(() => currentRun.getStore())
}

function callbacks(tracker: RunTracker): CallbackHandlerMethods {
  const standIn = (runId: string): string => `${runId} agent`
  const startRequest = (runId: string, parent: string | undefined, metadata: Record<string, unknown> = {}): void => {
    const { ls_model_name: model, ls_provider: provider } = metadata as Record<string, string | undefined>
    // A model that is called on its own is a run too.
    const isAlone = !tracker.placeOf(parent) && !surroundingPlace()
    if (isAlone) tracker.startAgent(standIn(runId), model)
    tracker.start('model_request', runId, { parent: isAlone ? standIn(runId) : parent, model, provider })
  }
  const failed = (error: Error, runId: string): void => {
    // LangGraph pauses for a person by throwing.
    const ending = error?.name === 'GraphInterrupt' ? ({ status: 'cancelled' } as const) : endingOf(error)
    for (const key of [runId, standIn(runId)]) tracker.end(key, ending)
  }

  return {
    // The fourth and last arguments are the parent and the name. LangChain's types give another order than its code.
    handleChainStart(chain, _inputs, runId, parent, _tags, _metadata, _runType, name) {
      const isAgent = !tracker.placeOf(parent) || chain.id.includes('pregel')
      if (isAgent) tracker.startAgent(runId, name ?? chain.id.at(-1), { parent })
      else tracker.link(runId, parent)
    },
    handleChainEnd: (_outputs, runId) => tracker.end(runId),
    handleChainError: failed,
    handleLLMStart: (_llm, _prompts, runId, parent, _params, _tags, metadata) => startRequest(runId, parent, metadata),
    handleLLMEnd(result, runId) {
      for (const key of [runId, standIn(runId)]) tracker.end(key, { usage: usageOf(result) })
    },
    handleLLMError: failed,
    handleToolStart(tool, input, runId, parent, _tags, _metadata, name = tool.id.at(-1), callId = runId) {
      tracker.start('tool_use', runId, { parent, tool_name: name, tool_call_id: callId, input: parsedIfJson(input) })
    },
    handleToolEnd: (output, runId) =>
      tracker.end(runId, { output: ToolMessage.isInstance(output) ? output.content : output }),
    handleToolError: failed,
  }
}

function usageOf({ generations, llmOutput }: LLMResult): Usage {
  const message = (generations[0]?.[0] as ChatGeneration | undefined)?.message as AIMessage | undefined
  const usage = message?.usage_metadata
  return {
    input_tokens: usage?.input_tokens ?? llmOutput?.tokenUsage?.promptTokens,
    output_tokens: usage?.output_tokens ?? llmOutput?.tokenUsage?.completionTokens,
    cached_input_tokens: usage?.input_token_details?.cache_read,
  }
}
