import { readFileSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { startProvider } from '../../../packages/auth/tests/provider.ts'
import { INFO, SDKS, SDKS_AND_TRANSPORTS } from './serve-clients.ts'
import { BIN, realServer, user } from './serve-harness.ts'

const line = (id, method, params) => `${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`
const INITIALIZE = line(1, 'initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: INFO })
const runLine = (code) => line(2, 'tools/call', { name: 'run_code', arguments: { code, description: 'Test' } })

test.each(SDKS_AND_TRANSPORTS)('SDK %s uses real servers over %s', async (sdkName, transport) => {
  const { cwd, env, path, write, start } = user({ 'note.txt': 'hello' })
  write('sluice.yml', {
    mcpServers: {
      fs: realServer('filesystem', '.'),
      memory: { ...realServer('memory'), env: { MEMORY_FILE_PATH: path('memory.jsonl') } },
      everything: realServer('everything'),
    },
    policy: { allow: ['memory.*', 'everything.*'], deny: ['fs.write_file'] },
  })
  const sdk = SDKS[sdkName]
  const client = sdk.create()
  if (transport === 'stdio') {
    await client.connect(new sdk.Stdio({ command: process.execPath, args: [BIN, 'serve'], cwd, env }))
  } else {
    const { url } = JSON.parse(
      await start(['serve', '--http', '0', '--json'], { SLUICE_TOKEN: 't' }).until('stdout', /.+\n/),
    )
    await client.connect(new sdk.Http(new URL(url), { requestInit: { headers: { authorization: 'Bearer t' } } }))
  }
  onTestFinished(() => client.close())
  const run = (code, options) =>
    sdk.call(client, { name: 'run_code', arguments: { code, description: 'Test' } }, options)

  const found = await sdk.call(client, { name: 'search_tools', arguments: { query: 'create entities', limit: 1 } })
  expect(found.content[0].text).toContain('tools.memory.create_entities(')
  const { tools } = await client.listTools()
  expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(['run_code', 'search_tools']))
  expect(tools[0].description).toContain('read_text_file')

  const copied = await run(`
    const { content } = await tools.fs.read_text_file({ path: 'note.txt' })
    await tools.memory.create_entities({ entities: [{ name: 'note', entityType: 'file', observations: [content] }] })
    return (await tools.memory.read_graph({})).entities[0].observations[0]`)
  expect(copied).toMatchObject({ isError: false, content: [{ type: 'text', text: 'hello' }] })

  const { content } = await run('await tools.everything["get-tiny-image"]({})')
  expect(content).toContainEqual({ type: 'image', mimeType: 'image/png', data: expect.stringMatching(/^iVBOR/) })

  const heard = []
  const onprogress = ({ message }) => heard.push(message)
  await run('await tools.everything["trigger-long-running-operation"]({ duration: 0.4, steps: 2 })', { onprogress })
  expect(heard.slice(0, 2)).toEqual(['', ': 1/2'].map((end) => `everything.trigger-long-running-operation${end}`))

  const controller = new AbortController()
  const slow = 'await tools.everything["trigger-long-running-operation"]({ duration: 600, steps: 1 })'
  await expect(run(slow, { signal: controller.signal, onprogress: () => controller.abort() })).rejects.toThrow(/abort/i)

  const denied = await run('await tools.fs.write_file({ path: "note.txt", content: "" })')
  expect(denied).toMatchObject({ isError: true, content: [{ text: expect.stringContaining('denied by policy') }] })
  expect(readFileSync(path('note.txt'), 'utf8')).toBe('hello')
})

test('what a plugin prints goes to standard error, and a bad line does not end the connection', async () => {
  const plugin = `console.log('loading')
    export const inject = ['tools']
    export const apply = (ctx) => void ctx.tools.register({
      name: 'noisy', parameters: {}, readOnly: true, execute: () => (process.stdout.write('calling'), 'done') })`
  const { start } = user({ 'noisy.mjs': plugin, 'sluice.yml': 'plugins: [./noisy.mjs]' })
  const { child, ended, until } = start(['serve', '--json'])
  child.stdin.write(`${INITIALIZE}not JSON\n{"not":"JSON-RPC"}\n${runLine('return tools.noisy({})')}`)
  await until('stdout', /done/)
  child.stdin.end()
  const { code, stdout, stderr } = await ended
  expect(
    stdout
      .trim()
      .split('\n')
      .map((text) => JSON.parse(text).id),
  ).toEqual([1, 2])
  expect(stderr).toMatch(/loading.*not a JSON-RPC message.*calling/s)
  expect(code).toBe(0)
})

test.each([
  ['its input closes', (child) => child.stdin.end(), 0],
  ['it is terminated', (child) => child.kill('SIGTERM'), 143],
])('it answers while a server hangs, and ends that server when %s', async (_, stop, exitCode) => {
  const script = 'fs.writeFileSync("pid", String(process.pid)); setInterval(() => {}, 1000)'
  const mcpServers = { hung: { command: process.execPath, args: ['-e', script], startupTimeoutMs: 600_000 } }
  const { start, path } = user({ 'sluice.yml': { mcpServers }, pid: '' })
  const { child, ended, until } = start(['serve'])
  child.stdin.write(INITIALIZE + runLine('return 1'))
  await until('stdout', /serverInfo/)
  const pid = () => Number(readFileSync(path('pid'), 'utf8'))
  await expect.poll(pid, { timeout: 30_000 }).toBeGreaterThan(0)
  stop(child)
  expect((await ended).code).toBe(exitCode)
  expect(() => process.kill(pid(), 0)).toThrow('ESRCH')
})

test('a config that lists its own gateway leaves that entry out', async () => {
  const { start } = user({
    'sluice.yml': { mcpServers: { again: { command: process.execPath, args: [BIN, 'serve'] } } },
  })
  const { child, until } = start(['serve'])
  child.stdin.write(INITIALIZE + runLine('return "again" in tools'))
  await until('stderr', /"again" is disabled: it is Sluice itself/)
  expect(await until('stdout', /"text":"\w+"/)).toBe('"text":"false"')
})

test('SLUICE_TOKEN is required of HTTP clients', async () => {
  const url = await user()
    .start(['serve', '--http', '0'], { SLUICE_TOKEN: 't' })
    .until('stderr', /http:\S+mcp/)
  expect((await fetch(url)).status).toBe(401)
})

test('with auth, clients and browsers sign in, and no token is printed', async () => {
  await using provider = await startProvider()
  const auth = { oidc: { issuer: provider.issuer, audience: 'sluice' }, users: { ci: { token: `\${CI_TOKEN}` } } }
  const person = user({ 'sluice.yml': { auth } })
  const { child, ended, until } = person.start(['serve', '--http', '0'], { CI_TOKEN: 'hunter2' })
  const url = await until('stderr', /http:\S+mcp/)
  const tokens = ['hunter2', await provider.mint('alice', { aud: 'sluice' }), 'hunter3']
  const get = async (token) => (await fetch(url, { headers: { authorization: `Bearer ${token}` } })).status
  // Once let in, a client is told that it has no session.
  expect(await Promise.all(tokens.map(get))).toEqual([400, 400, 401])
  const { browser } = await provider.login(new URL('/auth/issuer', url), 'bob')
  expect(browser.cookies.has('sluice_session')).toBe(true)
  child.kill()
  expect(JSON.stringify(await ended)).not.toMatch(/hunter|eyJ/)
})

test("the config's limits hold for clients", async () => {
  const { child, until } = user({ 'sluice.yml': 'limits: { outputBytes: 300 }' }).start(['serve'])
  child.stdin.write(INITIALIZE + runLine('return "x".repeat(5000)'))
  expect((await until('stdout', /x{50,}/)).length).toBeLessThanOrEqual(300)
})

test.each([
  [['--http', '0', '--host', '0.0.0.0'], 'Set SLUICE_TOKEN'],
  [['--http', '70000'], 'Expected a port'],
  [['--host', 'localhost'], 'Add --http PORT'],
  [['--config', 'missing.yml', '--json'], 'no such file'],
])('serve %j is refused', async (args, reason) => {
  expect(await user({}, { binary: true }).sluice('serve', ...args)).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(reason),
  })
})
