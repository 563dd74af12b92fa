import { describe, expect, it, vi } from 'vitest'
import { z } from '../src/index.ts'
import { approveAndResume, ENGINES, lostServer, shop, statuses, tool, world } from './durable-harness.ts'

const retrying = (name) => `for (let i = 0; i < 3; i++) {
  try { return await tools.${name}(i ? { n: 1, id: 'pay' } : { id: 'pay', n: 1 }) } catch (error) { console.log(error.code) }
}`

describe.each(ENGINES)('a retry loop on %s', (runtime) => {
  it.each([
    ['retry', { sent: 'pay' }, 2],
    ['skip', null, 1],
  ])('pauses before it repeats a write in doubt, until a person picks %s', async (inDoubt, value, sendings) => {
    const { open, write, writes, once } = world({ runtime })
    const keys = []
    const tools = [tool('send', (args, context) => keys.push(context.idempotencyKey) && write(args, context))]
    once('pay', lostServer)
    const sluice = await open({ tools })
    sluice.ctx.on('approval/request', async () => 'allowed-once')
    const paused = await sluice.run(retrying('send'))
    expect(paused).toMatchObject({
      status: 'paused',
      logs: ['OUTCOME_UNKNOWN'],
      pending: [{ kind: 'in-doubt', name: 'send' }],
    })
    await expect(sluice.approve(paused.runId, { all: true })).rejects.toThrow('retry, skip or fail')
    expect((await sluice.resume(paused.runId)).pending).toEqual(paused.pending)
    expect(await (await open({ tools })).resume(paused.runId, { inDoubt })).toMatchObject({ status: 'ok', value })
    expect([writes.length, new Set(keys).size]).toEqual([sendings, 1])
  })
})

describe('a retry loop', () => {
  it('goes on if the tool is idempotent, or if the write was refused', async () => {
    const { open, once } = world()
    const sluice = await open()
    once('pay', lostServer)
    expect((await sluice.run(retrying('put'))).value).toEqual({ sent: 'pay' })
    once('pay', () => Promise.reject(Object.assign(new Error('Busy.'), { code: 'BUSY' })))
    expect(await sluice.run(retrying('send'))).toMatchObject({ logs: ['BUSY'], value: { sent: 'pay' } })
  })

  it('pauses too if the write ran, and only its result was not valid', async () => {
    const { open, write, writes } = world()
    const sluice = await open({ tools: [tool('send', write, { output: { schema: z.string() } })] })
    const paused = await sluice.run(retrying('send'))
    expect(paused).toMatchObject({ logs: ['INVALID_OUTPUT'], pending: [{ kind: 'in-doubt' }] })
    expect((await sluice.resume(paused.runId, { inDoubt: 'fail' })).pending).toMatchObject([{ kind: 'in-doubt' }])
    expect(writes).toEqual(['pay'])
  })

  it('is refused where the run cannot pause', async () => {
    const { open, once, writes } = world({ programFormat: 'repl' })
    once('pay', lostServer)
    const { logs } = await (await open()).run(`await (async () => { ${retrying('send')} })()`)
    expect([logs, writes]).toEqual([['OUTCOME_UNKNOWN', 'DENIED', 'DENIED'], ['pay']])
  })

  it('is held although one answer approved both calls', async () => {
    const { open, once, writes } = world()
    once(1, lostServer)
    const sluice = await open()
    const { runId } = await sluice.run('await Promise.allSettled([tools.post({ id: 1 }), tools.post({ id: 1 })])')
    await sluice.approve(runId, { all: true })
    expect((await sluice.resume(runId)).pending).toMatchObject([{ kind: 'in-doubt' }])
    expect(writes).toEqual([1])
  })
})

it("a tool's key is the same for a resend, and differs between calls and runs", async () => {
  const { open, write, abortDuring } = world()
  const keys = []
  const sluice = await open({
    tools: [tool('send', (args, context) => keys.push(context.idempotencyKey) && write(args, context))],
  })
  const program = 'await tools.send({ id: 1 }); await tools.send({ id: 1 })'
  const { runId } = await abortDuring(1, (options) => sluice.run(program, options))
  await sluice.resume(runId, { inDoubt: 'retry' })
  await sluice.run(program)
  expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 0, 2, 3, 4])
  expect(z.uuid().safeParse(keys[0]).success).toBe(true)
})

