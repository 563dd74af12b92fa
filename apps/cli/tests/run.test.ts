import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import manifest from '../package.json' with { type: 'json' }
import { descendantsOf, filesystem, liveProcesses, project, STACK_TRACE } from './harness.ts'

const READ = 'const { content } = await tools.fs.read_text_file({ path: "note.txt" })'
const WRITE = 'await tools.fs.write_file({ path: "new.txt", content: "x" })'
const NO_SERVERS = { mcpServers: {} }
const PATIENT = { timeout: 30_000 }

describe('the command line', () => {
  it('prints its help and its version', async () => {
    const { sluice } = project({}, { binary: true })
    expect(await sluice('--help')).toMatchObject({ code: 0, stdout: expect.stringMatching(/run[^]*tools[^]*sdk/) })
    expect((await sluice('run', '--help')).stdout).toMatch(/--runtime[^]*--timeout[^]*--yes[^]*--config[^]*--json/)
    expect(await sluice('--version')).toMatchObject({ code: 0, stdout: `${manifest.version}\n` })
  })

  it.each([
    ['', 'Usage'],
    ['rnu', 'rnu'],
    ['run', 'file'],
    ['run gone.ts', 'gone.ts'],
    ['run data', 'folder'],
    ['run - --runtime v8', 'quickjs'],
    ['run - --timeout soon', '--timeout'],
    ['run - --config gone.yml', 'gone.yml'],
  ])('exits 2 for "%s"', async (line, hint) => {
    const { code, stdout, stderr } = await project().sluice(...line.split(' ').filter(Boolean))
    expect({ code, stdout, stderr }).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(hint) })
    expect(stderr).not.toMatch(STACK_TRACE)
  })

  it('names the file, the key and what was expected for a bad config', async () => {
    const { code, stdout, stderr } = await project('limits: { timeoutMs: soon }', { binary: true }).run(
      'return 1',
      '--json',
    )
    expect([code, JSON.parse(stdout).error.code]).toEqual([2, 'BAD_CONFIG'])
    expect(stderr).toMatch(/sluice\.yml: limits\.timeoutMs: expected number/)
    expect(stderr).not.toMatch(STACK_TRACE)
  })
})

describe('a plugin', () => {
  it('imports Sluice from a CommonJS folder that has not installed it', async () => {
    const { write, run } = project({ ...NO_SERVERS, plugins: ['./greet.ts'] }, { binary: true })
    write('package.json', '{ "type": "commonjs" }')
    write('word.ts', `export { textContent } from 'sluice/core'; export const word: string = 'Hi'`)
    write(
      'greet.ts',
      `import { Context } from 'cordis'
      import { defineTool, z } from 'sluice'
      import { textContent, word } from './word.ts'
      export const inject = ['tools']
      export function apply(ctx: Context): void {
        const execute = () => [textContent(word)[0].text, Context.is(ctx)]
        ctx.tools.register(defineTool({ name: 'greet', description: '', parameters: z.object({}), readOnly: true, execute }))
      }`,
    )
    const { stdout, stderr } = await run('return tools.greet()', '--json', '--quiet')
    expect([JSON.parse(stdout).value, stderr]).toEqual([['Hi', true], ''])
  })

  it.each([
    ['./gone.ts', /there is no file .*gone\.ts/],
    ['./broken.ts', /broken\.ts:3: /],
    ['./nosy.ts', /Cannot find package 'sluice'/],
  ])('%s is refused with the cause', async (plugin, cause) => {
    const { write, run } = project({ ...NO_SERVERS, plugins: [plugin] }, { binary: true })
    write('broken.ts', '\n\nconst a: number = ;')
    write('nosy.ts', `import 'sluice/core/internal'`)
    expect(await run('return 1')).toMatchObject({ code: 2, stderr: expect.stringMatching(cause) })
  })
})

