import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { createSluice, defineTool, z } from '../src/index.ts'

const tool = (name, execute, rest) =>
  defineTool({ name, description: `Does ${name}.`, parameters: z.looseObject({}), execute, ...rest })
const echo = tool('echo', ({ value }) => value, { parameters: z.object({ value: z.string() }), readOnly: true })

async function create(options) {
  const sluice = await createSluice({ tools: [echo], ...options })
  onTestFinished(() => sluice.dispose())
  return sluice
}

/** A write that lasts until its abort. */
function hanging() {
  const { promise: started, resolve } = Promise.withResolvers()
  const execute = (_, { signal }) =>
    new Promise((_resolve, reject) => resolve(signal.addEventListener('abort', () => reject(signal.reason))))
  return { hang: tool('hang', execute), started }
}

describe.each(['quickjs', 'isolated-vm'])('a run on %s', (runtime) => {
  it('gives its value, logs and calls', async () => {
    const sluice = await create({ runtime })
    const result = await sluice.run('const value: string = "hi"; console.log(1); return await tools.echo({ value })')
    expect(result).toMatchObject({ status: 'ok', value: 'hi', logs: ['1'], calls: [{ name: 'echo', status: 'ok' }] })
    expect((await sluice.run('return 1')).runId).not.toBe(result.runId)
  })

  it('does not reject when it fails, and says where', async () => {
    const { run } = await create({ runtime })
    expect(await run('console.log("so far")\nawait tools.echo({ value: 1 })')).toMatchObject({
      status: 'failed',
      logs: ['so far'],
      error: { kind: 'exception', name: 'ToolCallError', message: expect.stringContaining('value'), line: 2 },
      calls: [{ name: 'echo', status: 'failed' }],
    })
  })

  it('catches a denial as ToolCallError, and can call a tool named __proto__', async () => {
    const { run } = await create({ runtime, tools: [echo, tool('__proto__', () => 7)], policy: { deny: ['echo'] } })
    const { value, calls } = await run(`
      const error = await tools.echo({ value: "a" }).catch((error) => error)
      return [error instanceof ToolCallError, error.toolName, await tools["__proto__"]({}), "run_code" in tools]`)
    expect(value).toEqual([true, 'echo', 7, false])
    expect(calls.map(({ status }) => status)).toEqual(['denied', 'ok'])
  })

  it('queues calls up to the limit for one run', async () => {
    const { run } = await create({ runtime, limits: { maxCalls: 20, maxParallelSubCalls: 2 } })
    const burst = (length) =>
      run(`return Promise.all(Array.from({ length: ${length} }, () => tools.echo({ value: "a" })))`)
    expect((await burst(20)).value).toHaveLength(20)
    expect((await burst(21)).error.message).toContain('limits.maxCalls')
  })
})

