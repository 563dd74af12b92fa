import { describe, expect, it } from 'vitest'
import {
  approveAndResume,
  crashedAfter,
  ENGINES,
  intentOf,
  lostServer,
  statuses,
  tool,
  world,
} from './durable-harness.ts'

const PROGRAM = `
  await tools.send({ id: 1 })
  const second = await tools.send({ id: 2 })
  await tools.send({ id: 3 })
  return second`

/** Each leaves a run whose second write has taken effect and has no result. */
const CUTS = {
  'a timeout': ({ once }, sluice, program) => {
    once(2, () => new Promise(() => {}))
    return sluice.run(program, { timeoutMs: 1000 })
  },
  'an abort': ({ abortDuring }, sluice, program) => abortDuring(2, (options) => sluice.run(program, options)),
  "its server's crash": ({ once }, sluice, program) => {
    once(2, lostServer)
    return sluice.run(program)
  },
  "its host's death": async ({ writes }, sluice, program) => {
    const runId = await crashedAfter(sluice, (await sluice.run(program)).runId, intentOf(2))
    writes.length = 2
    return sluice.ctx.runs.show(runId)
  },
}

describe.each(ENGINES)('on %s', (runtime) => {
  describe.each(Object.entries(CUTS))('a write that was cut by %s', (_, cut) => {
    it.each([
      ['retry', { status: 'ok', value: { sent: 2 } }, ['ok', 'ok', 'ok'], [1, 2, 2, 3]],
      ['skip', { status: 'ok', value: null }, ['ok', 'in-doubt', 'ok'], [1, 2, 3]],
      ['fail', { status: 'failed', error: { name: 'ToolCallError', line: 3 } }, ['ok', 'in-doubt'], [1, 2]],
    ])('is in doubt, and waits until a person picks %s', async (inDoubt, ending, calls, writes) => {
      const here = world({ runtime })
      const sluice = await here.open()
      const first = await cut(here, sluice, PROGRAM)
      expect(statuses(first)).toEqual(['send ok', 'send in-doubt'])

      const paused = await sluice.resume(first.runId)
      expect(paused).toMatchObject({ status: 'paused', pending: [{ kind: 'in-doubt', arguments: { id: 2 } }] })
      expect(await sluice.resume(first.runId)).toEqual(paused)
      expect(here.writes).toEqual([1, 2])

      const result = await sluice.resume(first.runId, { inDoubt })
      expect(result).toMatchObject({ ...ending, calls: calls.map((status) => ({ status })) })
      expect(await sluice.resume(first.runId, { inDoubt: 'retry' })).toEqual(result)
      expect(here.writes).toEqual(writes)
    })

    it('is retried without asking if it is idempotent', async () => {
      const here = world({ runtime })
      const sluice = await here.open()
      const { runId } = await cut(here, sluice, PROGRAM.replaceAll('send', 'put'))
      expect(await sluice.resume(runId)).toMatchObject({ status: 'ok', value: { sent: 2 } })
      expect(here.writes).toEqual([1, 2, 2, 3])
    })
  })
})

