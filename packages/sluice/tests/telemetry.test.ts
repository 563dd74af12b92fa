import { dirname } from 'node:path'
import { agent, instrument, uninstrument } from '@sluice/integrations'
import { expect, it, onTestFinished } from 'vitest'
import { ADD, frameworks, runAiSdk, runLlamaIndex, scriptedModel } from '../../integrations/tests/agents.ts'
import { attributesOf, readTrace, setEnv, startReceiver, tempFile, tree } from '../../integrations/tests/harness.ts'
import { createSluice, defineTool, z } from '../src/index.ts'

const tools = [defineTool({ name: 'save', description: 'Saves.', parameters: z.object({}), execute: () => 'saved' })]
const code = 'return await tools.save({})'

it('shows a turn, its requests, its program, the inner call and the wait as one tree, in both sinks', async () => {
  const [file, { url, spans }] = [tempFile(), await startReceiver()]
  const model = await scriptedModel('run_code', { code, description: 'Save' })
  const sluice = await createSluice({ tools, model, policy: { ask: ['save'] }, telemetry: { file, otlp: { url } } })
  sluice.ctx.on('approval/request', async () => 'allowed-once')
  await (await sluice.ctx.agents.create({ scope: sluice.ctx })).send('go')
  await sluice.dispose()

  const program = ['  tool run_code', '    tool save', '      wait allowed-once']
  expect(tree(readTrace(file))).toEqual(['agent main', '  chat scripted 10/1', ...program, '  chat scripted 20/2'])
  const parentOf = (span) => spans.find(({ spanId }) => spanId === span.parentSpanId)?.name
  expect(Object.fromEntries(spans.map((span) => [span.name, parentOf(span)]))).toEqual({
    'invoke_agent main': undefined,
    'chat scripted': 'invoke_agent main',
    'execute_tool run_code': 'invoke_agent main',
    'execute_tool save': 'execute_tool run_code',
    'await_approval save': 'execute_tool save',
  })
  expect(new Set(spans.map(({ traceId }) => traceId)).size).toBe(1)
})

it('traces a call that waits for a person as paused, and not as an error', async () => {
  const file = tempFile()
  const sluice = await createSluice({ tools, policy: { ask: ['save'] }, telemetry: { file } })
  await sluice.run(code)
  await sluice.dispose()
  expect(readTrace(file).filter((event) => event.error)).toEqual([])
  expect(
    readTrace(file)
      .filter((event) => event.fw_paused && event.status)
      .map((event) => event.tool_name),
  ).toEqual(['save', 'run_code'])
})

it('keeps a paused run and its resumption in one session, and another instance out of the file', async () => {
  const file = tempFile()
  const sluice = await createSluice({ tools, policy: { ask: ['save'] }, telemetry: { file } })
  await using other = await createSluice({ tools, telemetry: { file: tempFile() } })
  await other.run(code)
  const { runId } = await sluice.run(code)
  await sluice.approve(runId)
  await sluice.resume(runId)
  await sluice.dispose()
  const events = readTrace(file)
  expect(new Set(events.map((event) => event.session_id))).toEqual(new Set([runId]))
  expect(events.filter(({ type }) => type === 'agent_end').map((event) => event.fw_outcome)).toEqual(['paused', 'ok'])
})

it('listens to nothing unless configured, and names a bad key without its value', async () => {
  await using sluice = await createSluice()
  expect(sluice.ctx.events._hooks['session/event'] ?? []).toEqual([])
  const { message } = await createSluice({ telemetry: { otlp: { url: 'secret' } } }).catch((error) => error)
  expect(message).toContain('telemetry.otlp.url')
  expect(message).not.toContain('secret')
})

it('links each later attempt to the first, in another instance too, and names the tool and only the id of the user', async () => {
  const [file, { url, spans }] = [tempFile(), await startReceiver()]
  setEnv('SLUICE_HOME', dirname(file))
  const config = { tools, store: 'sqlite', policy: { ask: ['save'] }, telemetry: { file, otlp: { url } } }
  const first = await createSluice(config)
  const user = { id: 'ann', groups: ['claim'], email: 'claim' }
  const { runId } = await agent('desk', () => first.run(`await tools.save({}); ${code}`, { user }))
  await first.dispose()
  const second = await createSluice(config)
  for (const _ of [1, 2]) await second.approve(runId).then(() => second.resume(runId))
  await second.dispose()

  const [began, ...resumed] = spans.filter(({ name }) => name === 'invoke_agent program')
  const link = { traceId: began.traceId, spanId: began.spanId }
  expect([began.links, ...resumed.map(({ links }) => links)]).toMatchObject([undefined, [link], [link]])
  const waits = readTrace(file).filter(({ type }) => type.startsWith('human_'))
  expect(new Set(waits.map((event) => event.tool_name))).toEqual(new Set(['save']))
  expect(spans.filter(({ name }) => name === 'await_approval save').length).toBeGreaterThan(1)
  const own = spans.filter(({ name }) => name !== 'invoke_agent desk')
  expect(new Set(own.map((span) => attributesOf(span)['user.id']))).toEqual(new Set(['ann']))
  expect(JSON.stringify([spans, readTrace(file)])).not.toContain('claim')
})

it("with capture off records nothing that a turn's user, model or tools said", async () => {
  const file = tempFile()
  const model = await scriptedModel('run_code', { code: 'await tools.save({}); throw "secret"', description: 'Save' })
  const policy = { ask: [{ tool: 'save', reason: 'secret' }] }
  const sluice = await createSluice({ tools, model, policy, telemetry: { file, captureContent: false } })
  sluice.ctx.on('approval/request', async () => 'allowed-once')
  await (await sluice.ctx.agents.create({ scope: sluice.ctx, user: { id: 'ann' } })).send('secret')
  await sluice.dispose()
  const events = readTrace(file)
  expect(events.find(({ type }) => type === 'human_input')).toMatchObject({ fw_outcome: 'allowed-once' })
  expect(events.filter((event) => event.user_id !== 'ann')).toEqual([])
  expect(JSON.stringify(events)).not.toMatch(/secret|saved|done/)
})

it.each([
  ['ai-sdk', runAiSdk],
  ['llamaindex', runLlamaIndex],
])('records no content of a program that %s calls with capture off', async (name, run) => {
  const file = tempFile()
  const sluice = await createSluice({ tools, telemetry: { file } })
  onTestFinished(() => void uninstrument())
  await instrument(name, { captureContent: false })
  await run({ ...ADD, execute: async () => (await sluice.run(code)).value })
  await sluice.dispose()
  expect(readTrace(file).filter((event) => event.tool_name === 'save')).toHaveLength(2)
  expect(JSON.stringify(readTrace(file))).not.toMatch(/"input"|saved/)
})

it('records no content of a program that a LangChain tool runs outside any agent, with capture off', async () => {
  const file = tempFile()
  const sluice = await createSluice({ tools, telemetry: { file } })
  onTestFinished(() => void uninstrument())
  await instrument('langchain', { captureContent: false })
  const [{ langchain }, runCode] = await Promise.all([frameworks(), sluice.asTool()])
  await langchain.tool(runCode.execute, runCode).invoke({ code, description: 'Save' })
  await sluice.dispose()
  expect(readTrace(file).filter((event) => event.tool_name === 'save')).toHaveLength(2)
  expect(JSON.stringify(readTrace(file))).not.toMatch(/"input"|saved/)
})
