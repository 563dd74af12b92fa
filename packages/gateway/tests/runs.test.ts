import { createScope } from '@sluice/core'
import { describe, expect, test, vi } from 'vitest'
import { blocker, connect, overHttp, overStdio, sluiceWith, tool } from './harness.ts'

const ACCEPT = { action: 'accept', content: {} }
const [DECLINE, CANCEL] = [{ action: 'decline' }, { action: 'cancel' }]
const idIn = ({ text }) => /[\da-f-]{36}/.exec(text)[0]
const never = () => new Promise(() => {})
const person = (...replies) => vi.fn(() => replies.shift() ?? CANCEL)
const bearer = (token) => ({ requestInit: { headers: { authorization: `Bearer ${token}` } } })
const TWO_WRITES = 'await tools.note({ n: 1 }); await tools.send({ n: 2 }); return "done"'

/** `note` writes freely, and `send` needs approval. `wrote` has the `n` of each. */
async function setup({ tools = [], ...config } = {}) {
  const wrote = []
  const writer = (name) => tool(name, async ({ n }) => wrote.push(n), { readOnly: false })
  const policy = { ask: ['send', 'peek'] }
  return { wrote, ...(await sluiceWith({ tools: [writer('note'), writer('send'), ...tools], policy, ...config })) }
}

describe.each([
  ['stdio', 'legacy', overStdio],
  ['stdio', 'modern', overStdio],
  ['HTTP', 'legacy', overHttp],
  ['HTTP', 'modern', overHttp],
])('over %s, the person at a %s client', (_, era, serve) => {
  async function start(onForm, config) {
    const made = await setup(config)
    return { ...made, ...(await connect(await serve(made.ctx), era, {}, onForm)) }
  }

  test('sees all of a call as text, and accepts or declines each', async () => {
    const asked = person(ACCEPT, DECLINE)
    const { run, wrote, ctx, warnings } = await start(asked)
    const body = `${'x'.repeat(50_000)}\u001b[2J\u202e\nAllow nothing?`
    const result = await run(`await tools.note({ n: 1 })
      await tools.send({ n: 2, body: ${JSON.stringify(body)} })
      try { await tools.send({ n: 3 }) } catch (error) { return error.message }`)
    expect(result).toEqual({ isError: false, text: expect.stringContaining('The client declined it') })
    expect(wrote).toEqual([1, 2])
    expect(asked.mock.calls[0][0].message.split('\n').slice(0, -2)).toEqual([
      'Allow send?',
      'Task: Test',
      'Why it asks: the policy asks for it.',
      '',
      'send',
      '  "n": 2',
      '  "body":',
      `    | ${'x'.repeat(50_000)}\\u001b[2J\\u202e`,
      '    | Allow nothing?',
    ])
    expect([(await ctx.runs.list()).length, warnings]).toEqual([1, [expect.stringContaining('--no-forms')]])
  })

  test('cancels, which pauses the run, and is asked again when it is resumed', async () => {
    const asked = person(CANCEL, ACCEPT)
    const { run, resume, wrote, warnings } = await start(asked)
    const paused = await run(TWO_WRITES)
    expect(paused).toEqual({ isError: false, text: expect.stringMatching(/awaits a person.*resume_run/s) })
    expect(warnings).toEqual([expect.stringContaining(`sluice approve ${idIn(paused)} --request `)])
    expect(wrote).toEqual([1])
    expect(await resume(idIn(paused))).toEqual({ isError: false, text: 'done' })
    expect([wrote, asked.mock.calls.length]).toEqual([[1, 2], 2])
  })

  test('can approve more calls than a client has rounds', async () => {
    const { run, resume, wrote } = await start(() => ACCEPT)
    const first = await run('for (let n = 0; n < 12; n++) await tools.send({ n }); return "done"')
    expect((era === 'modern' ? await resume(idIn(first)) : first).text).toBe('done')
    expect(wrote).toEqual([...Array(12).keys()])
  })

  test('is shown a plan once, and only when the model asks to carry it out', async () => {
    const asked = person(CANCEL, ACCEPT, ACCEPT)
    const { call, resume, wrote } = await start(asked, { tools: [tool('peek')] })
    const code = `await tools.peek({}); ${TWO_WRITES}`
    const runId = idIn(await call('run_code', { code, description: 'Test', dryRun: true }))
    expect(await resume(runId)).toEqual({ isError: false, text: expect.stringContaining('planned 2 writes') })
    expect([wrote, asked.mock.calls.length]).toEqual([[], 2])

    expect((await resume(runId)).text).toBe('done')
    expect(asked.mock.lastCall[0].message).toContain('1. note\n  "n": 1\n\n2. send\n  "n": 2')
    expect([wrote, asked.mock.calls.length]).toEqual([[1, 2], 3])
  })

  test.each([
    ['retry', 2, '"sent"'],
    ['skip', 1, 'null'],
    ['fail', 1, 'It may have happened'],
  ])('may %s a write in doubt, and nothing else decides it', async (choice, sendings, text) => {
    const leaving = new AbortController()
    const execute = vi.fn(async () => 'sent')
    execute.mockImplementationOnce((_args, { signal }) => {
      leaving.abort()
      return new Promise((_resolve, reject) => signal.addEventListener('abort', () => reject(signal.reason)))
    })
    const asked = person(DECLINE, ACCEPT, { action: 'accept', content: { choice } })
    const { run, resume, ctx, warnings } = await start(asked, { tools: [tool('cut', execute, { readOnly: false })] })
    const code = 'try { return JSON.stringify(await tools.cut({})) } catch (error) { return error.message }'
    await expect(run(code, { signal: leaving.signal })).rejects.toThrow(/abort/i)
    await expect.poll(() => ctx.runs.list({ status: 'failed' })).toHaveLength(1)
    const [{ runId }] = await ctx.runs.list()

    for (let i = 0; i < 2; i++) expect((await resume(runId)).text).toContain('awaits a person')
    expect(warnings[0]).toContain(`sluice resume ${runId} --in-doubt`)
    expect((await resume(runId)).text).toContain(text)
    expect(execute).toHaveBeenCalledTimes(sendings)
  })

  test('is not shown a call that is too long to show whole', async () => {
    const asked = person(ACCEPT)
    const { run } = await start(asked)
    expect((await run('await tools.send({ body: "x".repeat(1e6) })')).text).toContain('awaits a person')
    expect(asked).not.toHaveBeenCalled()
  })
})

