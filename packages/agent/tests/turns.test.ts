import { createScope, textContent } from '@sluice/core'
import { describe, expect, test, vi } from 'vitest'
import { call, expectEveryCallAnswered, plan, program, setUp, untilAbort } from './harness.ts'

const UNATTENDED = { unattended: true }
const ask = call('ask_user', { question: 'Which file?' })

describe('questions', () => {
  test.each([
    ['directly', ask, false],
    ['from a program', program('await tools.ask_user({ question: "Which file?" })'), true],
  ])('asked %s end the turn, and the next message answers', async (_, reply, ptc) => {
    const { agent, requests } = await setUp([reply, 'Done.'], { ptc })
    expect(await agent.send('Go')).toMatchObject({ status: 'input-needed', text: 'Which file?', steps: 1 })
    expect((await agent.send('a.txt')).status).toBe('completed')
    expect(requests[1].said).toEqual(['Go', 'a.txt'])
  })

  test.each([['Shall I proceed?'], [ask]])('get one retry in an unattended turn (%#)', async (question) => {
    const { agent, requests } = await setUp([question, 'I assumed a.txt. It is empty.'])
    expect(await agent.send('Go', UNATTENDED)).toMatchObject({ status: 'completed', steps: 2 })
    expect(requests[1].said.at(-1)).toMatch(/Go on with what you have.*assumption/)
  })

  test('end an unattended turn the second time', async () => {
    const { agent } = await setUp(['Shall I proceed?', call('fs__read'), 'Please send me the file.'])
    expect(await agent.send('Go', UNATTENDED)).toMatchObject({
      status: 'input-needed',
      text: 'Please send me the file.',
    })
  })

  test('in plain text are ordinary answers when someone is there', async () => {
    const { agent } = await setUp(['Shall I proceed?'])
    expect(await agent.send('Go')).toMatchObject({ status: 'completed', steps: 1 })
  })
})

describe('the breaker', () => {
  test('trips on an identical call, whatever the order of its keys, and asks for a final answer', async () => {
    const script = ['{"a":1,"b":2}', '{ "b": 2, "a": 1 }', '{"a":1,"b":2}'].map((args) => call('fs__write', args))
    const { agent, ran, requests } = await setUp([...script, 'I am stuck.'])
    expect(await agent.send('Go')).toMatchObject({ status: 'stopped', cause: 'repeated-call', text: 'I am stuck.' })
    expect(ran).toHaveLength(2)
    expect(requests[3].tools).toEqual([])
    expect(requests[3].said.at(-1)).toContain('final answer')
  })

  test('ends the turn at the second trip', async () => {
    const { agent, ran, requests } = await setUp(Array(9).fill(call('fs__read')))
    expect(await agent.send('Go')).toMatchObject({ status: 'stopped', cause: 'repeated-call' })
    expect([ran.length, requests.length]).toEqual([2, 4])
    expectEveryCallAnswered(agent)
  })

  test('trips on calls that take turns', async () => {
    const pair = [call('fs__read'), call('search__web')]
    const { agent } = await setUp([...pair, ...pair, 'Stuck.'])
    expect((await agent.send('Go')).cause).toBe('repeated-call')
  })

  test('lets calls pass that differ only at their end, or have new work between them', async () => {
    const edits = [1, 2, 3, 4].map((n) => call('fs__write', { text: `${'x'.repeat(5000)}${n}` }))
    const { agent, ran } = await setUp([...edits.flatMap((edit) => [edit, call('fs__read')]), 'Done.'])
    expect((await agent.send('Go')).status).toBe('completed')
    expect(ran).toHaveLength(8)
  })

  test.each([
    ['directly', (step) => call('update_plan', plan(step)), false],
    ['from programs', (step) => program(`await tools.update_plan(${JSON.stringify(plan(step))})`), true],
  ])('trips when only the plan is updated, %s', async (_, update, ptc) => {
    const { agent } = await setUp([...['a', 'b', 'c'].map(update), 'No progress.'], { ptc })
    expect(await agent.send('Go')).toMatchObject({ status: 'stopped', cause: 'plan-only', steps: 4 })
  })

  test('keeps to the step budget, which starts anew with each turn', async () => {
    const reads = [1, 2, 3].map((n) => call('fs__read', { n }))
    const { agent, ran } = await setUp([...reads, reads[0], 'Done.'], { config: { maxSteps: 2 } })
    expect(await agent.send('Go')).toMatchObject({ status: 'stopped', cause: 'step-budget', steps: 3 })
    expect((await agent.send('Go on')).status).toBe('completed')
    expect(ran).toHaveLength(3)
  })
})

