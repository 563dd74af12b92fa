import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { startModelServer } from '../../agent/tests/model-server.ts'
import { createSluice, defineTool } from '../src/index.ts'

const PAUSING = { unattended: true, pauseForApproval: true }
const program = (...codes) => ({ calls: codes.map((code) => ['run_code', { code, description: 'Do the work' }]) })
const direct = (...calls) => ({ calls: calls.map((call) => call.split(' ')).map(([name, to]) => [name, { to }]) })
const send = (to) => `await tools.send({ to: "${to}" });`
const AFTER_WEB = { allow: ['send'], ask: [{ tool: 'send', when: 'seen("web")', reason: 'It has read the web' }] }

/** A store and a scripted model that outlive each `start`, which is like a new process. `ran` lists what tools did. */
async function setUp(script, config = {}) {
  const home = mkdtempSync(join(tmpdir(), 'sluice-agent-'))
  vi.stubEnv('SLUICE_HOME', home)
  const server = await startModelServer(script)
  const model = { provider: 'openai-compatible', name: 'scripted', baseURL: server.baseURL }
  const ran = []
  const tool = (name, more) => {
    const execute = async ({ to }) => {
      if (to === 'slow') await sleep(30)
      ran.push(`${name} ${to}`)
      return `${name} reached ${to}`
    }
    return defineTool({ name, description: `Does ${name}`, parameters: { type: 'object' }, execute, ...more })
  }
  let sluice
  onTestFinished(async () => {
    await sluice.dispose()
    server.close()
    vi.unstubAllEnvs()
    rmSync(home, { recursive: true, force: true })
  })

  async function start(preset) {
    await sluice?.dispose()
    const tools = [tool('note'), tool('web', { readOnly: true }), tool('peek', { readOnly: true })]
    sluice = await createSluice({ store: 'sqlite', model, tools, ...config })
    for (const name of ['send', 'post']) sluice.ctx.tools.register(tool(name))
    const agent = await sluice.ctx.agents.create({ scope: await sluice.ctx.presets.scope(preset), sessionId: 'job' })
    return { sluice, agent }
  }
  /** Gives these answers in turn, and returns the questions as they come. */
  function answer(...answers) {
    const questions = []
    sluice.ctx.on('approval/request', (request) =>
      request.answer(async ({ calls }) => {
        questions.push(calls.map((call) => `${call.name} ${call.arguments.to}`).join())
        return answers.shift()
      }),
    )
    return questions
  }
  return { start, answer, tool, ran, requests: server.requests }
}

const names = ({ pending }) => pending.map((call) => `${call.name} ${call.arguments.to}`)

