import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { z } from '../src/index.ts'
import { approveAndResume, ENGINES, statuses, tool, world } from './durable-harness.ts'

describe.each(ENGINES)('approval on %s', (runtime) => {
  it('pauses at each question of a run, and each answer covers one call', async () => {
    const { open, writes } = world({ runtime })
    const sluice = await open()
    let result = await sluice.run(`
      await tools.post({ id: 'same' })
      await Promise.all([tools.post({ id: 'same' }), tools.send({ id: 'free' }), tools.post({ id: 'same' })])
      return 'done'`)
    const seen = []
    while (result.status === 'paused') {
      const post = { kind: 'approval', name: 'post', arguments: { id: 'same' } }
      expect(result.pending).toMatchObject(writes.length === 1 ? [post, post] : [post])
      seen.push([result.pending[0].id, writes.length])
      result = await approveAndResume(sluice, result)
    }
    expect([...new Map(seen).values()]).toEqual([0, 1, 3])
    expect(result.value).toBe('done')
    expect(writes).toEqual(['same', 'same', 'free', 'same'])
  })

  it('frees the engine of a paused run', async () => {
    const { run } = await world({ runtime, pool: { warm: 1, max: 1 } }).open()
    for (const id of [1, 2, 3]) expect((await run(`await tools.post({ id: ${id} })`)).status).toBe('paused')
  })

  it('makes a denial an error that the program can catch, also after a later pause', async () => {
    const { open, writes } = world({ runtime })
    const sluice = await open()
    const { runId } = await sluice.run(`
      const error = await tools.post({ id: 1 }).catch((error) => error)
      await tools.post({ id: 2 })
      return [error.name, error.message]`)
    await sluice.deny(runId)
    const result = await approveAndResume(sluice, await sluice.resume(runId))
    expect(result.value).toEqual(['ToolCallError', expect.stringContaining('A person declined it')])
    expect(statuses(result)).toEqual(['post denied', 'post ok'])
    expect(writes).toEqual([2])
  })

  it('lets a write that is out finish before it pauses', async () => {
    const { open, write, writes, once } = world({ runtime })
    const tools = ['send', 'post'].map((name) => tool(name, write, { isConcurrencySafe: () => true }))
    once(1, () => new Promise((resolve) => setTimeout(resolve, 50, 'slow')))
    const sluice = await open({ tools })
    const paused = await sluice.run('return Promise.all([tools.send({ id: 1 }), tools.post({ id: 2 })])')
    expect(statuses(paused)).toEqual(['send ok'])
    expect((await approveAndResume(sluice, paused)).value).toEqual(['slow', { sent: 2 }])
    expect(writes).toEqual([1, 2])
  })
})

