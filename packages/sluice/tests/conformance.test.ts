import { createScope } from '@sluice/core'
import { beforeEach, describe, expect, it } from 'vitest'
import { ENGINES } from './engine-programs.ts'
import { checkpoint, read, shared, start, TOOLS } from './engines.ts'

// What every engine must do, whatever its language.

describe.each(ENGINES)('$runtime', ({ runtime, programs, runaways, skip }) => {
  beforeEach((test) => test.skip(Boolean(skip), skip))

  describe('runs programs', () => {
    const run = shared(runtime)

    it('gives back logs, calls and a value', async () => {
      expect(await run(programs.logCallReturn)).toMatchObject({
        status: 'ok',
        logs: ['hello'],
        calls: [{ name: 'echo', status: 'ok' }],
        value: { said: 'añ€😀\0"\n' },
      })
    })

    it('overlaps calls, and delivers results in call order', async () => {
      const [first, second] = [checkpoint('first'), checkpoint('second')]
      const sluice = await start(runtime, { tools: [first.tool, second.tool] })
      const result = sluice.run(programs.overlap)
      await Promise.all([first.reached, second.reached])
      second.pass(2)
      setImmediate(first.pass, 1)
      expect((await result).value).toEqual([1, 2])
    })

    it('turns a failed call into an error that can be caught', async () => {
      expect((await run(programs.catchFailure)).value).toEqual(['fail', 'no luck'])
    })

    it('places an uncaught error in the program, and keeps its logs', async () => {
      expect(await run(programs.throwAtLine3)).toMatchObject({
        logs: ['before'],
        error: { kind: 'exception', line: 3 },
      })
    })

    it('waits for a call that was never awaited', async () => {
      expect(await run(programs.floatingCall)).toMatchObject({ status: 'ok', calls: [{ name: 'sleep', status: 'ok' }] })
    })

    it('passes megabytes both ways', async () => {
      expect((await run(programs.largeValues)).value).toBe(3_000_000)
    })

    it('passes a value nested 10,000 deep, and refuses a deeper one by naming that limit', async () => {
      expect((await run(`${programs.nest(10_000)}\nreturn deep`)).status).toBe('ok')
      for (const [depth, use] of [
        [10_001, 'return deep'],
        [50_000, 'return deep'],
        [50_000, 'await tools.mirror({ "deep": deep })'],
      ]) {
        const { error, calls } = await run(`${programs.nest(depth)}\n${use}`)
        expect([error.message, calls]).toEqual([expect.stringContaining('nested more than 10,000 deep'), []])
      }
    })

    it('holds back a burst of calls, and runs them all', async () => {
      expect((await run(programs.burstOf5000)).value).toBe(5000)
    })

    it('caps a flood of logs and keeps the result', async () => {
      const { logs, value } = await run(programs.logFlood)
      expect(value).toBe('done')
      expect(Buffer.byteLength(logs.join('\n'))).toBeLessThan(32_200)
      expect(logs.at(-1)).toContain('limits.outputBytes')
    })

    it('says at once that a program can never finish', async () => {
      expect((await run(programs.neverSettles)).error.kind).toBe('stalled')
    })

    it('starts each run clean', async () => {
      expect((await run(programs.leaveTraces)).status).toBe('ok')
      expect((await run(programs.findTraces)).value).toEqual([])
    })
  })

  describe('contains', () => {
    it.each(runaways)('%s', async (_, code, kind, setting, limits) => {
      const bystander = checkpoint()
      const sluice = await start(runtime, { tools: [...TOOLS, bystander.tool], limits: { memoryMb: 64, ...limits } })
      const beside = sluice.run(programs.checkpoint)
      await bystander.reached

      const timeoutMs = setting === 'timeoutMs' ? 500 : undefined
      expect(await sluice.run(`${programs.logBefore}\n${code}`, { timeoutMs })).toMatchObject({
        status: 'failed',
        logs: expect.arrayContaining(['before']),
        error: { kind, message: expect.stringContaining(`limits.${setting}`) },
      })
      bystander.pass('unharmed')
      expect((await beside).value).toBe('unharmed')
      expect((await sluice.run('return 2')).value).toBe(2)
    })

    it('a tool that ignores its abort, and logs it as abandoned', async () => {
      const sluice = await start(runtime)
      const events = []
      const { error } = await sluice.run('await tools.hang({})', {
        timeoutMs: 500,
        onEvent: (event) => events.push(event),
      })
      expect(error.kind).toBe('timeout')
      expect(events.find(({ type }) => type === 'tool/ptc-dispatch').data.content[0].text).toContain('abandoned')
    })

    it('a spinning run, which holds up nobody and ends when it is aborted', async () => {
      const spinner = checkpoint()
      const sluice = await start(runtime, { tools: [spinner.tool] })
      const controller = new AbortController()
      spinner.pass()
      const spinning = sluice.run(programs.spinAfterCheckpoint, { signal: controller.signal })
      await spinner.reached
      expect((await sluice.run('return 2')).value).toBe(2)
      controller.abort(new Error('enough'))
      expect((await spinning).error).toMatchObject({ kind: 'abort', message: expect.stringContaining('enough') })
    })

    it('a source, or a result of a tool, that is too large', async () => {
      const big = read('big', () => 'x'.repeat(2000))
      const sluice = await start(runtime, { tools: [big], limits: { sourceBytes: 100, valueBytes: 1000 } })
      expect((await sluice.run(`return "${'é'.repeat(50)}"`)).error.message).toContain('limits.sourceBytes')
      expect((await sluice.run('await tools.big({})')).error.message).toContain('limits.valueBytes')
    })

    it('more runs than there are engines, which take turns', async () => {
      const sluice = await start(runtime, { pool: { max: 2 } })
      const ids = [...Array(12).keys()]
      const results = await Promise.all(ids.map((id) => sluice.run(`await tools.sleep({ "ms": 2 })\nreturn ${id}`)))
      expect(results.map(({ value }) => value)).toEqual(ids)
    })
  })

  describe('in the repl format', () => {
    async function startRepl(options) {
      const { ctx } = await start(runtime, { programFormat: 'repl', ...options })
      return () => {
        const agent = { id: 'agent', session: ctx.sessions.create(crypto.randomUUID()) }
        const { ctx: own, dispose } = createScope(ctx, agent)
        agent.ctx = own
        const run = async (code, timeoutMs) => {
          const call = {
            type: 'tool-call',
            id: 'call',
            name: 'run_code',
            arguments: JSON.stringify({ code, description: 'A test', timeoutMs }),
          }
          return (await ctx.tools.execute({ calls: [call], agent, signal: new AbortController().signal })).results[0]
            .result
        }
        return { run, dispose }
      }
    }

    it("keeps an agent's variables from run to run, also after an error, and from other agents", async () => {
      const createAgent = await startRepl()
      const [owner, other] = [createAgent(), createAgent()]
      await owner.run(programs.remember)
      await owner.run(programs.leaveTraces)
      expect((await owner.run(programs.throwAtLine3)).isError).toBe(true)
      expect((await owner.run(programs.recall)).value.result).toBe('kept!')
      expect((await other.run(programs.recall)).isError).toBe(true)
      expect((await other.run(programs.findTraces)).value.result).toEqual([])
    })

    it('forgets them when the agent ends', async () => {
      const createAgent = await startRepl({ pool: { max: 1 } })
      const first = createAgent()
      await first.run(programs.remember)
      await first.dispose()
      expect((await createAgent().run(programs.recall)).isError).toBe(true)
    })

    it('says that they are gone after its engine was killed', async () => {
      const agent = (await startRepl())()
      await agent.run(programs.remember)
      await agent.run(programs.spin, 200)
      expect((await agent.run('1')).value.logs.join()).toContain('gone')
      expect((await agent.run('1')).value.logs).toEqual([])
    })

    it('gives up the oldest state when agents hold every engine, and says so', async () => {
      const createAgent = await startRepl({ pool: { max: 1 } })
      const [first, second] = [createAgent(), createAgent()]
      await first.run(programs.remember)
      expect((await second.run('2')).value.result).toBe(2)
      expect((await first.run('1')).value.logs.join()).toContain('gone')
    })
  })
})
