import { setTimeout as sleep } from 'node:timers/promises'
import { createScope } from '@sluice/core'
import { PtcExecutor } from '@sluice/executor-ptc'
import { NativeToolExecutor } from '@sluice/tools'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { previewGateway } from '../src/index.ts'
import { ToolList } from '../src/tool-list.ts'
import { blocker, connect, overHttp, overStdio, sluiceWith, tool } from './harness.ts'

const many = (count) => Array.from({ length: count }, (_, i) => tool(`server${i % 12}.operation_number_${i}`))

describe.each([
  ['stdio', 'legacy', overStdio],
  ['stdio', 'modern', overStdio],
  ['HTTP', 'legacy', overHttp],
  ['HTTP', 'modern', overHttp],
])('over %s, a %s client', (_, era, serve) => {
  test('cancels a run, which aborts its call and frees its place', async () => {
    const { block, signals } = blocker()
    const { ctx } = await sluiceWith({ tools: [block] })
    const { run } = await connect(await serve(ctx, { maxRuns: 1 }), era)
    const controller = new AbortController()
    const running = run('await tools.block({})', { signal: controller.signal })
    await expect.poll(() => signals.length, { timeout: 20_000 }).toBe(1)
    expect(await run('return 1')).toEqual({ isError: true, text: expect.stringContaining('limit of 1 runs') })

    controller.abort()
    await expect(running).rejects.toThrow(/abort/i)
    await expect.poll(() => signals[0].aborted).toBe(true)
    await expect.poll(async () => (await run('return 1')).text).toBe('1')
  })

  test('hears of its own calls and their progress, and of no other run', async () => {
    const report = (name) =>
      tool(name, async (_, context) => {
        context.reportProgress({ progress: 1, total: 2, message: 'half' })
        await sleep(50)
        context.reportProgress({ progress: 2 })
        return sleep(50, null)
      })
    const { ctx } = await sluiceWith({ tools: [report('a'), report('b')] })
    const { run } = await connect(await serve(ctx), era)
    const heard = []
    await Promise.all([
      run('await tools.a({}); await tools.a({})', { onprogress: (update) => heard.push(update) }),
      run('await tools.b({})', { onprogress: () => {} }),
    ])
    const messages = ['a', 'a: 1/2 half', 'a: 2', 'a', 'a: 1/2 half', 'a: 2']
    expect(heard).toEqual(messages.map((message, index) => ({ progress: index + 1, message })))
  })

  test('is told once of a burst of changes, and not of one that leaves its list the same', async () => {
    const { ctx } = await sluiceWith()
    const served = await serve(ctx)
    const { client, description } = await connect(served, era)
    const changed = vi.fn()
    client.setNotificationHandler('notifications/tools/list_changed', changed)
    if (era === 'modern') await client.listen({ toolsListChanged: true })
    await description()

    const sent = vi.spyOn(served.endpoint, 'notifyToolsChanged')
    const listed = vi.spyOn(ToolList.prototype, 'complete')
    onTestFinished(() => listed.mockRestore())
    /** Makes a change that leaves the list the same, and waits until the gateway has compared the lists. */
    async function changeNothing() {
      listed.mockClear()
      ctx.tools.register(tool('brief'))()
      await vi.waitUntil(() => listed.mock.settledResults[0]?.type === 'fulfilled', { timeout: 20_000 })
    }

    await changeNothing()
    expect(sent).not.toHaveBeenCalled()
    expect(changed).not.toHaveBeenCalled()
    for (const name of ['first', 'second']) ctx.tools.register(tool(name))
    await expect.poll(() => changed.mock.calls.length).toBe(1)
    expect(await description()).toMatch(/first.*second/s)
    await changeNothing()
    expect(sent).toHaveBeenCalledOnce()
    expect(changed).toHaveBeenCalledOnce()
  })

  test('is refused a message that is too large, and goes on', async () => {
    const { ctx } = await sluiceWith()
    const limit = { maxMessageBytes: 10_000 }
    const { run } = await connect(await serve(ctx, serve === overHttp ? { http: limit } : { stdio: limit }), era)
    await expect(run(`//${'x'.repeat(20_000)}`)).rejects.toThrow('over the limit of 10000 bytes')
    expect((await run('return 1')).text).toBe('1')
  })
})

