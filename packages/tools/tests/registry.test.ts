import { createScope } from '@sluice/core'
import { Session } from '@sluice/session'
import { describe, expect, it, vi } from 'vitest'
import { NativeToolExecutor } from '../src/index.ts'
import { codeOf, logged, mountNative, mountRegistry, settle, text, tool, toolCall } from './harness.ts'

describe('the native executor', () => {
  it('shows every schema, with no run_code, no SDK and no runtime', async () => {
    const parameters = { type: 'object', properties: { path: { type: 'string' } } }
    const { ctx } = await mountNative({ tools: [tool('b'), tool('a', { parameters })] })
    const { tools, sections } = await ctx.systemPrompt.assemble()
    expect(tools).toMatchObject([{ name: 'a', description: 'Does a.', parameters }, { name: 'b' }])
    expect(sections).toEqual([])
  })

  it('runs a call, and gives its value and its text', async () => {
    const { call } = await mountNative({ tools: [tool('echo')] })
    expect(await call('echo', { n: 1 })).toEqual({ isError: false, value: { n: 1 }, content: text('{"n":1}') })
  })

  it('does not know run_code, and suggests a name for a slip', async () => {
    const { call } = await mountNative({ tools: [tool('fs.read_file')] })
    expect(codeOf(await call('run_code', { code: '1', description: 'One' }))).toBe('UNKNOWN_TOOL')
    expect((await call('fs.read_fiel')).error.message).toContain('Did you mean fs.read_file?')
  })

  it('logs calls and results, from which a rebuilt session derives the same messages', async () => {
    const { execute, createAgent } = await mountNative({ tools: [tool('echo')] })
    const agent = createAgent()
    const calls = [toolCall('echo', {}, 'one'), toolCall('missing', {}, 'two')]
    agent.session.append('assistant/message', { role: 'assistant', content: calls })
    await execute(calls, { agent })
    expect(logged(agent, 'tool/call').map(({ callId }) => callId)).toEqual(['one', 'two'])
    const rebuilt = new Session(agent.session.header, JSON.parse(JSON.stringify(agent.session.snapshotEvents())))
    expect(rebuilt.deriveMessages()).toEqual(agent.session.deriveMessages())
    expect(rebuilt.deriveMessages().slice(1)).toMatchObject([
      { role: 'tool', callId: 'one', isError: false, content: text('{}') },
      { role: 'tool', callId: 'two', isError: true },
    ])
  })
})

describe('registration', () => {
  it('lets a scope shadow a tool for itself and its descendants, until it ends', async () => {
    const [outer, inner] = [tool('read'), tool('read')]
    const { ctx, createAgent } = await mountNative({ tools: [outer] })
    const preset = createAgent()
    const agent = createAgent(preset)
    preset.ctx.tools.register(inner)
    expect(ctx.tools.get('read', agent)).toBe(inner)
    expect(ctx.tools.get('read', createAgent())).toBe(outer)
    expect(ctx.tools.definitions()).toEqual([outer])
    await preset.dispose()
    expect(ctx.tools.get('read', agent)).toBe(outer)
  })

  it('works through a scope that was opened on the root context', async () => {
    const { ctx, declared } = await mountNative()
    const scope = {}
    createScope(ctx, scope).ctx.tools.register(tool('own'))
    expect(await declared({ scope })).toEqual(['own'])
  })

  it('refuses a second tool of the same name in one scope', async () => {
    const { ctx } = await mountNative({ tools: [tool('read')] })
    expect(() => ctx.tools.register(tool('read'))).toThrow('already registered')
  })

  it.each(['name', 'parameters', 'execute'])('refuses a tool with no %s', async (key) => {
    const { ctx } = await mountNative()
    expect(() => ctx.tools.register({ ...tool('read'), [key]: undefined })).toThrow(`has no ${key}`)
  })

  it('reserves the name run_code, even where no program can run', async () => {
    const { ctx, createAgent } = await mountNative()
    for (const { tools } of [ctx, createAgent().ctx]) {
      expect(() => tools.register(tool('run_code'))).toThrow('reserved')
      expect(() => tools.restrict({ allow: ['run_code'] })).toThrow('run_code')
      expect(() => tools.restrict({ deny: ['run_code'] })).toThrow('run_code')
    }
  })
})

