import { Session } from '@sluice/session'
import { renderPrompt } from '@sluice/system-prompt'
import { NativeToolExecutor } from '@sluice/tools'
import { describe, expect, it, vi } from 'vitest'
import { PtcExecutor } from '../src/index.ts'
import {
  caught,
  codeOf,
  logged,
  mountNative,
  mountPtc,
  mountRegistry,
  program,
  said,
  scriptedRuntime,
  tool,
  toolCall,
  write,
} from './harness.ts'

describe('choosing an executor', () => {
  it('gives each agent its own form: chosen, inherited or opted out of', async () => {
    const { ctx, createAgent, declared, call } = await mountNative({ tools: [tool('read')] })
    await ctx.plugin(scriptedRuntime())
    const [preset, chosen, sibling] = [createAgent(), createAgent(), createAgent()]
    const [heir, optedOut] = [createAgent(preset), createAgent(preset)]
    await preset.ctx.plugin(PtcExecutor)
    chosen.ctx.tools.setExecutor(new PtcExecutor(chosen.ctx))
    await optedOut.ctx.plugin(NativeToolExecutor)

    const formOf = async (agent) => ({
      shown: await declared({ agent }),
      hasText: renderPrompt(await ctx.systemPrompt.assemble({ agent })) !== '',
      direct: codeOf(await call('read', {}, { agent })),
      inProgram: codeOf(await call('run_code', program(Date.now), { agent })),
    })
    for (const agent of [chosen, heir]) {
      expect(await formOf(agent)).toEqual({ shown: ['run_code'], hasText: true, direct: 'UNKNOWN_TOOL' })
    }
    for (const agent of [sibling, optedOut, undefined]) {
      expect(await formOf(agent)).toEqual({ shown: ['read'], hasText: false, inProgram: 'UNKNOWN_TOOL' })
    }
  })

  it('tells a model that calls a tool directly to use a program, unless it was aborted first', async () => {
    const read = tool('read')
    const { call } = await mountPtc({ tools: [read] })
    expect(said(await call('read'))).toMatch(/from a program/)
    expect(codeOf(await call('read', {}, { signal: AbortSignal.abort() }))).toBe('ABORTED_BEFORE_DISPATCH')
    expect(read.execute).not.toHaveBeenCalled()
  })

  it('loses its schemas and sections with the registry', async () => {
    const { ctx, registry } = await mountPtc({ tools: [tool('read')] })
    await registry.dispose()
    expect(await ctx.systemPrompt.assemble()).toMatchObject({ tools: [], sections: [] })
  })
})

describe('the runtime', () => {
  it("is waited for, without a fall back to the parent's executor", async () => {
    const { ctx, createAgent, call, declared } = await mountNative({ tools: [tool('read')] })
    const agent = createAgent()
    await agent.ctx.plugin(PtcExecutor)
    await expect(call('read', {}, { agent })).rejects.toThrow('No PTC runtime')
    await ctx.plugin(scriptedRuntime())
    expect(await declared({ agent })).toEqual(['run_code'])
  })

  it('gives an error result when it is missing for an executor that was set directly', async () => {
    const { ctx, call } = await mountRegistry()
    ctx.tools.setExecutor(new PtcExecutor(ctx))
    const result = await call('run_code', program(Date.now))
    expect(result).toMatchObject({ isError: true, error: { message: expect.stringContaining('runtime') } })
  })

  it('is followed when it is replaced, even by one for another language', async () => {
    const { ctx, fibers, run, assemble, runCodeSchema } = await mountPtc()
    await assemble()
    await fibers.runtime.dispose()
    const cobol = await ctx.plugin(scriptedRuntime({ language: 'cobol' }))
    await expect(assemble()).rejects.toThrow('cobol')
    await cobol.dispose()
    const replacement = scriptedRuntime({ executionInstructions: 'The new one.' })
    await ctx.plugin(replacement)
    expect((await runCodeSchema()).description).toContain('The new one.')
    await run(() => 1)
    expect(replacement.run).toHaveBeenCalledTimes(1)
  })

  it('belongs to the scope that mounted it', async () => {
    const { createAgent, run, runtime } = await mountPtc()
    const [preset, own] = [createAgent(), scriptedRuntime()]
    await preset.ctx.plugin(own)
    await run(() => 1, { agent: createAgent(preset) })
    expect([own.run.mock.calls.length, runtime.run.mock.calls.length]).toEqual([1, 0])
    await run(() => 1)
    expect([own.run.mock.calls.length, runtime.run.mock.calls.length]).toEqual([1, 1])
  })
})

