import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { z } from '../src/index.ts'
import {
  approveAndResume,
  crashedAfter,
  ENGINES,
  eventsOf,
  intentOf,
  statuses,
  tool,
  world,
} from './durable-harness.ts'

const dryRun = true
const PROGRAM = `
  const seen = await tools.read({ id: 'a' })
  await tools.post({ id: 1, random: Math.random() })
  await Promise.all([tools.send({ id: 2, seen }), tools.post({ id: 3 })])
  return tools.read({ id: 'b' })`
const planned = ({ pending }) => pending.map((request) => request.arguments.id)

it('a plan knows that every write of a large burst was issued with the others', async () => {
  const sluice = await world().open()
  const burst = 'await Promise.all(Array.from({ length: 1025 }, (_, id) => tools.post({ id })))'
  const events = await eventsOf(sluice, (await sluice.run(burst, { dryRun })).runId)
  expect(events.find(({ type }) => type === 'run/asked').data.questions[0].concurrent).toHaveLength(1025)
})

describe.each(ENGINES)('a dry run on %s', (runtime) => {
  it('reads for real and plans the writes, which one approval then covers', async () => {
    const { open, reads, writes } = world({ runtime })
    const plan = await (await open()).run(PROGRAM, { dryRun })
    expect(plan).toMatchObject({ status: 'planned', value: 'b after 0 writes' })
    expect(plan.incomplete).toBeUndefined()
    expect(statuses(plan)).toEqual(['read ok', 'post planned', 'send planned', 'post planned', 'read ok'])
    expect(planned(plan)).toEqual([1, 2, 3])
    expect(writes).toEqual([])

    const sluice = await open()
    expect(await sluice.resume(plan.runId)).toEqual(plan)
    const result = await approveAndResume(sluice, plan)
    expect(result).toMatchObject({ status: 'ok', value: 'b after 3 writes' })
    expect(await sluice.resume(plan.runId)).toEqual(result)
    expect({ reads, writes }).toEqual({ reads: ['a', 'b', 'b'], writes: [1, 2, 3] })
  })

  it('says that the plan may be incomplete, and asks about a write that differs, allowed or not', async () => {
    const { open, writes } = world({ runtime })
    const sluice = await open()
    const program =
      'const { sent } = await tools.post({ id: 1 }); await tools.send({ id: sent + 1 }); await tools.post({ id: 3 })'
    const plan = await sluice.run(program, { dryRun })
    expect(plan).toMatchObject({ status: 'planned', incomplete: true })
    expect(planned(plan)).toEqual([1, '⟦sent from write 1⟧1', 3])
    expect(plan.pending[0].reason).toContain('may be incomplete')

    const paused = await approveAndResume(sluice, plan)
    expect(paused.pending).toMatchObject([
      { kind: 'approval', arguments: { id: 2 }, reason: 'it differs from the plan' },
    ])
    expect((await approveAndResume(sluice, paused)).status).toBe('ok')
    expect(writes).toEqual([1, 2, 3])
  })

  it('keeps the plan so far when a stand-in makes the program fail', async () => {
    const { open, once, writes } = world({ runtime })
    const sluice = await open()
    once(1, () => [])
    const plan = await sluice.run('for (const id of await tools.post({ id: 1 })) await tools.post({ id })', { dryRun })
    expect(plan).toMatchObject({ status: 'planned', incomplete: true })
    expect((await approveAndResume(sluice, plan)).status).toBe('ok')
    expect(writes).toEqual([1])
  })

  it('goes on with the plan after a crash in the middle of it', async () => {
    const { open, writes } = world({ runtime })
    const sluice = await open()
    const { runId } = await approveAndResume(sluice, await sluice.run(PROGRAM, { dryRun }))
    for (const [inDoubt, rest] of Object.entries({ skip: [3], retry: [2, 3] })) {
      const crashed = await crashedAfter(sluice, runId, intentOf(3))
      writes.length = 0
      expect(await sluice.resume(crashed)).toMatchObject({ pending: [{ kind: 'in-doubt', arguments: { id: 2 } }] })
      expect((await sluice.resume(crashed, { inDoubt })).status).toBe('ok')
      expect(writes).toEqual(rest)
    }
  })
})