describe('the tool list', () => {
  test('declares a small catalog once, in the description of run_code', async () => {
    const { ctx } = await sluiceWith({ tools: [tool('fs.read')] })
    const { client } = await connect(await overStdio(ctx))
    const { tools } = await client.listTools()
    expect(tools.map(({ name, inputSchema }) => [name, Object.keys(inputSchema.properties)])).toEqual([
      ['run_code', expect.arrayContaining(['code', 'description', 'timeoutMs', 'dryRun'])],
      ['search_tools', ['query', 'limit']],
      ['resume_run', ['runId']],
    ])
    expect(tools[0].description).toContain('Does fs.read.')
    expect(JSON.stringify([tools, client.getInstructions()]).split('Does fs.read.')).toHaveLength(2)
    expect(await previewGateway(ctx)).toEqual({ tools, instructions: client.getInstructions() })
  })

  test('does not grow with a large catalog, and names every server where no client cuts it', async () => {
    const descriptions = []
    for (const count of [400, 4000]) {
      const { ctx } = await sluiceWith({ tools: many(count) })
      descriptions.push(await (await connect(await overStdio(ctx))).description())
    }
    expect(descriptions[1].length).toBeLessThan(descriptions[0].length + 100)
    for (let i = 0; i < 12; i++) expect(descriptions[1].slice(0, 2048)).toContain(`server${i}`)
  })

  test('waits for tools that are on their way', async () => {
    const { ctx } = await sluiceWith()
    const arrival = Promise.withResolvers()
    ctx.tools.expect(arrival.promise)
    const listing = (await connect(await overStdio(ctx, { listWaitMs: 60_000 }))).description()
    await sleep(50)
    ctx.tools.register(tool('late'))
    arrival.resolve()
    expect(await listing).toContain('Does late.')
  })

  test('does not wait out a server that hangs, and is announced again when that gives up', async () => {
    const { ctx } = await sluiceWith({ tools: [tool('fs.read')] })
    const arrival = Promise.withResolvers()
    ctx.tools.expect(arrival.promise)
    const { client, description, call } = await connect(await overStdio(ctx, { listWaitMs: 10 }))
    const changed = new Promise((resolve) => client.setNotificationHandler('notifications/tools/list_changed', resolve))
    expect(await description()).toContain('Servers: fs. Some servers are still starting')
    const search = call('search_tools', { query: 'read' })

    arrival.reject(new Error('no start'))
    await changed
    expect(await description()).toContain('Does fs.read.')
    expect((await search).text).toContain('tools.fs.read')
  })
})

test('a gateway serves its own scope, through the gate', async () => {
  const secret = vi.fn()
  const tools = [tool('open'), tool('hidden', secret), tool('banned', secret)]
  const { ctx } = await sluiceWith({ tools, policy: { deny: ['banned'] } })
  const seen = []
  ctx.on('tools/result', ({ name }) => void seen.push(name))
  const scope = createScope(ctx, {}).ctx
  await scope.inject(['tools'], (inner) => void inner.tools.restrict({ deny: ['hidden'] }))
  const { run, call, description } = await connect(await overStdio(scope))

  expect(await description()).not.toMatch(/Does (hidden|banned)/)
  expect((await call('search_tools', { query: 'open hidden banned' })).text).toMatch(/^(?!.*(hidden|banned)).*open/s)
  expect(await run('await tools.open({}); await tools.banned({})')).toEqual({
    isError: true,
    text: expect.stringContaining('denied by policy'),
  })
  expect(seen).toEqual(['search_tools', 'open', 'banned', 'run_code'])
  expect((await run('await tools.hidden({})')).isError).toBe(true)
  await expect(call('open', {})).rejects.toThrow('Unknown tool: open')
  expect(secret).not.toHaveBeenCalled()
})