describe.each([
  ['a program', undefined, (...calls) => program(`return Promise.all([${direct(...calls).calls.map(inProgram)}])`)],
  ['direct calls', 'native', direct],
])('with %s', (_, preset, reply) => {
  it('pauses with one question, and after a restart gives the model the real results', async () => {
    const { start, ran, requests } = await setUp([reply('note first', 'send ann', 'send bo'), 'Sent.'])
    const paused = await (await start(preset)).agent.send('Mail them', PAUSING)
    expect([paused.status, names(paused), ran]).toEqual(['paused', ['send ann', 'send bo'], ['note first']])

    const { sluice, agent } = await start(preset)
    expect(await agent.send('Well?', PAUSING)).toMatchObject({ runId: paused.runId, pending: paused.pending })
    await sluice.approve(paused.runId, { all: true })
    expect(await agent.send('Go on')).toMatchObject({ status: 'completed', text: 'Sent.' })
    expect(ran).toEqual(['note first', 'send ann', 'send bo'])
    expect(requests[1].results.join()).toMatch(/note reached first.*send reached ann.*send reached bo/s)
    expect(requests[1].said).toEqual(['Mail them', 'Go on'])
    expect(await sluice.ctx.runs.show(paused.runId)).toMatchObject({ status: 'ok', agentId: 'job', pending: [] })
  })

  it('keeps the other questions when one call is answered', async () => {
    const { start, ran } = await setUp([reply('send ann', 'send bo', 'send cy'), 'Sent.'])
    const { sluice, agent } = await start(preset)
    const { runId, pending } = await agent.send('Mail them', PAUSING)
    for (const { id } of [pending[0], pending[2]]) await sluice.approve(runId, { requestId: id })
    expect(await agent.send('Go on')).toMatchObject({ status: 'paused', runId, pending: [pending[1]] })
    await sluice.approve(runId)
    expect((await agent.send('Go on')).status).toBe('completed')
    expect(ran).toEqual(['send ann', 'send bo', 'send cy'])
  })

  it('only records an answer anywhere else, and runs nothing there', async () => {
    const { start, ran, requests } = await setUp([reply('send ann'), 'I see.'])
    const { sluice, agent } = await start(preset)
    const { runId } = await agent.send('Mail her', PAUSING)
    await sluice.approve(runId)
    expect((await sluice.resume(runId)).error.kind).toBe('in-conversation')
    await sluice.resume(runId, { answer: { decision: 'deny', reason: 'She has left' } })
    await agent.send('Go on')
    expect([ran, requests[1].results[0]]).toEqual([[], expect.stringContaining('Their reason: She has left.')])
  })

  it('ends the turn at a stop from the inbox', async () => {
    const { start, ran, requests } = await setUp([reply('send ann', 'note after'), reply('note again')])
    const { sluice, agent } = await start(preset)
    await sluice.deny((await agent.send('Mail her', PAUSING)).runId, { stop: true, reason: 'Wrong list' })
    expect(await agent.send('Go on')).toMatchObject({ status: 'stopped', cause: 'denied' })
    expect([ran, requests[1].tools, requests[1].results[0]]).toEqual([[], [], expect.stringContaining('Wrong list')])
  })

  it("holds to the paused turn's contract and preset", async () => {
    const presets = { desk: { executor: preset ?? 'ptc' } }
    const { start, ran } = await setUp([reply('send ann', 'note one'), reply('note two'), 'Done.'], { presets })
    const { runId } = await (await start('desk')).agent.send('Mail her', { ...PAUSING, tools: ['send'] })

    const other = await start(preset)
    await other.sluice.approve(runId)
    expect((await other.agent.send('Go on')).error.message).toContain('under the preset desk')
    expect(await other.sluice.ctx.agents.pauseOf('job')).toEqual({ runId, preset: 'desk' })
    expect((await (await start('desk')).agent.send('Go on')).status).toBe('completed')
    expect(ran).toEqual(['send ann'])
  })

  it('counts the calls from before a pause', async () => {
    const policy = { allow: [{ tool: 'send', when: 'count("send") < 1' }] }
    const { start, ran } = await setUp([reply('send ann', 'post news', 'send bo')], { policy })
    const { runId } = await (await start(preset)).agent.send('Mail them', PAUSING)
    const { sluice, agent } = await start(preset)
    await sluice.approve(runId)
    expect([names(await agent.send('Go on')), ran]).toEqual([['send bo'], ['send ann', 'post news']])
  })

  it('lets an earlier read finish before it pauses', async () => {
    const { start, ran, requests } = await setUp([reply('web slow', 'peek x'), 'Done.'], { policy: { ask: ['peek'] } })
    const { sluice, agent } = await start(preset)
    await sluice.approve((await agent.send('Look', PAUSING)).runId)
    await agent.send('Go on')
    expect([ran, requests[1].results.join()]).toEqual([['web slow', 'peek x'], expect.stringContaining('reached slow')])
  })

  describe.each([false, true])('and pauseForApproval: %s', (pauseForApproval) => {
    it('asks once for calls that wait together, and a grant spares later turns', async () => {
      const script = [reply('send ann', 'send bo'), 'One.', reply('send cy'), 'Two.', reply('send di'), 'Three.']
      const { start, answer, ran } = await setUp(script)
      const { agent } = await start(preset)
      const questions = answer({ decision: 'approve', all: true }, { decision: 'approve', for: 'always' })
      for (const message of ['First', 'Second']) await agent.send(message, { pauseForApproval })
      await (await start(preset)).agent.send('Third', { pauseForApproval })
      expect([questions, ran.length]).toEqual([['send ann,send bo', 'send cy'], 4])
    })

    it('ends an answer for the run with the run, and tells the model the reason for a denial', async () => {
      const { start, answer, ran, requests } = await setUp([reply('send ann', 'send bo'), '.', reply('send cy'), '.'])
      const { agent } = await start(preset)
      const questions = answer({ decision: 'approve', for: 'run' }, { decision: 'deny', reason: 'Not him' })
      for (const message of ['First', 'Second']) await agent.send(message, { pauseForApproval })
      expect([questions.length, ran]).toEqual([2, ['send ann', 'send bo']])
      expect(requests[3].results.at(-1)).toContain('Their reason: Not him.')
    })

    it('makes no more writes in a turn that was stopped, and does in the next', async () => {
      const both = { calls: [...reply('send ann').calls, ...reply('note one').calls] }
      const { start, answer, ran } = await setUp([both, reply('note two'), reply('note three'), 'Done.'])
      const { agent } = await start(preset)
      answer({ decision: 'deny', stop: true })
      expect(await agent.send('First', { pauseForApproval })).toMatchObject({ status: 'stopped', cause: 'denied' })
      await agent.send('Second', { pauseForApproval })
      expect(ran).toEqual(['note three'])
    })

    it('lets seen cover later replies, turns and processes', async () => {
      const script = [reply('send ann'), reply('web x'), reply('send bo'), '.', reply('send cy'), '.', reply('send di')]
      const { start, answer, ran } = await setUp([...script, '.'], { policy: AFTER_WEB })
      const { agent } = await start(preset)
      const before = answer({ decision: 'deny' }, { decision: 'deny' })
      for (const message of ['First', 'Second']) await agent.send(message, { pauseForApproval })
      const restarted = await start(preset)
      const after = answer({ decision: 'deny' })
      await restarted.agent.send('Third', { pauseForApproval })
      expect([...before, ...after]).toEqual(['send bo', 'send cy', 'send di'])
      expect(ran).toEqual(['send ann', 'web x'])
    })
  })
})