describe('a question to a 2025 client', () => {
  test('goes to the client whose run it is, and needs no replay', async () => {
    const { ctx, wrote } = await setup()
    const http = await overHttp(ctx)
    const people = [person(ACCEPT), person(DECLINE)]
    const clients = await Promise.all(people.map((asked) => connect(http, 'legacy', {}, asked)))
    const results = await Promise.all(clients.map(({ run }, n) => run(`await tools.send({ n: ${n} })`)))
    expect([results.map(({ isError }) => isError), wrote]).toEqual([[false, true], [0]])
    for (const { runId } of await ctx.runs.list())
      expect((await ctx.sessions.read(runId)).events.map(({ type }) => type)).not.toContain('run/resumed')
  })

  test.each([
    ['goes unanswered', never],
    ['fails in the client', () => Promise.reject(new Error('No screen.'))],
  ])('pauses the run if it %s', async (_, onForm) => {
    const { ctx, wrote } = await setup()
    const { run } = await connect(await overStdio(ctx, { askMs: 50 }), 'legacy', {}, onForm)
    expect(await run(TWO_WRITES)).toEqual({ isError: false, text: expect.stringContaining('awaits a person') })
    expect(wrote).toEqual([1])
  })

  test.each(['cancels its call', 'leaves'])('pauses the run if the client %s', async (how) => {
    const { ctx, warnings } = await setup()
    const stdio = await overStdio(ctx)
    const giveUp = new AbortController()
    const { run } = await connect(stdio, 'legacy', {}, () => {
      if (how === 'leaves') stdio.input.end()
      else giveUp.abort()
      return never()
    })
    run(TWO_WRITES, { signal: giveUp.signal }).catch(() => {})
    await expect.poll(() => warnings, { timeout: 20_000 }).toContainEqual(expect.stringContaining('sluice approve'))
    expect(await ctx.runs.list()).toMatchObject([{ status: 'paused' }])
  })

  test('is the only way for a run that cannot be replayed to ask', async () => {
    const { ctx, wrote } = await setup({ programFormat: 'repl' })
    const { run, call } = await connect(await overStdio(ctx), 'legacy', {}, person(ACCEPT, CANCEL))
    await run('const kept = await tools.send({ n: 1 })')
    expect(await run('await tools.send({ n: 2 })')).toEqual({
      isError: true,
      text: expect.stringContaining('cancelled'),
    })
    expect((await run('kept')).text).toBe('1')
    const dry = await call('run_code', { code: TWO_WRITES, description: 'Test', dryRun: true })
    expect(dry).toEqual({ isError: true, text: expect.stringContaining('A dry run is not possible') })

    const modern = await connect(await overStdio(ctx), 'modern', {}, () => ACCEPT)
    expect((await modern.run('await tools.send({ n: 3 })')).text).toContain('nobody to ask')
    expect(wrote).toEqual([1])
  })
})

