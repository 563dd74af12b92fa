import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { createSluice, defineTool, z } from '../src/index.ts'
import { ENGINES } from './engine-programs.ts'
import { checkpoint, read, start } from './engines.ts'

const brief = ({ type, name, status, text, progress, result }) =>
  [type, name, status, text, progress, result?.status].filter((part) => part !== undefined).join(' ')
const collect = async (stream) => (await Array.fromAsync(stream)).map(brief)

const PROGRAMS = {
  typescript: ['console.log("one")\nawait tools.wait({})\nconsole.log("two")', 'console.log("busy")\nfor (;;);'],
  python: ['print("one")\nawait tools.wait()\nprint("two", end="")', 'print("busy")\nwhile True: pass'],
}

it.for(ENGINES)('gives logs while the program still runs on $runtime', async ({ runtime, skip: why }, { skip }) => {
  skip(Boolean(why), why)
  const [waiting, spinning] = PROGRAMS[runtime === 'python' ? 'python' : 'typescript']
  const { tool, pass } = checkpoint('wait')
  const sluice = await start(runtime, { tools: [tool] })
  const seen = []
  for await (const event of sluice.stream(waiting)) if (seen.push(brief(event)) === 2) pass()
  expect(seen).toEqual(['log one', 'call wait running', 'log two', 'result ok'])

  let first
  for await (first of sluice.stream(spinning)) break
  const { error } = await sluice.ctx.runs.show(first.runId)
  expect([brief(first), error.kind]).toEqual(['log busy', 'abort'])
})

describe('a stream', () => {
  let sluice
  let onHang
  const count = read('count', ({ to }, { reportProgress }) => {
    for (let progress = 1; progress <= to; progress++) reportProgress({ progress })
  })
  const hang = read(
    'hang',
    (_, { signal }) => new Promise((resolve) => onHang(signal.addEventListener('abort', resolve))),
  )
  const write = (name) => defineTool({ name, description: 'Writes.', parameters: z.object({}), execute: () => 1 })
  beforeAll(async () => {
    const tools = [count, hang, write('pay'), write('drop')]
    sluice = await createSluice({ tools, policy: { ask: ['pay'], deny: ['drop'] } })
  })
  afterAll(() => sluice.dispose())

  it('has the events of its own run alone', async () => {
    const streams = [1, 2].map((to) => collect(sluice.stream(`await tools.count({ to: ${to} }); console.log(${to})`)))
    expect(await Promise.all(streams)).toEqual([
      ['call count running', 'progress count 1', 'log 1', 'result ok'],
      ['call count running', 'progress count 1', 'progress count 2', 'log 2', 'result ok'],
    ])
  })

  it('gives each event once over a pause and a resume', async () => {
    const events = await Array.fromAsync(
      sluice.stream(`
        console.log("a"); await tools.count({ to: 1 }); await tools.drop({}).catch(() => {})
        console.log("b"); await tools.pay({}); console.log("c")`),
    )
    const { runId } = events.at(-1).result
    expect(new Set(events.map((event) => event.runId))).toEqual(new Set([runId]))
    expect(events.map(brief).join(', ')).toBe(
      'log a, call count running, progress count 1, call drop denied, log b, result paused',
    )
    await sluice.approve(runId)
    expect(await collect(sluice.resumeStream(runId))).toEqual(['call pay running', 'log c', 'result ok'])
    expect(await collect(sluice.resumeStream(runId))).toEqual(['result ok'])
  })

  it('leaves out what a resume replays', async () => {
    const code = 'console.log("a"); await tools.count({ to: 1 }); await tools.pay({}); console.log("b")'
    const planned = await Array.fromAsync(sluice.stream(code, { dryRun: true }))
    expect(planned.map(brief).slice(-3)).toEqual(['call pay planned', 'log b', 'result planned'])
    const resumed = sluice.resumeStream(planned[0].runId, { answer: { decision: 'approve' } })
    expect(await collect(resumed)).toEqual(['call pay running', 'log b', 'result ok'])
  })

  it('thins out progress that is not read, and keeps the last', async () => {
    const events = await collect(sluice.stream('await tools.count({ to: 50000 }); console.log("done")'))
    expect(events.length).toBeLessThan(1100)
    expect(events.slice(-3)).toEqual(['progress count 50000', 'log done', 'result ok'])
  })

  it('aborts its run when it is closed while an event is awaited', async () => {
    const isHanging = new Promise((resolve) => (onHang = resolve))
    const stream = sluice.stream('await tools.hang({})')
    await Promise.all([stream.next(), isHanging])
    const [last] = await Promise.all([stream.next(), stream.return()])
    expect(last.value.result.error.kind).toBe('abort')
  })

  it('goes on if its onEvent throws or rejects', async () => {
    const warnings = []
    const { stream } = await start('quickjs', { onWarning: (message) => warnings.push(message) })
    for (const onEvent of [() => JSON.parse('{'), () => Promise.reject(new Error('No socket.'))])
      expect(await collect(stream('return 1', { onEvent }))).toEqual(['result ok'])
    expect(warnings).toContain('An onEvent listener failed: No socket.')
  })

  it('throws where run would reject, and ends with a result when its signal aborts', async () => {
    await expect(collect(sluice.resumeStream('none'))).rejects.toMatchObject({ code: 'RUN_NOT_FOUND' })
    expect(await collect(sluice.stream('return 1', { signal: AbortSignal.abort() }))).toEqual(['result failed'])
  })
})
