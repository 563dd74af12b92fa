import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { describe, expect, it, onTestFinished } from 'vitest'
import {
  approveAndResume,
  crashedAfter,
  ENGINES,
  eventsOf,
  intentOf,
  statuses,
  storeRun,
  tool,
  world,
} from './durable-harness.ts'

describe.each(ENGINES)('replay on %s', (runtime) => {
  it('runs nothing twice, and gives parallel calls the results that they had', async () => {
    const { open, reads, writes } = world({ runtime })
    const paused = await (await open()).run(`
      console.log('before')
      const early = await Promise.all([tools.read({ id: 'a', ms: 20 }), tools.read({ id: 'b' })])
      const mixed = await Promise.all([tools.read({ id: 'c' }), tools.send({ id: 1 }), tools.read({ id: 'd' }), tools.post({ id: 2 })])
      console.log('after')
      return [early, mixed]`)
    expect(statuses(paused)).toEqual(['read ok', 'read ok', 'read ok', 'send ok', 'read ok'])

    expect(await approveAndResume(await open(), paused)).toMatchObject({
      runId: paused.runId,
      status: 'ok',
      logs: ['before', 'after'],
      value: [
        ['a after 0 writes', 'b after 0 writes'],
        ['c after 0 writes', { sent: 1 }, 'd after 1 writes', { sent: 2 }],
      ],
      calls: [...paused.calls, { name: 'post', status: 'ok' }],
    })
    expect({ reads, writes }).toEqual({ reads: ['a', 'b', 'c', 'd'], writes: [1, 2] })
  })

  it('gives the same clock, randomness, order of timers and winners of races', async () => {
    const { open, writes } = world({ runtime })
    const paused = await (await open()).run(`
      const sleep = (ms, value) => new Promise((resolve) => setTimeout(resolve, ms, value))
      const seen = [Date.now(), performance.now(), Math.random(), crypto.randomUUID()]
      const ticker = setInterval(() => seen.push('tick'), 2)
      for (let i = 0; i < 6; i++) seen.push(await Promise.race([tools.read({ id: i, ms: 3 }), sleep(i, 'timer')]))
      clearInterval(ticker)
      const id = JSON.stringify([...seen, new Date(), Math.random()])
      await tools.send({ id })
      await tools.post({ id: 'last' })
      return id`)
    const { value } = await approveAndResume(await open(), paused)
    expect(value).toContain('tick')
    expect(writes).toEqual([value, 'last'])
  })

  it('does not count a pause against a timer, and then shows the real time', async () => {
    const { open } = world({ runtime })
    const sluice = await open()
    const paused = await sluice.run(`
      const limit = new Promise((resolve) => setTimeout(resolve, 60_000, 'too late'))
      return [await Promise.race([tools.post({ id: 1 }), limit]), Date.now()]`)
    const hourAgo = (input) => input.replace(/"now":([\d.]+)/, (_, now) => `"now":${now - 3_600_000}`)
    const runId = await storeRun(sluice, editSteps(await eventsOf(sluice, paused.runId), hourAgo))
    const before = Date.now()
    const { value } = await approveAndResume(sluice, { runId })
    expect(value[0]).toEqual({ sent: 1 })
    expect(value[1]).toBeGreaterThan(before - 1000)
  })

  it('replays the errors that the program caught', async () => {
    const { open, once, writes } = world({ runtime })
    once(1, () => Promise.reject(new Error('The mailbox is full.')))
    const sluice = await open()
    const paused = await sluice.run(`
      const message = await tools.send({ id: 1 }).catch((error) => error.message)
      await tools.post({ id: 2 })
      return message`)
    const result = await approveAndResume(sluice, paused)
    expect(result.value).toBe('The mailbox is full.')
    expect(statuses(result)).toEqual(['send failed', 'post ok'])
    expect(writes).toEqual([1, 2])
  })

  it('can go on with the other engine', async () => {
    const { open, writes } = world()
    const program = 'const id = Math.random(); await tools.send({ id }); await tools.post({ id: 2 }); return id'
    const paused = await (await open({ runtime })).run(program)
    const { value } = await approveAndResume(await open({ runtime: ENGINES.find((name) => name !== runtime) }), paused)
    expect(writes).toEqual([value, 2])
  })

  it.each([
    ['makes a past call with other arguments', 'id: 1', 'id: 7'],
    ['makes one more call', '/* first */', 'tools.send({ id: 7 });'],
    ['ends before its record does', '/* first */', 'return;'],
    ['makes another call in place of the last', 'post({ id: 2', 'send({ id: 7'],
    ['returns in place of the last call', '/* last */', 'return;'],
    ['throws in place of the last call', '/* last */', 'throw 1;'],
    ['waits in place of the last call', '/* last */', 'await new Promise((go) => setTimeout(go, 1));'],
  ])('stops a program that %s, and leaves the run as it was', async (_, from, to) => {
    const { open, writes } = world({ runtime })
    const sluice = await open()
    const paused = await sluice.run('/* first */ await tools.send({ id: 1 }); /* last */ await tools.post({ id: 2 })')
    const changed = editSteps(await eventsOf(sluice, paused.runId), (input) => input.replace(from, to))
    const runId = await storeRun(sluice, changed)
    const result = await approveAndResume(sluice, { runId })
    expect(result.error).toMatchObject({ kind: 'diverged', message: expect.stringContaining('nothing more ran') })
    expect(statuses(result)).toEqual(['send ok'])
    expect(writes).toEqual([1])
    expect(await sluice.ctx.runs.show(runId)).toMatchObject({ status: 'paused', pending: [{ arguments: { id: 2 } }] })
  })

  it('starts a batch of reads while the program is still at work', async () => {
    const controller = new AbortController()
    const stop = tool('stop', () => controller.abort(), { readOnly: true })
    const sluice = await world({ runtime }).open({ tools: [stop] })
    const { error } = await sluice.run('for (let i = 0; i < 50; i++) tools.stop(); for (;;);', {
      signal: controller.signal,
    })
    expect(error.kind).toBe('abort')
  })

  it('starts them early under a listener and a rule too', async () => {
    const controller = new AbortController()
    const stop = tool('stop', () => controller.abort(), { readOnly: true })
    const policy = { ask: [{ tool: 'stop', when: 'has(args.id)' }] }
    const sluice = await world({ runtime }).open({ tools: [stop], policy })
    sluice.ctx.on('tools/pre-execute', (_, next) => next())
    const code = 'for (let i = 0; i < 50; i++) tools.stop(); for (;;);'
    expect((await sluice.run(code, { signal: controller.signal })).error.kind).toBe('abort')
  })

  const failsMidway = `
    for (let id = 0; id < 20; id++) tools.read({ id })
    for (let id = 0; id < 40; id++) tools.send({ id }), tools.read({ id: 'late' })
    for (let i = 0; i < 1e6; i++);
    throw new Error('Halfway.')`

  it('sends no write, and nothing behind one, from a step that fails', async () => {
    const { open, reads, writes } = world({ runtime })
    const sluice = await open()
    const { runId, error } = await sluice.run(failsMidway)
    expect(error.message).toBe('Halfway.')
    expect(reads).not.toContain('late')

    const crashed = await crashedAfter(sluice, runId, ({ type }) => type === 'tool/ptc-dispatch-start')
    expect((await sluice.resume(crashed)).error.message).toBe('Halfway.')
    expect(writes).toEqual([])
  })

  it('asks nobody about a read from a step that fails', async () => {
    const sluice = await world({ runtime }).open()
    sluice.ctx.on('tools/pre-execute', (call, next) => (call.name === 'read' ? { kind: 'ask' } : next()))
    const asked = []
    sluice.ctx.on('approval/request', ({ name }, next) => (asked.push(name), next()))
    expect((await sluice.run(failsMidway)).error.message).toBe('Halfway.')
    expect(asked).toEqual([])
  })

  it('does not charge the program for the time that an early read blocks the host', async () => {
    const cell = new Int32Array(new SharedArrayBuffer(4))
    const block = tool('block', () => Atomics.wait(cell, 0, 0, 50), { readOnly: true })
    const sluice = await world({ runtime }).open({ tools: [block], limits: { cpuMs: 1500 } })
    const { value } = await sluice.run(
      'return (await Promise.all(Array.from({ length: 48 }, () => tools.block()))).length',
    )
    expect(value).toBe(48)
  })

  it('sends a write once when the stack overflows as its batch leaves', async () => {
    const { open, writes } = world({ runtime })
    const sluice = await open()
    for (let id = 0; id < 8; id++) {
      const { error } = await sluice.run(`
        const send = tools.send
        for (let i = 0; i < 15; i++) tools.read({ id: i })
        function dive(${Array.from({ length: id * 3 }, (_, i) => `pad${i}`)}) {
          try { return dive() } catch { return send({ id: ${id} }) }
        }
        await dive().catch(() => {})`)
      expect(error).toBeUndefined()
    }
    expect(writes).toEqual([...new Set(writes)])
    expect(writes).not.toEqual([])
  })

  it('sees a divergence in a step that sends a batch and then fails', async () => {
    const sluice = await world({ runtime }).open()
    const paused = await sluice.run(`
      if (false) { for (let id = 0; id < 16; id++) tools.read({ id }); throw new Error('Elsewhere.') }
      await tools.post({ id: 1 })`)
    const changed = editSteps(await eventsOf(sluice, paused.runId), (input) => input.replace('if (false)', 'if (true)'))
    const { error } = await approveAndResume(sluice, { runId: await storeRun(sluice, changed) })
    expect(error.kind).toBe('diverged')
  })

  it('replays calls that were sent in batches', async () => {
    const { open, reads, writes } = world({ runtime })
    const paused = await (await open()).run(`
      const many = (call) => Array.from({ length: 40 }, (_, id) => call({ id }))
      const first = await Promise.all(many(tools.read))
      const second = await Promise.all([...many(tools.read), tools.post({ id: 'post' }), ...many(tools.send)])
      return first.length + second.length`)
    expect(await approveAndResume(await open(), paused)).toMatchObject({ status: 'ok', value: 121 })
    expect(reads).toHaveLength(80)
    expect(writes).toEqual(['post', ...Array(40).keys()])
  })

  it('keeps its order when the program calls a tool that has gone since it began', async () => {
    const { open, writes } = world({ runtime })
    const paused = await (await open()).run(`
      await tools.post({ id: 1 })
      const all = await Promise.allSettled([tools.read({ id: 'a', ms: 30 }), tools.put({ id: 2 }), tools.post({ id: 3 })])
      return all.map(({ status }) => status)`)
    const again = await approveAndResume(await open({ without: ['put'] }), paused)
    const result = await approveAndResume(await open(), again)
    expect(result.value).toEqual(['fulfilled', 'rejected', 'fulfilled'])
    expect(writes).toEqual([1, 3])
  })
})

