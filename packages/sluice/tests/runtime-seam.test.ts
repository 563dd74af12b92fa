import { IsolatedVmRuntime } from '@sluice/ptc-runtime-isolated-vm'
import { QuickJsRuntime } from '@sluice/ptc-runtime-quickjs'
import { Context } from 'cordis'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'

/** A journal that gives `replay` back, and keeps the new steps in `steps`. */
function journalOf(replay = []) {
  const steps = []
  return { replay, steps, caughtUp() {}, endedInReplay() {}, record: (step) => steps.push(step) }
}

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
