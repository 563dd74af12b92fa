import { expect, test } from 'vitest'
import { protectedServer } from '../../../packages/mcp/tests/fixtures/oauth.ts'
import { user } from './serve-harness.ts'

test('signing in to an imported server gives its tools, and signing out takes them away', async () => {
  const { url } = await protectedServer()
  const { start, sluice } = user({
    'sluice.yml': 'import: [other.json]',
    'other.json': { servers: { tracker: { url } } },
  })
  const { ended, until } = start(['login', 'tracker', '--json'])
  await fetch(await until('stderr', /http:\S+(?=\n)/))
  expect(await ended).toMatchObject({ code: 0, stdout: '{"server":"tracker","signedIn":true}\n' })
  expect((await sluice('tools')).stdout).toContain('tracker.reply')
  expect((await sluice('logout', 'tracker', '--user', 'local', '--json')).stdout).toContain('"signedOut":0')
  expect((await start(['logout', 'tracker']).ended).stdout).toBe('Ended 1 sign-in to tracker.\n')
  expect((await sluice('tools')).stdout).not.toContain('tracker.reply')
})

test('a name that is unknown or local is explained', async () => {
  const mcpServers = { tracker: { url: 'https://tracker.test/mcp' }, fs: { command: 'fs' } }
  const { sluice } = user({ 'sluice.yml': { mcpServers } })
  expect(await sluice('login', 'traker')).toMatchObject({ code: 2, stderr: expect.stringContaining('mean "tracker"') })
  expect(await sluice('login', 'fs')).toMatchObject({ code: 1, stderr: expect.stringContaining('a local command') })
})

test('doctor finds no fault with a server that needs a user, and asks for the secret key', async () => {
  const { url } = await protectedServer()
  const mcpServers = {
    tracker: { url, isolation: 'user' },
    mail: { command: 'mail', isolation: 'user', env: { TO: '${user.email}' } },
    broken: { command: 'no-such-command', isolation: 'user' },
  }
  const auth = { users: { ci: { token: 'a'.repeat(32) } } }
  const { sluice } = user({ 'sluice.yml': { mcpServers, auth, policy: { allow: ['mail.send'] } } })
  const { stdout } = await sluice('doctor')
  expect(stdout).toMatch(/server tracker.*each user has their own/)
  expect(stdout).toMatch(/server mail.*each user has their own/)
  expect(stdout).toMatch(/server broken.*no-such-command was not found/)
  expect(stdout).toMatch(/secret key.*SLUICE_SECRET_KEY.*is not set/)
  expect(stdout).not.toContain('mail.send')
})
