import { describe, expect, test, vi } from 'vitest'
import { connect, overHttp, overStdio, sluiceWith, tool } from './harness.ts'

const decide = (decision, reason) => ({ action: 'accept', content: { decision, ...(reason && { reason }) } })
const idIn = ({ text }) => /[\da-f-]{36}/.exec(text)[0]
const TOGETHER = 'return Promise.all([1, 2, 3].map((n) => tools.save({ n }).catch((error) => error.message)))'
const LOOP = 'for (const n of [1, 2, 3]) await tools.save({ n }).catch(() => {})'

describe.each([
  ['stdio', 'legacy', overStdio],
  ['HTTP', 'legacy', overHttp],
  ['HTTP', 'modern', overHttp],
])('over %s, the person at a %s client', (transport, era, serve) => {
  async function start(replies, { policy, ...options } = {}) {
    const wrote = []
    const { ctx, warnings } = await sluiceWith({
      policy,
      tools: [tool('web'), tool('mail', () => 'sent', { readOnly: false })],
    })
    ctx.tools.register(tool('save', ({ n }) => wrote.push(n), { readOnly: false }))
    const asked = vi.fn(() => replies.shift() ?? { action: 'cancel' })
    const again = async () => connect(await serve(ctx, options), era, {}, asked)
    return { ctx, warnings, wrote, asked, again, ...(await again()) }
  }

  test('must choose, and allows with one answer every call that the form shows', async () => {
    const { run, wrote, asked, ctx } = await start([decide('once')])
    const result = await run(TOGETHER)
    const [[{ message, requestedSchema }], ...others] = asked.mock.calls
    expect(message).toContain('Allow 3 calls of save?')
    expect(requestedSchema.required).toEqual(['decision'])
    expect(requestedSchema.properties.decision.enum).toEqual(['once', 'run', 'always', 'read-only', 'deny', 'stop'])
    expect([result.isError, wrote, others]).toEqual([false, [1, 2, 3], []])
    const [{ runId }] = await ctx.runs.list()
    expect((await ctx.runs.show(runId)).answers).toMatchObject([{ by: 'local', via: 'gateway' }])
  })

  test('allows only the first call by accepting with no decision, and none with a word that was not offered', async () => {
    const { run, wrote } = await start([{ action: 'accept', content: {} }, decide('always')], {
      policy: { ask: ['save'] },
    })
    expect((await run(TOGETHER)).text).toContain('awaits a person')
    expect(wrote).toEqual([1])
  })

  test.each([
    ['run', 2, []],
    ['always', 1, ['allow']],
    ['read-only', 1, ['read-only']],
  ])('answers %s', async (decision, questions, kinds) => {
    const { run, wrote, asked, ctx } = await start([decide(decision), decide(decision)])
    await run(LOOP)
    await run(LOOP)
    expect([wrote.length, asked.mock.calls.length]).toEqual([6, questions])
    expect((await ctx.approval.grants()).map(({ kind }) => kind)).toEqual(kinds)
  })

  test('denies them all with a reason, or stops the run', async () => {
    const { run, wrote, asked } = await start([decide('deny', 'Not today'), decide('stop')])
    expect((await run(TOGETHER)).text.match(/Not today/g)).toHaveLength(3)
    expect(await run(LOOP)).toEqual({ isError: true, text: expect.stringContaining('stopped the run') })
    expect([wrote, asked.mock.calls.length]).toEqual([[], 2])
  })

  test('is not asked with forms off, so the run waits for an answer from elsewhere', async () => {
    const { run, asked, warnings } = await start([], { forms: false })
    expect((await run(TOGETHER)).text).toContain('Once they have answered, call resume_run')
    expect([asked.mock.calls, warnings]).toEqual([
      [],
      [expect.stringMatching(/sluice approve \S+ --request \S+ --all/)],
    ])
  })

  test('is asked about a plan by resume_run, and the model is told so', async () => {
    const { call, resume, wrote } = await start([decide('once')])
    const plan = await call('run_code', { code: LOOP, description: 'Test', dryRun: true })
    expect(plan.text).toContain('To ask them and go on, call resume_run')
    expect(plan.text).not.toMatch(/once they have answered/i)
    await resume(idIn(plan))
    expect(wrote).toEqual([1, 2, 3])
  })

  test('is asked once an earlier program of the conversation has read the web', async () => {
    const policy = { ask: [{ tool: 'mail', when: 'seen("web")' }] }
    const { run, again } = await start([], { policy })
    const MAIL = 'return tools.mail({})'
    expect((await run(MAIL)).text).toBe('sent')
    await run('await tools.web({})')
    expect((await run(MAIL)).text).toContain('awaits a person')
    // Where the protocol has no connection, the owner's last hour is the conversation.
    const isStateless = transport === 'HTTP' && era === 'modern'
    expect((await (await again()).run(MAIL)).text).toContain(isStateless ? 'awaits a person' : 'sent')
  })
})
