import { setTimeout as sleep } from 'node:timers/promises'
import { formatPlaceholder, splitPlaceholders } from '@sluice/ptc-runtime/internal'
import { IsolatedVmRuntime } from '@sluice/ptc-runtime-isolated-vm'
import { QuickJsRuntime } from '@sluice/ptc-runtime-quickjs'
import { Context } from 'cordis'
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'

/** A journal that gives `replay` back, and keeps the new steps in `steps`. */
function journalOf(replay = [], more = {}) {
  const steps = []
  return { replay, steps, caughtUp() {}, endedInReplay() {}, record: (step) => steps.push(step), ...more }
}

const textOf = (...path) => formatPlaceholder({ prefix: 'w:1', path, isWhole: false })
const valueAt = (...path) => formatPlaceholder({ prefix: 'w:1', path, isWhole: true })
const create = async (_, call) => (call.markPlanned({ placeholder: 'w:1' }), null)

describe('splitPlaceholders', () => {
  it('finds markers in text, also after JSON escaping', () => {
    const path = ['a "⟧⟦\\:\ud800', '0']
    expect(splitPlaceholders(JSON.stringify(`see ${textOf(...path)}${valueAt()}`))).toEqual([
      '"see ',
      { prefix: 'w:1', path, isWhole: false },
      { prefix: 'w:1', path: [], isWhole: true },
      '"',
    ])
  })

  it.each(['⟦', '⟦a⟧', '⟦a:%5B%⟧', '⟦a:%5B1%5D⟧', '⟦a:%5B%5D'])('leaves %s as text', (text) => {
    expect(splitPlaceholders(text)).toEqual([text])
  })
})