describe('restrictions', () => {
  it('add up down the chain, hide a tool from prompt and calls alike, and can be lifted', async () => {
    const tools = [tool('fs.read'), tool('fs.stat'), tool('fsXread')]
    const { createAgent, declared, call } = await mountNative({ tools })
    const preset = createAgent()
    const agent = createAgent(preset)
    preset.ctx.tools.restrict({ allow: ['fs.*'] })
    const lift = agent.ctx.tools.restrict({ allow: ['*'], deny: ['fs.stat'] })
    expect(await declared({ agent })).toEqual(['fs.read'])
    expect(codeOf(await call('fs.stat', {}, { agent }))).toBe('UNKNOWN_TOOL')
    expect(await declared()).toHaveLength(3)
    await lift()
    expect(await declared({ agent })).toEqual(['fs.read', 'fs.stat'])
  })

  it('allow nothing with an empty list', async () => {
    const { ctx, declared } = await mountNative({ tools: [tool('read')] })
    ctx.tools.restrict({ allow: [] })
    expect(await declared()).toEqual([])
  })
})

describe('executors', () => {
  it('are one to a scope', async () => {
    const { ctx, createAgent } = await mountNative()
    expect(() => ctx.tools.setExecutor(new NativeToolExecutor())).toThrow('already has an executor')
    const { tools } = createAgent().ctx
    tools.setExecutor(new NativeToolExecutor())
    expect(() => tools.setExecutor(new NativeToolExecutor())).toThrow('already has an executor')
  })

  it('are needed', async () => {
    const { call, declared } = await mountRegistry()
    await expect(declared()).rejects.toThrow('No tool executor')
    await expect(call('read')).rejects.toThrow('No tool executor')
  })

  it("never fall back to the parent's once unloaded, and can be replaced", async () => {
    const { createAgent, call, declared } = await mountNative({ tools: [tool('read')] })
    const preset = createAgent()
    const agent = createAgent(preset)
    await (await preset.ctx.plugin(NativeToolExecutor)).dispose()
    await expect(declared({ agent })).rejects.toThrow('unloaded')
    await expect(call('read', {}, { agent })).rejects.toThrow('unloaded')
    await preset.ctx.plugin(NativeToolExecutor)
    expect(await declared({ agent })).toEqual(['read'])
  })
})

describe('a resolved tool set', () => {
  it('asks each `when` once, about the request', async () => {
    const { ctx, createAgent, declared, call } = await mountNative()
    const when = vi.fn(async ({ modelSelection }) => modelSelection?.name === 'large')
    ctx.tools.register(tool('see'), { when })
    const agent = createAgent()
    const request = { agent, modelSelection: { provider: 'p', name: 'large' }, signal: new AbortController().signal }
    const toolSet = await ctx.tools.resolve(request)
    expect(await declared({ agent, toolSet })).toEqual(['see'])
    expect((await call('see', {}, { agent, toolSet })).isError).toBe(false)
    expect(when).toHaveBeenCalledTimes(1)
    expect(when.mock.calls[0][0].agent).toBe(agent)
    expect(when.mock.calls[0][0].signal).toBe(request.signal)
    expect(await declared({ agent })).toEqual([])
    expect(codeOf(await call('see', {}, { agent }))).toBe('UNKNOWN_TOOL')
  })

  it('does not run a tool that was removed, registered anew or added since', async () => {
    const { ctx, call } = await mountNative()
    const tools = [tool('removed'), tool('renewed'), tool('added')]
    const removers = tools.slice(0, 2).map((each) => ctx.tools.register(each))
    const toolSet = await ctx.tools.resolve()
    for (const remove of removers) await remove()
    for (const each of tools.slice(1)) ctx.tools.register(each)
    for (const { name, execute } of tools) {
      expect(codeOf(await call(name, {}, { toolSet }))).toBe('UNKNOWN_TOOL')
      expect(execute).not.toHaveBeenCalled()
    }
  })
})

describe('tools that are on their way', () => {
  const waits = (ctx, agent) =>
    Promise.race([ctx.tools.resolve({ agent }).then(() => false), settle().then(() => true)])

  it('hold up their scope and its descendants, and no other', async () => {
    const { ctx, createAgent } = await mountNative()
    const preset = createAgent()
    preset.ctx.tools.expect(new Promise(() => {}))
    const scopes = [preset, createAgent(preset), createAgent(), undefined]
    expect(await Promise.all(scopes.map((scope) => waits(ctx, scope)))).toEqual([true, true, false, false])
  })

  it.each([
    [{ deny: ['fs.*'] }, false],
    [{ deny: ['f*'] }, false],
    [{ allow: ['git.*', 'fs', 'fsx.*'] }, false],
    [{ allow: [] }, false],
    [{ deny: ['fs.write*', 'fs.', '*.read'] }, true],
    [{ allow: ['fs.read'] }, true],
    [{ allow: ['f*'] }, true],
    [{ allow: ['*.read'] }, true],
  ])('hold up a scope only if it may see one of them: %j', async (restriction, expected) => {
    const { ctx, createAgent } = await mountNative()
    const agent = createAgent()
    agent.ctx.tools.restrict(restriction)
    ctx.tools.expect(new Promise(() => {}), { prefix: 'fs.' })
    expect(await waits(ctx, agent)).toBe(expected)
  })
})
