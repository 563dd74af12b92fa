import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { connect, overHttp, overStdio, sluiceWith, tool } from './harness.ts'

const CLIENTS = [
  ['stdio', 'legacy', overStdio],
  ['stdio', 'modern', overStdio],
  ['HTTP', 'legacy', overHttp],
  ['HTTP', 'modern', overHttp],
]
const PROGRAM = 'await tools.write({ n: 1 }); await tools.wait({}); await tools.write({ n: 2 }); return "done"'
const JOINED = { isError: false, text: expect.stringMatching(/^The same program was sent before.*\ndone$/s) }
const DONE = { isError: false, text: 'done' }
const idIn = ({ text }) => /[\da-f-]{36}/.exec(text)[0]
const eventually = (look) => expect.poll(look, { timeout: 20_000, interval: 10 })
const never = () => new Promise(() => {})

/** `write` and `send` add to `wrote`, and `send` asks first. `wait`, a read, and `slow`, a write, last until `release`. */
function shop() {
  const [wrote, waits, released] = [[], [], Promise.withResolvers()]
  const wait = (_, { signal }) => {
    waits.push(signal)
    return Promise.race([released.promise, new Promise((_end, fail) => signal.addEventListener('abort', fail))])
  }
  const write = async ({ n }) => wrote.push(n)
  async function host({ folder = 'a', ...config } = {}) {
    const source = { name: 'shop', identity: { folder } }
    const writes = Object.entries({ write, send: write, slow: wait })
    const tools = [tool('wait', wait), ...writes.map(([name, run]) => tool(name, run, { readOnly: false, source }))]
    return (await sluiceWith({ tools, policy: { ask: ['send'] }, ...config })).ctx
  }
  /** Hosts that share a store and nothing else. */
  function replicas(...configs) {
    const home = mkdtempSync(join(tmpdir(), 'sluice-retries-'))
    vi.stubEnv('SLUICE_HOME', home)
    onTestFinished(() => {
      vi.unstubAllEnvs()
      rmSync(home, { recursive: true })
    })
    return Promise.all(configs.map((config) => host({ store: 'sqlite', ...config })))
  }
  const waiting = (count = 1) => eventually(() => waits.length).toBeGreaterThanOrEqual(count)
  /** Sends a program, and cancels it at its `wait`. */
  async function cancel({ run }, code = PROGRAM) {
    const [giveUp, count] = [new AbortController(), waits.length]
    const result = run(code, { signal: giveUp.signal })
    await waiting(count + 1)
    giveUp.abort()
    await expect(result).rejects.toThrow(/abort/i)
    await eventually(() => waits[count].aborted).toBe(true)
  }
  return { wrote, waits, host, replicas, waiting, cancel, release: () => released.resolve(null) }
}

const notesIn = async (ctx) => (await ctx.sessions.records.list('undelivered/')).map(({ value }) => value)