describe.each([
  ['quickjs', QuickJsRuntime],
  ['isolated-vm', IsolatedVmRuntime],
])('the bindings of %s', (_, Runtime) => {
  const ctx = new Context()
  beforeAll(async () => void (await ctx.plugin(Runtime, { limits: { valueBytes: 1_000_000 } })))
  afterAll(() => ctx.fiber.dispose())
  const run = (program, functions, journal) => {
    const bindings = [{ global: 'tools', errorClass: 'ToolCallError', functions }]
    return ctx.ptcRuntime.run({ program, bindings, journal, signal: new AbortController().signal })
  }

  describe('when they reject', () => {
    const failing = (details) => ({ fail: () => Promise.reject(Object.assign(new Error('no'), details)) })
    const READ = `const error = await tools.fail().catch((e) => e)
      return Object.fromEntries(['code', 'data', 'status'].filter((key) => key in error).map((key) => [key, error[key]]))`
    const all = { code: 'HTTP_ERROR', data: { errors: [1] }, status: 404 }

    it.each([
      ['every detail', all, all],
      ['no detail', {}, {}],
      ['a numeric code and null data', { code: -32602, data: null }, { code: -32602, data: null }],
      ['only what has the right type', { code: 'X', data: { big: 1n }, status: 'failed' }, { code: 'X' }],
      ['no data past limits.valueBytes', { code: 'X', data: 'x'.repeat(1_000_000) }, { code: 'X' }],
    ])('give the program %s', async (_, details, value) => {
      expect((await run(READ, failing(details))).value).toEqual(value)
    })

    it('give the same details in a replay', async () => {
      const journal = journalOf()
      await run(READ, failing(all), journal)
      expect((await run(READ, failing({}), journalOf(journal.steps))).value).toEqual(all)
    })
  })

  describe('that give a placeholder', () => {
    async function dryRun(program, journal = journalOf([], { isDryRun: true })) {
      const sent = []
      const send = async (args) => (sent.push(args), null)
      return { sent, ...(await run(`const t = await tools.create()\n${program}`, { create, send }, journal)) }
    }

    it.each([
      ['{ id: t.id }', { id: valueAt('id') }],
      ['t', valueAt()],
      [
        '{ all: [t], first: new Set([t?.items[0]["a \\"⟧"]]) }',
        { all: [valueAt()], first: [valueAt('items', '0', 'a "⟧')] },
      ],
      ['[`#${t.id}`, "#" + t.id, String(t.id), t.id.toString()]', ['#', '#', '', ''].map((s) => s + textOf('id'))],
      [
        '[[t.a, t.b].join("-"), JSON.stringify({ a: t.a })]',
        [`${textOf('a')}-${textOf('b')}`, `{"a":"${valueAt('a')}"}`],
      ],
      ['((word, { id }) => [word + id, id])("#", t)', [`#${textOf('id')}`, valueAt('id')]],
    ])('let it flow into %s', async (args, value) => {
      expect(await dryRun(`if (typeof missing === 'undefined') await tools.send(${args})`)).toEqual({
        sent: [value],
        logs: [],
      })
    })

    it('let it flow into the logs and the result', async () => {
      expect(await dryRun('console.log(t.id, { t }); return { url: t.url, later: Promise.resolve(t.id) }')).toEqual({
        sent: [],
        logs: [`${textOf('id')} { t: ${textOf()} }`],
        value: { url: valueAt('url'), later: valueAt('id') },
      })
    })

    it.each([
      'if (t.id) {}',
      'if (!t) return',
      'while (id) break',
      'id === "open"',
      'id ? 1 : 2',
      'id && 1',
      'if (false || id) {}',
      'id ?? 1',
      'switch (id) {}',
      'switch (1) { case id: }',
      'typeof id',
      'id + 1',
      'let total = 0; total += id',
      'id * 2',
      'id > 2',
      'String(id) === "open"',
      'parseInt(id) > 2',
      '[t].filter((each) => each.ok)',
      'try { for (const _ of id); } catch {}',
      'try { id.trim() } catch {}',
      'Object.keys(id)',
      '"a" in id',
      'id instanceof Array',
      't.id = 1',
      'new URL(id)',
    ])('notice that `%s` depends on it', async (use) => {
      const { usedPlanned } = await dryRun(`const { id } = t; await tools.send({ id }); ${use}; return 1`)
      expect(usedPlanned).toBe(true)
    })

    it('notice a test of a field also in a program that was not prepared for it', async () => {
      expect((await dryRun('if (t.id) await tools.send({ id: t.id })', journalOf())).usedPlanned).toBe(true)
    })

    it('place an error of the real run in the program as it was sent', async () => {
      const program = 'const t = await tools.create(); if (t) null.x'
      const functions = { create: async () => 1 }
      const dry = journalOf([], { isDryRun: true })
      await run(program, { create }, dry)
      const { error } = await run(program, functions, journalOf(dry.steps.slice(0, 1)))
      expect(error).toEqual((await run(program, functions)).error)
      expect(error.column).toBeGreaterThan(39)
    })
  })

  describe('in the real run after a dry run', () => {
    /** Runs it twice. Real writes take a moment each and go in turn, so that their steps are batched differently. */
    async function runTwice(program, realResult) {
      const [planned, made] = [[], []]
      const dry = journalOf([], { isDryRun: true })
      await run(program, { write: (args, call) => (planned.push(args), create(args, call)) }, dry)
      await sleep(5)
      let turn = Promise.resolve()
      const write = (args) => (made.push(args), (turn = turn.then(() => sleep(2, realResult))))
      const real = journalOf(dry.steps.slice(0, 1), { dryRunSteps: dry.steps.slice(1) })
      return { planned, made, ...(await run(program, { write }, real)) }
    }

    it('get the same arguments from the clock and from chance', async () => {
      const { planned, made } = await runTwice(`
        const write = () => tools.write([new Date(), Math.random(), crypto.randomUUID(), crypto.getRandomValues(new Uint8Array(4))])
        await write(); await write()
        await Promise.all([1, 2, 3].map(write))
        await write()
        await new Promise((done) => setTimeout(done, 10))
        await write()`)
      expect(planned).toHaveLength(7)
      expect(made).toEqual(planned)
    })

    it('take no step without a result or a timer, which would pass for the step of a timer', async () => {
      const dry = journalOf([], { isDryRun: true })
      const program = `for (let round = 0; round < 10; round++) {
        await Promise.all([tools.write(), tools.write()])
        await new Promise((done) => setTimeout(done, 2))
      }`
      await run(program, { write: create }, dry)
      // The first step, and at most one for each timer.
      expect(dry.steps.filter(({ input }) => !JSON.parse(input).settled.length).length).toBeLessThanOrEqual(11)
    })

    it('wait real time for a timer that the dry run never set, on a clock that only goes forward', async () => {
      const { value } = await runTwice(
        `const times = [Date.now()]
        if (await tools.write() === 'busy') await new Promise((done) => setTimeout(done, 30))
        times.push(Date.now()); await tools.write()
        return [...times, Date.now()]`,
        'busy',
      )
      expect(value[1] - value[0]).toBeGreaterThanOrEqual(35)
      expect(value[2]).toBeGreaterThanOrEqual(value[1])
    })
  })

  it('still refuse a BigInt in the replay of a run that version 0.1 recorded', async () => {
    const program = 'return await tools.echo({ id: 1n }).catch((error) => error.message)'
    const functions = { echo: async (args) => args }
    const journal = journalOf()
    expect((await run(program, functions, journal)).value).toEqual({ id: 1 })
    const [first] = journal.steps
    const old = { ...first, input: first.input.replace(',"allowsBigInt":true', '') }
    expect((await run(program, functions, journalOf([old]))).value).toContain('"id" is a BigInt')
  })
})

describe.each([
  ['quickjs', QuickJsRuntime],
  ['isolated-vm', IsolatedVmRuntime],
])('limits.cpuMs on %s', (_, Runtime) => {
  async function mount(options) {
    const ctx = new Context()
    await ctx.plugin(Runtime, { limits: { cpuMs: 500 }, ...options })
    onTestFinished(() => ctx.fiber.dispose())
    return (program, { functions = {}, ...request } = {}) => {
      const bindings = [{ global: 'tools', errorClass: 'ToolCallError', functions }]
      return ctx.ptcRuntime.run({ program, bindings, signal: new AbortController().signal, ...request })
    }
  }

  it('does not count the time of a step in which the host could not run', async () => {
    const run = await mount()
    // The journal is told of each step while the guest is at work on it.
    const record = ({ settled }) => settled || Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 700)
    const functions = { slow: () => sleep(50, 1) }
    const journal = journalOf([], { record })
    expect(await run('return await tools.slow()', { functions, journal })).toEqual({ logs: [], value: 1 })
  })

  it('starts afresh for each run of a repl', async () => {
    const run = await mount({ programFormat: 'repl' })
    const stateOwner = {}
    await run('let runs = 0', { stateOwner })
    for (let i = 0; i < 40; i++) await run('for (let i = 0; i < 1e5; i++) JSON.parse("[1]"); runs++', { stateOwner })
    expect((await run('runs', { stateOwner })).value).toBe(40)
  })
})