function editSteps(events, edit) {
  return events.map(({ type, data }) => ({
    type,
    data: type === 'run/step' ? { ...data, input: edit(data.input) } : data,
  }))
}

describe('the journal', () => {
  const storedTypes = (home) => {
    using db = new DatabaseSync(join(home, 'sessions.db'), { readOnly: true })
    const chunks = db.prepare('SELECT json FROM chunks ORDER BY first_seq').all()
    return chunks.flatMap(({ json }) => JSON.parse(json).map(([, type]) => type))
  }

  it('has the intent and all step input on disk before a write runs, and its result after', async () => {
    const { open, home, once } = world()
    const journal = () => storedTypes(home).filter((type) => /step|intent|outcome/.test(type))
    once(1, journal)
    const { value } = await (await open()).run('await tools.read({}); return await tools.send({ id: 1 })')
    expect(value).toEqual(['run/step', 'run/step', 'run/intent'])
    expect(journal()).toEqual([...value, 'run/outcome', 'run/step'])
  })

  it('stops the run before a write that it cannot record, even if the program catches errors', async () => {
    const { open, home, writes } = world()
    const alter = (sql) => {
      using db = new DatabaseSync(join(home, 'sessions.db'))
      db.exec(sql)
    }
    let isFirst = true
    const spoil = () => {
      if (isFirst) alter("CREATE TRIGGER full BEFORE INSERT ON chunks BEGIN SELECT raise(FAIL, 'no room'); END")
      isFirst = false
    }
    const sluice = await open({ tools: [tool('spoil', spoil, { readOnly: true })] })
    const result = await sluice.run(`
      await tools.send({ id: 1 })
      await tools.spoil({})
      for (const id of [2, 3]) await tools.send({ id }).catch(() => {})`)
    expect(result.error).toMatchObject({ kind: 'store-failed', message: expect.stringContaining('no room') })
    expect(statuses(result)).toEqual(['send ok', 'spoil ok', 'send failed'])
    expect(writes).toEqual([1])

    alter('DROP TRIGGER full')
    expect(await sluice.resume(result.runId)).toMatchObject({ status: 'ok' })
    expect(writes).toEqual([1, 2, 3])
  })

  it('does not call a run paused when the pause could not be stored', async () => {
    const { open, home, once } = world()
    once(1, () => {
      using db = new DatabaseSync(join(home, 'sessions.db'))
      db.exec("CREATE TRIGGER full BEFORE INSERT ON chunks BEGIN SELECT raise(FAIL, 'no room'); END")
    })
    const result = await (await open()).run('await tools.send({ id: 1 }); await tools.post({ id: 2 })')
    expect(result).toMatchObject({ status: 'failed', error: { kind: 'store-failed' }, calls: [{ status: 'ok' }] })
    expect(result.pending).toBeUndefined()
  })

  it('passes over events of unknown types, and keeps them', async () => {
    const { open, writes } = world()
    const sluice = await open()
    const paused = await sluice.run('await tools.send({ id: 1 }); await tools.post({ id: 2 })')
    const known = await eventsOf(sluice, paused.runId)
    const runId = await storeRun(
      sluice,
      known.flatMap((event) => [{ type: 'run/from-the-future', data: null }, event]),
    )
    expect(await approveAndResume(sluice, { runId })).toMatchObject({ status: 'ok' })
    expect(writes).toEqual([1, 2])
    expect((await eventsOf(sluice, runId)).filter(({ type }) => type.endsWith('future'))).toHaveLength(known.length)
  })

  it('holds the real result of a call whose log entry is redacted', async () => {
    const { open } = world()
    const sluice = await open({ tools: [tool('secret', () => 'hunter2', { readOnly: true })] })
    sluice.ctx.on('tools/ptc-dispatch-log', () => [{ type: 'text', text: '[gone]' }])
    const paused = await sluice.run('const key = await tools.secret({}); await tools.post({}); return key.length')
    expect(await approveAndResume(sluice, paused)).toMatchObject({ value: 7 })
    const shown = await sluice.ctx.runs.show(paused.runId)
    expect(shown.calls[0].content).toEqual([{ type: 'text', text: '[gone]' }])
    expect(JSON.stringify(shown)).not.toContain('hunter2')
    const holders = (await eventsOf(sluice, paused.runId)).filter((event) => JSON.stringify(event).includes('hunter2'))
    expect(holders.map(({ type }) => type)).toEqual(['run/step'])
  })

  it('lists the writes of a run that was abandoned while a log listener hung', async () => {
    const { open, abortDuring } = world()
    const sluice = await open()
    sluice.ctx.on('tools/ptc-dispatch-log', () => new Promise(() => {}))
    const program = 'await tools.send({ id: 1 }); await tools.send({ id: 2 })'
    const result = await abortDuring(2, (options) => sluice.run(program, options))
    expect(result.error.kind).toBe('abort')
    expect(statuses(result)).toEqual(['send ok', 'send in-doubt'])
  })

  it('counts a call whose arguments are not JSON to the host', async () => {
    const { open, writes } = world({ runtime: 'isolated-vm' })
    const sluice = await open()
    const paused = await sluice.run(`
      const all = await Promise.allSettled([tools.read({ ms: 30 }), tools.send({ id: JSON.rawJSON('1e999') }), tools.post({ id: 2 })])
      return all.map(({ status }) => status)`)
    expect((await approveAndResume(sluice, paused)).value).toEqual(['fulfilled', 'rejected', 'fulfilled'])
    expect(writes).toEqual([2])
  })
})