describe('a write in doubt', () => {
  async function inDoubt(options) {
    const here = world(options)
    const sluice = await here.open()
    const { runId } = await CUTS['an abort'](here, sluice, PROGRAM)
    return { ...here, sluice, runId }
  }

  it('is reported to the model, whether or not the program catches the error', async () => {
    const { open, once } = world()
    const { ctx } = await open()
    for (const code of ['await tools.send({ id: 2 })', 'await tools.send({ id: 2 }).catch(() => {})']) {
      once(2, lostServer)
      const { content } = await ctx.runs.start({ caller: ctx, arguments: { code, description: 'x' } })
      expect(content.map(({ text }) => text).join()).toContain('send {"id":2} (it may have happened)')
    }
  })

  it('takes no approval, no --yes and no other word for a choice', async () => {
    const { sluice, runId, writes } = await inDoubt()
    sluice.ctx.on('approval/request', async () => 'allowed-once')
    expect((await sluice.resume(runId)).status).toBe('paused')
    await expect(sluice.approve(runId)).rejects.toThrow('retry, skip or fail')
    for (const word of ['approve', 'Skip', '', null]) {
      await expect(sluice.resume(runId, { inDoubt: word })).rejects.toMatchObject({ code: 'INVALID_INPUT' })
    }
    expect(writes).toEqual([1, 2])
  })

  it('asks again when its retry is cut too', async () => {
    const { sluice, runId, writes, abortDuring } = await inDoubt()
    await abortDuring(2, (options) => sluice.resume(runId, { ...options, inDoubt: 'retry' }))
    expect((await sluice.resume(runId)).status).toBe('paused')
    expect(writes).toEqual([1, 2, 2])
  })

  it('stays in doubt when policy refuses its retry, and can still be skipped', async () => {
    const { open, sluice, runId, writes } = await inDoubt()
    const refused = await (await open({ policy: { deny: ['send'] } })).resume(runId, { inDoubt: 'retry' })
    expect(statuses(refused)).toEqual(['send ok', 'send in-doubt'])
    expect(refused.error.message).toMatch(/denied by policy.*may have taken effect/)
    expect((await sluice.resume(runId)).status).toBe('paused')
    expect((await sluice.resume(runId, { inDoubt: 'skip' })).status).toBe('ok')
    expect(writes).toEqual([1, 2, 3])
  })

  it('is not retried if a person has changed their mind', async () => {
    const { sluice, runId, writes } = await inDoubt()
    await sluice.resume(runId)
    await sluice.ctx.runs.answer(runId, 'retry')
    expect((await sluice.resume(runId, { inDoubt: 'skip' })).status).toBe('ok')
    expect(writes).toEqual([1, 2, 3])
  })

  it('stays in doubt when its retry fails', async () => {
    const { sluice, runId, once } = await inDoubt()
    once(2, () => Promise.reject(new Error('It exists already.')))
    expect(statuses(await sluice.resume(runId, { inDoubt: 'retry' }))).toEqual(['send ok', 'send in-doubt'])
    expect(statuses(await sluice.ctx.runs.show(runId))).toEqual(['send ok', 'send in-doubt'])
  })

  it('stays in doubt when its retry is aborted before it is sent', async () => {
    const { sluice, runId, writes } = await inDoubt()
    const controller = new AbortController()
    const onEvent = ({ type }) => type === 'run/intent' && controller.abort()
    const result = await sluice.resume(runId, { inDoubt: 'retry', signal: controller.signal, onEvent })
    expect(statuses(result)).toEqual(['send ok', 'send in-doubt'])
    expect((await sluice.resume(runId)).status).toBe('paused')
    expect(writes).toEqual([1, 2])
  })

  it('needs no second approval for its retry', async () => {
    const { open, writes, abortDuring } = world()
    const sluice = await open()
    const { runId } = await sluice.run('await tools.post({ id: 1 })')
    await sluice.approve(runId)
    await abortDuring(1, (options) => sluice.resume(runId, options))
    expect(await sluice.resume(runId)).toMatchObject({ pending: [{ kind: 'in-doubt' }] })
    expect((await sluice.resume(runId, { inDoubt: 'retry' })).status).toBe('ok')
    expect(writes).toEqual([1, 1])
  })

  it('is not gone back to once the program has caught it and written more', async () => {
    const { open, once, writes } = world()
    const sluice = await open()
    once(1, lostServer)
    const paused = await sluice.run(
      'await tools.send({ id: 1 }).catch(() => {}); await tools.post({ id: 2 }); throw new Error("late")',
    )
    const failed = await approveAndResume(sluice, paused)
    expect(statuses(failed)).toEqual(['send in-doubt', 'post ok'])
    expect(await sluice.resume(failed.runId, { inDoubt: 'retry' })).toEqual(failed)
    expect(writes).toEqual([1, 2])
  })

  it('is asked about although it is idempotent, if repeating it could undo a later write', async () => {
    const { open, once, writes } = world()
    const sluice = await open()
    once('old', lostServer)
    const { runId } = await sluice.run(`
      const [first] = await Promise.allSettled([tools.put({ id: 'old' }), tools.put({ id: 'new' })])
      if (first.reason) throw first.reason`)
    expect(await sluice.resume(runId)).toMatchObject({ status: 'paused', pending: [{ arguments: { id: 'old' } }] })
    expect((await sluice.resume(runId, { inDoubt: 'skip' })).status).toBe('ok')
    expect(writes).toEqual(['old', 'new'])
  })

  it('can be answered apart from the others that were out with it', async () => {
    const { open, write, writes, once, abortDuring } = world()
    const sluice = await open({ tools: [tool('send', write, { isConcurrencySafe: () => true })] })
    once(1, () => new Promise(() => {}))
    const program = 'return Promise.all([tools.send({ id: 1 }), tools.send({ id: 2 })])'
    const { runId } = await abortDuring(2, (options) => sluice.run(program, options))
    const { pending } = await sluice.resume(runId)
    await sluice.ctx.runs.answer(runId, 'skip', { requestId: pending[0].id })
    expect((await sluice.resume(runId)).status).toBe('paused')
    await sluice.ctx.runs.answer(runId, 'retry', { requestId: pending[1].id })
    expect((await sluice.resume(runId)).value).toEqual([null, { sent: 2 }])
    expect(writes).toEqual([1, 2, 2])
  })

  it('keeps the answer that it has when a choice is made for the others', async () => {
    const { open, write, writes, once, abortDuring } = world()
    const sluice = await open({ tools: [tool('send', write, { isConcurrencySafe: () => true })] })
    once(1, () => new Promise(() => {}))
    const program = 'return Promise.all([tools.send({ id: 1 }), tools.send({ id: 2 })])'
    const { runId } = await abortDuring(2, (options) => sluice.run(program, options))
    const { pending } = await sluice.resume(runId)
    await sluice.ctx.runs.answer(runId, 'skip', { requestId: pending[0].id })
    expect((await sluice.resume(runId, { inDoubt: 'retry' })).value).toEqual([null, { sent: 2 }])
    expect(writes).toEqual([1, 2, 2])
  })
})

describe('what is not in doubt', () => {
  it('is a read that was cut off: it is made again', async () => {
    const { open, reads } = world()
    const sluice = await open()
    const controller = new AbortController()
    const running = sluice.run('return tools.read({ id: "a", ms: 100 })', { signal: controller.signal })
    await expect.poll(() => reads, { interval: 1 }).toEqual(['a'])
    controller.abort()
    expect((await sluice.resume((await running).runId)).value).toBe('a after 0 writes')
    expect(reads).toEqual(['a', 'a'])
  })

  it('is a write that was aborted between its record and its tool', async () => {
    const { open, writes } = world()
    const sluice = await open()
    const controller = new AbortController()
    const onEvent = (event) => intentOf(2)(event) && controller.abort()
    const aborted = await sluice.run(PROGRAM, { signal: controller.signal, onEvent })
    expect(statuses(aborted)).toEqual(['send ok', 'send failed'])
    expect((await sluice.resume(aborted.runId)).status).toBe('ok')
    expect(writes).toEqual([1, 2, 3])
  })
})
