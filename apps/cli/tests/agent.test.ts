import { spawn, spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { startModelServer } from '../../../packages/agent/tests/model-server.ts'
import { rawLocal } from '../../../packages/mcp/tests/fixtures/raw-servers.ts'
import { project, STACK_TRACE } from './harness.ts'

const PATIENCE = 30_000
const program = (code) => ({ calls: [['run_code', { code, description: 'Do the work' }]] })
const WRITE = program('await tools.fs.write_file({ path: "new.txt", content: "hi" })')

async function withModel(script, config = {}, options) {
  const server = await startModelServer(script)
  onTestFinished(server.close)
  const model = { provider: 'openai-compatible', baseURL: server.baseURL, name: 'scripted' }
  return { ...project({ ...config, model: { ...model, ...config.model } }, options), requests: server.requests }
}

test('a task shows the answer on standard output, and the program, its calls and the cost on standard error', async () => {
  const read = program('return await tools.fs.read_text_file({ path: "note.txt" })')
  const { sluice, requests } = await withModel([read, 'It says \x1b[2Jhello.'])
  const { code, stdout, stderr } = await sluice('agent', 'Read the note')
  expect([code, stdout]).toEqual([0, 'It says \\u001b[2Jhello.\n'])
  expect(stderr).toMatch(/▸ Do the work\n│ return await.*\n→ fs\.read_text_file.*\n2 steps · 20 tokens in, 10 out · /)
  expect(requests[1].results[0]).toContain('hello')
})

test('--json prints one outcome, whose session goes on in another process', async () => {
  const { sluice, requests } = await withModel(['One.', 'Two.'], { mcpServers: {} }, { binary: true })
  const first = JSON.parse((await sluice('agent', 'First', '--json')).stdout)
  expect(first).toMatchObject({ status: 'completed', text: 'One.', usage: { inputTokens: 10 } })
  expect((await sluice('agent', 'Second', '--session', first.sessionId)).stdout).toBe('Two.\n')
  expect(requests[1].said).toEqual(['First', 'Second'])
})

test('a write is refused with nobody to ask, and runs with --yes', async () => {
  const { sluice, has, requests } = await withModel([WRITE, 'Refused.', WRITE, 'Written.'])
  await sluice('agent', 'Write')
  expect([has('data/new.txt'), requests[1].results[0]]).toEqual([false, expect.stringContaining('nobody to ask')])
  await sluice('agent', 'Write', '--yes')
  expect(has('data/new.txt')).toBe(true)
})

test('--pause-for-approval names the run, and the conversation goes on under its preset once that is answered', async () => {
  const write = { calls: [['fs__write_file', { path: 'new.txt', content: 'hi' }]] }
  const { sluice, has, requests } = await withModel([write, 'Written.'])
  const paused = await sluice('agent', 'Write', '--pause-for-approval', '--preset', 'native', '--session', 'job')
  const runId = /sluice approve (\S+)/.exec(paused.stderr)[1]
  expect([paused.code, paused.stdout]).toEqual([3, expect.stringContaining('"path": "new.txt"')])

  expect((await sluice('approve', runId)).stderr).toContain('To go on: sluice agent --session job "Go on"')
  expect(has('data/new.txt')).toBe(false)
  expect(await sluice('agent', '--session', 'job')).toMatchObject({ code: 0, stdout: 'Written.\n' })
  expect([has('data/new.txt'), requests[1].results[0]]).toEqual([true, expect.stringContaining('Successfully wrote')])
})

test("--yes does not stand in for a rule's approvers, and the turn waits for them", async () => {
  const policy = { ask: [{ tool: 'fs.write_file', approvers: ['managers'] }] }
  const { sluice, has } = await withModel([WRITE], { policy })
  const { code, stdout, stderr } = await sluice('agent', 'Write', '--yes')
  expect([code, has('data/new.txt'), stdout]).toEqual([3, false, expect.stringContaining('a member of managers')])
  expect(stderr).toContain('waits for its approvers')
  expect(stderr).toContain("in the inbox at the gateway's /ui")
})

test('a turn that can pause goes on after a kill in mid-program, and repeats no write', async () => {
  const code = `await tools.fs.move_file({ source: "note.txt", destination: "moved.txt" })
    await tools.fs.write_file({ path: "b.txt", content: "b" })
    for (;;) try { return await tools.fs.read_text_file({ path: "go.txt" }) } catch { await new Promise((r) => setTimeout(r, 100)) }`
  const { start, sluice, write, requests } = await withModel([program(code), 'Picked up.'])
  const { child, output, ended } = start(['agent', 'Write', '--yes', '--pause-for-approval', '--session', 'job'])
  await vi.waitFor(() => expect(output.stderr.split('✗').length).toBeGreaterThan(3), PATIENCE)
  child.kill('SIGKILL')
  await ended
  write('data/go.txt', 'the real result')
  expect(await sluice('agent', 'Go on', '--session', 'job')).toMatchObject({ code: 0, stdout: 'Picked up.\n' })
  expect(requests[1].results[0]).toContain('the real result')
})

test('--preset chooses the executor, and --no-web withholds the group', async () => {
  const { sluice, requests } = await withModel(['Done.'], { groups: { web: ['fs.search_*'] } })
  await sluice('agent', 'Go', '--preset', 'native', '--no-web')
  expect(requests[0].tools).toContain('fs__read_text_file')
  expect(requests[0].tools).not.toContain('fs__search_files')
})

test('after a kill in mid-program, --session tells the model which writes happened', async () => {
  const code = `await tools.fs.write_file({ path: "a.txt", content: "a" })
    await tools.fs.write_file({ path: "b.txt", content: "b" })
    await new Promise((resolve) => setTimeout(resolve, 60000))`
  const { start, sluice, has, requests } = await withModel([program(code), 'Picked up.'])
  const { child, ended } = start(['agent', 'Write', '--yes', '--session', 'job'])
  await vi.waitFor(() => expect(has('data/b.txt')).toBe(true), PATIENCE)
  child.kill('SIGKILL')
  await ended
  expect(await sluice('agent', 'Go on', '--session', 'job')).toMatchObject({ code: 0, stdout: 'Picked up.\n' })
  expect(requests[1].results[0]).toMatch(/a\.txt.*: happened\n.*b\.txt.*: (may have )?happened/)
})

test('piped lines are the turns of a chat, and - takes them as one task', async () => {
  const { start, requests } = await withModel(['One.', 'Two.', 'Both.'], { mcpServers: {} })
  expect(await start(['agent'], { input: 'a\n\nb\n' }).ended).toMatchObject({ code: 0, stdout: 'One.\nTwo.\n' })
  await start(['agent', '-'], { input: 'a\nb' }).ended
  expect(requests.map(({ said }) => said)).toEqual([['a'], ['a', 'b'], ['a\nb']])
})

test('an interrupt cancels a task, and its exit code says so', async () => {
  const { start } = await withModel([{ text: 'Once upon', end: 'never' }], { mcpServers: {} })
  const { child, output, ended } = start(['agent', 'Go'])
  await vi.waitFor(() => expect(output.stdout).toContain('upon'), PATIENCE)
  child.kill('SIGINT')
  expect(await ended).toMatchObject({ code: 130, stderr: expect.stringContaining('cancelled') })
})

test.each([
  ['a model that keeps asking', ['Shall I proceed?', 'Shall I proceed?'], {}, ['Go'], 3, 'needs your answer'],
  ['a model that fails', [{ status: 404, message: 'No such model' }], {}, ['Go'], 1, 'No such model'],
  ['a missing key', [], { apiKeyEnv: 'SLUICE_TEST_UNSET' }, ['Go'], 2, 'SLUICE_TEST_UNSET is not set'],
  ['an unknown preset', [], {}, ['Go', '--preset', 'nope'], 2, 'nope'],
  ['no task', [], {}, [], 2, 'sluice agent "TASK"'],
])('%s has its exit code and a clear message', async (_, script, model, args, code, message) => {
  const { sluice } = await withModel(script, { mcpServers: {}, model })
  const result = await sluice('agent', ...args)
  expect(result).toMatchObject({ code, stderr: expect.stringContaining(message) })
  expect(result.stderr).not.toMatch(STACK_TRACE)
})

test('with no model, it says what to put in sluice.yml', async () => {
  const { code, stderr } = await project({ mcpServers: {} }).sluice('agent', 'Go')
  expect(code).toBe(2)
  expect(stderr).toMatch(/sluice\.yml[^]*model: \{ provider: openai-compatible, baseURL:/)
})

// util-linux's `script` supplies the terminal.
describe.skipIf(spawnSync('script', ['--version']).status !== 0)('at a terminal', () => {
  function open(folder, args = '') {
    const command = `exec "$NODE" "$BIN" agent ${args}`
    const BIN = join(import.meta.dirname, '../bin/sluice.js')
    const env = { ...process.env, NODE: process.execPath, BIN, SLUICE_HOME: join(folder, 'home'), SHELL: '/bin/sh' }
    const child = spawn('script', ['-qefc', command, '/dev/null'], { cwd: folder, env })
    onTestFinished(() => void child.kill('SIGKILL'))
    let screen = ''
    child.stdout.setEncoding('utf8').on('data', (text) => (screen += text))
    return {
      ended: new Promise((resolve) => child.on('close', resolve)),
      async after(text, keys) {
        await vi.waitFor(() => expect(screen).toMatch(text), PATIENCE)
        screen = ''
        child.stdin.write(keys)
      },
    }
  }

  test("a server's form is filled in field by field, and the model has read that server's instructions", async () => {
    const properties = { n: { type: 'integer' }, size: { enum: ['S', 'L'], type: 'string', default: 'L' } }
    const form = JSON.stringify({
      message: 'How many?',
      requestedSchema: { type: 'object', properties, required: ['n'] },
    })
    const mcpServers = { s: rawLocal({ instructions: 'Count in dozens.' }).server }
    const { folder, requests } = await withModel([program(`return (await tools.s.ask(${form})).content`), 'Ordered.'], {
      mcpServers,
    })
    const { after, ended } = open(folder)
    await after('> ', 'Order\r')
    await after(/s\.ask asks[^]*How many\?[^]*Answer it\?/, 'y\r')
    await after('n (integer)', 'many\r')
    await after(/Expected: integer[^]*n \(integer\)/, '3\r')
    await after('size (S, L; default L)', '\r')
    await after(/Ordered\.[^]*> /, '\x04')
    expect(await ended).toBe(0)
    expect(JSON.stringify(requests[0])).toContain('> Count in dozens.')
    expect(JSON.parse(requests[1].results[0])).toEqual({ n: 3, size: 'L' })
  })

  test('Ctrl-C cancels the turn and keeps the chat, in which a write is approved', async () => {
    const { folder, requests } = await withModel([{ text: 'Once upon', end: 'never' }, WRITE, 'Written.'])
    const { after, ended } = open(folder)
    await after('> ', 'Tell a story\r')
    await after('upon', '\x03')
    await after(/cancelled[^]*> /, 'Write\rthe file\r')
    await after(/new\.txt[^]*Run it\?/, 'y\r')
    await after(/Written\.[^]*> /, '\x04')
    expect(await ended).toBe(0)
    expect(readFileSync(join(folder, 'data/new.txt'), 'utf8')).toBe('hi')
    expect(requests[1].said).toEqual(['Tell a story\nWrite\nthe file'])
  })

  test('Ctrl-C at an approval prompt refuses the write and keeps the chat', async () => {
    const { folder, has } = await withModel([WRITE, 'Still here.'])
    const { after, ended } = open(folder)
    await after('> ', 'Write\r')
    await after('Run it?', '\x03')
    await after(/cancelled[^]*> /, 'Hello\r')
    await after(/Still here\.[^]*> /, '\x04')
    expect([await ended, has('data/new.txt')]).toEqual([0, false])
  })

  test("a task's question is answered on the spot", async () => {
    const ask = program('await tools.ask_user({ question: "Which " + "file?" })')
    const { folder, requests } = await withModel([ask, 'Thanks.'], { mcpServers: {} })
    const { after, ended } = open(folder, 'Go')
    await after(/needs your answer[^]*> /, 'a.txt\r')
    expect([await ended, requests[1].said]).toEqual([0, ['Go', 'a.txt']])
  })
})
