import { existsSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, it } from 'vitest'
import { createSluice } from '../src/index.ts'
import { project } from './presets-harness.ts'

const WRITABLE = { mode: 'workspace-write' }
const writeAll = (names) => `
written = []
for name in ${JSON.stringify(names)}:
    try:
        with open(name, "a") as file: file.write("#")
        written.append(name)
    except OSError: pass
return written`

describe('the sandbox of a config', () => {
  it('has its workspace relative to the file, and the workspace tools follow the policy', async () => {
    const sandbox = { ...WRITABLE, workspaceRoot: 'work' }
    const { start, path } = project({ 'sluice.yml': { workspace: true, sandbox }, 'work/a.txt': 'hello' })
    const sluice = await start()
    expect(JSON.stringify(await sluice.value('return tools.workspace.read({ path: "a.txt" })'))).toContain('hello')
    const { runId, status } = await sluice.run('await tools.workspace.write({ path: "b.txt", content: "hi" })')
    expect([status, existsSync(path('work/b.txt'))]).toEqual(['paused', false])
    await sluice.approve(runId)
    await sluice.resume(runId)
    expect(readFileSync(path('work/b.txt'), 'utf8')).toBe('hi')
  })

  it('keeps whatever decides the rules from a Python program', async () => {
    const servers = { a: { command: 'true', envFile: '${workspaceFolder}/a.env', disabled: true } }
    const files = {
      'sluice.yml': {
        runtime: 'python',
        sandbox: WRITABLE,
        import: ['mcp.json'],
        plugins: ['./guard.mjs'],
        presets: { unused: { plugins: ['./other.mjs'] } },
      },
      'mcp.json': { mcpServers: servers },
      'a.env': 'A=1',
      'guard.mjs': 'export function apply() {}',
      'other.mjs': 'export function apply() {}',
    }
    const { start, path } = project(files)
    const names = [...Object.keys(files), 'sluice.yaml', 'sluice.json', 'notes.txt']
    expect(await (await start()).value(writeAll(names.map((name) => path(name))))).toEqual([path('notes.txt')])
  })

  it('is read-only under the read-only preset, and no approval widens it', async () => {
    const { start, path } = project({ 'sluice.yml': { runtime: 'python', sandbox: WRITABLE } })
    const { ctx, value } = await start()
    const code = writeAll([path('notes.txt')])
    expect(await value(code, { preset: 'read-only' })).toEqual([])

    ctx.on('approval/request', async () => 'allowed-once')
    const widened = { code, description: 'Write', sandbox_permissions: 'workspace-write', justification: 'Please' }
    const { result } = await ctx.runs.start({ arguments: widened, caller: await ctx.presets.scope('read-only') })
    expect([result.error.message, existsSync(path('notes.txt'))]).toEqual([
      expect.stringContaining('no sandbox mode wider'),
      false,
    ])
    expect(await value(code)).toEqual([path('notes.txt')])
  })
})

describe('a wider mode', () => {
  const widen = { sandbox_permissions: 'workspace-write', justification: 'To save it' }
  const SHELL = `return (await tools.workspace.shell(${JSON.stringify({ command: 'touch made', ...widen })})).exitCode`

  it('for the shell pauses with its reason, runs once approved, and is lifted by no grant', async () => {
    const { start, path } = project({ 'sluice.yml': { workspace: true } })
    const sluice = await start()
    const { runId, pending } = await sluice.run(SHELL)
    expect(pending).toMatchObject([
      { reason: 'it asks to widen the sandbox from read-only to workspace-write: To save it' },
    ])
    await sluice.approve(runId, { for: 'always' })
    expect([(await sluice.resume(runId)).value, existsSync(path('made'))]).toEqual([0, true])
    expect((await sluice.run(SHELL)).status).toBe('paused')
  })

  it('stops the deadline while a person thinks', async () => {
    const sluice = await project({ 'sluice.yml': { workspace: true, policy: { allow: ['*'] } } }).start()
    await sluice.run('return 1')
    sluice.ctx.on('approval/request', () => sleep(2100, 'rejected'))
    expect((await sluice.run(SHELL, { timeoutMs: 2000 })).error.message).toContain('A person declined it')
  })

  it('for a Python program pauses before it starts', async () => {
    const { start, path } = project({ 'sluice.yml': { runtime: 'python' } })
    const sluice = await start()
    const request = {
      arguments: { code: writeAll([path('made')]), description: 'Write', ...widen },
      caller: sluice.ctx,
    }
    const { runId, pending } = (await sluice.ctx.runs.start(request)).result
    expect(pending).toMatchObject([{ name: 'run_code', arguments: widen }])
    await sluice.approve(runId)
    expect((await sluice.resume(runId)).value).toEqual([path('made')])
  })
})

describe('optional parts', () => {
  it('are absent unless the config has their key', async () => {
    await using plain = await createSluice({ workspace: false })
    expect([plain.ctx.get('agents'), plain.ctx.get('hmr'), plain.ctx.tools.definitions()]).toEqual([
      undefined,
      undefined,
      [],
    ])
    await using full = await createSluice({ agent: {}, workspace: { tools: ['read'] } })
    expect([full.ctx.agents.name, full.ctx.tools.definitions()[0].name]).toEqual(['agents', 'workspace.read'])
  })

  it.each([
    [{ workspace: 'yes' }, /workspace: expected object/],
    [{ workspace: { tool: [] } }, /workspace: .*Did you mean "tools"/],
    [{ model: 'gpt' }, /model: expected object/],
    [{ agent: { maxSteps: 0 } }, /agent\.maxSteps/],
    [{ sandbox: { mode: 'open' } }, /sandbox\.mode/],
    [{ python: { path: 'x' } }, /python: unknown key "path"/],
  ])('name the key that is wrong: %j', async (options, message) => {
    await expect(createSluice(options)).rejects.toThrow(message)
  })
})