describe('approval', () => {
  const POST = 'await tools.post({ id: 1 })'

  it('asks whoever is there, and then does not pause', async () => {
    const { open, writes } = world()
    const sluice = await open()
    sluice.ctx.on('approval/request', async (request) => (request.arguments.id === 1 ? 'allowed-once' : 'rejected'))
    expect(statuses(await sluice.run(`${POST}; await tools.post({ id: 2 })`))).toEqual(['post ok', 'post denied'])
    expect(writes).toEqual([1])
  })

  it('tells the model that the run awaits a person, and not how to answer', async () => {
    const { ctx } = await world().open()
    const code = `await tools.send({ id: 0 }); ${POST}`
    for (const dryRun of [false, true]) {
      const { result, content } = await ctx.runs.start({ caller: ctx, dryRun, arguments: { code, description: 'x' } })
      const text = content.map((block) => block.text).join('\n')
      expect(text).toContain(result.runId)
      expect(text).toContain('awaits a person')
      expect(text).toContain('send {"id":0}')
      expect(text).not.toMatch(/sluice|approve\b/i)
      expect(text).not.toContain(result.pending[0].id)
    }
  })

  it('runs nothing on an answer alone, or on a resume alone', async () => {
    const { open, writes } = world()
    const sluice = await open()
    const paused = await sluice.run(POST)
    expect(await sluice.resume(paused.runId)).toEqual(paused)
    expect(await sluice.approve(paused.runId)).toEqual(paused.pending)
    expect((await sluice.ctx.runs.show(paused.runId)).pending).toMatchObject([{ decision: 'approve' }])
    expect(writes).toEqual([])
  })

  it('covers the arguments that were shown, and asks again if the tool would get others', async () => {
    const { open, write, writes } = world()
    let region = 'eu'
    const parameters = z.object({ id: z.string().transform((id) => `${region}/${id}`) })
    const sluice = await open({ tools: [tool('post', write, { parameters })] })
    const paused = await sluice.run('await tools.post({ id: "a" })')
    expect(paused.pending[0].arguments).toEqual({ id: 'eu/a' })
    region = 'us'
    const again = await approveAndResume(sluice, paused)
    expect(again).toMatchObject({ status: 'paused', pending: [{ arguments: { id: 'us/a' } }] })
    expect(again.pending[0].id).not.toBe(paused.pending[0].id)
    expect(writes).toEqual([])
  })

  it('does not cover the same call of another run', async () => {
    const sluice = await world().open()
    const [first, second] = [await sluice.run(POST), await sluice.run(POST)]
    await sluice.approve(first.runId)
    expect((await sluice.resume(second.runId)).status).toBe('paused')
  })

  it('expires after limits.approvalMs, unlike a denial, and can be given again', async () => {
    const { open, writes } = world({ limits: { approvalMs: 60_000 } })
    const sluice = await open()
    const [approved, denied] = [await sluice.run(POST), await sluice.run(POST)]
    await sluice.approve(approved.runId)
    await sluice.deny(denied.runId)
    vi.setSystemTime(Date.now() + 60_001)
    onTestFinished(() => void vi.useRealTimers())
    const again = await sluice.resume(approved.runId)
    expect(again).toMatchObject({ status: 'paused', pending: [{ reason: 'its approval has expired' }] })
    expect(statuses(await sluice.resume(denied.runId))).toEqual(['post denied'])
    expect(writes).toEqual([])
    expect(await approveAndResume(sluice, again)).toMatchObject({ status: 'ok' })
  })

  it('can be taken back until the run is resumed', async () => {
    const sluice = await world().open()
    const { runId } = await sluice.run(POST)
    await sluice.approve(runId)
    await sluice.deny(runId)
    expect(statuses(await sluice.resume(runId))).toEqual(['post denied'])
  })

  it('is refused for a request that the run has left behind, and for a run that waits for nothing', async () => {
    const { open, writes } = world()
    const sluice = await open()
    const { runId, pending } = await sluice.run(`${POST}; await tools.post({ id: 2 })`)
    const seen = { requestId: pending[0].id }
    await sluice.approve(runId, seen)
    await sluice.resume(runId)
    await expect(sluice.approve(runId, seen)).rejects.toMatchObject({ code: 'NOT_WAITING' })
    expect((await sluice.resume(runId)).status).toBe('paused')
    expect(writes).toEqual([1])
    await approveAndResume(sluice, { runId })
    await expect(sluice.deny(runId)).rejects.toThrow('is not waiting for an answer')
  })

  it('pauses for a read that the policy asks about', async () => {
    const { open, reads } = world({ policy: { ask: ['read'] } })
    const sluice = await open()
    const paused = await sluice.run('return tools.read({ id: "a" })')
    expect(reads).toEqual([])
    expect((await approveAndResume(sluice, paused)).value).toBe('a after 0 writes')
  })

  it('works in the memory store', async () => {
    const sluice = await world({ store: 'memory' }).open()
    expect(await approveAndResume(sluice, await sluice.run(POST))).toMatchObject({ status: 'ok' })
  })
})
