import { checkUser } from '@sluice/session/internal'
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { login } from '../../mcp/src/index.ts'
import { remote } from '../../mcp/tests/fixtures/http.ts'
import { protectedServer } from '../../mcp/tests/fixtures/oauth.ts'
import { isRunning, realServer, scripted } from '../../mcp/tests/harness.ts'
import { folderWith, mock, single } from '../../openapi/tests/harness.ts'
import { createSluice } from '../src/index.ts'

const alice = { id: 'alice', tenant: 'acme' }
const bob = { id: 'bob', tenant: 'globex' }
afterEach(() => vi.unstubAllEnvs())

async function start(config) {
  const warnings = []
  const sluice = await createSluice({ policy: { allow: ['*'] }, onWarning: (text) => warnings.push(text), ...config })
  onTestFinished(() => sluice.dispose())
  const value = async (user, call) => {
    const result = await sluice.run(`return tools.${call}`, { user })
    expect(result.error).toBeUndefined()
    return result.value
  }
  const failure = async (user, call) => (await sluice.run(`return tools.${call}`, { user })).error?.message
  return { sluice, warnings, value, failure }
}

describe('a local server with isolation: user', () => {
  test('starts once for each account on first use, and again when a claim that it uses changes', async () => {
    vi.stubEnv('SECRET', 'hunter2')
    vi.stubEnv('SLUICE_SECRET_KEY', 'k'.repeat(32))
    const env = {
      WHO: '${user.id} of ${user.tenant}',
      TEAM: '${user.org.team:-none}',
      SITE: '${user.https://a.test/site:-}',
    }
    const { server, pids } = scripted({}, { isolation: 'user', env })
    const { sluice, value, failure } = await start({ mcpServers: { s: server } })
    const envOf = async (user) => (await value(user, 's.env()')).env

    await sluice.run('return 1', { user: alice })
    expect(pids()).toEqual([])
    const [first, again] = await Promise.all([envOf(alice), envOf({ ...alice, unused: 1 })])
    expect([first.WHO, first.TEAM, again.WHO, pids().length]).toEqual(['alice of acme', 'none', 'alice of acme', 1])
    expect(JSON.stringify(first)).not.toContain('kkkk')

    const namesake = {
      ...alice,
      iss: 'https://id.test',
      tenant: '${SECRET} $&',
      org: { team: 7 },
      'https://a.test/site': 'x',
    }
    expect(await envOf(namesake)).toMatchObject({ WHO: 'alice of ${SECRET} $&', TEAM: '7', SITE: 'x' })
    expect(pids().map(isRunning)).toEqual([true, true])

    expect((await envOf({ ...alice, tenant: 'initech' })).WHO).toBe('alice of initech')
    expect(pids().map(isRunning)).toEqual([false, true, true])

    for (const [tenant, problem] of [
      [undefined, 'needs the claim user.tenant'],
      ['', 'needs the claim user.tenant'],
      [['a'], 'a list or an object'],
      ['a\0b', 'the variable WHO cannot hold'],
    ]) {
      expect(await failure({ ...alice, tenant }, 's.env()')).toContain(problem)
      expect(await failure({ ...bob, tenant }, 's.env()')).toContain(problem)
    }
    expect(pids()).toHaveLength(3)
    await sluice.dispose()
    expect(pids().filter(isRunning)).toEqual([])
  })

  test("shows nobody another user's tools or instructions", async () => {
    const { server } = scripted({}, { isolation: 'user', env: { OPTIONS: '${user.options}' } })
    const { sluice, value, failure } = await start({
      mcpServers: { s: server },
      presets: { none: { tools: { deny: ['s.*'] } } },
    })
    const [ada, ben] = ['ada', 'ben'].map((id) => {
      const tools = [{ name: `only_${id}`, inputSchema: { type: 'object' } }]
      return { id, options: JSON.stringify({ tools, instructions: `Words for ${id}` }) }
    })
    const shown = async (user) => {
      const toolSet = await sluice.ctx.tools.resolve({ user })
      const { sections } = await sluice.ctx.systemPrompt.assemble({ toolSet })
      return JSON.stringify(sections)
        .match(/(only_|Words for )\w+/g)
        ?.sort()
    }
    expect(await shown(ada)).toEqual(['Words for ada', 'only_ada'])
    expect(await shown(ben)).toEqual(['Words for ben', 'only_ben'])
    expect(await shown(undefined)).toBeUndefined()
    expect((await sluice.asTool()).description).toContain('starts for each user on first use')
    expect(await value(ada, 's.only_ada()')).toBe(null)
    expect(await failure(ben, 's.only_ada()')).toContain('not a tool')
    const hidden = await sluice.run('return tools.s.reply()', { user: { id: 'eve' }, preset: 'none' })
    expect(hidden.error.message).not.toContain('user.options')
  })

  test('gives up the idle copy that was used longest ago, refuses when all are busy, and ends none mid-call', async () => {
    const { server, pids, log } = scripted({}, { isolation: 'user', maxUsers: 2 })
    const { sluice, value, failure } = await start({ mcpServers: { s: server } })
    const carol = { id: 'carol' }
    for (const user of [alice, bob, alice, carol]) await value(user, 's.reply()')
    expect(pids().map(isRunning)).toEqual([true, false, true])

    const stop = new AbortController()
    const hanging = [alice, carol].map((user) => sluice.run('return tools.s.hang()', { user, signal: stop.signal }))
    await expect.poll(() => log().filter((line) => line === 'call hang'), { timeout: 10_000 }).toHaveLength(2)
    for (const user of [bob, { id: 'dan' }]) expect(await failure(user, 's.reply()')).toContain('limit of 2 users')
    expect(pids().map(isRunning)).toEqual([true, false, true])
    stop.abort()
    await Promise.all(hanging)
    expect(await value(bob, 's.reply()')).toBe(null)
  })

  test('ends an idle copy, but not during a call that outlasts idleMs', async () => {
    const { server, pids } = scripted({}, { isolation: 'user', idleMs: 50 })
    const { value } = await start({ mcpServers: { s: server } })
    expect(await value(alice, 's.slow({ steps: 2 })')).toBe('done')
    await expect.poll(() => pids().filter(isRunning), { timeout: 10_000 }).toEqual([])
    expect(await value(alice, 's.reply()')).toBe(null)
  })

  test("goes on as the run's user after a resume in another Sluice", async () => {
    folderWith()
    const { server } = scripted({}, { isolation: 'user', env: { WHO: '${user.tenant}' } })
    const config = { store: 'sqlite', policy: {}, mcpServers: { s: server } }
    const [first, second] = [await start(config), await start(config)]
    const { runId, status } = await first.sluice.run('return (await tools.s.env()).env.WHO', { user: alice })
    expect(status).toBe('paused')
    await second.sluice.approve(runId)
    expect((await second.sluice.resume(runId)).value).toBe('acme')
  })

  test("serves resources and prompts from the user's own copy", async () => {
    const server = { ...realServer('everything'), isolation: 'user', env: { WHO: '${user.id}' } }
    const { sluice, value } = await start({ mcpServers: { s: server } })
    expect((await value(alice, 's.list_resources()')).resources).not.toEqual([])
    const promptsOf = (user) => sluice.ctx.bail('mcp/prompts', checkUser(user))
    expect(promptsOf(bob)).toEqual([])
    const prompt = promptsOf(alice).find(({ listed }) => listed.name === 's.simple-prompt')
    expect((await prompt.get({}, sluice.ctx, new AbortController().signal)).messages).toHaveLength(1)
    expect((await sluice.ctx.mcp.settled())[0]).toEqual({ name: 's', status: 'ready', toolCount: 0, isPerUser: true })
  })
})