test('under a native executor it serves code mode, with the limits of the nearest PTC executor at the time', async () => {
  const { ctx } = await sluiceWith({ tools: [tool('fs.read')], limits: { outputBytes: 600 } })
  const outer = createScope(ctx, {}).ctx
  const preset = createScope(outer, {}).ctx
  await preset.plugin(NativeToolExecutor)
  const { client, run } = await connect(await overStdio(preset))
  const isCutAt = async (bytes) => Math.ceil((await run('return "x".repeat(5000)')).text.length / 300) * 300 === bytes
  expect(await isCutAt(600)).toBe(true)

  const nearer = outer.plugin(PtcExecutor, { outputBytes: 300, directTools: ['fs.read'] })
  await nearer
  expect(await isCutAt(300)).toBe(true)
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['run_code', 'search_tools', 'resume_run'])
  await nearer.dispose()
  expect(await isCutAt(600)).toBe(true)
})

test('bad arguments are an error that the model can read', async () => {
  const { call } = await connect(await overStdio((await sluiceWith()).ctx))
  expect(await call('run_code')).toEqual({ isError: true, text: expect.stringMatching(/Invalid arguments.*code/s) })
  expect(await call('search_tools', { query: 1 })).toEqual({ isError: true, text: expect.stringContaining('query') })
  const timed = await call('run_code', { code: 'while (true);', description: 'Spin', timeoutMs: 50 })
  expect(timed).toEqual({ isError: true, text: expect.stringContaining('timeout') })
})

test('a flood of progress is thinned out', async () => {
  const flood = tool('flood', async (_, context) => {
    for (let progress = 0; progress < 20_000; progress++) context.reportProgress({ progress })
    return sleep(50, null)
  })
  const { run } = await connect(await overStdio((await sluiceWith({ tools: [flood] })).ctx))
  const onprogress = vi.fn()
  await run('await tools.flood({})', { onprogress })
  expect(onprogress.mock.calls.length).toBeGreaterThanOrEqual(1000)
  expect(onprogress.mock.calls.length).toBeLessThan(2000)
})

test('each connection has its own repl variables, and a stateless request keeps none', async () => {
  const { ctx } = await sluiceWith({ programFormat: 'repl' })
  const http = await overHttp(ctx)
  const connections = [await connect(http), await connect(http), await connect(await overStdio(ctx), 'modern')]
  for (const [index, { run }] of connections.entries()) await run(`const mine = ${index}`)
  for (const [index, { run }] of connections.entries()) expect((await run('mine')).text).toBe(`${index}`)

  const stateless = await connect(http, 'modern')
  await stateless.run('const mine = 9')
  expect((await stateless.run('typeof mine')).text).toBe('undefined')
  expect(await stateless.description()).toContain('no variable lasts')
  expect(await connections[0].description()).not.toContain('no variable lasts')
})

test('clients that have left hold no scope', async () => {
  const { ctx } = await sluiceWith({ programFormat: 'repl' })
  const http = await overHttp(ctx)
  const fibers = () => [...ctx.registry.values()].reduce((sum, runtime) => sum + runtime.fibers.length, 0)
  const before = fibers()
  const [session, stateless] = [await connect(http), await connect(http, 'modern')]
  await Promise.all([session.run('const a = 1'), stateless.run('const a = 1')])
  await expect.poll(fibers).toBe(before + 1)
  await session.transport.terminateSession()
  await expect.poll(fibers).toBe(before)
})

test('the end of input aborts the runs and closes the endpoint', async () => {
  const { block, signals } = blocker()
  const stdio = await overStdio((await sluiceWith({ tools: [block] })).ctx)
  ;(await connect(stdio)).run('await tools.block({})').catch(() => {})
  await expect.poll(() => signals.length, { timeout: 20_000 }).toBe(1)
  stdio.input.end()
  await stdio.endpoint.closed
  await expect.poll(() => signals[0].aborted).toBe(true)
})