describe.each(['runtime', 'executor'])('unloading the %s', (part) => {
  it('lets a run under way finish, with its calls and their log, and refuses new runs', async () => {
    const { fibers, run, agent } = await mountPtc({ tools: [tool('read')] })
    const result = await run(async (tools) => {
      await fibers[part].dispose()
      return tools.read({ n: 1 })
    })
    expect(result.value.result).toEqual({ n: 1 })
    expect(logged(agent, 'tool/ptc-dispatch')).toMatchObject([{ name: 'read', isError: false }])
    await expect(run(() => 1)).rejects.toThrow(part)
  })

  it('refuses a run that was still queued', async () => {
    const { fibers, execute } = await mountPtc()
    const later = vi.fn()
    const programs = [program(() => fibers[part].dispose()), program(later)]
    const results = await execute(programs.map((args) => toolCall('run_code', args)))
    expect(results.map(({ isError }) => isError)).toEqual([false, true])
    expect(later).not.toHaveBeenCalled()
  })
})

describe("a program's tools", () => {
  it('are filtered like the SDK by allow and deny lists, which never touch run_code', async () => {
    const { agent, run, section, declared } = await mountPtc({
      tools: ['keep', 'kept_out', 'other'].map((n) => tool(n)),
    })
    agent.ctx.tools.restrict({ allow: ['ke*'], deny: ['kept_out'] })
    expect((await section('tools:sdk')).match(/\w+(?=\(args)/g)).toEqual(['keep'])
    expect((await run(Object.getOwnPropertyNames)).value.result).toEqual(['keep'])
    agent.ctx.tools.restrict({ deny: ['*'] })
    expect(await declared({ agent })).toEqual(['run_code'])
    expect((await run(Object.getOwnPropertyNames)).value.result).toEqual([])
  })

  it('come from the same snapshot as the prompt', async () => {
    const { ctx, agent, run, section } = await mountPtc()
    let isOffered = true
    ctx.tools.register(tool('then'), { when: () => isOffered })
    const toolSet = await ctx.tools.resolve({ agent })
    isOffered = false
    ctx.tools.register(tool('since'))
    expect((await section('tools:sdk', { toolSet })).match(/\w+(?=\(args)/g)).toEqual(['then'])
    expect((await run(Object.keys, { toolSet })).value.result).toEqual(['then'])
  })

  it('fail as unknown once they are registered anew', async () => {
    const { ctx, agent, run } = await mountPtc()
    const read = tool('read')
    const remove = ctx.tools.register(read)
    await run(async (tools) => {
      await remove()
      ctx.tools.register(read)
      await tools.read({})
    })
    expect(logged(agent, 'tool/ptc-dispatch')).toMatchObject([{ error: { code: 'UNKNOWN_TOOL' } }])
    expect(read.execute).not.toHaveBeenCalled()
  })

  it('stay denied when the scope that denied them ends during the run', async () => {
    const remove = write('remove')
    const { agent, run } = await mountPtc({ tools: [remove] })
    agent.ctx.tools.addPolicy({ deny: ['remove'] })
    await run(async (tools) => {
      await agent.dispose()
      await caught(tools.remove({}))
    })
    expect(remove.execute.mock.calls.length).toBe(0)
  })

  it('have frozen schemas, which policies read and their author cannot change', async () => {
    const parameters = { type: 'object', properties: { path: { type: 'string' } } }
    const { ctx, run } = await mountPtc({ tools: [tool('read', { parameters })] })
    let schema
    ctx.on('tools/pre-execute', (exec, next) => (schema = exec.schema) && next())
    await run((tools) => {
      parameters.properties.path.type = 'number'
      return tools.read({ path: 'a' })
    })
    expect(schema).toMatchObject({ name: 'read', parameters: { properties: { path: { type: 'string' } } } })
    expect([schema, schema.parameters, schema.parameters.properties.path].every(Object.isFrozen)).toBe(true)
  })
})

describe('what a run takes from its agent', () => {
  it("is the session's working directory, and the agent as the owner of state", async () => {
    const { run, agent, runtime } = await mountPtc()
    await run(() => 1)
    await run(() => 1, { agent: undefined })
    const [[owned], [agentless]] = runtime.run.mock.calls
    expect(owned.cwd).toBe('/project')
    expect(owned.stateOwner).toBe(agent)
    expect(agentless).not.toHaveProperty('stateOwner')
  })

  it('must include a working directory', async () => {
    const { run, agent, runtime } = await mountPtc()
    agent.session = new Session({ id: 'nowhere', createdAt: 0 })
    expect(await run(() => 1)).toMatchObject({
      isError: true,
      error: { message: expect.stringContaining('directory') },
    })
    expect(runtime.run).not.toHaveBeenCalled()
  })

  it('is released exactly once, when the agent is disposed', async () => {
    const { run, agent, runtime } = await mountPtc()
    await Promise.all([run(() => 1), run(() => 2)])
    await run(() => 3)
    expect(runtime.release).not.toHaveBeenCalled()
    await Promise.all([agent.dispose(), agent.dispose()])
    expect(runtime.release).toHaveBeenCalledTimes(1)
    expect(runtime.release.mock.calls[0][0]).toBe(agent)
  })
})
