import { ScopedEvents, waterfall } from '@sluice/core/internal'
import { accountOf, ownerOf } from '@sluice/session/internal'
import { Context } from 'cordis'
import fc from 'fast-check'
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import { RunQueue } from '../src/run-queue.ts'
import { blocker, connect, overHttp, sluiceWith } from './harness.ts'

describe('the queue', () => {
  const loop = { utilization: 0 }
  beforeEach(() => {
    vi.useFakeTimers()
    loop.utilization = 0
    performance.eventLoopUtilization = () => loop
  })
  afterEach(() => void vi.useRealTimers())
  const pass = (ms = 1000) => vi.advanceTimersByTimeAsync(ms)

  function queueOf(maxRuns, config) {
    const ctx = new Context()
    const queue = new RunQueue(ctx, { maxRuns, hasUsers: true, ...config })
    const [calls, started] = [[], []]
    function send(user, count = 1, { runId, preset } = {}) {
      for (let i = 0; i < count; i++) {
        const controller = new AbortController()
        const call = { user, caller: {}, state: 'waiting', cancel: () => controller.abort(new Error('cancelled')) }
        call.end = () => ((call.state = 'ended'), queue.leave(call))
        queue.enter(call, ownerOf(accountOf(user && { id: user }), preset), runId, controller.signal).then(
          () => started.push(Object.assign(call, { state: 'running', runId: runId ?? `run-${started.length}` })),
          ({ message }) => Object.assign(call, { state: 'refused', message }),
        )
        calls.push(call)
      }
      return calls.at(-1)
    }
    const all = (state) => calls.filter((call) => call.state === state)
    const users = (state) => all(state).reduce((text, { user = '-' }) => text + user, '')
    return { ctx, queue, send, all, users, started }
  }

  test('leaves room for others, however early and under whichever presets one user comes', async () => {
    const { send, users } = queueOf(8)
    send('a', 10)
    send('a', 10, { preset: 'other' })
    await pass()
    send('b', 10)
    await pass()
    send('c')
    send('d')
    await pass(0)
    expect(users('running')).toBe('aaaabbcd')
  })

  test('takes users in turn', async () => {
    const { send, all, started } = queueOf(1)
    send('a', 4)
    send('b', 2)
    send('c')
    for (let i = 0; i < 7; i++) await pass(0).then(() => all('running')[0].end())
    expect(started.map(({ user }) => user).join('')).toBe('aabcaba')
  })

  test("starts a user's short runs one at a time, and long ones side by side", async () => {
    const { send, all, users } = queueOf(64, { maxRunsPerUser: 5 })
    send('a', 20)
    for (let i = 0; i < 10; i++) {
      await pass(5)
      expect(users('running')).toBe('a')
      all('running')[0].end()
    }
    await pass()
    expect(users('running')).toBe('aaaaa')
  })

  test('leaves pauses in a flood of short runs while someone else is there, and longer ones when busy', async () => {
    const { send, all } = queueOf(64)
    const startedIn100Ms = async () => {
      const before = all('ended').length
      for (let i = 0; i < 50; i++) await pass(2).then(() => all('running')[0]?.end())
      return all('ended').length - before
    }
    send('a', 150)
    expect(await startedIn100Ms()).toBe(50)
    send('b').end()
    expect(await startedIn100Ms()).toBeOneOf([5, 6])
    loop.utilization = 0.9
    const whenBusy = [await startedIn100Ms(), await startedIn100Ms(), await startedIn100Ms()]
    expect(whenBusy[0] + whenBusy[1] + whenBusy[2]).toBeOneOf([1, 2])
  })

  test.each([0, 10, 5000])(
    'refuses no run that has a slot, with a wait of %i ms and a tiny queue',
    async (queueWaitMs) => {
      const { send, all } = queueOf(64, { queueWaitMs, maxQueued: 1, maxQueuedPerUser: 1 })
      send('a', 32)
      await pass()
      expect(all('running')).toHaveLength(32)
    },
  )

  test('refuses a run that has waited too long, and says when to try again', async () => {
    const { send, queue } = queueOf(2)
    const last = send('a', 2)
    await pass(19_000)
    expect(last.state).toBe('waiting')
    await pass()
    expect(last.message).toMatch(/your share.*limit of 2 runs.*Try again in 20 seconds\./)
    expect(queue.queued).toBe(0)
  })

  test('refuses when it is full, at the cost of the longest line', async () => {
    const { send, users, all } = queueOf(1, { maxQueued: 4, maxQueuedPerUser: 3 })
    send('a', 5)
    send('b', 2)
    send('c')
    send('d')
    send('e')
    await pass()
    expect([users('running'), users('waiting'), users('refused')]).toEqual(['a', 'abcd', 'aaabe'])
    for (const { message } of all('refused')) expect(message).toContain('Try again in 1 second.')
  })

  test('lets clients that name no user take every slot, and queues them unless a limit was chosen', async () => {
    const outcomes = []
    for (const [maxRuns, queueWaitMs] of [[64], [4], [4, 5000]]) {
      const { send, all } = queueOf(maxRuns, { queueWaitMs, hasUsers: false })
      send(undefined, 200)
      await pass()
      outcomes.push(['running', 'waiting', 'refused'].map((state) => all(state).length).join())
    }
    expect(outcomes).toEqual(['64,136,0', '4,0,196', '4,196,0'])
  })

  test("gives no slot to a wait for one's own run, and keeps that run's until both have ended", async () => {
    const { send, queue } = queueOf(1)
    const first = send('a')
    await pass(0)
    const [own, stranger] = ['a', 'b'].map((user) => send(user, 1, { runId: first.runId }))
    first.end()
    await pass()
    expect([own.state, stranger.state, queue.running]).toEqual(['running', 'waiting', 1])
    own.end()
    await pass(0)
    expect(stranger.state).toBe('running')
  })

  test.each(['approval/request', 'approval/elicit'])('lends the slot of a run that waits in %s', async (event) => {
    const { ctx, send, users, all } = queueOf(1)
    const asker = send('a')
    send('a')
    send('b', 2)
    const answer = Promise.withResolvers()
    const listeners = new ScopedEvents(ctx).listeners(event, undefined)
    const asked = waterfall(listeners, [{ agent: { ctx: asker.caller } }], () => answer.promise)
    await pass(2000)
    expect(users('running')).toBe('ab')
    answer.resolve('yes')
    expect(await asked).toBe('yes')
    all('running')[1].end()
    await pass()
    expect(users('running')).toBe('a')
  })

  test('keeps its limits, and answers everyone, whatever happens', async () => {
    const step = fc.tuple(fc.constantFrom('send', 'send', 'end', 'cancel', 'pass'), fc.nat(20))
    const holds = fc.asyncProperty(
      fc.integer({ min: 2, max: 9 }),
      fc.array(step, { size: 'medium' }),
      async (max, steps) => {
        const { queue, send, all, users } = queueOf(max, { queueWaitMs: 200, maxQueued: 6, maxQueuedPerUser: 4 })
        for (const [action, n] of steps) {
          if (action === 'send') send('abc'[n % 3], 1 + (n >> 2))
          if (action === 'end')
            all('running')
              .at(-n % 3)
              ?.end()
          if (action === 'cancel')
            all('waiting')
              .at(-n % 3)
              ?.cancel()
          await pass(action === 'pass' ? n * 10 : 0)
          expect(queue.running).toBe(all('running').length)
          expect(queue.running).toBeLessThanOrEqual(max)
          for (const user of 'abc') expect(users('running').split(user).length - 1).toBeLessThan(max)
        }
        await pass(2000)
        expect([users('waiting'), queue.queued]).toEqual(['', 0])
      },
    )
    await fc.assert(holds, { seed: 19, numRuns: 50 })
  })
})