describe('resume', () => {
  const PROGRAM = 'await tools.send({ id: 1 }); await tools.post({ id: 2 }); return await tools.put({ id: 3 })'

  it.each([
    ['parameters', { parameters: { type: 'object', required: ['id'] } }],
    ['output', { output: { schema: { type: 'object' } } }],
    ['claim to be read-only', { readOnly: true }],
  ])("stops if a tool's %s changed, and works again once it is back", async (_, change) => {
    const { open, write, writes } = world()
    const sluice = await open()
    const paused = await sluice.run(PROGRAM)
    const refused = await approveAndResume(await open({ tools: [tool('post', write, change)] }), paused)
    expect(refused.error).toMatchObject({ kind: 'schema-changed', message: expect.stringContaining('post') })
    expect(writes).toEqual([1])
    expect(await sluice.resume(paused.runId)).toMatchObject({ status: 'ok' })
  })

  it('stops if a tool that the run used is gone', async () => {
    const { open } = world()
    const paused = await (await open()).run(PROGRAM)
    const { error } = await approveAndResume(await open({ without: ['send'] }), paused)
    expect(error).toMatchObject({
      kind: 'schema-changed',
      message: expect.stringContaining('send, which is not a tool'),
    })
  })

  it("minds neither a tool's description nor the order of its schema's keys", async () => {
    const { open, write } = world()
    const [a, b] = [{ type: 'number' }, { type: 'string' }]
    const before = tool('post', write, { parameters: { type: 'object', properties: { id: a, to: b } } })
    const after = tool('post', write, {
      parameters: { properties: { to: b, id: a }, type: 'object' },
      description: 'New',
    })
    const paused = await (await open({ tools: [before] })).run(PROGRAM)
    expect(await approveAndResume(await open({ tools: [after] }), paused)).toMatchObject({ status: 'ok' })
  })

  it('checks policy again for what has not run, approved or not, and leaves the rest', async () => {
    const { open, writes } = world()
    const paused = await (await open()).run(PROGRAM)
    const result = await approveAndResume(await open({ policy: { deny: ['send', 'post'] } }), paused)
    expect(result.error.message).toContain('post is denied by policy')
    expect(statuses(result)).toEqual(['send ok', 'post denied'])
    expect(writes).toEqual([1])
  })

  it('follows a policy that now allows one call and asks about another', async () => {
    const { open, writes } = world()
    const { runId } = await (await open()).run(PROGRAM)
    const result = await (await open({ policy: { ask: ['put'] } })).resume(runId)
    expect(result).toMatchObject({ status: 'paused', pending: [{ name: 'put' }] })
    expect(writes).toEqual([1, 2])
  })

  it.each(['await tools.send({ id: 1 }); return 5', 'await tools.send({ id: 1 }); throw new Error("no")'])(
    'gives the result of a run that has ended again, and runs nothing: %s',
    async (program) => {
      const { open, writes } = world()
      const result = await (await open()).run(program)
      expect(await (await open({ without: ['send'] })).resume(result.runId)).toEqual(result)
      expect(writes).toEqual([1])
    },
  )

  it('starts a run whose host died while it waited for its servers', async () => {
    const { open, writes } = world()
    const sluice = await open()
    const { runId } = await sluice.run('await tools.send({ id: 1 })', { dryRun: true })
    const crashed = await crashedAfter(sluice, runId, (_, index) => index === 0)
    expect(await sluice.ctx.runs.show(crashed)).toMatchObject({
      status: 'interrupted',
      code: 'await tools.send({ id: 1 })',
    })
    expect(await sluice.resume(crashed)).toMatchObject({ status: 'planned' })
    expect(writes).toEqual([])
  })

  it('changes nothing when it is aborted before it begins', async () => {
    const { open } = world()
    const sluice = await open()
    const { runId } = await sluice.run(PROGRAM)
    expect((await sluice.resume(runId, { signal: AbortSignal.abort() })).error.kind).toBe('abort')
    expect(await approveAndResume(sluice, { runId })).toMatchObject({ status: 'ok' })
  })

  it('is refused while the run is under way', async () => {
    const { open, once, writes } = world()
    const [first, second] = [await open(), await open()]
    const paused = await first.run(PROGRAM)
    once(3, async () => [await first.resume(paused.runId), await second.resume(paused.runId)])
    const held = { status: 'failed', error: { kind: 'held' } }
    expect((await approveAndResume(first, paused)).value).toMatchObject([held, held])
    expect(writes).toEqual([1, 2, 3])
  })

  it("rejects an unknown id, and treats another owner's run as unknown", async () => {
    const { ctx, resume } = await world().open()
    const { result } = await ctx.runs.start({
      caller: ctx,
      owner: 'ann',
      arguments: { code: PROGRAM, description: 'x' },
    })
    const { runId } = result
    const notFound = { code: 'RUN_NOT_FOUND' }
    await expect(resume('nothing')).rejects.toMatchObject(notFound)
    await expect(ctx.runs.resume({ caller: ctx, owner: 'bob', runId })).rejects.toMatchObject(notFound)
    await expect(ctx.runs.answer(runId, 'approve', { owner: 'bob' })).rejects.toMatchObject(notFound)
    expect((await ctx.runs.resume({ caller: ctx, owner: 'ann', runId })).result.status).toBe('paused')
  })
})

