import { AsyncLocalStorage } from 'node:async_hooks'
import { afterAll, beforeEach, describe, expect, it } from 'vitest'
import { startModelServer } from '../../agent/tests/model-server.ts'
import { createSluice, defineTool } from '../src/index.ts'

const ANN = { id: 'ann', groups: ['support', 'managers'], tenant: 'acme' }
const BO = { id: 'bo', groups: ['managers'] }

const request = new AsyncLocalStorage()
const ran = []
const tool = (name) =>
  defineTool({
    name,
    description: name,
    parameters: { type: 'object' },
    execute: (_, { user }) => void ran.push([name, user, request.getStore()]),
  })
const { script, requests, baseURL, close } = await startModelServer()
const sluice = await createSluice({
  model: { provider: 'openai-compatible', name: 'scripted', baseURL },
  tools: ['look', 'mail', 'refund'].map(tool),
  policy: {
    ask: ['mail', { tool: 'refund', approvers: ['managers'] }],
    deny: [{ tool: 'look', when: '!("support" in user.groups)' }],
  },
})
const { agents, presets } = sluice.ctx
sluice.ctx.tools.register(tool('post'))
afterAll(() => sluice.dispose().finally(close))
beforeEach(() => void (ran.length = 0))

describe.each([
  [
    'a program',
    undefined,
    (name) => ({ calls: [['run_code', { code: `await tools.${name}({})`, description: 'Go' }]] }),
  ],
  ['direct calls', 'native', (name) => ({ calls: [[name]] })],
])('with %s', (_, preset, call) => {
  const create = async (options) => agents.create({ scope: await presets.scope(preset), ...options })
  const turn = (agent, name, options) => script.push(call(name), 'Done.') && agent.send('Go', options)
  const lastResult = () => requests.at(-1).results.at(-1)

  it("shows rules, listeners and tools the user, in the async context of each turn's caller", async () => {
    await using ann = await create({ user: ANN })
    await using bo = await create({ user: BO })
    const heard = []
    ann.ctx.on(
      'tools/pre-execute',
      ({ name, user }, next) => (name === 'look' && heard.push([user.id, request.getStore()]), next()),
    )
    for (const label of ['first', 'second']) await request.run(label, () => turn(ann, 'look'))
    await turn(bo, 'look')
    expect(ran).toEqual([
      ['look', ANN, 'first'],
      ['look', ANN, 'second'],
    ])
    expect(heard).toEqual([
      ['ann', 'first'],
      ['ann', 'second'],
    ])
  })

  it('pauses for approvers, whom neither a listener nor the asker stands in for', async () => {
    const agent = await create({ user: ANN })
    agent.ctx.on('approval/request', async () => 'allowed-once')
    const { status, runId, pending } = await turn(agent, 'refund')
    expect([status, pending[0].approvers, ran]).toEqual(['paused', ['managers'], []])
    await agent.dispose()
    expect([await sluice.pending({ user: ANN }), await sluice.pending({ user: BO })]).toMatchObject([[{ runId }], []])
    await expect(sluice.approve(runId, { by: ANN })).rejects.toMatchObject({ code: 'NOT_AN_APPROVER' })
    await sluice.approve(runId, { by: BO })
    await using resumed = await create({ sessionId: agent.id })
    expect((await request.run('later', () => resumed.send('Go on'))).status).toBe('completed')
    expect(ran).toEqual([['refund', ANN, 'later']])
  })

  it.each([
    ['another question that nobody answers', 'mail', {}, 'mail did not run'],
    ['approvers, in a turn that must not pause', 'refund', { pauseForApproval: false }, 'a member of managers'],
  ])('refuses %s', async (_, name, options, words) => {
    await using agent = await create({ user: ANN })
    expect([(await turn(agent, name, options)).status, ran]).toEqual(['completed', []])
    expect(lastResult()).toContain(words)
  })

  it('keeps a grant for the user whose call it was', async () => {
    const [owner, other] = ['owner', 'other'].map((id) => ({ id: `${id} ${preset}`, groups: [] }))
    await using asked = await create({ user: owner })
    asked.ctx.on('approval/request', ({ answer }) => answer({ decision: 'approve', for: 'always' }))
    await turn(asked, 'post')
    for (const user of [other, owner]) await turn(await create({ user }), 'post')
    expect(ran.map(([, user]) => user)).toEqual([owner, owner])
  })
})

it('opens a conversation only for its user', async () => {
  await (await agents.create({ scope: sluice.ctx, sessionId: 'hers', user: ANN })).dispose()
  await (await agents.create({ scope: sluice.ctx, sessionId: 'ours' })).dispose()
  for (const [sessionId, user] of [
    ['hers', BO],
    ['hers', { ...ANN, iss: 'https://id.example' }],
    ['ours', { id: 'local' }],
  ]) {
    await expect(agents.create({ scope: sluice.ctx, sessionId, user })).rejects.toMatchObject({
      code: 'SESSION_NOT_FOUND',
    })
    await expect(agents.pauseOf(sessionId, { user })).rejects.toMatchObject({ code: 'SESSION_NOT_FOUND' })
  }
  await using agent = await agents.create({ scope: sluice.ctx, sessionId: 'hers', user: { id: 'ann' } })
  expect(agent.session.user).toEqual(ANN)
})

it("gives an agent within another's scope that one's user, and no other", async () => {
  await (await agents.create({ scope: sluice.ctx, sessionId: 'his', user: BO })).dispose()
  await using parent = await agents.create({ scope: sluice.ctx, user: ANN })
  expect((await agents.create({ scope: parent.ctx })).session.user).toEqual(ANN)
  await expect(agents.create({ scope: parent.ctx, user: BO })).rejects.toThrow("that one's user")
  await expect(agents.create({ scope: parent.ctx, sessionId: 'his' })).rejects.toThrow('no conversation')
})