/** The same entry as a remote MCP server and as an API. `sent` has the headers of each call. */
const KINDS = {
  async 'an MCP server'(entry) {
    const sent = []
    const intercept = ({ headers }, _, message) => void (message?.method === 'tools/call' && sent.push(headers))
    const { url } = await remote('http', { intercept })
    const refused = (text) => `s.reply({ isError: true, content: [{ type: 'text', text: '${text}' }] })`
    return { sent: () => sent, call: 's.reply()', refused, config: { mcpServers: { s: { url, ...entry } } } }
  },
  async 'an API'(entry) {
    const { url, requests } = await mock(
      ({ url }) => (url.includes('?') && { status: 400, body: { said: url } }) || undefined,
    )
    const { folder } = folderWith({
      'api.json': single('get', '/x', { parameters: [{ in: 'query', name: 'q', schema: {} }] }),
    })
    const config = { apis: { s: { spec: `${folder}/api.json`, baseUrl: url, ...entry } } }
    return {
      sent: () => requests.map(({ headers }) => headers),
      call: 's.op()',
      refused: (text) => `s.op({ q: '${text}' })`,
      config,
    }
  },
}

describe.each(Object.entries(KINDS))('%s', (_, create) => {
  test('gets claims in its headers as text, or no request at all', async () => {
    vi.stubEnv('SECRET', 'hunter2')
    const headers = { 'X-Who': '${user.tenant}', Cookie: 'who=${user.id}' }
    const { sent, call, config } = await create({ isolation: 'user', headers })
    const { value, failure } = await start(config)
    for (const user of [alice, bob, { id: 'eve', tenant: '${SECRET}' }]) await value(user, call)
    for (const tenant of ['a\r\nX-Admin: 1', 'a\0', ' acme', '李'])
      expect(await failure({ ...bob, tenant }, call)).toContain('the header X-Who cannot hold')
    expect(await failure({ ...bob, id: 'x; who=alice' }, call)).toContain('the header Cookie cannot hold')
    expect(await failure(undefined, call)).toContain('needs the claim user.tenant')
    expect(sent().map((each) => `${each['x-who']} ${each.cookie}`)).toEqual([
      'acme who=alice',
      'globex who=bob',
      '${SECRET} who=eve',
    ])
  })

  test("gets the headers that a function gives for each call's user, and errors hide them", async () => {
    const given = { alice: 'value-of-alice', bob: 'value-of-bob', split: 'value\nof-split' }
    const headers = async ({ id }) =>
      id === 'boom' ? Promise.reject(new Error('vault is down')) : { 'X-Who': given[id] }
    const { sent, call, refused, config } = await create({ headers })
    const { sluice, value, failure, warnings } = await start(config)
    await Promise.all([alice, bob, alice, bob].map((user) => value(user, call)))
    given.alice = 'newer-of-alice'
    await value(alice, call)
    const values = sent().map((each) => each['x-who'])
    expect(values.slice(0, 4).sort()).toEqual(['value-of-alice', 'value-of-alice', 'value-of-bob', 'value-of-bob'])
    expect(values[4]).toBe('newer-of-alice')

    const code = `try { await tools.${refused(given.bob)} } catch ({ message, data }) { return [message, data] }`
    const told = JSON.stringify((await sluice.run(code, { user: bob })).value)
    expect(told).toContain('[X-Who]')
    const problems = await Promise.all(['nobody', 'split', 'boom'].map((id) => failure({ id }, call)))
    expect(problems).toEqual(
      ['no text for X-Who', 'no header can hold', 'vault is down'].map((text) => expect.stringContaining(text)),
    )
    expect([told, ...problems, ...warnings].join()).not.toMatch(/of-(bob|split)/)
  })
})