describe('the list of runs', () => {
  it('finds an interrupted run behind newer ones that are running', async () => {
    const sluice = await world().open()
    const crashed = await crashedAfter(sluice, (await sluice.run('await tools.send({})')).runId, intentOf(1))
    for (const id of ['a', 'b', 'c']) {
      const session = sluice.ctx.sessions.create(id, { kind: 'run' })
      onTestFinished(() => session.close())
    }
    expect(await sluice.ctx.runs.list({ status: 'interrupted', limit: 2 })).toMatchObject([{ runId: crashed }])
    expect(await sluice.ctx.runs.list({ status: 'running', limit: 2 })).toMatchObject([{ runId: 'c' }, { runId: 'b' }])
  })
})

describe.each(ENGINES)('the repl format on %s', (runtime) => {
  it('denies what it cannot pause for, and refuses a resume and a dry run', async () => {
    const { open, writes } = world({ runtime, programFormat: 'repl' })
    const sluice = await open()
    const denied = await sluice.run('await tools.post({ id: 1 })')
    expect(statuses(denied)).toEqual(['post denied'])
    const refusal = { kind: 'refused', message: expect.stringContaining('REPL') }
    expect((await sluice.resume(denied.runId)).error).toMatchObject(refusal)
    expect((await sluice.run('await tools.send({ id: 2 })', { dryRun: true })).error).toMatchObject(refusal)

    const plain = await open({ programFormat: 'function' })
    const paused = await plain.run('await tools.post({ id: 3 })')
    expect((await approveAndResume(sluice, paused)).error).toMatchObject(refusal)
    expect(writes).toEqual([])
    expect(await plain.resume(paused.runId)).toMatchObject({ status: 'ok' })
  })
})
