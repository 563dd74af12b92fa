import { describe, expect, test } from 'vitest'
import { call, expectEveryCallAnswered, program, setUp } from './harness.ts'

/** A new agent on the log as it stood, as after a crash at that moment. */
async function continueFrom(ctx, events) {
  const copy = ctx.sessions.create('crashed', { kind: 'chat' })
  for (const { type, data } of events) copy.append(type, data)
  await copy.close()
  return ctx.agents.create({ scope: ctx, sessionId: 'crashed' })
}

test('a session is held by one agent, and goes on after that is disposed', async () => {
  const { ctx, agent, requests } = await setUp(['One.', 'Two.'])
  await agent.send('First')
  await expect(ctx.agents.create({ scope: ctx, sessionId: agent.id })).rejects.toMatchObject({ code: 'SESSION_HELD' })
  await agent.dispose()
  await (await ctx.agents.create({ scope: ctx, sessionId: agent.id })).send('Second')
  expect(requests[1].body.messages.slice(1).map(({ content }) => content)).toEqual(['First', 'One.', 'Second'])
})

test('a session of another kind cannot be continued', async () => {
  const { ctx } = await setUp([])
  await ctx.sessions.create('r1', { kind: 'run' }).close()
  await expect(ctx.agents.create({ scope: ctx, sessionId: 'r1' })).rejects.toThrow('not a conversation')
})

describe('after a crash', () => {
  test('each open call gets a result that says whether it may have run', async () => {
    const script = [{ calls: [['fs__read'], ['crash', { n: 1 }], ['fs__write']] }, 'Lost.', 'Back.']
    const { ctx, agent, addTool, requests } = await setUp(script)
    let events
    addTool('crash', () => void (events = agent.session.snapshotEvents()), { readOnly: false })
    await agent.send('Go')

    const next = await continueFrom(ctx, events)
    await next.send('Go on')
    expectEveryCallAnswered(next)
    expect(requests[2].results).toEqual([
      'fs.read ran',
      expect.stringContaining('crash {"n":1}: may have happened'),
      expect.stringContaining('made no write'),
    ])
  })

  test("the model is told which of a program's writes happened, and not of reads or refused writes", async () => {
    const code = `await tools.fs.read({}); await tools.fs.write({ n: 1 })
      await tools.guarded({}).catch(() => {}); await tools.crash({ n: 2 })`
    const options = { ptc: true, policy: { ask: ['guarded'] } }
    const { ctx, agent, addTool, requests, notices } = await setUp([program(code), 'Lost.', 'Back.'], options)
    let events
    addTool('guarded', undefined, { readOnly: false })
    addTool('crash', () => void (events = agent.session.snapshotEvents()), { readOnly: false })
    await agent.send('Go')

    await (await continueFrom(ctx, events)).send('Go on')
    const [, ...listed] = requests[2].results[0].split('\n')
    expect(listed).toEqual(['- fs.write {"n":1}: happened', '- crash {"n":2}: may have happened'])
    expect(notices.map(({ kind }) => kind)).toEqual(['recovered'])
  })

  test('a write that still waited for approval is known not to have run', async () => {
    const { ctx, agent, requests } = await setUp([call('fs__write'), 'Lost.', 'Back.'], { policy: { ask: ['fs.*'] } })
    let events
    ctx.on('approval/request', async () => {
      events = agent.session.snapshotEvents()
      return 'rejected'
    })
    await agent.send('Go')
    await (await continueFrom(ctx, events)).send('Go on')
    expect(requests[2].results[0]).toContain('made no write')
  })
})

describe('near the limit of the context', () => {
  const small = { model: { contextTokens: 4000 } }
  const lengths = ({ results }) => results.map((result) => (result.includes('left out') ? 'cut' : result.length))

  test('old results are shortened first, stay so in a later session, and stay whole in the log', async () => {
    const reads = [1, 2, 3].map((n) => call('big', { n }))
    const { ctx, agent, addTool, requests, notices } = await setUp([...reads, 'Done.', 'Again.'], small)
    addTool('big', () => 'x'.repeat(5000))
    await agent.send('Go')
    await agent.dispose()
    await (await ctx.agents.create({ scope: ctx, sessionId: agent.id })).send('More')

    expect(requests.slice(2).map(lengths)).toEqual([
      [5000, 5000],
      ['cut', 'cut', 5000],
      ['cut', 'cut', 5000],
    ])
    expect(notices.map(({ message }) => message)).toEqual([expect.stringContaining('shortened 2 tool results')])
    expect(agent.session.deriveMessages()[2].content[0].text).toHaveLength(5000)
  })

  test('a new result that is too large by itself keeps as much as fits', async () => {
    const { agent, addTool, requests } = await setUp([call('big'), 'Done.'], small)
    addTool('big', () => '😀'.repeat(50_000))
    await agent.send('Go')
    expect(requests[1].results[0]).toMatch(/^(😀){2000,3200}\n.*left out/)
  })

  test('the oldest turns go when there is no result to shorten', async () => {
    const { agent, requests } = await setUp(['One.', 'Two.', 'Three.'], small)
    for (const letter of 'abc') await agent.send(letter.repeat(5000))
    expect(requests[2].said).toEqual([expect.stringMatching(/^\[The start.*\]\nc+$/)])
  })

  test("the provider's count is believed over the estimate", async () => {
    const script = [call('big'), { ...call('fs__read'), inputTokens: 3900 }, 'Done.']
    const { agent, addTool, requests } = await setUp(script, small)
    addTool('big', () => 'x'.repeat(4000))
    await agent.send('Go')
    expect(requests.slice(1).map(lengths)).toEqual([[4000], ['cut', 11]])
  })

  test('a message that can never fit is refused, and costs the conversation nothing', async () => {
    const { agent, requests } = await setUp(['One.', 'Two.'], small)
    await agent.send('First')
    expect((await agent.send('x'.repeat(100_000))).error.code).toBe('CONTEXT_OVERFLOW')
    await agent.send('Second')
    expect(requests[1].said).toEqual(['First', 'Second'])
  })
})
