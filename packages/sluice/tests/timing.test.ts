import { expect, onTestFinished, test, vi } from 'vitest'
import { realServer } from '../../../vitest.servers.ts'
import { createSluice, defineTool } from '../src/index.ts'
import { world } from './durable-harness.ts'

const HOUR_MS = 3_600_000

/** Returns a function that moves the monotonic clock an hour on, which no real call here comes near. */
function skippingClock() {
  const now = performance.now.bind(performance)
  let skipped = 0
  performance.now = () => now() + skipped
  onTestFinished(() => void delete performance.now)
  return () => void (skipped += HOUR_MS)
}

async function hoursOf(sluice, code: string) {
  const hours: unknown[] = []
  const onEvent = ({ type, data }) =>
    type === 'tool/ptc-dispatch' && hours.push([data.name, Math.floor(data.durationMs / HOUR_MS)])
  await sluice.run(code, { onEvent })
  return hours
}

const limits = { timeoutMs: 10 * HOUR_MS }

test('a call is timed by its own tool, and not by the calls that its result waits behind', async () => {
  const skip = skippingClock()
  const quick = vi.fn(() => 1)
  const slow = () => vi.waitUntil(() => quick.mock.calls.length).then(() => Promise.reject(skip()))
  const tools = Object.entries({ slow, quick }).map(([name, execute]) =>
    defineTool({ name, description: name, parameters: { type: 'object' }, readOnly: true, execute }),
  )
  await using sluice = await createSluice({ tools, limits })
  expect(await hoursOf(sluice, 'await Promise.allSettled([tools.slow(), tools.quick()])')).toEqual([
    ['slow', 1],
    ['quick', 0],
  ])
})

test("a server's start is no part of the time of the call that starts it", async () => {
  world()
  const mcpServers = { memory: { ...realServer('memory'), lazy: true } }
  {
    await using first = await createSluice({ mcpServers })
    await first.ctx.tools.resolve()
  }
  await using sluice = await createSluice({ mcpServers, limits })
  const skip = skippingClock()
  sluice.ctx.on('tools/execute', ({ name }, next) => {
    const result = next()
    if (name !== 'run_code') skip()
    return result
  })
  expect(await hoursOf(sluice, 'await tools.memory.read_graph({})')).toEqual([['memory.read_graph', 0]])
})
