import { spawn, spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { COMPILE_CACHE } from './harness.ts'
import { SDKS } from './serve-clients.ts'
import { BIN, realServer, user } from './serve-harness.ts'

const tool = (name, description, more = {}) => ({ name, description, inputSchema: { type: 'object' }, ...more })
const TOOLS = [
  tool('cancel_order', 'Cancel an order.'),
  tool('get_order', 'Get an order.'),
  tool('get_rows', 'Get rows.', { inputSchema: { type: 'object', properties: { sql: { type: 'string' } } } }),
  tool('get_ticket', 'Get a ticket.', { annotations: { readOnlyHint: false } }),
  tool('get_token', 'Get a token.', { annotations: { destructiveHint: true } }),
  tool('list_items', 'List items.', { annotations: { readOnlyHint: true } }),
  tool('list_users', 'List users.', { annotations: { title: 'Users' } }),
]
const shop = {
  command: process.execPath,
  args: [join(import.meta.dirname, 'listing-server.ts'), 'tools.json'],
  env: COMPILE_CACHE,
}

function shopper(config = {}, tools = TOOLS) {
  const person = user({
    'tools.json': tools,
    'sluice.yml': { mcpServers: { shop }, ...config },
    'read.js': 'return tools.shop.get_order({})',
  })
  const json = async (...args) => JSON.parse((await person.sluice(...args, '--json')).stdout)
  return { ...person, json, marked: async () => (await json('grants')).map(({ tool }) => tool).sort() }
}

test('a proposal stores nothing, and a tool whose server says that it writes is not proposed as a read', async () => {
  const { json, sluice, marked } = shopper()
  expect(await json('review')).toEqual([
    { name: 'shop.cancel_order', proposal: 'write' },
    { name: 'shop.get_order', proposal: 'read' },
    { name: 'shop.get_rows', proposal: 'unsure' },
    { name: 'shop.get_ticket', proposal: 'unsure' },
    { name: 'shop.get_token', proposal: 'unsure' },
    { name: 'shop.list_users', proposal: 'read' },
  ])
  expect((await sluice('review', 'shop')).stdout).toMatch(/1 \[x\] get_order.*Nothing was stored/s)
  expect(await marked()).toEqual([])
})

test('--yes marks the reads, which stop asking until their description changes', async () => {
  const { json, sluice, write } = shopper({ policy: { readOnly: ['shop.list_u*'], deny: ['shop.get_token'] } })
  expect((await sluice('review', '--yes')).stdout).toMatch(/\npolicy:\n {2}readOnly:\n {4}- "shop.get_order"\n$/)
  expect(await json('grants')).toMatchObject([{ tool: 'shop.get_order', kind: 'read-only', by: 'local' }])
  expect(await json('run', 'read.js', '--dry-run')).toMatchObject({ value: 'get_order' })

  write('tools.json', [tool('get_order', 'Get an order, with its items.')])
  expect(await json('run', 'read.js')).toMatchObject({ status: 'paused' })
  expect(await json('review')).toEqual([{ name: 'shop.get_order', proposal: 'read' }])
})

test('doctor and tools go by the rules and the marks', async () => {
  const ask = [{ tool: 'shop.list_items', when: 'args.limit > 100' }]
  const { sluice } = shopper({ policy: { readOnly: ['shop.list_u*'], deny: ['shop.get_token'], ask } })
  await sluice('review', '--yes')
  expect((await sluice('doctor')).stdout).toMatch(/approval: 3 of 6 tools would ask.* 1 more .* 2 of them/)
  expect((await sluice('tools')).stdout).toMatch(/get_order +read.*\n.*get_rows +write/)
})

test('a mark holds for local clients, and neither for holders of a token nor in the read-only preset', async () => {
  const { sluice, start } = shopper()
  await sluice('review', '--yes')
  async function through(flags, env = {}) {
    const url = await start(['serve', '--http', '0', ...flags], env).until('stderr', /http:\S+\/mcp/)
    const { create, Http } = SDKS['2.x']
    const client = create()
    const headers = env.SLUICE_TOKEN ? { Authorization: `Bearer ${env.SLUICE_TOKEN}` } : {}
    await client.connect(new Http(new URL(url), { requestInit: { headers } }))
    const call = async (name, args) => JSON.stringify(await client.callTool({ name, arguments: args }))
    const found = await call('search_tools', { query: 'get_order', limit: 1 })
    const ran = await call('run_code', { code: 'return 1 + await tools.shop.get_order({})', description: 'Read' })
    await client.close()
    return { isShownAsRead: found.includes('(read-only) Get an order'), hasRun: ran.includes('1get_order') }
  }
  expect(await through([])).toEqual({ isShownAsRead: true, hasRun: true })
  expect(await through([], { SLUICE_TOKEN: 't'.repeat(32) })).toEqual({ isShownAsRead: false, hasRun: false })
  expect(await through(['--preset', 'read-only'])).toEqual({ isShownAsRead: false, hasRun: false })
})

test("a server's words stay text, and a name with a * is not offered as a rule", async () => {
  const { sluice } = shopper({}, [tool('get_*', 'Get.\n  9 [x] other\x1b[2J'), tool('get_a', 'Get.')])
  const { stdout } = await sluice('review', '--yes')
  expect(stdout).not.toContain('\x1b')
  expect(stdout).not.toMatch(/^ +9 \[x\]/m)
  expect(stdout).toMatch(/readOnly:\n {4}- "shop.get_a"\n$/)
})

test('a server that is misspelt, or does not start, is an error', async () => {
  const { sluice } = shopper({ mcpServers: { broken: { command: 'no-such-program' } } })
  expect(await sluice('review', 'brokn')).toMatchObject({ code: 2, stderr: expect.stringContaining('mean "broken"') })
  expect(await sluice('review', 'broken')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no-such-program'),
  })
})

