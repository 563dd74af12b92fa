import { Approval } from '@sluice/approval'
import { createScope } from '@sluice/core'
import { PtcExecutor } from '@sluice/executor-ptc'
import { runtimesOf } from '@sluice/ptc-runtime/internal'
import { IsolatedVmRuntime } from '@sluice/ptc-runtime-isolated-vm'
import { QuickJsRuntime } from '@sluice/ptc-runtime-quickjs'
import { Sessions } from '@sluice/session'
import { SystemPrompt } from '@sluice/system-prompt'
import { NativeToolExecutor, ToolRegistry } from '@sluice/tools'
import { Context } from 'cordis'
import { expect, it, onTestFinished } from 'vitest'
import { defineTool, z } from '../src/index.ts'

/** The engines word this error differently, so a program can tell which one it is on. */
const ENGINE = `(() => { try { null.x } catch (e) { return e.message.startsWith('Cannot') ? 'v8' : 'quickjs' } })()`

it('runs a native agent beside two engines, and swaps an engine while a run is under way', async () => {
  const ctx = new Context()
  onTestFinished(() => ctx.fiber.dispose())
  for (const plugin of [Sessions, SystemPrompt, Approval, ToolRegistry, NativeToolExecutor]) await ctx.plugin(plugin)
  const host = await ctx.inject(['tools', 'systemPrompt'], () => {})

  const [allWaiting, released] = [Promise.withResolvers(), Promise.withResolvers()]
  let waiting = 0
  const whoami = async (_, { agent }) => {
    if (++waiting === 3) allWaiting.resolve()
    await released.promise
    return agent.id
  }
  ctx.tools.register(
    defineTool({ name: 'whoami', description: 'Waits.', parameters: z.object({}), readOnly: true, execute: whoami }),
  )

  const [native, wasm, v8] = ['native', 'wasm', 'v8'].map((id) => {
    const agent = { id, session: ctx.sessions.create(id) }
    return Object.assign(agent, createScope(host.ctx, agent))
  })
  const first = await wasm.ctx.plugin(QuickJsRuntime)
  await v8.ctx.plugin(IsolatedVmRuntime)
  for (const agent of [wasm, v8]) await agent.ctx.plugin(PtcExecutor)

  async function call(agent, name, args) {
    const calls = [{ type: 'tool-call', id: 'call', name, arguments: JSON.stringify(args) }]
    const { results } = await ctx.tools.execute({ calls, agent, signal: new AbortController().signal })
    return results[0].result.value ?? results[0].result.error
  }
  const run = (agent, code) => call(agent, 'run_code', { code, description: 'A test' })
  const shown = async (agent) => (await ctx.systemPrompt.assemble({ agent })).tools.map(({ name }) => name).join()
  expect(await Promise.all([native, wasm, v8].map(shown))).toEqual(['whoami', 'run_code', 'run_code'])

  const twice = `return [await tools.whoami({}), await tools.whoami({}), ${ENGINE}]`
  const underWay = Promise.all([call(native, 'whoami', {}), run(wasm, twice), run(v8, twice)])
  await allWaiting.promise

  await first.dispose()
  await wasm.ctx.plugin(IsolatedVmRuntime)
  expect(await run(wasm, `return ${ENGINE}`)).toMatchObject({ result: 'v8' })
  expect(runtimesOf(ctx).nearest(native)).toBeUndefined()

  released.resolve()
  expect(await underWay).toMatchObject([
    'native',
    { result: ['wasm', 'wasm', 'quickjs'] },
    { result: ['v8', 'v8', 'v8'] },
  ])
  const dispatches = ({ session }) => session.snapshotEvents().filter(({ type }) => type === 'tool/ptc-dispatch').length
  expect([native, wasm, v8].map(dispatches)).toEqual([0, 2, 2])
})
