import { readdirSync } from 'node:fs'
import { availableParallelism, getPriority } from 'node:os'
import { expect, onTestFinished, test } from 'vitest'
import { createSluice } from '../src/index.ts'

test('a user who came first holds up nobody, whether their programs sleep or spin', async () => {
  const share = Math.max(2, availableParallelism() >> 1)
  const sluice = await createSluice({ pool: { max: 2 * (share + 1) } })
  onTestFinished(() => sluice.dispose())
  const flood = async (code, meanwhile) => {
    const stop = new AbortController()
    const runs = Array.from({ length: 4 * share }, () => sluice.run(code, { user: { id: 'a' }, signal: stop.signal }))
    await meanwhile?.()
    expect((await sluice.run('return 1', { user: { id: 'b' } })).value).toBe(1)
    stop.abort()
    for (const { error } of await Promise.all(runs)) expect(error.kind).toBe('abort')
  }
  await flood('await new Promise((wake) => setTimeout(wake, 100_000))')
  await flood('for (;;);', async () => {
    if (process.platform !== 'linux' || getPriority() >= 10) return
    const lowered = () => readdirSync('/proc/self/task').filter((thread) => getPriority(Number(thread)) === 10)
    await expect.poll(lowered, { timeout: 30_000 }).toHaveLength(share)
  })
})
