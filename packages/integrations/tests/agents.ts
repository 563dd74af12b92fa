// A real agent of each framework. Its model is scripted to call one tool, and then to answer.
import { realpathSync } from 'node:fs'
import { z } from 'zod'

Object.assign(process.env, {
  MASTRA_TELEMETRY_DISABLED: '1',
  LANGSMITH_TRACING: 'false',
  LANGCHAIN_TRACING_V2: 'false',
})

export const ADD = {
  name: 'add',
  description: 'Adds.',
  ...Object.fromEntries(['inputSchema', 'schema', 'parameters'].map((key) => [key, z.object({ a: z.number() })])),
  execute: async ({ a }) => String(a + 1),
}

export async function frameworks() {
  const [ai, langchain, openai] = await Promise.all([import('ai'), import('@langchain/core/tools'), openaiAgents()])
  return { ai, langchain, openai }
}

export async function scriptedModel(toolName, args) {
  const { MockLanguageModelV4 } = await import('ai/test')
  let step = 0
  const reply = () => {
    const isFirst = step++ === 0
    return {
      content: [
        isFirst
          ? { type: 'tool-call', toolCallId: 'c1', toolName, input: JSON.stringify(args) }
          : { type: 'text', text: 'done' },
      ],
      finishReason: { unified: isFirst ? 'tool-calls' : 'stop' },
      usage: { inputTokens: { total: step * 10 }, outputTokens: { total: step } },
      warnings: [],
    }
  }
  const doStream = async () => {
    const { content, ...end } = reply()
    const text = ['start', 'delta', 'end'].map((part) => ({ type: `text-${part}`, id: 't', delta: 'done' }))
    return { stream: ReadableStream.from([...(step === 1 ? content : text), { type: 'finish', ...end }]) }
  }
  return new MockLanguageModelV4({ modelId: 'scripted', doGenerate: async () => reply(), doStream })
}

export async function runAiSdk(tool = ADD, args = { a: 1 }, method = 'generateText') {
  const ai = await import('ai')
  const settings = { prompt: 'go', stopWhen: ai.isStepCount(3), telemetry: { functionId: 'helper' } }
  const model = await scriptedModel(tool.name, args)
  return (await ai[method]({ ...settings, model, tools: { [tool.name]: tool } })).text
}

export async function runLangChain(tool = ADD, args = { a: 1 }) {
  const { BaseChatModel } = await import('@langchain/core/language_models/chat_models')
  const { AIMessage } = await import('@langchain/core/messages')
  const { createReactAgent } = await import('@langchain/langgraph/prebuilt')
  let step = 0
  class Scripted extends BaseChatModel {
    _llmType() {
      return 'scripted'
    }
    getLsParams = () => ({ ls_model_name: 'scripted' })
    bindTools = () => this
    async _generate() {
      const tool_calls = step++ ? [] : [{ id: 'c1', name: tool.name, args }]
      const usage_metadata = { input_tokens: step * 10, output_tokens: step, total_tokens: step * 11 }
      return {
        generations: [{ text: 'done', message: new AIMessage({ content: 'done', tool_calls, usage_metadata }) }],
      }
    }
  }
  const tools = [(await import('@langchain/core/tools')).tool(tool.execute, tool)]
  const { messages } = await createReactAgent({ llm: new Scripted({}), tools, name: 'helper' }).invoke({
    messages: ['go'],
  })
  return messages.at(-1).content
}

let openaiReady
function openaiAgents() {
  openaiReady ??= import('@openai/agents').then((agents) => {
    // The default processor exports to OpenAI.
    agents.setTraceProcessors([])
    agents.setTracingDisabled(false)
    return agents
  })
  return openaiReady
}
export const prepareOpenAi = openaiAgents

export async function runOpenAi(tool = ADD, args = { a: 1 }) {
  const agents = await openaiAgents()
  let step = 0
  const create = async () => {
    const call = { id: 'c1', type: 'function', function: { name: tool.name, arguments: JSON.stringify(args) } }
    const message = { role: 'assistant', ...(step++ ? { content: 'done' } : { tool_calls: [call] }) }
    const usage = { prompt_tokens: step * 10, completion_tokens: step, total_tokens: step * 11 }
    return { id: `r${step}`, choices: [{ message }], usage }
  }
  const model = new agents.OpenAIChatCompletionsModel(
    { baseURL: 'scripted:', chat: { completions: { create } } },
    'scripted',
  )
  const helper = new agents.Agent({ name: 'helper', model, tools: [agents.tool(tool)] })
  return (await new agents.Runner({ workflowName: 'task' }).run(helper, 'go')).finalOutput
}

export async function runMastra(tool = ADD) {
  const { mastraExporter } = await import('../src/index.ts')
  const { Mastra } = await import('@mastra/core/mastra')
  const { Agent } = await import('@mastra/core/agent')
  const { createTool } = await import('@mastra/core/tools')
  const { Observability } = await import('@mastra/observability')
  const tools = { add: createTool({ id: 'add', ...tool }) }
  const model = await scriptedModel('add', { a: 1 })
  const helper = new Agent({ id: 'helper', name: 'helper', instructions: 'Help.', model, tools })
  const observability = new Observability({ configs: { main: { serviceName: 'app', exporters: [mastraExporter()] } } })
  return (await new Mastra({ agents: { helper }, observability, logger: false }).getAgent('helper').generate('go')).text
}

export async function runLlamaIndex(tool = ADD) {
  const llamaindex = await import('llamaindex')
  const installed = realpathSync(new URL('../node_modules/llamaindex', import.meta.url))
  const { wrapLLMEvent } = await import(`${installed}/../@llamaindex/core/decorator/dist/index.js`)
  let step = 0
  const llm = Object.assign(new llamaindex.ToolCallLLM(), {
    supportToolCall: true,
    metadata: { model: 'scripted', contextWindow: 4096 },
    // What its providers do with a decorator.
    chat: wrapLLMEvent(async () => {
      const options = step++ ? {} : { toolCall: [{ id: 'c1', name: 'add', input: { a: 1 } }] }
      const usage = { prompt_tokens: step * 10, completion_tokens: step }
      return { message: { role: 'assistant', content: 'done', options }, raw: { usage } }
    }),
  })
  const tools = [
    llamaindex.FunctionTool.from(tool.execute, { name: 'add', description: 'Adds.', parameters: ADD.schema }),
  ]
  return (await new llamaindex.LLMAgent({ llm, tools }).chat({ message: 'go' })).message.content
}