describe.each(CLIENTS)('over %s, a %s client', (transport, era, serve) => {
  const open = async (ctx, options, onForm) => connect(await serve(ctx, options), era, {}, onForm)

  test('that cancels and sends its program again gets that run, and after its result a new one', async () => {
    const { host, cancel, release, wrote } = shop()
    const client = await open(await host())
    await cancel(client)
    await cancel(client)
    release()
    expect([await client.run(PROGRAM), wrote]).toEqual([JOINED, [1, 2]])
    expect([await client.run(PROGRAM), wrote]).toEqual([DONE, [1, 2, 1, 2]])
  })

  test('that loses its connection gets its run from another replica, and then a new one from the first', async () => {
    const { replicas, waiting, release, wrote } = shop()
    const [a, b] = await replicas({}, {})
    const [served, second, third] = [await serve(a), await open(b), await open(a)]
    const first = await connect(served, era)
    first.run(PROGRAM).catch(() => {})
    await waiting()
    await first.client.close()
    served.input?.end()
    await eventually(() => notesIn(b)).toMatchObject([{ isLost: true }])
    const again = second.run(PROGRAM)
    // The run of a 2025 session goes on by itself.
    if (transport === 'stdio' || era === 'modern') await waiting(2)
    release()
    expect([await again, wrote]).toEqual([JOINED, [1, 2]])
    expect([await third.run(PROGRAM), wrote]).toEqual([DONE, [1, 2, 1, 2]])
  })

  test('gets two runs for two equal requests that both wait', async () => {
    const { host, waiting, release, wrote } = shop()
    const { run } = await open(await host())
    const first = run(PROGRAM)
    await waiting()
    const second = run(PROGRAM)
    await waiting(2)
    release()
    expect([await first, await second, wrote]).toEqual([DONE, DONE, [1, 1, 2, 2]])
  })

  test('is told once of a lost run, if it has a connection to be known by', async () => {
    const { host, cancel } = shop()
    const ctx = await host()
    const [client, other] = [await open(ctx), await open(ctx)]
    await cancel(client)
    const [{ runId }] = await ctx.runs.list()
    await eventually(() => notesIn(ctx)).toMatchObject([{ isLost: true }])
    expect((await other.run('return 0')).text).toBe('0')
    const told = new RegExp(`earlier run.*resume_run.*${runId}.*write {"n":1}\n1$`, 's')
    expect((await client.run('return 1')).text).toMatch(transport === 'HTTP' && era === 'modern' ? /^1$/ : told)
    expect((await client.run('return 2')).text).toBe('2')
  })

  test('hears that a quiet run is alive', async () => {
    const { host, waiting, release } = shop()
    const { run } = await open(await host())
    const messages = []
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] })
    onTestFinished(() => vi.useRealTimers())
    const result = run(PROGRAM, { onprogress: ({ message }) => messages.push(message) })
    await waiting()
    for (const count of [1, 2]) {
      vi.advanceTimersByTime(10_000)
      await eventually(() => messages.filter((text) => text === 'Still running').length).toBeGreaterThanOrEqual(count)
    }
    release()
    expect([await result, messages.slice(0, 2)]).toEqual([DONE, ['write', 'wait']])
  })

  test('is answered early with the writes so far, and waits for the rest with resume_run', async () => {
    const { host, waiting, release, wrote, waits } = shop()
    const ctx = await host()
    const { run, resume } = await open(ctx, { answerWithinMs: 100, maxRuns: 1 })
    const runId = idIn(await run(PROGRAM))
    await waiting()
    for (let i = 0; i < 2; i++) {
      const going = new RegExp(`^Run ${runId} is still going.*resume_run.*write {"n":1}`, 's')
      expect(await resume(runId)).toEqual({ isError: undefined, text: expect.stringMatching(going) })
    }
    release()
    await eventually(() => resume(runId)).toEqual(DONE)
    expect([wrote, waits.length]).toEqual([[1, 2], 1])
    await eventually(() => notesIn(ctx)).toEqual([])
  })

  test('gets its write to the end and the id of its run when the gateway shuts down', async () => {
    const { host, waiting, release, wrote, waits } = shop()
    const ctx = await host()
    const served = await serve(ctx)
    const { run } = await connect(served, era)
    const result = run('await tools.slow({}); await tools.write({ n: 1 }); return "done"')
    await waiting()
    const closing = served.fiber.dispose()
    await eventually(async () => (await run('return 1')).text).toContain('did not run: the gateway is shutting down')
    release()
    const stopped = await result
    await closing
    expect(stopped.text).toMatch(/Writes that already ran.*slow.*call resume_run with the runId/s)
    expect([stopped.text.includes('may have happened'), wrote]).toEqual([false, []])
    expect([await (await open(ctx)).resume(idIn(stopped)), wrote, waits.length]).toEqual([DONE, [1], 1])
  })
})