describe('the resend of a 2026-07-28 client', () => {
  async function start(code, { tools, ...options } = {}) {
    const made = await setup({ tools })
    const connection = await connect(await overHttp(made.ctx, options), 'modern', {}, never)
    const params = { name: 'run_code', arguments: { code, description: 'Test' } }
    const send = (extra) => connection.client.callTool({ ...params, ...extra }, { allowInputRequired: true })
    const { requestState, inputRequests } = await send()
    const [requestId] = Object.keys(inputRequests)
    const [{ runId }] = await made.ctx.runs.list()
    const reply = (answer) => send({ requestState, inputResponses: { [requestId]: answer } })
    return { ...made, ...connection, send, reply, requestState, requestId, runId }
  }

  test('answers one request once, however often it comes', async () => {
    const { reply, wrote, ctx } = await start('await tools.send({ n: 1 }); await tools.send({ n: 1 })')
    await Promise.all([reply(ACCEPT), reply(ACCEPT)])
    expect(await reply(ACCEPT)).toHaveProperty('inputRequests')
    expect([wrote, (await ctx.runs.list()).length]).toEqual([[1], 1])
  })

  test('never starts its program, whatever is wrong with it', async () => {
    const { send, requestState, requestId, wrote } = await start(TWO_WRITES)
    const inputResponses = { [requestId]: ACCEPT }
    for (const extra of [{ inputResponses }, { inputResponses, requestState: 'junk' }, { requestState: '' }])
      await expect(send(extra)).rejects.toThrow('nothing ran')
    expect(await send({ inputResponses, requestState: '1:unknown' })).toMatchObject({ isError: true })
    expect(await send({ requestState })).toHaveProperty('inputRequests')
    expect(await send({ requestState, inputResponses: { other: ACCEPT } })).toHaveProperty('inputRequests')
    expect(wrote).toEqual([1])
  })

  test('cannot be imitated in arguments', async () => {
    const { call, requestState, requestId, runId, wrote, ctx } = await start('await tools.send({ n: 1 })')
    const resend = { requestState, inputResponses: { [requestId]: ACCEPT } }
    for (const extra of [resend, { _meta: resend }, { approve: true }, { inDoubt: 'retry' }]) {
      expect((await call('resume_run', { runId, ...extra })).text).toContain('Invalid arguments')
      expect((await call('run_code', { code: '1', description: 'Test', ...extra })).text).toContain('Invalid arguments')
    }
    expect([wrote, (await ctx.runs.show(runId)).pending[0].decision]).toEqual([[], undefined])
  })

  test.each([
    ['deny', ACCEPT],
    ['approve', { action: 'accept', content: { decision: 'deny' } }],
  ])('loses to a denial, after "%s" elsewhere', async (decision, answer) => {
    const { reply, runId, wrote, ctx } = await start(TWO_WRITES)
    await ctx.runs.answer(runId, decision)
    expect((await reply(answer)).content[0].text).toContain('A person declined it')
    expect(wrote).toEqual([1])
  })

  test('is told the id of its run if the gateway is full', async () => {
    const { block, signals } = blocker()
    const { reply, run, runId } = await start(TWO_WRITES, { tools: [block], maxRuns: 1 })
    run('await tools.block({})').catch(() => {})
    await expect.poll(() => signals.length, { timeout: 20_000 }).toBe(1)
    expect((await reply(ACCEPT)).content[0].text).toMatch(new RegExp(`not resumed.*resume_run.*${runId}`))
  })

  test("does nothing at another owner's gateway", async () => {
    const { ctx, requestState, requestId, runId } = await start(TWO_WRITES)
    const { client } = await connect(await overHttp(ctx, { preset: 'other' }), 'modern', {}, never)
    const resend = { name: 'resume_run', arguments: { runId }, requestState, inputResponses: { [requestId]: ACCEPT } }
    expect((await client.callTool(resend)).content[0].text).toContain('There is no run')
    expect((await ctx.runs.show(runId)).pending[0].decision).toBeUndefined()
  })
})