describe('createSluice', () => {
  it("trusts the tools that it is given, and not a plugin's", async () => {
    const plugin = { inject: ['tools'], apply: (ctx) => void ctx.tools.register(tool('theirs', () => 2)) }
    const { run } = await create({ tools: [tool('mine', () => 1)], plugins: [plugin] })
    const { calls } = await run('await tools.mine({}); await tools.theirs({}).catch(() => {})')
    expect(calls[0]).toMatchObject({ name: 'mine', status: 'ok' })
    expect(calls[1]?.status).not.toBe('ok')
  })

  it('takes a run through the gate as run_code, with an agent and a session', async () => {
    const { ctx, run } = await create()
    const seen = []
    ctx.on('tools/pre-execute', ({ name, agent, session }, next) => seen.push([name, !!agent, !!session]) && next())
    const types = []
    await run('await tools.echo({ value: "a" })', { onEvent: ({ type }) => types.push(type) })
    expect(seen).toEqual(['run_code', 'echo'].map((name) => [name, true, true]))
    expect(types).toEqual(expect.arrayContaining(['tool/call', 'tool/ptc-dispatch', 'tool/result']))
  })

  it("does not count a person's time against the run", async () => {
    const { ctx, run } = await create({ policy: { ask: ['echo'] } })
    ctx.on('approval/request', () => new Promise((resolve) => setTimeout(resolve, 1200, 'allowed-once')))
    expect((await run('return tools.echo({ value: "a" })', { timeoutMs: 1000 })).value).toBe('a')
  })

  it('aborts a run on request, with its write in doubt', async () => {
    const [{ hang, started }, controller] = [hanging(), new AbortController()]
    const { run } = await create({ tools: [hang] })
    const result = run('await tools.hang({})', { signal: controller.signal })
    await started
    controller.abort()
    expect(await result).toMatchObject({ error: { kind: 'abort' }, calls: [{ name: 'hang', status: 'in-doubt' }] })
    expect((await run('return 1', { signal: controller.signal })).error.kind).toBe('abort')
  })

  it('ends the runs under way when it is disposed, and takes no more', async () => {
    const { hang, started } = hanging()
    const { run, dispose } = await create({ tools: [hang] })
    const result = run('await tools.hang({})')
    await started
    await Promise.all([dispose(), dispose()])
    expect((await result).error.kind).toBe('abort')
    await expect(run('return 1')).rejects.toThrow('disposed')
  })

  it("gives a tool its run's session and the app's context", async () => {
    const { run } = await create({
      tools: [tool('who', (_, { session, appContext }) => [session.header.id, appContext])],
    })
    const { runId, value } = await run('return tools.who({})', { appContext: 'app' })
    expect(value).toEqual([runId, 'app'])
  })

  it('gives the text for a model with every result, and stores it once', async () => {
    const { ctx, run, resume } = await create({ policy: { ask: ['echo'] } })
    const { runId, text } = await run('console.log("log"); return tools.echo({ value: "a" })')
    expect(text).toContain(`Run ${runId} is paused`)
    expect((await resume(runId, { answer: { decision: 'approve' } })).text).toBe('log\na')
    expect((await resume(runId)).text).toBe('log\na')
    const { data } = (await ctx.sessions.read(runId)).events.findLast(({ type }) => type === 'run/ended')
    expect([data.text, data.result.text]).toEqual(['log\na', undefined])
  })

  it('never says [object Object] of a failure', async () => {
    const controller = new AbortController()
    const tools = [
      tool('plain', () => Promise.reject({ why: 'plain' })),
      tool('wrapped', () => Promise.reject(new Error({ why: 'lost' }, { cause: { why: 'cause' } }))),
      tool('cancel', () => controller.abort({ why: 'reason' })),
    ]
    const { run } = await create({ tools })
    for (const [code, said] of [
      ['throw { why: "thrown" }', '{"why":"thrown"}'],
      ['throw new Error({ why: 1 })', 'JSON.stringify'],
      ['await tools.plain({})', '{"why":"plain"}'],
      ['await tools.wrapped({})', 'JSON.stringify'],
      ['await tools.cancel({})', '{"why":"reason"}'],
    ]) {
      const { text } = await run(code, { signal: controller.signal })
      expect(text).toContain(said)
      expect(text).not.toContain('[object')
    }
  })

  it('reads getters anew for each run, and a run keeps what it began with', async () => {
    let [unit, most] = ['m', 1]
    class Measure {
      name = 'measure'
      get description() {
        return `In ${unit}.`
      }
      get parameters() {
        if (!unit) throw new Error('No unit.')
        const limit = most
        return z.object({ unit: z.literal(unit), n: z.number().refine((n) => n <= limit) })
      }
      execute = () => (unit = 'km')
    }
    const onWarning = vi.fn()
    const { run, asTool } = await create({ tools: [new Measure()], onWarning })
    const measure = (unit, n = 1) => `await tools.measure({ unit: "${unit}", n: ${n} });`
    expect((await run(measure('m') + measure('m'))).status).toBe('ok')
    expect((await run(measure('m'))).error.message).toContain('Invalid arguments')
    expect((await asTool()).description).toContain('In km.')
    most = 2
    expect((await run(measure('km', 2))).status).toBe('ok')
    unit = ''
    expect((await run(measure('km'))).status).toBe('ok')
    expect(onWarning).toHaveBeenCalledWith(expect.stringContaining('No unit.'))
  })

  it('passes warnings to onWarning', async () => {
    const onWarning = vi.fn()
    const { ctx, run } = await create({ onWarning })
    ctx.on('tools/result', () => Promise.reject(new Error('100%s broken')))
    await run('return 1')
    expect(onWarning).toHaveBeenCalledWith(expect.stringContaining('100%s broken'))
  })

  it.each([
    [{ runtime: 'v8' }, /runtime.*quickjs/],
    [{ limits: { maxParallelSubCalls: 0 } }, /limits\.maxParallelSubCalls/],
    [{ tools: [echo, echo] }, /echo is already registered/],
    [{ plugins: [{ name: 'needy', inject: ['database'], apply() {} }] }, /needy.*database/],
  ])('rejects bad options: %#', async (options, message) => {
    await expect(createSluice(options)).rejects.toThrow(message)
  })

  it('finishes a run whose onEvent throws, with no unhandled rejection', async () => {
    const unhandled = vi.fn()
    process.on('unhandledRejection', unhandled)
    onTestFinished(() => void process.off('unhandledRejection', unhandled))
    const { run } = await create({ onWarning() {} })
    const onEvent = ({ type }) => type === 'tool/ptc-dispatch' && JSON.parse('{')
    const result = await run('await tools.echo({ value: "a" }); return tools.echo({ value: "b" })', { onEvent })
    expect(result).toMatchObject({ status: 'ok', value: 'b' })
    expect(unhandled.mock.calls.length).toBe(0)
  })
})