describe('a lost run', () => {
  test('is not that of another preset, token, folder or dryRun', async () => {
    const { replicas, cancel, release, wrote } = shop()
    const [ctx, elsewhere] = await replicas({}, { folder: 'b' })
    const client = await connect(await overStdio(ctx))
    await cancel(client)
    release()
    const bearer = { requestInit: { headers: { authorization: 'Bearer sesame' } } }
    for (const other of [
      await connect(await overStdio(ctx, { preset: 'strict' })),
      await connect(await overHttp(ctx, { http: { token: 'sesame' } }), 'legacy', bearer),
      await connect(await overStdio(elsewhere)),
    ])
      expect(await other.run(PROGRAM)).toEqual(DONE)
    expect((await client.call('run_code', { code: PROGRAM, dryRun: true })).text).toContain('planned 2 writes')
    wrote.length = 0
    expect([await client.run(PROGRAM), wrote]).toEqual([JOINED, [2]])
  })

  test('that is still going is not waited for in another folder', async () => {
    const { replicas, waiting } = shop()
    const [a, b] = await replicas({}, { folder: 'b' })
    const first = idIn(await (await connect(await overStdio(a, { answerWithinMs: 100 }))).run(PROGRAM))
    await waiting()
    const second = await (await connect(await overStdio(b, { answerWithinMs: 500 }))).run(PROGRAM)
    await waiting(2)
    expect(idIn(second)).not.toBe(first)
  })

  test('that has made no write is not continued', async () => {
    const { host, cancel, release } = shop()
    const client = await connect(await overStdio(await host()))
    await cancel(client, 'await tools.wait({}); return "done"')
    release()
    expect(await client.run('await tools.wait({}); return "done"')).toEqual(DONE)
  })

  test('goes to one retry each, if there are two of both', async () => {
    const { host, waiting, release, wrote, waits } = shop()
    const ctx = await host()
    const { run } = await connect(await overStdio(ctx))
    const giveUp = new AbortController()
    const lost = Promise.allSettled([1, 2].map(() => run(PROGRAM, { signal: giveUp.signal })))
    await waiting(2)
    giveUp.abort()
    await lost
    await eventually(() => waits.every(({ aborted }) => aborted)).toBe(true)
    const retries = Promise.all([run(PROGRAM), run(PROGRAM)])
    await waiting(4)
    release()
    expect([await retries, wrote]).toEqual([
      [JOINED, JOINED],
      [1, 1, 2, 2],
    ])
  })

  test('stays lost in the store while a retry waits for it, since that replica may die too', async () => {
    const { replicas, waiting, release, wrote } = shop()
    const [a, b] = await replicas({}, {})
    await (await connect(await overStdio(a, { answerWithinMs: 100 }))).run(PROGRAM)
    await waiting()
    const resume = vi.spyOn(b.sessions, 'open')
    const retry = (await connect(await overStdio(b))).run(PROGRAM)
    await eventually(() => resume.mock.calls.length).toBeGreaterThan(1)
    expect(await notesIn(a)).toMatchObject([{ isLost: true }])
    release()
    expect([await retry, wrote]).toEqual([JOINED, [1, 2]])
  })

  test('is noted once the store is back', async () => {
    const { host, waiting } = shop()
    const ctx = await host()
    const giveUp = new AbortController()
    ;(await connect(await overStdio(ctx))).run(PROGRAM, { signal: giveUp.signal }).catch(() => {})
    await waiting()
    const put = vi.spyOn(ctx.sessions.records, 'put').mockRejectedValueOnce(new Error('The database is restarting.'))
    giveUp.abort()
    await eventually(() => notesIn(ctx)).toMatchObject([{ isLost: true }])
    expect(put).toHaveBeenCalledTimes(2)
  })

  test('is told of once to a named user, on any connection', async () => {
    const { host, cancel } = shop()
    const ctx = await host()
    const open = async () => connect(await overHttp(ctx, { user: 'ada' }), 'modern')
    await cancel(await open())
    await eventually(() => notesIn(ctx)).toMatchObject([{ isLost: true }])
    expect((await (await open()).run('return 1')).text).toContain('write {"n":1}')
    await eventually(() => notesIn(ctx)).toMatchObject([{ isTold: true }])
    expect((await (await open()).run('return 2')).text).toBe('2')
  })

  test('that cannot be replayed gives its writes once, and is not run again for that', async () => {
    const { host, cancel, release, wrote } = shop()
    const client = await connect(await overStdio(await host({ programFormat: 'repl' })))
    const code = PROGRAM.replace('return ', '')
    await cancel(client, code)
    release()
    expect([(await client.run(code)).text, wrote]).toEqual([expect.stringMatching(/sent before.*write {"n":1}/s), [1]])
    expect(await client.run(code)).toEqual(DONE)
  })
})

