import { existsSync, readdirSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { mount, needsBubblewrap } from './harness.ts'

needsBubblewrap()

test('a command gives its output and exit code, and leaves nothing running', async () => {
  const { value, at } = await mount({ 'sub/a': 'é' }, { shell: { env: { GIVEN: 'yes' } } })
  const command = 'sleep 600 & cat a -; echo "$GIVEN$HOME$SLUICE_LAUNCH" >&2; exit 3'
  expect(await value('shell', { command, cwd: 'sub' })).toEqual({
    exitCode: 3,
    stdout: 'é',
    stderr: 'yes\n',
    truncated: false,
    sandbox: { mode: 'workspace-write', denied: false, enforcement: 'full' },
  })
  expect(readdirSync(at('state/processes'))).toEqual([])
  await expect.poll(() => existsSync(at('sluice.yml'))).toBe(false)
})

test('long output keeps its start and its end', async () => {
  const { stdout, truncated } = await (await mount()).value('shell', { command: 'seq 1000000' })
  expect(stdout).toMatch(/^1\n2\n.*bytes left out.*\n1000000\n$/s)
  expect([truncated, stdout.length < 33_000]).toEqual([true, true])
})

test('a denial is reported, and an approved widening lasts one call', async () => {
  const { ctx, call, code, at } = await mount({}, { mode: 'read-only' })
  const widen = { sandbox_permissions: 'workspace-write', justification: 'to save the result' }
  expect(await code('shell', { command: 'touch unasked', ...widen })).toBe('DENIED')

  const approver = vi.fn(async () => 'allowed-once')
  ctx.on('approval/request', approver)
  expect((await call('shell', { command: 'touch first', ...widen })).value.sandbox.mode).toBe('workspace-write')
  const { value, content } = await call('shell', { command: 'touch second' })
  expect(value.sandbox).toMatchObject({ mode: 'read-only', denied: true })
  expect(content[0].text).toContain('Earlier effects may stand')
  expect(['unasked', 'first', 'second'].filter((name) => existsSync(at(name)))).toEqual(['first'])
  expect(approver.mock.calls.map(([request]) => request.arguments)).toEqual([{ command: 'touch first', ...widen }])
})

test('a timeout leaves the outcome unknown', async () => {
  const { error } = await (await mount()).call('shell', { command: 'sleep 600', timeoutMs: 1 })
  expect(error).toMatchObject({ info: { code: 'OUTCOME_UNKNOWN' }, message: expect.stringContaining('after 1 ms') })
})

test.each([
  ['unloading', { info: { code: 'OUTCOME_UNKNOWN' }, message: expect.stringContaining('so far') }],
  // After the caller's abort, the gate reports in its own words.
  ['an abort', { message: expect.stringContaining('may have taken effect') }],
])('%s ends the command, whose outcome is then unknown', async (cause, expected) => {
  const { call, fiber, at } = await mount()
  const controller = new AbortController()
  const result = call('shell', { command: 'trap "" TERM; echo so far; touch up; sleep 600' }, controller)
  await expect.poll(() => existsSync(at('up')), { timeout: 20_000 }).toBe(true)
  if (cause === 'unloading') await fiber.dispose()
  else controller.abort()
  expect((await result).error).toMatchObject(expected)
  expect(readdirSync(at('state/processes'))).toEqual([])
})

test('a cwd must be a folder that the mode opens', async () => {
  const { code } = await mount()
  expect(await code('shell', { command: 'true', cwd: '..' })).toBe('SANDBOX_DENIED')
  expect(await code('shell', { command: 'true', cwd: 'none' })).toBe('INVALID_ARGS')
})

test('a command that keeps swapping a folder for a link cannot lead the file tools outside', async () => {
  const { call, at, contentOf } = await mount({ 'real/b.txt': 'inside' })
  const controller = new AbortController()
  const command =
    'ln -s ../outside link; touch up; while :; do for x in real link; do mv -T $x d; mv -T d $x; done; done'
  const swapping = call('shell', { command }, controller)
  await expect.poll(() => existsSync(at('up')), { timeout: 20_000 }).toBe(true)
  const seen = new Set()
  for (let round = 0; round < 300; round++) {
    seen.add((await call('read', { path: 'd/b.txt' })).value?.content)
    await call('edit', { path: 'd/b.txt', oldText: 'secret', newText: 'changed' })
  }
  controller.abort()
  await swapping
  expect(seen).not.toContain('secret')
  expect([contentOf('../outside/b.txt'), readdirSync(at('../outside'))]).toEqual(['secret', ['b.txt']])
})
