import { expect, test } from 'vitest'
import { protectedServer } from '../../../packages/mcp/tests/fixtures/oauth.ts'
import { user } from './serve-harness.ts'

test('signing in to an imported server gives its tools', async () => {
  const { url } = await protectedServer()
  const { start, sluice } = user({
    'sluice.yml': 'import: [other.json]',
    'other.json': { servers: { tracker: { url } } },
  })
  const { ended, until } = start(['login', 'tracker', '--json'])
  await fetch(await until('stderr', /http:\S+(?=\n)/))
  expect(await ended).toMatchObject({ code: 0, stdout: '{"server":"tracker","signedIn":true}\n' })
  expect((await sluice('tools')).stdout).toContain('tracker.reply')
})

test('a name that is unknown or local is explained', async () => {
  const mcpServers = { tracker: { url: 'https://tracker.test/mcp' }, fs: { command: 'fs' } }
  const { sluice } = user({ 'sluice.yml': { mcpServers } })
  expect(await sluice('login', 'traker')).toMatchObject({ code: 2, stderr: expect.stringContaining('mean "tracker"') })
  expect(await sluice('login', 'fs')).toMatchObject({ code: 1, stderr: expect.stringContaining('a local command') })
})
