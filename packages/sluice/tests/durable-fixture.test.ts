// sessions.db was written by the first version with durable runs. Later versions must pass this test unchanged.
import { copyFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { createSluice } from '../src/index.ts'
import { ENGINES, statuses, world } from './durable-harness.ts'
import { createTools, policy } from './fixtures/store-v1/tools.ts'

async function openCopy(runtime) {
  copyFileSync(join(import.meta.dirname, 'fixtures/store-v1/sessions.db'), join(world().home, 'sessions.db'))
  const sent = []
  const send = async ({ to }) => `${sent.push(to)}: sent now to ${to}`
  const sluice = await createSluice({ store: 'sqlite', runtime, tools: createTools(send), policy })
  const runs = await sluice.ctx.runs.list()
  const ids = Object.fromEntries(runs.map(({ description, runId }) => [description, runId]))
  return Object.assign(sluice, { sent, runs, ids })
}

describe('a store of version 1', () => {
  it('lists and shows every run', async () => {
    await using store = await openCopy()
    const shown = await Promise.all(store.runs.map(({ runId }) => store.ctx.runs.show(runId)))
    expect(shown.map((run) => [run.description, run.status, statuses(run)])).toEqual([
      ['in doubt', 'interrupted', ['contacts ok', 'send ok', 'send in-doubt']],
      ['planned', 'planned', ['contacts ok']],
      ['paused', 'paused', ['contacts ok', 'send ok']],
      ['failed', 'failed', ['send ok']],
      ['ok', 'ok', ['contacts ok', 'send ok', 'send ok', 'send ok']],
    ])
    expect(shown).toMatchObject([
      { code: expect.stringContaining('tools.contacts') },
      { pending: ['ann', 'bob', 'cy'].map((to) => ({ kind: 'plan', arguments: { to } })) },
      { pending: [{ kind: 'approval', name: 'publish', arguments: { to: 'bob' } }] },
      { error: { name: 'RangeError', message: 'too late', line: 2 } },
      { logs: ['writing to 3'], value: { last: 'sent to cy', ticket: 0.5546737525258446 } },
    ])
  })

  describe.each(ENGINES)('on %s', (runtime) => {
    it('gives the results of the runs that have ended, and runs nothing', async () => {
      await using store = await openCopy(runtime)
      expect(await store.resume(store.ids.ok)).toMatchObject({ status: 'ok', value: { last: 'sent to cy' } })
      expect(await store.resume(store.ids.failed)).toMatchObject({ status: 'failed', error: { name: 'RangeError' } })
      expect((await store.resume(store.ids.ok)).text).toMatch(/^writing to 3\n.*sent to cy/s)
      expect(store.sent).toEqual([])
    })

    it('resumes the paused run', async () => {
      await using store = await openCopy(runtime)
      await store.approve(store.ids.paused)
      expect(await store.resume(store.ids.paused)).toMatchObject({
        status: 'ok',
        logs: ['writing to 3'],
        value: { receipts: ['sent to ann', '1: sent now to bob'], last: '2: sent now to cy' },
      })
    })

    it('carries out the plan, with the randomness of its dry run', async () => {
      await using store = await openCopy(runtime)
      await store.approve(store.ids.planned)
      expect(await store.resume(store.ids.planned)).toMatchObject({
        status: 'ok',
        value: { ticket: 0.6165168177698902 },
      })
      expect(store.sent).toEqual(['ann', 'bob', 'cy'])
    })

    it('asks about the write in doubt, and goes on after it', async () => {
      await using store = await openCopy(runtime)
      const runId = store.ids['in doubt']
      expect(await store.resume(runId)).toMatchObject({ pending: [{ kind: 'in-doubt', arguments: { to: 'bob' } }] })
      expect((await store.resume(runId, { inDoubt: 'skip' })).value.receipts).toEqual(['sent to ann', null])
      expect(store.sent).toEqual(['cy'])
    })
  })
})
