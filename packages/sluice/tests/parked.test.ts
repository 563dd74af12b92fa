import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { Replay } from '../../ptc-runtime/src/replay.ts'
import { createSluice, defineTool } from '../src/index.ts'

const PROGRAM = `const seen = [await tools.read({ n: 0 })]
  const timer = new Promise((resolve) => setTimeout(resolve, 5, 'timer'))
  for (const n of [1, 2]) {
    console.log('before', n)
    seen.push(...(await Promise.all([tools.read({ n }), tools.pay({ n }), tools.read({ n: -n })])))
  }
  return [...seen, await timer]`

describe.each(['quickjs', 'isolated-vm'])('on %s', (runtime) => {
  test('a quick resume replays nothing, gives what a replay would, and keeps no engine from another run', async () => {
    const calls: string[] = []
    const tool = (name: string) =>
      defineTool({
        name,
        description: name,
        parameters: { type: 'object' },
        readOnly: name === 'read',
        execute: ({ n }) => (calls.push(`${name} ${n}`), n),
      })
    await using sluice = await createSluice({
      runtime,
      pool: { max: 1 },
      tools: ['read', 'pay'].map(tool),
      policy: { ask: ['pay'] },
    })
    const next = vi.spyOn(Replay.prototype, 'next')
    onTestFinished(() => next.mockRestore())

    async function finish(between: () => Promise<unknown>) {
      next.mockClear()
      let result = await sluice.run(PROGRAM)
      while (result.status === 'paused') {
        await between()
        result = await sluice.resume(result.runId, { answer: { decision: 'approve' } })
      }
      const replayed = next.mock.results.filter(({ value }) => value).length
      return { replayed, did: { ...result, runId: '', made: calls.splice(0) } }
    }
    const quick = await finish(async () => {})
    const displaced = await finish(async () => expect((await sluice.run('return typeof seen')).value).toBe('undefined'))
    expect([quick.replayed, displaced.replayed > 0]).toEqual([0, true])
    expect(quick.did).toMatchObject({ value: [0, 1, 1, -1, 2, 2, -2, 'timer'], logs: ['before 1', 'before 2'] })
    expect(quick.did).toEqual(displaced.did)
  })
})