it('a write after a retry that succeeded is a new one, with a new key', async () => {
  const { open, write, once } = world()
  const keys = []
  const note = (args, context) => keys.push(context.idempotencyKey) && write(args, context)
  const sluice = await open({ tools: [tool('put', note, { idempotent: true }), tool('send', note)] })
  const twice = (name) =>
    `await tools.${name}({ id: 1 }).catch(() => tools.${name}({ id: 1 })); await tools.post({}); await tools.${name}({ id: 1 })`
  for (const name of ['put', 'send']) {
    keys.length = 0
    once(1, lostServer)
    const { runId } = await sluice.run(twice(name))
    expect((await approveAndResume(sluice, await sluice.resume(runId, { inDoubt: 'retry' }))).status).toBe('ok')
    expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 0, 2])
  }
})

it("an error's code, data and status reach the program, also from the record", async () => {
  const failure = Object.assign(new Error('Taken.'), { code: 'CONFLICT', data: { id: 7 }, status: 409 })
  const sluice = await world().open({ tools: [tool('send', () => Promise.reject(failure))] })
  const program = `const [{ reason }] = await Promise.allSettled([tools.send({}), tools.post({})])
    return [reason.code, reason.data, reason.status]`
  expect((await approveAndResume(sluice, await sluice.run(program))).value).toEqual(['CONFLICT', { id: 7 }, 409])
})

describe('idempotencyKey', () => {
  const PROGRAM = 'await tools.send({ id: 1 }); return tools.send({ id: 2 })'

  it.each(['sqlite', 'memory'])('makes one run of racing and later starts, on %s', async (store) => {
    const { open, writes } = world({ store })
    const first = await open()
    const hosts = [first, first, store === 'memory' ? first : await open()]
    const results = await Promise.all(hosts.map((host) => host.run(PROGRAM, { idempotencyKey: 'order-1' })))
    results.push(await first.run(PROGRAM, { idempotencyKey: 'order-1' }))
    expect(results).toEqual(Array(4).fill({ ...results[0], value: { sent: 2 } }))
    await first.run(PROGRAM, { idempotencyKey: 'order-2' })
    expect(writes).toEqual([1, 2, 1, 2])
  })

  it('continues a run that paused or was cut off', async () => {
    const { open, writes } = world()
    const sluice = await open()
    const run = (options) => sluice.run(`await tools.post({ id: 0 }); ${PROGRAM}`, { idempotencyKey: 'k', ...options })
    await sluice.approve((await run()).runId)
    const controller = new AbortController()
    const onEvent = ({ type, data }) => type === 'run/intent' && data.call === 3 && controller.abort()
    expect((await run({ signal: controller.signal, onEvent })).error.kind).toBe('abort')
    expect([(await run()).value, writes]).toEqual([{ sent: 2 }, [0, 1, 2]])
  })

  it('is an error with another program, preset or dryRun', async () => {
    const sluice = await world().open()
    await sluice.run(PROGRAM, { idempotencyKey: 'k' })
    for (const [code, options] of [['return 1'], [PROGRAM, { dryRun: true }], [PROGRAM, { preset: 'code' }]])
      await expect(sluice.run(code, { idempotencyKey: 'k', ...options })).rejects.toMatchObject({
        code: 'IDEMPOTENCY_KEY_REUSED',
      })
    await expect(sluice.run(PROGRAM, { idempotencyKey: '' })).rejects.toMatchObject({ code: 'INVALID_INPUT' })
  })
})