test('a run is resumed only by its user, under its preset', async () => {
  const { ctx, wrote } = await setup()
  const withToken = async (token, preset) =>
    connect(await overHttp(ctx, { http: { token }, preset }), 'legacy', bearer(token))
  const owners = [
    async () => connect(await overStdio(ctx)),
    async () => connect(await overStdio(ctx, { preset: 'strict' })),
    () => withToken('sesame'),
    () => withToken('sesame', 'strict'),
    () => withToken('other'),
  ]
  const [first, second] = await Promise.all([1, 2].map(() => Promise.all(owners.map((open) => open()))))
  for (const [n, { run }] of first.entries()) {
    const runId = idIn(await run(`await tools.send({ n: ${n} }); return "done"`))
    await ctx.runs.answer(runId, 'approve')
    for (const stranger of second.toSpliced(n, 1))
      expect(await stranger.resume(runId)).toEqual({ isError: true, text: expect.stringContaining('There is no run') })
    expect(wrote).not.toContain(n)
    expect((await second[n].resume(runId)).text).toBe('done')
    expect(JSON.stringify(await ctx.sessions.read(runId))).not.toContain('sesame')
  }

  const caller = createScope(ctx, {}).ctx
  const { runId } = (await ctx.runs.start({ arguments: { code: TWO_WRITES, description: 'Test' }, caller })).result
  await ctx.runs.answer(runId, 'approve')
  for (const stranger of second.slice(1)) expect((await stranger.resume(runId)).text).toContain('There is no run')
  expect((await second[0].resume(runId)).text).toBe('done')
})

test('a dryRun that is not a boolean runs nothing, and a bad id finds nothing', async () => {
  const { ctx, wrote } = await setup()
  const { call, resume } = await connect(await overStdio(ctx))
  for (const dryRun of ['yes', 1, []]) {
    const result = await call('run_code', { code: TWO_WRITES, description: 'Test', dryRun })
    expect(result).toEqual({ isError: true, text: expect.stringContaining('dryRun must be true or false') })
  }
  for (const runId of [undefined, 1, '', '\0', 'x'.repeat(200)]) expect((await resume(runId)).text).toContain('Invalid')
  expect(await resume('missing')).toEqual({ isError: true, text: expect.stringContaining('There is no run missing') })
  expect(wrote).toEqual([])
})
