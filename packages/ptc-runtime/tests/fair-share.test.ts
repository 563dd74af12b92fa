import { availableParallelism } from 'node:os'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { releaseProcessor, takeProcessor } from '../src/fair-share.ts'
import { EnginePool } from '../src/pool.ts'

describe('the pool', () => {
  function poolOf(max) {
    vi.useFakeTimers()
    onTestFinished(() => void vi.useRealTimers())
    const pool = new EnginePool({ warm: 1, max })
    const kind = { key: '', start: ({ ready }) => (setTimeout(ready, 100), { reset() {}, kill: async () => {} }) }
    const served = []
    const ask = (account, count = 1) => {
      for (let i = 0; i < count; i++)
        Promise.resolve(pool.acquire(kind, undefined, account)).then((pooled) => served.push({ account, pooled }))
    }
    return { pool, ask, served, accounts: () => served.map(({ account }) => account).join('') }
  }

  test('gives one account half of its engines at most, and all of them to runs without one', async () => {
    const { ask, served, accounts } = poolOf(8)
    ask('a', 20)
    await vi.advanceTimersByTimeAsync(10_000)
    ask('b', 20)
    await vi.advanceTimersByTimeAsync(10_000)
    expect(accounts()).toBe('aaaabb')
    ask(undefined, 20)
    await vi.advanceTimersByTimeAsync(10_000)
    expect(served).toHaveLength(8)
  })

  test('serves accounts in turn, and every waiter in the end', async () => {
    const { pool, ask, served, accounts } = poolOf(1)
    ask('a', 4)
    ask('b', 2)
    ask('c')
    for (let i = 0; i < 7; i++) {
      await vi.advanceTimersByTimeAsync(200)
      pool.release(served[i].pooled)
    }
    expect(accounts()).toBe('abcabaa')
  })

  test('gives an account engines only while it has processors to spare', async () => {
    const { ask, served } = poolOf(64)
    const busy = Array.from({ length: availableParallelism() + 2 }, () => ({}))
    for (const engine of busy) takeProcessor('a', engine, () => {})
    ask('a', 10)
    await vi.advanceTimersByTimeAsync(10_000)
    expect(served).toEqual([])
    for (const engine of busy) releaseProcessor('a', engine)
    await vi.advanceTimersByTimeAsync(10_000)
    expect(served).toHaveLength(10)
  })

  test('keeps an engine ready for others while it grows for one account', async () => {
    const { pool, ask, served, accounts } = poolOf(1024)
    ask('a', 500)
    await vi.advanceTimersByTimeAsync(500)
    for (let i = 0; i < 3; i++) {
      ask('b')
      await vi.advanceTimersByTimeAsync(0)
      expect(accounts()).toMatch(/ab$/)
      pool.release(served.at(-1).pooled)
      await vi.advanceTimersByTimeAsync(300)
    }
  })
})

test("an account's steps take turns on half of the processors, and hold up no other account", async () => {
  const share = Math.max(2, availableParallelism() >> 1)
  const runs = Array.from({ length: share + 3 }, () => ({ steps: 0 }))
  const stepped = () => runs.map(({ steps }) => steps).slice(share - 1)
  for (const run of [...runs, ...runs]) takeProcessor('a', run, () => run.steps++)
  const other = vi.fn()
  takeProcessor('b', other, other)
  expect([stepped(), other.mock.calls.length]).toEqual([[1, 0, 0, 0], 1])

  releaseProcessor('a', runs[share])
  releaseProcessor('a', runs[0])
  await nextTurn()
  expect(stepped()).toEqual([1, 0, 1, 0])
})