function inProgram([name, args]) {
  return `tools[${JSON.stringify(name)}](${JSON.stringify(args)})`
}

it('pauses by the config only when unattended', async () => {
  const script = [program(send('ann')), 'Refused.', program(send('bo'))]
  const { start, requests } = await setUp(script, { agent: { pauseForApproval: true } })
  const { agent } = await start()
  await agent.send('First')
  expect(requests[1].results[0]).toContain('nobody to ask')
  expect((await agent.send('Second', { unattended: true })).status).toBe('paused')
})

it("gives a paused program the agent's own tools, and runs the reply's later programs after it", async () => {
  const code = `${send('ann')} await tools.update_plan({ plan: [] }); return tools.whoami({})`
  const { start, tool, ran, requests } = await setUp([program(code, 'await tools.note({ to: "later" })'), 'Done.'])
  const { sluice, agent } = await start()
  const execute = (_, context) => `${context.agent === agent} ${context.session === agent.session}`
  agent.ctx.tools.register(tool('whoami', { readOnly: true, execute }))
  const { runId } = await agent.send('Work', PAUSING)
  expect(ran).toEqual([])
  await sluice.approve(runId)
  await agent.send('Go on')
  expect([requests[1].results[0], ran]).toEqual(['true true', ['send ann', 'note later']])
  expect(agent.session.snapshotEvents().map(({ type }) => type)).toContain('turn/plan')
})

it('lets a later program get the whole of a result that was cut', async () => {
  const getIt = ({ results }) => program(`return (await ${/tools\.get_result\(.*?\)/.exec(results[0])[0]}).length`)
  const { start, requests } = await setUp([program('return "x".repeat(50_000)'), getIt, 'Done.'])
  await (await start('code')).agent.send('Work', PAUSING)
  expect(requests[2].results[1]).toBe('50000')
})

it('stays paused where a tool that the program used is missing', async () => {
  const { start, tool, ran } = await setUp([program(`await tools.own({ to: "x" }); ${send('ann')}`), 'Done.'])
  const first = await start()
  first.agent.ctx.tools.register(tool('own', { readOnly: true }))
  await first.sluice.approve((await first.agent.send('Work', PAUSING)).runId)

  const { agent } = await start()
  expect((await agent.send('Go on')).error.message).toMatch(/still waits.*own, which is not a tool here/)
  agent.ctx.tools.register(tool('own', { readOnly: true }))
  expect([(await agent.send('Go on')).status, ran]).toEqual(['completed', ['own x', 'send ann']])
})

it('keeps an answer for the run over a second pause of direct calls', async () => {
  const { start, ran } = await setUp([direct('send ann'), direct('post news'), direct('send bo'), 'Done.'])
  const first = await start('native')
  await first.sluice.approve((await first.agent.send('Work', PAUSING)).runId, { for: 'run' })
  await first.sluice.approve((await first.agent.send('Go on')).runId)
  expect((await (await start('native')).agent.send('Go on')).status).toBe('completed')
  expect(ran).toEqual(['send ann', 'post news', 'send bo'])
})

it('asks again about a direct call whose tool has changed since the answer', async () => {
  const { start, tool, ran } = await setUp([direct('send ann')])
  const { sluice, agent } = await start('native')
  await sluice.approve((await agent.send('Work', PAUSING)).runId)
  agent.ctx.tools.register(tool('send', { description: 'Sends to everyone' }))
  expect([names(await agent.send('Go on')), ran]).toEqual([['send ann'], []])
})