describe('cancelling', () => {
  test.each(['user', 'parent', 'hook', 'disposed'])(
    'by %s stops the tools, and every call has a result',
    async (cause) => {
      const { agent, addTool, ran, requests } = await setUp([{ calls: [['slow'], ['fs__write']] }])
      addTool('slow', untilAbort)
      const parent = new AbortController()
      const turn = agent.send('Go', { signal: parent.signal })
      await vi.waitFor(() => expect(ran).toEqual(['slow']), 10_000)
      if (cause === 'parent') parent.abort()
      else if (cause === 'disposed') await agent.dispose()
      else agent.cancel(cause)

      expect(await turn).toMatchObject({ status: 'cancelled', cause })
      expect([ran, requests.length]).toEqual([['slow'], 1])
      expectEveryCallAnswered(agent)
    },
  )

  test('stops a program, and the conversation goes on', async () => {
    const { agent, addTool, requests } = await setUp([program('await tools.stop({}); for (;;);'), 'Yes.'], {
      ptc: true,
    })
    addTool('stop', () => void setTimeout(() => agent.cancel(), 20))
    expect((await agent.send('Go')).status).toBe('cancelled')
    expect((await agent.send('Still there?')).text).toBe('Yes.')
    expect(requests[1].results[0]).toContain('abort')
  })

  test('does not wait for a hook that hangs', async () => {
    const { ctx, agent, requests } = await setUp([])
    ctx.on('agent/before-turn', () => new Promise(() => agent.cancel('hook')))
    expect(await agent.send('Go')).toMatchObject({ status: 'cancelled', cause: 'hook' })
    expect(requests).toEqual([])
  })

  test('follows from the end of the enclosing scope, which also lets go of the session', async () => {
    const { ctx, addTool, ran } = await setUp([call('slow')])
    addTool('slow', untilAbort)
    const preset = createScope(ctx, {})
    const agent = await ctx.agents.create({ scope: preset.ctx })
    const turn = agent.send('Go')
    await vi.waitFor(() => expect(ran).toEqual(['slow']), 10_000)
    await preset.dispose()
    expect(await turn).toMatchObject({ status: 'cancelled', cause: 'disposed' })
    const { summary, events } = await ctx.sessions.read(agent.id)
    expect([summary.isHeld, events.at(-1).type]).toEqual([false, 'turn/ended'])
    await expect(agent.send('More')).rejects.toThrow('disposed')
  })
})

test('a tool can conclude the turn', async () => {
  const { agent, addTool } = await setUp([{ text: 'Handing over.', ...call('finish') }])
  addTool('finish', (_, { concludeTurn }) => concludeTurn())
  expect(await agent.send('Go')).toMatchObject({ status: 'completed', text: 'Handing over.', steps: 1 })
})

test('extra contexts follow all the results of their step', async () => {
  const { agent, addTool, requests } = await setUp([{ calls: [['hint'], ['fs__read']] }, 'Done.'])
  addTool('hint', (_, { addContext }) => addContext({ role: 'user', content: textContent('A hint') }))
  await agent.send('Go')
  expect(requests[1].body.messages.map(({ role }) => role).join()).toBe('system,user,assistant,tool,tool,user')
  expect(requests[1].said).toEqual(['Go', 'A hint'])
})

test('hooks and observers hear a turn in order, and a tool from the first hook is part of it', async () => {
  const { ctx, agent, addTool, ran } = await setUp([call('installed'), 'Done.'])
  const heard = []
  const names = [
    'turn-start',
    'before-turn',
    'tools-resolved',
    'request-start',
    'request-end',
    'after-turn',
    'turn-end',
  ]
  for (const name of names) ctx.on(`agent/${name}`, () => void heard.push(name))
  ctx.on('agent/before-turn', () => Promise.resolve().then(() => void addTool('installed')))
  ctx.on('agent/request-end', () => Promise.reject(new Error('A broken observer')))
  createScope(ctx, {}).ctx.on('agent/turn-start', () => void heard.push('another scope'))

  expect((await agent.send('Go')).status).toBe('completed')
  expect(ran).toEqual(['installed'])
  expect(heard).toEqual(names.toSpliced(3, 0, 'request-start', 'request-end'))
})

test('a hook that throws fails the turn, and not the agent', async () => {
  const { ctx, agent } = await setUp(['Fine.'])
  const remove = ctx.on('agent/before-turn', () => Promise.reject(new Error('No catalog')))
  expect((await agent.send('Go')).error.message).toBe('No catalog')
  remove()
  expect((await agent.send('Go')).text).toBe('Fine.')
})

test('the nearest model wins, and a change of model, prompt or groups holds from the next step', async () => {
  const { ctx, addTool, requests, modelConfig } = await setUp([call('reload'), 'Done.'])
  const preset = createScope(ctx, {}).ctx
  const unset = preset.agents.setModel({ ...modelConfig, name: 'near' })
  addTool('reload', () => {
    unset()
    preset.agents.setGroups({ web: ['fs.read'] })
    preset.systemPrompt.section({ name: 'new', order: 1, text: 'Be brief.' })
  })
  await (await ctx.agents.create({ scope: preset })).send('Stay offline')
  const seen = requests.map(({ body, system, tools }) => [
    body.model,
    system.includes('brief.'),
    tools.includes('fs__read'),
  ])
  expect(seen).toEqual([
    ['near', false, true],
    ['scripted', true, false],
  ])
})

test('with no model, the error says what to configure', async () => {
  const { agent, unsetModel } = await setUp([])
  unsetModel()
  expect((await agent.send('Go')).error.message).toContain('model: { provider: anthropic')
})

test('an agent takes one turn at a time, and no empty message', async () => {
  const { agent } = await setUp(['One.'])
  await expect(agent.send(' ')).rejects.toThrow('empty')
  const turn = agent.send('One')
  await expect(agent.send('Two')).rejects.toThrow('in a turn')
  expect((await turn).text).toBe('One.')
})