describe('a plan', () => {
  it('that is denied makes each write a denial', async () => {
    const { open, writes } = world()
    const sluice = await open()
    const { runId } = await sluice.run('await Promise.allSettled([tools.post({}), tools.send({})])', { dryRun })
    await sluice.deny(runId)
    expect(statuses(await sluice.resume(runId))).toEqual(['post denied', 'send denied'])
    expect(writes).toEqual([])
  })

  it('that is empty needs no answer', async () => {
    const { open, reads } = world()
    const sluice = await open()
    const plan = await sluice.run('return tools.read({ id: "a" })', { dryRun })
    expect(plan).toMatchObject({ status: 'planned', pending: [], value: 'a after 0 writes' })
    await expect(sluice.approve(plan.runId)).rejects.toMatchObject({ code: 'NOT_WAITING' })
    expect(await sluice.resume(plan.runId)).toMatchObject({ status: 'ok', value: plan.value })
    expect(reads).toEqual(['a'])
  })

  it('is not made of a program that fails by itself', async () => {
    const sluice = await world().open()
    const result = await sluice.run('await tools.send({}); throw new Error("no")', { dryRun })
    expect(result).toMatchObject({ status: 'failed', calls: [{ status: 'planned' }] })
    expect(await sluice.resume(result.runId)).toEqual(result)
  })

  it('covers each of its writes once, also across a pause', async () => {
    const { open, writes } = world()
    const sluice = await open()
    const program = `
      await tools.post({ id: 1 })
      if ((await tools.read({ id: '' })).includes('1 writes')) await tools.post({ id: 1 })`
    const paused = await approveAndResume(sluice, await sluice.run(program, { dryRun }))
    expect(paused).toMatchObject({ status: 'paused', pending: [{ reason: 'it differs from the plan' }] })
    expect(await sluice.resume(paused.runId)).toEqual(paused)
    expect(writes).toEqual([1])
  })

  it('still covers a write that was aborted before it was sent', async () => {
    const { open, writes } = world()
    const sluice = await open()
    const { runId } = await sluice.run(PROGRAM, { dryRun })
    await sluice.approve(runId)
    const controller = new AbortController()
    await sluice.resume(runId, {
      signal: controller.signal,
      onEvent: (event) => intentOf(3)(event) && controller.abort(),
    })
    expect((await sluice.resume(runId)).status).toBe('ok')
    expect(writes).toEqual([1, 2, 3])
  })

  it('leaves out what policy denies, and does not lift a later denial', async () => {
    const { open, writes } = world()
    const program = 'await Promise.allSettled([tools.put({ id: 1 }), tools.post({ id: 2 }), tools.send({ id: 3 })])'
    const plan = await (await open({ policy: { deny: ['put'] } })).run(program, { dryRun })
    expect(planned(plan)).toEqual([2, 3])
    const result = await approveAndResume(await open({ policy: { deny: ['post'] } }), plan)
    expect(statuses(result)).toEqual(['put denied', 'post denied', 'send ok'])
    expect(writes).toEqual([3])
  })

  it('has an approval that expires', async () => {
    const { open, writes } = world({ limits: { approvalMs: 60_000 } })
    const sluice = await open()
    const plan = await sluice.run(PROGRAM, { dryRun })
    await sluice.approve(plan.runId)
    vi.setSystemTime(Date.now() + 60_001)
    onTestFinished(() => void vi.useRealTimers())
    expect((await sluice.resume(plan.runId)).status).toBe('planned')
    expect(writes).toEqual([])
  })

  it('is put to whoever is there as one question', async () => {
    const { open, writes } = world()
    const sluice = await open()
    const ask = vi.fn(async () => 'allowed-once')
    sluice.ctx.on('approval/request', ask)
    const { runId } = await sluice.run(PROGRAM, { dryRun })
    expect(ask).not.toHaveBeenCalled()
    expect((await sluice.resume(runId)).status).toBe('ok')
    expect(ask.mock.calls.map(([request]) => request.arguments.length)).toEqual([3])
    expect(writes).toEqual([1, 2, 3])
  })

  it('shows the defaults of its writes, also if the dry run had to pause', async () => {
    const { open, write, writes } = world({ policy: { ask: ['read'] } })
    const sluice = await open({ tools: [tool('post', write, { parameters: z.object({ id: z.number().default(9) }) })] })
    const paused = await sluice.run('await tools.post({}); await tools.read({})', { dryRun })
    const plan = await approveAndResume(sluice, paused)
    expect(plan).toMatchObject({ status: 'planned', pending: [{ arguments: { id: 9 } }] })
    expect(writes).toEqual([])
    expect(await approveAndResume(sluice, plan)).toMatchObject({ status: 'paused', pending: [{ name: 'read' }] })
    expect(writes).toEqual([9])
  })
})