describe('run', () => {
  it('offers no command to answer with when the store cannot keep the run', async () => {
    const { code, stderr } = await project({ store: 'memory' }).run(`${READ}; ${WRITE}`)
    expect([code, stderr]).toEqual([3, expect.stringContaining('`store: memory` cannot keep')])
    expect(stderr).not.toContain('sluice approve')
    expect(stderr).toContain('A new run repeats')
  })

  it.each(['quickjs', 'isolated-vm'])('prints results on stdout and calls on stderr, on %s', async (runtime) => {
    const { folder, write, start } = project()
    write('program.ts', `${READ}\nconsole.log(content as string)\nreturn { length: content.length }`)
    const args = ['run', join(folder, 'program.ts'), '--config', join(folder, 'sluice.yml'), '--runtime', runtime]
    const { code, stdout, stderr } = await start(args, { cwd: tmpdir() }).ended
    expect([code, stdout]).toEqual([0, 'hello\n{\n  "length": 5\n}\n'])
    expect(stderr).toContain('fs.read_text_file {"path":"note.txt"}')
  })

  it('prints the result as JSON', async () => {
    const { stdout } = await project().run(`${READ}; console.log("a log"); return content`, '--json')
    const calls = [{ name: 'fs.read_text_file', status: 'ok' }]
    expect(JSON.parse(stdout)).toMatchObject({ runId: expect.any(String), status: 'ok', value: 'hello', calls })
    expect(JSON.parse(stdout).logs).toEqual(['a log'])
  })

  it("exits 1 for a program that fails, with its line and the server's message", async () => {
    const { code, stderr } = await project({}, { binary: true }).run(
      '\nawait tools.fs.read_text_file({ path: "gone.txt" })',
    )
    expect(code).toBe(1)
    expect(stderr).toMatch(/line 2.*ToolCallError.*gone\.txt/)
    expect(stderr).not.toMatch(STACK_TRACE)
  })

  it('stops a program at --timeout', async () => {
    const { code, stdout } = await project(NO_SERVERS).run('for (;;);', '--timeout', '100', '--json')
    expect([code, JSON.parse(stdout).error.kind]).toEqual([1, 'timeout'])
  })

  it('prints a large result whole, and no control character raw', async () => {
    const { stdout } = await project(NO_SERVERS, { binary: true }).run('return "\\x1b[2J" + "x".repeat(1e6)')
    expect([stdout.slice(0, 10), stdout.length]).toEqual(['\\u001b[2Jx', 1e6 + 10])
  })

  it('names a server that will not start, with the end of its stderr, and goes on with the others', async () => {
    const broken = { command: process.execPath, args: ['-e', 'console.error("no database"); process.exit(3)'] }
    const { stdout, stderr } = await project({ mcpServers: { fs: filesystem, broken } }).run(`${READ}; return content`)
    expect(stderr).toMatch(/"broken"[^]*no database/)
    expect(stdout).toBe('hello\n')
  })
})

describe('a write', () => {
  it.each([
    ['does not run with no terminal to ask on', {}, [], false],
    ['runs with --yes', {}, ['--yes'], true],
    ['runs if the policy allows it', { allow: ['fs.write_file'] }, [], true],
    ['does not run if the policy denies it, even with --yes', { allow: ['*'], deny: ['fs.write_*'] }, ['--yes'], false],
  ])('%s', async (_, policy, flags, runs) => {
    const { run, has } = project({ policy })
    const { code, stderr } = await run(`${READ}; ${WRITE}`, ...flags)
    expect(stderr).toContain('fs.read_text_file')
    expect([has('data/new.txt'), code === 0]).toEqual([runs, runs])
  })
})

describe('Ctrl-C', () => {
  async function interrupt({ child, ended }, processCount) {
    await vi.waitFor(() => expect(descendantsOf(child.pid).length).toBeGreaterThanOrEqual(processCount), PATIENT)
    const started = descendantsOf(child.pid)
    child.kill('SIGINT')
    const { code, stderr } = await ended
    return { code, stderr, left: () => liveProcesses().filter(({ pid }) => started.includes(pid)) }
  }

  it.each([
    ['quickjs', 1],
    ['isolated-vm', 2],
  ])('leaves no process behind while a program spins on %s', async (runtime, processCount) => {
    const started = project().start(['run', '-', '--runtime', runtime], { input: `${READ}; for (;;);` })
    await vi.waitFor(() => expect(started.output.stderr).toContain('fs.read_text_file'), PATIENT)
    const { code, stderr, left } = await interrupt(started, processCount)
    expect(code).toBe(130)
    expect(stderr).not.toMatch(STACK_TRACE)
    await vi.waitFor(() => expect(left()).toEqual([]))
  })

  it('leaves no process behind while a server is still starting', async () => {
    const silent = { command: process.execPath, args: ['-e', 'setTimeout(() => {}, 60_000)'] }
    const { code, left } = await interrupt(project({ mcpServers: { silent } }).start(['run', '-'], { input: '1' }), 1)
    expect(code).toBe(130)
    await vi.waitFor(() => expect(left()).toEqual([]))
  })
})
