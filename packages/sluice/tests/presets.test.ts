import { join } from 'node:path'
import { createScope, scopeOf } from '@sluice/core'
import { McpServer } from '@sluice/mcp'
import { runtimesOf } from '@sluice/ptc-runtime/internal'
import { renderPrompt } from '@sluice/system-prompt'
import { describe, expect, it, vi } from 'vitest'
import { createSluice, loadConfig } from '../src/index.ts'
import { ENGINE, filesystem, project, tool } from './presets-harness.ts'

const tools = [
  tool('notes.read', () => 'read', { readOnly: true }),
  tool('notes.list', () => 'listed', { readOnly: true }),
  tool('notes.write', () => 'written'),
]
const start = (config, options) => project({ 'sluice.yml': config }).start({ tools, ...options })
const assemble = async ({ ctx }, preset) => (await ctx.presets.scope(preset)).systemPrompt.assemble()
const declared = async (sluice, preset) => (await assemble(sluice, preset)).tools.map(({ name }) => name)

describe('a preset', () => {
  it('has its own tools, policy, runtime and prompt, and leaves the deployment as it is', async () => {
    const own = { tools: { deny: ['*.list'] }, policy: { ask: ['*.write'] }, runtime: 'isolated-vm', prompt: '{{Hi}}' }
    const sluice = await start({ presets: { own } })
    const seen = async (preset) => [
      await sluice.names(preset),
      await sluice.value(`await tools.notes.read({}); return ${ENGINE}`, { preset }),
      await sluice.value('return tools.notes.write({})', { preset }),
      renderPrompt(await assemble(sluice, preset)).includes('{{Hi}}'),
    ]
    expect(await seen('own')).toEqual([['notes.read', 'notes.write'], 'v8', 'paused', true])
    expect(await seen()).toEqual([['notes.list', 'notes.read', 'notes.write'], 'quickjs', 'written', false])
  })

  it('is mounted once, on first use, and shares an engine that is the same', async () => {
    const apply = vi.fn()
    const { ctx } = await start({}, { presets: { own: { runtime: 'quickjs', plugins: [{ apply }] } } })
    expect(apply).not.toHaveBeenCalled()
    const [first, second] = await Promise.all([ctx.presets.scope('own'), ctx.presets.scope('own')])
    expect([first === second, apply.mock.calls.length]).toEqual([true, 1])
    const runtimes = runtimesOf(ctx)
    expect(runtimes.nearest(scopeOf(first)) === runtimes.nearest(undefined)).toBe(true)
  })

  it('starts no engine while unused, and says why when its engine cannot start', async () => {
    const sluice = await start({ python: './no-python', presets: { py: { runtime: 'python' } } })
    await expect(sluice.run('return 1', { preset: 'py' })).rejects.toThrow('no-python does not exist')
    expect(sluice.warnings).toEqual([])
  })

  it('is not left half mounted by a plugin that fails', async () => {
    const failures = [new Error('not yet')]
    const apply = () => (failures.length ? Promise.reject(failures.pop()) : undefined)
    const sluice = await start({}, { presets: { own: { plugins: [{ name: 'guard', apply }] } } })
    await expect(sluice.run('return 1', { preset: 'own' })).rejects.toThrow('presets.own.plugins: guard: not yet')
    expect(await sluice.value('return 1', { preset: 'own' })).toBe(1)
  })

  it("takes the nearest choice from what it extends, and every ancestor's limits and prompts", async () => {
    const sluice = await start({
      presets: {
        base: { extends: 'native', runtime: 'isolated-vm', tools: { deny: ['*.write'] }, prompt: 'One.' },
        heir: { extends: 'base', executor: 'ptc', tools: { allow: ['*.write', '*.read'] }, prompt: 'Two.' },
      },
    })
    expect(await sluice.names('heir')).toEqual(['notes.read'])
    expect([await declared(sluice, 'base'), await declared(sluice, 'heir')]).toEqual([
      ['notes.list', 'notes.read'],
      ['run_code'],
    ])
    expect(await sluice.value(`return ${ENGINE}`, { preset: 'heir' })).toBe('v8')
    expect(renderPrompt(await assemble(sluice, 'heir'))).toContain('One.\n\nTwo.')
  })

  it('cannot loosen the policy, and says so', async () => {
    const policy = { deny: ['notes.read'], ask: ['notes.write'] }
    const sluice = await start({ policy, presets: { loose: { policy: { allow: ['*'] } } } })
    expect(await sluice.value('return tools.notes.read({})', { preset: 'loose' })).toContain('denied by policy')
    expect(await sluice.value('return tools.notes.write({})', { preset: 'loose' })).toBe('paused')
    expect(sluice.warnings).toEqual([expect.stringContaining('presets.loose.policy.allow grants nothing')])
  })

  it('has its own model', async () => {
    const model = (name) => ({ provider: 'openai', name, apiKeyEnv: `NO_KEY_${name}` })
    const { ctx } = await start({ model: model('A'), presets: { own: { model: model('B') } } })
    await expect(ctx.agents.checkModel(await ctx.presets.scope('own'))).rejects.toThrow('NO_KEY_B')
    await expect(ctx.agents.checkModel(await ctx.presets.scope('code'))).rejects.toThrow('NO_KEY_A')
  })

  it('goes with its run, which another process resumes under it', async () => {
    const careful = { policy: { ask: ['*.write'], deny: ['*.list'] } }
    const { start, save } = project({ 'sluice.yml': { store: 'sqlite', presets: { careful } } })
    const code = 'return [await tools.notes.write({}), await tools.notes.list({}).catch(() => "denied")]'
    const { runId } = await (await start({ tools })).run(code, { preset: 'careful' })
    const second = await start({ tools })
    await second.approve(runId)

    save('sluice.yml', { store: 'sqlite' })
    await expect((await start({ tools })).resume(runId)).rejects.toThrow('no preset "careful"')
    expect((await second.resume(runId)).value).toEqual(['written', 'denied'])
  })

  it.each([
    [{ a: { extends: 'b' }, b: { extends: 'a' } }, /presets\.a\.extends: .*circle: a > b > a/],
    [{ a: { extends: 'readonly' } }, /presets\.a\.extends: .*Did you mean "read-only"/],
    [{ a: { extends: 'constructor' } }, /no preset "constructor"/],
    [{ a: { executer: 'ptc' } }, /presets\.a: .*Did you mean "executor"/],
    [{ a: { tools: { deny: ['run_code'] } } }, /presets\.a\.tools\.deny: run_code/],
    [{ a: { model: { provider: 'nobody', name: 'x' } } }, /presets\.a\.model\.provider/],
    [{ a: { plugins: ['./gone.mjs'] } }, /presets\.a\.plugins: \.\/gone\.mjs/],
    [{ 'a b': {} }, /expected a name/],
    [
      Object.fromEntries(Array.from({ length: 20 }, (_, i) => [`p${i}`, i ? { extends: `p${i - 1}` } : {}])),
      /at most 16/,
    ],
  ])('is a config error: %#', async (presets, message) => {
    await expect(createSluice({ presets })).rejects.toThrow(message)
  })
})

