import { textOf } from '@sluice/core'
import { TypeCheck } from '@sluice/sdk/internal'
import { afterAll, beforeAll, beforeEach, describe, expect, it, vi } from 'vitest'
import { z } from 'zod'
import { createSluice, defineTool } from '../src/index.ts'
import { read, start } from './engines.ts'

const send = vi.fn(() => 'sent')
const tools = [
  defineTool({ name: 'send', description: 'Sends.', parameters: z.object({ to: z.string() }), execute: send }),
  read('look', () => ({ id: 1 })),
]
const MISTAKE = 'await tools.look()\ntry { await tools.send({ to: "a" }) } catch {}\nawait tools.sned({ to: "b" })'

beforeEach(() => void send.mockClear())

describe('with typeCheck', () => {
  let sluice
  beforeAll(async () => {
    sluice = await createSluice({ tools, policy: { ask: [{ tool: 'send', when: 'args.to == "a"' }] } })
    // Loading the compiler on a busy machine must not decide a test.
    await sluice.ctx.plugin(TypeCheck, { timeoutMs: 55_000 })
  })
  afterAll(() => sluice.dispose())

  it.each([false, true])(
    'a mistake stops the run before its first write is asked about (dry run: %s)',
    async (dryRun) => {
      const { runId, status, error, pending, calls } = await sluice.run(MISTAKE, { dryRun })
      expect([status, pending, calls[0]]).toEqual(['failed', undefined, { name: 'look', status: 'ok' }])
      expect(error).toMatchObject({
        kind: 'type-check',
        line: 3,
        message: expect.stringContaining('Did you mean tools.send?'),
      })
      expect((await sluice.resume(runId)).error.kind).toBe('type-check')
      expect(send).not.toHaveBeenCalled()
    },
  )

  it("an agent's program is stopped too", async () => {
    const args = JSON.stringify({ code: 'tools.send({ to: "b" }); tools.send({ to: 1 })', description: 'x' })
    const calls = [{ type: 'tool-call', id: 'c', name: 'run_code', arguments: args }]
    const { results } = await sluice.ctx.tools.execute({ calls, signal: new AbortController().signal })
    expect(textOf(results[0].result.content)).toMatch(/type-check[^]*to must be a string/)
    expect(send).not.toHaveBeenCalled()
  })

  it('a right program writes, whatever was observed of its tools', async () => {
    await sluice.run('tools.look()')
    const code =
      'await tools.search_tools({ query: "x" }); return [await tools.send({ to: "b" }), (await tools.look()).other]'
    expect((await sluice.run(code)).value).toEqual(['sent', null])
  })
})

it('a run with no write does not wait for the check', async () => {
  const sluice = await start('quickjs', { tools, typeCheck: true })
  const check = vi.spyOn(sluice.ctx.typeCheck, 'check').mockReturnValue(new Promise(() => {}))
  expect((await sluice.run('tools.look()')).value).toEqual({ id: 1 })
  expect(check).not.toHaveBeenCalled()
  expect((await sluice.run('if (!(await tools.look())) await tools.send({})\nreturn 1')).value).toBe(1)
  expect(check).toHaveBeenCalledOnce()
})

it('a run goes on, with a warning, if the check cannot answer in time', async () => {
  const onWarning = vi.fn()
  const sluice = await start('quickjs', { tools, onWarning })
  await sluice.ctx.plugin(TypeCheck, { timeoutMs: 1 })
  expect((await sluice.run(MISTAKE)).error.kind).toBe('exception')
  expect(send).toHaveBeenCalledOnce()
  expect(onWarning.mock.calls).toEqual([[expect.stringMatching(/unchecked.*more than 1 ms/)]])
})