describe('doubt', () => {
  it('does not reach a write that is out when its program throws, and no later write is sent', async () => {
    const { open, once, writes } = world()
    const thrown = Promise.withResolvers()
    once(1, ({ signal }) => thrown.promise.then(() => signal.throwIfAborted()))
    const sluice = await open()
    const program = `const all = Promise.all([tools.send({ id: 1 }), tools.send({ id: 2 })])
      await new Promise((go) => setTimeout(go, 200)); throw new Error('no')`
    const onEvent = ({ type, data }) => type === 'run/step' && data.made === 2 && setTimeout(thrown.resolve, 100)
    expect(statuses(await sluice.run(program, { onEvent }))[0]).toBe('send ok')
    expect(writes).toEqual([1])
  })

  it('takes a choice for each write', async () => {
    const { open, once, writes } = world()
    const sluice = await open()
    for (const id of [1, 2]) once(id, lostServer)
    const { runId } = await sluice.run('return Promise.all([1, 2].map((id) => tools.send({ id })))')
    const { pending } = await sluice.resume(runId)
    const rest = await sluice.resume(runId, { inDoubt: 'retry', requestId: pending.at(-1).id })
    await expect(sluice.resume(runId, { inDoubt: 'skip', requestId: 'other' })).rejects.toMatchObject({
      code: 'NOT_WAITING',
    })
    expect((await sluice.resume(runId, { inDoubt: 'skip', requestId: rest.pending[0].id })).value).toEqual([
      null,
      { sent: 2 },
    ])
    expect(writes).toEqual([1, 2, 2])
  })

  it('can end in a stop', async () => {
    const { open, once } = world()
    const sluice = await open()
    once('pay', lostServer)
    const { runId } = await sluice.run(retrying('send'))
    await sluice.deny(runId, { stop: true })
    expect(await sluice.resume(runId)).toMatchObject({ error: { kind: 'stopped' }, calls: [{ status: 'in-doubt' }] })
  })

  it('has its own heading, and the model is told which run can go on', async () => {
    const { open, once } = world()
    const { ctx } = await open()
    const textOf = async (code) => {
      const { content, result } = await ctx.runs.start({ caller: ctx, arguments: { code, description: 'x' } })
      return content.map(({ text }) => text.replace(result.runId, 'RUN')).join('\n')
    }
    once(1, lostServer)
    const lost = await textOf('await tools.send({ id: 1 })')
    expect(lost).toContain('Run RUN can be resumed')
    expect(lost).not.toContain('already ran')
    expect(await textOf('await tools.send({ id: 1 }); throw 1')).not.toContain('resumed')
  })
})

describe('a run that is resumed against another server', () => {
  it.each([
    ['that it has called', 'await tools.shop.create({ id: 1 })', {}],
    [
      'that it only names so far',
      'await tools.post({ id: 0 }); await tools.shop.create({ id: 1 })',
      { ask: ['post'], allow: ['shop.*'] },
    ],
  ])('%s is refused, unless the user says so', async (_, program, policy) => {
    const { open, ledger } = shop({ policy })
    const paused = await (await open()).run(program)
    const other = await open({ folder: '/other' })
    const message = expect.stringMatching(/folder was "\/shop" and is "\/other".*--allow-other-servers/)
    expect((await approveAndResume(other, paused)).error).toMatchObject({ kind: 'servers-changed', message })
    expect(ledger).toEqual([])
    expect((await other.resume(paused.runId, { allowOtherServers: true })).status).toBe('ok')
  })

  it('goes on if it has no use for that server', async () => {
    const { open } = shop({ policy: { ask: ['post'] } })
    const paused = await (await open()).run('await tools.post({ id: "shop" })')
    expect((await approveAndResume(await open({ folder: '/other' }), paused)).status).toBe('ok')
  })
})

it('a pause is not a failure to those who listen', async () => {
  const sluice = await world().open()
  const heard = vi.fn()
  sluice.ctx.on('tools/result', ({ name }, { error }) => heard(name, error.info.code))
  const onEvent = ({ type, data }) => data.isError && heard(type, data.error.code)
  await sluice.run('await tools.post({})', { onEvent })
  expect(heard.mock.calls).toEqual(
    ['post', 'tool/ptc-dispatch', 'run_code', 'tool/result'].map((what) => [what, 'PAUSED']),
  )
})

it('arguments of run_code that nest too deeply are refused by name, and leave no run open', async () => {
  const { ctx } = await world().open()
  const deep = JSON.parse('['.repeat(20_000) + ']'.repeat(20_000))
  const { result } = await ctx.runs.start({
    caller: ctx,
    arguments: { code: '1', description: 'x', timeoutMs: undefined, deep },
  })
  expect(result.error.message).toContain('nesting limit is 10000')
  expect(await ctx.runs.list()).toMatchObject([{ status: 'failed' }])
})