test.each(['legacy', 'modern'])(
  'a queued run of a %s client can be cancelled, start, or meet a shutdown',
  async (era) => {
    const { block, signals } = blocker()
    const { ctx } = await sluiceWith({ tools: [block] })
    const enter = vi.spyOn(RunQueue.prototype, 'enter').mockClear()
    const queued = (count) => expect.poll(() => enter.mock.contexts[0]?.queued, { timeout: 20_000 }).toBe(count)
    const served = await overHttp(ctx, { maxRuns: 1, queueWaitMs: 60_000 })
    const { run } = await connect(served, era)
    const [first, second] = [new AbortController(), new AbortController()]
    run('await tools.block({})', { signal: first.signal }).catch(() => {})
    await expect.poll(() => signals.length, { timeout: 20_000 }).toBe(1)

    run('return "cancelled"', { signal: second.signal }).catch(() => {})
    await queued(1)
    second.abort()
    await queued(0)

    const blocked = run('await tools.block({})')
    await queued(1)
    const last = run('return "too late"')
    await queued(2)
    first.abort()
    await expect.poll(() => signals.length, { timeout: 20_000 }).toBe(2)
    await served.fiber.dispose()
    expect((await last).text).toContain('did not run: the gateway is shutting down')
    expect([(await blocked).isError, (await ctx.runs.list()).length]).toEqual([true, 2])
  },
)
