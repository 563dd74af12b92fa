import { expect, test } from 'vitest'
import { realServer, user } from './serve-harness.ts'

async function doctor({ start }, env) {
  const { code, stdout } = await start(['doctor', '--json'], env).ended
  const { ok, checks } = JSON.parse(stdout)
  return { code, ok, checks: Object.fromEntries(checks.map(({ name, ...rest }) => [name, rest])) }
}

test('a sound set-up passes, and its tokens are shown as an estimate', async () => {
  const mcpServers = { memory: realServer('memory'), off: { command: 'none', disabled: true } }
  const { code, stdout } = await user({ 'sluice.yml': { mcpServers } }).sluice('doctor')
  expect(stdout).toMatch(/^ok +engine quickjs.*^ok +engine isolated-vm.*^ok +server memory: 9 tools$/ms)
  expect(stdout).toMatch(/tokens: about [\d,]+ tokens for 9 tools as plain schemas, and [\d,]+ through .*estimated/)
  expect(stdout).not.toMatch(/^(failed|warning)/m)
  expect(code).toBe(0)
})

test('each server that cannot start fails, with its cause', async () => {
  const mcpServers = {
    missing: { command: 'no-such-program' },
    unset: { command: 'x', args: [`\${NO_SUCH_VARIABLE}`] },
  }
  expect(await doctor(user({ 'sluice.yml': { mcpServers } }))).toMatchObject({
    code: 1,
    ok: false,
    checks: {
      'server missing': { status: 'failed', message: expect.stringContaining('no-such-program') },
      'server unset': { status: 'failed', message: expect.stringContaining('NO_SUCH_VARIABLE') },
      tokens: { data: { tools: 0, estimated: true } },
    },
  })
})

test('a bad config and an unusable home fail, and the engines are still checked', async () => {
  const person = user({ 'sluice.yml': 'runtme: quickjs', file: '' })
  expect(await doctor(person, { SLUICE_HOME: person.path('file/state') })).toMatchObject({
    code: 1,
    checks: {
      home: { status: 'failed', message: expect.stringContaining('Set SLUICE_HOME') },
      config: { status: 'failed', message: expect.stringContaining('Did you mean "runtime"') },
      'engine quickjs': { status: 'ok' },
    },
  })
})

test('it warns of an import whose servers were replaced by Sluice alone', async () => {
  const person = user({ '.mcp.json': { mcpServers: { memory: realServer('memory') } } })
  const { mcpServers } = JSON.parse((await person.sluice('init', '--json')).stdout)
  person.write('.mcp.json', { mcpServers })
  expect(await doctor(person)).toMatchObject({
    code: 0,
    checks: {
      'import ./.mcp.json': { status: 'warning', message: expect.stringContaining('no server to import') },
      'server sluice': { status: 'ok', message: expect.stringContaining('this gateway') },
    },
  })
})
