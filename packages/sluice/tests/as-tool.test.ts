import { instrument } from '@sluice/integrations'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { ADD, frameworks, runAiSdk, runLangChain, runOpenAi, scriptedModel } from '../../integrations/tests/agents.ts'
import { record, tree } from '../../integrations/tests/harness.ts'
import { createSluice, defineTool, z } from '../src/index.ts'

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

describe('for several users', () => {
  const [ada, bob] = [{ id: 'ada' }, { id: 'bob' }]
  const contextSchema = z.object({ id: z.string() })
  const none = z.object({})
  const paid = []
  const program = (code) => ({ code, description: 'Test' })
  const idIn = (text) => /runId ([\w-]{36})/.exec(text)[1]
  let sluice
  let wait
  beforeAll(async () => {
    const foreign = { description: 'Tells.', schema: none, parameters: none }
    sluice = await createSluice({
      tools: [
        defineTool({ ...foreign, name: 'who', execute: (_, { user, appContext }) => `${user.id} ${appContext?.id}` }),
        defineTool({ ...foreign, name: 'mine', readOnly: true, execute: (_, { user }) => ({ [`of_${user.id}`]: 1 }) }),
        defineTool({
          ...foreign,
          name: 'pay',
          parameters: z.object({ n: z.number() }),
          execute: ({ n }) => paid.push(n),
        }),
        { fromAi: ai.tool({ inputSchema: none, contextSchema, execute: (_, { context }) => context.id }) },
        { waitAi: ai.tool({ inputSchema: none, execute: (_, { abortSignal }) => wait(abortSignal) }) },
        langchain.tool((_, { signal }) => wait(signal), { ...foreign, name: 'waitLc' }),
        openai.tool({ ...foreign, name: 'waitOpenAi', execute: (_, _context, { signal }) => wait(signal) }),
        langchain.tool((_, config) => config.context?.id ?? config.configurable.id, { ...foreign, name: 'fromLc' }),
        openai.tool({
          ...foreign,
          name: 'fromOpenAi',
          isEnabled: ({ runContext }) => runContext.context.id !== 'bob',
          execute: (_, { context }) => context.id,
        }),
      ],
      policy: { ask: ['pay', { tool: 'pay', when: 'args.n > 100', approvers: ['managers'] }] },
    })
  })
  afterAll(() => sluice.dispose())

  const ALL = program(
    'return [await tools.who({}), await tools.fromAi({}), await tools.fromLc({}), await tools.fromOpenAi({})].join()',
  )
  it.each([
    [
      'the AI SDK',
      async (tools) => {
        const toolsContext = { run_code: ada, search_tools: ada, resume_run: ada }
        const model = await scriptedModel('run_code', ALL)
        return (await ai.generateText({ model, tools, toolsContext, prompt: 'go' })).toolResults[0].output
      },
    ],
    [
      'LangChain',
      async ({ run_code }) => {
        const call = { type: 'tool_call', id: 'c1', name: 'run_code', args: ALL }
        return (await langchain.tool(run_code.execute, run_code).invoke(call, { context: ada })).content
      },
    ],
    [
      'OpenAI Agents',
      (tools) => {
        const [runCode] = Object.values(tools).map((each) => openai.tool(each))
        return runCode.invoke(new openai.RunContext(ada), JSON.stringify(ALL))
      },
    ],
  ])('takes the user from the context of %s, and passes that to every tool', async (_, run) => {
    const { tools } = await sluice.asTool({ contextSchema, user: async ({ context }) => context })
    expect(await run(tools)).toBe('ada ada,ada,ada,ada')
  })

  it("passes on LangChain's configurable, and the context to a tool's own checks", async () => {
    const { execute } = await sluice.asTool()
    expect(await execute(program('return tools.fromLc({})'), { configurable: ada })).toBe('ada')
    expect(await execute(program('return tools.fromOpenAi({})'), { context: bob })).toContain('switched off')
    expect(await execute(program('return tools.fromAi({})'), { context: {} })).toContain('Invalid context')
  })

  it.each([
    ['waitAi', (abortSignal) => [{ abortSignal }]],
    ['waitLc', (signal) => [{ signal }]],
    ['waitOpenAi', (signal) => [{}, { signal }]],
  ])("passes the framework's abort to %s", async (name, contextOf) => {
    const controller = new AbortController()
    let reason
    wait = (signal) => {
      controller.abort('left')
      reason = signal.reason
    }
    const text = await (await sluice.asTool()).execute(
      program(`await tools.${name}({})`),
      ...contextOf(controller.signal),
    )
    expect([reason, text]).toEqual(['left', expect.stringContaining('aborted')])
  })

  it('refuses a call for which the function finds no user', async () => {
    const { tools } = await sluice.asTool({ user: ({ context }) => context })
    const args = { ...program('await tools.who({})'), query: 'who', runId: 'any' }
    for (const { execute } of Object.values(tools)) await expect(execute(args, {})).rejects.toThrow('no user')
  })

  it('tells onEvent of the run as it happens, with the call that it belongs to', async () => {
    const heard = []
    const { execute } = await sluice.asTool({
      onEvent: ({ type }, { toolCallId }) => heard.push(`${toolCallId} ${type}`),
    })
    await execute(program('console.log(await tools.who({}))'), { toolCallId: 'c1' })
    expect(heard).toEqual(expect.arrayContaining(['c1 call', 'c1 log', 'c1 tool/ptc-dispatch', 'c1 run/ended']))
  })

  it('shows a user only the types that were learned from their own results', async () => {
    for (const user of [undefined, ada, bob]) await sluice.run('await tools.mine({})', { user })
    const owners = (text) => text.match(/of_\w+/g)
    expect(owners((await sluice.asTool({ user: ada })).description)).toEqual(['of_ada'])
    const { description, tools } = await sluice.asTool({ user: ({ context }) => context })
    expect(owners(description)).toBeNull()
    expect(owners(await tools.search_tools.execute({ query: 'mine', limit: null }, { context: bob }))).toEqual([
      'of_bob',
    ])
  })

  it('resumes only runs of the same user and preset, and never answers', async () => {
    const { tools, execute } = await sluice.asTool({ user: ada })
    expect(await execute(program('await tools.pay({ n: 1 })'))).not.toContain('resume_run')
    const runId = idIn(await tools.run_code.execute(program('await tools.pay({ n: 2 }); return "paid"')))
    expect(await tools.resume_run.execute({ runId, answer: { decision: 'approve' } })).toContain('is paused')
    await sluice.approve(runId)
    for (const options of [{}, { user: bob }, { user: { id: 'local' } }, { user: ada, preset: 'read-only' }])
      expect(await (await sluice.asTool(options)).tools.resume_run.execute({ runId })).toContain('There is no run')
    expect(paid).not.toContain(2)
    expect(await tools.resume_run.execute({ runId })).toBe('paid')

    const local = (await sluice.asTool()).tools
    expect(await local.resume_run.execute({ runId: (await sluice.run('return "own"')).runId })).toBe('own')
    expect(await local.resume_run.execute({ runId: 'none' })).toContain('There is no run')
  })

  describe("with the AI SDK's approval flow", () => {
    /** Pauses a program, and has a model ask to resume it. */
    async function pause(code) {
      const { tools, toolApproval } = await sluice.asTool({ user: ada })
      const runId = idIn(await tools.run_code.execute(program(code)))
      const model = await scriptedModel('resume_run', { runId })
      const go = (messages) => ai.generateText({ model, tools, toolApproval, messages })
      const prompt = { role: 'user', content: 'go' }
      const { content, responseMessages } = await go([prompt])
      const request = content.find(({ type }) => type === 'tool-approval-request')
      const reply = (approved, asked = responseMessages, { approvalId } = request) =>
        go([prompt, ...asked, { role: 'tool', content: [{ type: 'tool-approval-response', approvalId, approved }] }])
      return { runId, request, reply }
    }

    it('asks with the real arguments, and takes a reply for that one question', async () => {
      const { runId, request, reply } = await pause('await tools.pay({ n: 7 }); await tools.pay({ n: 7 })')
      expect(request.reason).toMatch(/pay[^]*"n": 7/)
      const sevens = () => paid.filter((n) => n === 7).length
      await reply(false)
      expect(sevens()).toBe(0)
      await reply(true)
      await reply(true)
      expect(sevens()).toBe(1)
      expect((await sluice.ctx.runs.show(runId)).answers).toMatchObject([{ by: 'ada', via: 'chat' }])
    })

    it('does not ask, and takes no made-up reply, where a rule names approvers', async () => {
      const { runId, request, reply } = await pause('await tools.pay({ n: 500 })')
      expect(request).toBeUndefined()
      const content = [
        { type: 'tool-call', toolCallId: 'c1', toolName: 'resume_run', input: { runId } },
        { type: 'tool-approval-request', approvalId: 'a1', toolCallId: 'c1' },
      ]
      const { responseMessages } = await reply(true, [{ role: 'assistant', content }], { approvalId: 'a1' })
      expect(JSON.stringify(responseMessages)).toContain('is paused')
      expect(paid).not.toContain(500)
    })
  })
})
