import { instrument } from '@sluice/integrations'
import { expect, it } from 'vitest'
import { ADD, frameworks, runAiSdk, runLangChain, runOpenAi } from '../../integrations/tests/agents.ts'
import { record, tree } from '../../integrations/tests/harness.ts'
import { createSluice, defineTool } from '../src/index.ts'

const { ai, langchain, openai } = await frameworks()
const code = 'return await tools.add({ a: 1 })'
const own = { name: 'add', description: 'Adds.', parameters: ADD.schema, execute: ADD.execute }

it.each([
  ['ai-sdk', runAiSdk],
  ['langchain', runLangChain],
  ['openai-agents', runOpenAi],
])('gives %s one trace, with the inner calls under its run_code call', async (name, run) => {
  const events = await record()
  await instrument(name)
  await using sluice = await createSluice({ tools: [defineTool(own)], telemetry: {} })
  const results = []
  const tool = await sluice.asTool({ onResult: ({ value }) => results.push(value) })
  expect(tool.description).toContain('Adds.')
  await run(tool, { code, description: 'Add' })

  expect(results).toEqual(['2'])
  expect(tree(events).join('\n')).toMatch(/\n( +)chat scripted 10\/1\n\1tool run_code\n\1 {2}tool add\n\1chat scripted/)
  expect(new Set(events.map((event) => event.trace_id)).size).toBe(1)
})

it.each([
  ['the AI SDK', { add: ai.tool({ inputSchema: ADD.schema, execute: ADD.execute }) }],
  ['LangChain', [langchain.tool(ADD.execute, ADD)]],
  ['OpenAI Agents', [openai.tool(own)]],
])('takes a tool of %s through the gate', async (_, tools) => {
  await using sluice = await createSluice({ tools })
  expect((await sluice.run(code)).value).toBe('2')
  expect((await sluice.run('await tools.add({ a: "x" })')).error.message).toContain('Invalid arguments')
  await using strict = await createSluice({ tools, policy: { ask: ['add'] } })
  expect((await strict.run(code)).status).toBe('paused')
})

it.each([
  ['the AI SDK', [{ add: ai.tool({ ...ADD, needsApproval: ({ a }) => a === 1 }) }]],
  ['OpenAI Agents', [openai.tool({ ...own, needsApproval: async (_, { a }) => a === 1 })]],
])('asks when a tool of %s would, whatever the policy allows', async (_, tools) => {
  await using sluice = await createSluice({ tools, policy: { allow: ['add'] } })
  expect((await sluice.run(code)).status).toBe('paused')
  expect((await sluice.run('return await tools.add({ a: 2 })')).value).toBe('3')
})

it('refuses a tool whose guardrails it could not apply', async () => {
  const tools = [openai.tool({ ...own, inputGuardrails: [{ name: 'check', run: async () => ({}) }] })]
  await expect(createSluice({ tools })).rejects.toThrow('guardrails')
})