describe('a cancellation', () => {
  async function start() {
    const { host, release, wrote } = shop()
    release()
    const client = await connect(await overStdio(await host()))
    const send = vi.spyOn(client.transport, 'send')
    const lastId = () => send.mock.calls.findLast(([{ method }]) => method === 'tools/call')[0].id
    const cancel = (requestId) =>
      client.client.notification({ method: 'notifications/cancelled', params: { requestId } })
    return { ...client, wrote, lastId, cancel }
  }

  test('that crosses the answer makes the run a lost one', async () => {
    const { run, wrote, lastId, cancel } = await start()
    await run(PROGRAM)
    await cancel(lastId())
    expect([await run(PROGRAM), wrote]).toEqual([JOINED, [1, 2]])
  })

  test('that overtakes its request stops it', async () => {
    const { run, wrote, lastId, cancel } = await start()
    await run('return 1')
    await cancel(lastId() + 1)
    expect([(await run(PROGRAM)).isError, wrote]).toEqual([true, []])
  })
})

describe('with answerWithinMs', () => {
  test('a form that is still open closes, and the pause is the answer', async () => {
    const { host, wrote } = shop()
    const ctx = await host()
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true })
    onTestFinished(() => vi.useRealTimers())
    const { run } = await connect(await overStdio(ctx, { answerWithinMs: 30_000 }), 'legacy', {}, () => {
      vi.advanceTimersByTime(30_000)
      return never()
    })
    const result = await run('await tools.write({ n: 1 }); await tools.send({ n: 2 })')
    expect([result, wrote]).toEqual([
      { isError: false, text: expect.stringMatching(/awaits a person.*resume_run/s) },
      [1],
    ])
  })

  test('a run that asks in the background pauses, and resume_run shows the form', async () => {
    const { host, release, wrote } = shop()
    const ctx = await host()
    const asked = vi.fn(() => ({ action: 'accept', content: {} }))
    const open = async (options) => connect(await overStdio(ctx, options), 'legacy', {}, asked)
    const runId = idIn(await (await open({ answerWithinMs: 100 })).run(PROGRAM.replace('write({ n: 2', 'send({ n: 2')))
    release()
    await eventually(() => ctx.runs.list()).toMatchObject([{ status: 'paused' }])
    expect(asked).not.toHaveBeenCalled()
    expect([await (await open()).resume(runId), wrote]).toEqual([DONE, [1, 2]])
  })

  test('a timeout in the background is reported before the run goes on, however often it was waited for', async () => {
    const { host, release, wrote } = shop()
    const ctx = await host()
    const early = await connect(await overStdio(ctx, { answerWithinMs: 50 }))
    const runId = idIn(await early.call('run_code', { code: PROGRAM, timeoutMs: 3000 }))
    await early.resume(runId)
    await eventually(() => ctx.runs.list()).toMatchObject([{ status: 'failed' }])
    release()
    const { resume } = await connect(await overStdio(ctx))
    const timedOut = await resume(runId)
    expect(timedOut).toEqual({ isError: true, text: expect.stringMatching(`(?s:timeout.*resume_run.*${runId})`) })
    expect([await resume(runId), wrote]).toEqual([DONE, [1, 2]])
  })
})

test('a form about a write in doubt does not hold up a shutdown', async () => {
  const { host, cancel } = shop()
  const ctx = await host()
  const served = await overStdio(ctx, { askMs: 600_000 })
  const asked = vi.fn(never)
  const client = await connect(served, 'legacy', {}, asked)
  await cancel(client, 'await tools.slow({})')
  const retry = client.run('await tools.slow({})')
  await eventually(() => asked.mock.calls.length).toBe(1)
  await served.fiber.dispose()
  expect((await retry).text).toMatch(/awaits a person.*resume_run/s)
})