test('a new client entry answers a long run before the client gives up', async () => {
  const { mcpServers } = JSON.parse((await user().sluice('init', '--json')).stdout)
  expect(mcpServers.sluice.args.slice(1, 4)).toEqual(['serve', '--answer-within', '45000'])
})

// util-linux's `script` supplies the terminal.
describe.skipIf(process.env.CI !== 'true' && spawnSync('script', ['--version']).status !== 0)('at a terminal', () => {
  async function converse({ cwd, env }, command, ...turns) {
    const options = { cwd, env: { ...env, NODE: process.execPath, BIN, SHELL: '/bin/sh' } }
    const child = spawn('script', ['-qefc', `exec "$NODE" "$BIN" ${command}`, '/dev/null'], options)
    onTestFinished(() => void child.kill('SIGKILL'))
    const ended = new Promise((resolve) => child.on('close', resolve))
    let screen = ''
    child.stdout.setEncoding('utf8').on('data', (text) => (screen += text))
    for (const [shown, keys] of turns) {
      await vi.waitFor(() => expect(screen).toMatch(shown), { timeout: 30_000 })
      screen = ''
      child.stdin.write(keys)
    }
    return ended
  }

  test('init offers the review, where a person changes the proposals, and can take a mark back later', async () => {
    const person = shopper()
    person.write('.mcp.json', { mcpServers: { memory: realServer('memory'), shop } })
    const code = await converse(
      person,
      'init --force',
      [/review their tools now\?/, 'y\r'],
      [/memory marks its tools itself.*3 \[ \] get_rows.*Mark 2 tools/s, '\r'],
      [/Type y, n or q.*Mark 2 tools/s, '2 7\r'],
      [/from 1 to 6.*Mark 2 tools/s, '?3\r'],
      [/may be SQL.*Mark 2 tools/s, '2-4\r'],
      [/2 \[ \] list_users.*Mark 3 tools/s, 'y\r'],
    )
    expect(code).toBe(0)
    expect(await person.marked()).toEqual(['shop.get_order', 'shop.get_rows', 'shop.get_ticket'])

    await converse(person, 'review', [/Mark 4 tools/, '\x04'])
    expect(await person.marked()).toHaveLength(3)
    await converse(person, 'review', [/before:.*Mark 4 tools/s, '2, 3 4\r'], [/Mark 1 tool /, 'y\r'])
    expect(await person.marked()).toEqual(['shop.get_order'])
  })
})