describe('a server that is still starting', () => {
  const silent = { command: process.execPath, args: ['-e', 'process.stdin.resume()'] }
  const states = ({ ctx }) => ctx.mcp.servers().map(({ status }) => status)

  it('in a preset holds up no other scope', async () => {
    const plugins = [{ plugin: McpServer, config: { name: 'slow', server: silent } }]
    const sluice = await start({}, { presets: { own: { plugins } } })
    await sluice.ctx.presets.scope('own')
    expect([await sluice.value('return 1'), await sluice.value('return 2', { preset: 'code' })]).toEqual([1, 2])
    expect(states(sluice)).toEqual(['starting'])
  })

  it('does not hold up a preset that hides it', async () => {
    const sluice = await start({ mcpServers: { slow: silent }, presets: { own: { tools: { allow: ['notes.*'] } } } })
    expect(await sluice.value('return tools.notes.read({})', { preset: 'own' })).toBe('read')
    expect(states(sluice)).toEqual(['starting'])
  })
})

describe('the shipped presets', () => {
  it('show a model run_code or the tools, and both run programs', async () => {
    const sluice = await start({})
    expect(await declared(sluice, 'code')).toEqual(['run_code'])
    expect(await declared(sluice, 'native')).toEqual(['notes.list', 'notes.read', 'notes.write'])
    expect(await sluice.value('return tools.notes.read({})', { preset: 'native' })).toBe('read')
    await expect(sluice.run('', { preset: 'nativ' })).rejects.toThrow('Did you mean "native"?')
  })

  it('read-only has no tool that writes, whenever it arrives and whatever is added to the preset', async () => {
    const presets = { 'read-only': { prompt: 'Look.' }, heir: { extends: 'read-only' } }
    const sluice = await start({ mcpServers: { fs: filesystem('.') }, policy: { allow: ['*'] }, presets })
    await Promise.all([sluice.ctx.presets.scope('read-only'), sluice.ctx.presets.scope('heir')])
    sluice.ctx.tools.register(tool('late.write', () => 1))
    sluice.ctx.tools.register(tool('late.read', () => 2, { readOnly: true }))
    for (const preset of ['read-only', 'heir']) {
      const names = await sluice.names(preset)
      expect(names).toEqual(expect.arrayContaining(['fs.read_text_file', 'late.read']))
      expect(names.filter((name) => /write|edit|move/.test(name))).toEqual([])
      expect(await sluice.value('return tools.late.write({})', { preset })).toContain('not a tool')
    }
  })

  it("read-only refuses a write among an agent's own tools", async () => {
    const { ctx } = await start({ policy: { allow: ['*'] } })
    const [execute, own] = [vi.fn(), createScope(await ctx.presets.scope('read-only'), {}).ctx]
    own.tools.register(tool('mine', execute))
    const { result } = await ctx.runs.start({
      arguments: { code: 'await tools.mine({})', description: 'x' },
      caller: own,
    })
    expect([result.error.message, execute.mock.calls]).toEqual([expect.stringContaining('read-only'), []])
  })
})

it('the example preset reads code, and its plugin keeps secrets', async () => {
  await using sluice = await createSluice(loadConfig(join(import.meta.dirname, '../../../examples/presets.yml')))
  const { value } = await sluice.run(
    `const { content } = await tools.fs.read_text_file({ path: 'packages/sluice/package.json' })
     const refusal = await tools.fs.read_multiple_files({ paths: ['a/.env'] }).catch((error) => error.message)
     return [JSON.parse(content).name, refusal, 'write_file' in tools.fs, ${ENGINE}]`,
    { preset: 'reviewer' },
  )
  expect(value).toEqual(['sluice', expect.stringContaining('may not touch .env'), false, 'v8'])
})