test('only the local user gets the tokens of `sluice login`', async () => {
  folderWith()
  const { url } = await protectedServer()
  const server = { url, isolation: 'user' }
  const { value, failure, warnings } = await start({ mcpServers: { s: server } })
  expect(await failure(undefined, 's.reply()')).toContain('Run `sluice login s`')
  await login('s', server, { openUrl: (page) => fetch(page) })
  expect(await value(undefined, 's.reply()')).toBe(null)
  expect(await failure({ id: 'local' }, 's.reply()')).toMatch(/needs a sign-in.*sluice serve --http/)
  expect(warnings).toEqual([])
})

test.each([
  [{ mcpServers: { s: { command: 'x', env: { A: '${user.id}' } } } }, /s\.env: .*Add "isolation: user"/],
  [
    { mcpServers: { s: { command: 'x', args: ['${user.id}'], isolation: 'user' } } },
    /s\.args: .*only in env and headers/,
  ],
  [{ mcpServers: { s: { url: 'https://a.test/${user.id}', isolation: 'user' } } }, /s\.url: .*only in env and headers/],
  [
    { mcpServers: { s: { url: 'https://a.test', headers: () => ({}), isolation: 'shared' } } },
    /needs "isolation: user"/,
  ],
  [
    { apis: { s: { spec: 'x', headers: { A: '${user.id}' }, isolation: 'connection' } } },
    /s\.headers: .*Add "isolation: user"/,
  ],
  [
    { apis: { s: { spec: 'x', credentials: { a: '${user.id}' }, isolation: 'user' } } },
    /s\.credentials: .*only in env/,
  ],
])('a claim out of place is a config error: %j', async (config, message) => {
  await expect(createSluice(config)).rejects.toThrow(message)
})

