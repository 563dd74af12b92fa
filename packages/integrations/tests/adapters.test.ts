import { AsyncLocalStorage } from 'node:async_hooks'
import { setImmediate } from 'node:timers/promises'
import { beforeAll, describe, expect, it } from 'vitest'
import { agent, instrument, uninstrument } from '../src/index.ts'
import { ADD, prepareOpenAi, runAiSdk, runLangChain, runLlamaIndex, runMastra, runOpenAi } from './agents.ts'
import { record, tree } from './harness.ts'

const STEPS = ['  chat scripted 10/1', '  tool add', '  chat scripted 20/2']
const indent = (lines) => lines.map((line) => `  ${line}`)
const BROKEN = { ...ADD, execute: () => Promise.reject(new Error('no')) }

beforeAll(prepareOpenAi)

describe.each([
  ['ai-sdk', 'generating', runAiSdk, ['agent helper', ...STEPS]],
  ['ai-sdk', 'streaming', (tool) => runAiSdk(tool, undefined, 'streamText'), ['agent helper', ...STEPS]],
  ['langchain', 'in a graph', runLangChain, ['agent helper', ...STEPS]],
  ['openai-agents', 'in a task', runOpenAi, ['agent task', ...indent(['agent helper', ...STEPS])]],
  ['mastra', 'generating', runMastra, ['agent helper', ...STEPS]],
  ['llamaindex', 'chatting', runLlamaIndex, ['agent LLMAgent', ...STEPS]],
])('%s, %s', (name, _, start, expected) => {
  const run = (tool) => start(tool).finally(setImmediate)

  it('traces an agent that calls a tool, and nothing once uninstrumented', async () => {
    const events = await record()
    expect(await instrument(name)).toEqual([name])
    expect(await run()).toBe('done')
    expect(tree(events)).toEqual(expected)
    expect(events.find(({ type }) => type === 'tool_use')).toMatchObject({ input: { a: 1 }, framework: name })
    expect(events.find(({ type }) => type === 'tool_result').output).toBe('2')
    expect(new Set(events.map((event) => event.session_id)).size).toBe(1)

    const { length } = events
    uninstrument(name)
    expect(await run()).toBe('done')
    expect(events).toHaveLength(length)
  })

  it('with capture off records no argument, result or error text, in a fixed session', async () => {
    const events = await record()
    await instrument(name, { captureContent: false, sessionId: 'fixed' })
    await run()
    expect(tree(events)).toEqual(expected)
    await run({ ...ADD, execute: () => Promise.reject(new Error('secret')) })
    expect(events.filter((event) => 'input' in event || 'output' in event || event.session_id !== 'fixed')).toEqual([])
    expect(JSON.stringify(events)).not.toContain('secret')
  })

  it('keeps interleaved runs apart, each in the scope that started it', async () => {
    const events = await record()
    await instrument(name)
    await Promise.all(['one', 'two'].map((label) => agent(label, run)))
    const sessions = Object.values(Object.groupBy(events, (event) => event.session_id))
    expect(sessions.map((own) => tree(own))).toEqual(['one', 'two'].map((id) => [`agent ${id}`, ...indent(expected)]))
  })
})

it.each([
  ['ai-sdk', runAiSdk],
  ['langchain', runLangChain],
  ['openai-agents', runOpenAi],
  ['mastra', runMastra],
  ['llamaindex', runLlamaIndex],
])('shows a tool of %s that throws as failed', async (name, run) => {
  const events = await record()
  await instrument(name)
  await run(BROKEN).finally(setImmediate)
  expect(events.find(({ type }) => type === 'tool_result').status).toBe('failed')
})

it('covers LangChain runs from an async context that is older than the call to instrument', async () => {
  const elsewhere = AsyncLocalStorage.snapshot()
  const events = await record()
  await instrument('langgraph')
  await elsewhere(runLangChain)
  expect(tree(events)).toEqual(['agent helper', ...STEPS])
})

it('nests one framework under the tool call of another', async () => {
  const events = await record()
  await Promise.all([instrument('ai-sdk'), instrument('langchain')])
  await runLangChain({ ...ADD, execute: () => runAiSdk() })
  const inner = indent(indent(['agent helper', ...STEPS]))
  expect(tree(events)).toEqual(['agent helper', ...STEPS.slice(0, 2), ...inner, STEPS[2]])
})

it('passes options to the adapter', async () => {
  const events = await record()
  await instrument('ai-sdk', { fieldLimit: 100 })
  await runAiSdk({ ...ADD, execute: () => 'x'.repeat(500) })
  expect(events.find(({ type }) => type === 'tool_result').output).toHaveLength(100)
})

it('with capture off hides what runs under a call, and an error that leaves it', async () => {
  const events = await record()
  await Promise.all([instrument('langchain', { captureContent: false }), instrument('ai-sdk')])
  await runLangChain({ ...ADD, execute: () => runAiSdk() })
  await agent('outer', () => Promise.reject(new Error('secret'))).catch(() => {})
  expect(events.filter(({ type }) => type === 'tool_use')).toHaveLength(2)
  expect(JSON.stringify(events)).not.toMatch(/"input"|"output"|secret/)
  await runAiSdk()
  expect(events.findLast(({ type }) => type === 'tool_use').input).toEqual({ a: 1 })
})