test('no entry can name the secret key', async () => {
  vi.stubEnv('SLUICE_SECRET_KEY', 'k'.repeat(32))
  const { server, pids } = scripted({}, { env: { KEY: '${SLUICE_SECRET_KEY}' } })
  const { failure } = await start({ mcpServers: { s: server } })
  expect(await failure(alice, 's.env()')).toContain("SLUICE_SECRET_KEY is Sluice's own")
  expect(pids()).toEqual([])
})

describe('a server that is not isolated by user', () => {
  // It prints each call. `ask` puts its question when `other` is called, and that call ends first.
  const SOURCE = `const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }))
    const give = (id, value) => send({ id, result: { content: [{ type: 'text', text: JSON.stringify(value) }] } })
    let asking
    require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { id, method, params, result } = JSON.parse(line)
      const tools = ['state', 'crash', 'ask', 'other'].map((name) => ({ name, inputSchema: { type: 'object' } }))
      const serverInfo = { name: 's', version: '1' }
      if (method === 'initialize') return send({ id, result: { ...params, capabilities: { tools: {} }, serverInfo } })
      if (method === 'tools/list') return send({ id, result: { tools } })
      if (id === 'question') return give(asking, result.content)
      if (method !== 'tools/call') return id === undefined || send({ id, error: { code: -32601, message: 'No' } })
      console.error(JSON.stringify(params.arguments))
      if (params.name === 'crash') process.exit(1)
      if (params.name === 'ask') return (asking = id)
      const requestedSchema = { type: 'object', properties: { who: { type: 'string' } } }
      if (params.name === 'other')
        send({ id: 'question', method: 'elicitation/create', params: { message: 'Who?', requestedSchema } })
      give(id, { pid: process.pid, isAsking: asking !== undefined })
    })`
  const s = { command: process.execPath, args: ['-e', SOURCE] }

  test("shows no user another's question, or what it printed about another", async () => {
    const { sluice, value, failure, warnings } = await start({ mcpServers: { s } })
    sluice.ctx.on('approval/elicit', async ({ agent }) => ({
      action: 'accept',
      content: { who: agent.session.user.id },
    }))
    const other = sluice.run('while (!(await tools.s.state()).isAsking); await tools.s.other()', { user: bob })
    expect([await value(alice, 's.ask({ card: "4111" })'), (await other).status]).toEqual([{ who: 'alice' }, 'ok'])

    expect(await failure(bob, 's.crash()')).toMatch(/^(?!.*4111).*exited/s)
    await expect.poll(() => warnings.join()).toContain('4111')
    expect(await failure(bob, 's.crash({ own: "4222" })')).toContain('4222')
  })

  test('with isolation: connection, has a copy for each user of the library', async () => {
    const { value } = await start({ mcpServers: { s: { ...s, isolation: 'connection' } } })
    const [first, bobs, again] = await Promise.all([alice, bob, alice].map((user) => value(user, 's.state()')))
    expect([first.pid === again.pid, first.pid === bobs.pid]).toEqual([true, false])
  })
})
