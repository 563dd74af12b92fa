import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { newBrowser, startProvider } from '../../auth/tests/provider.ts'
import { remote } from '../../mcp/tests/fixtures/http.ts'
import { bearer, connect, overHttp, sluiceWith, startTeam, tool } from './harness.ts'

const ERAS = ['legacy', 'modern']
const ONCE = { action: 'accept', content: { decision: 'once' } }
const idIn = ({ text }) => /[\da-f-]{36}/.exec(text)[0]
const eventually = (read) => expect.poll(read, { timeout: 20_000 })

const folder = mkdtempSync(join(tmpdir(), 'sluice-teams-'))
const wrote = []
const writer = (name) => tool(name, async (_, { user }) => wrote.push(`${name} ${user.id}`), { readOnly: false })
let provider
let team
beforeAll(async () => {
  provider = await startProvider()
  const config = {
    tools: [tool('tickets'), tool('books'), writer('send'), writer('refund')],
    programs: folder,
    policy: { allow: ['save_program'], ask: ['send', { tool: 'refund', approvers: ['managers'] }] },
    presets: { desk: { tools: { deny: ['books'] } }, all: {}, least: { tools: { allow: ['tickets'] } } },
    auth: { presets: { managers: 'all', support: 'desk' } },
  }
  team = await startTeam(provider, config, { gateway: { preset: 'least' } })
})
afterAll(async () => {
  for (const each of [team, provider]) await each[Symbol.asyncDispose]()
  rmSync(folder, { recursive: true })
})

const as = async (name, era, { onForm, ...claims } = {}) =>
  connect(team, era, bearer(await team.mint(name, claims)), onForm)

test.for(ERAS)(
  "the first group with a preset chooses a %s client's tools, and anyone else gets the gateway's",
  async (era) => {
    const reach = async (groups) => {
      const { run, call, description } = await as('alice', era, { groups })
      const texts = [
        await description(),
        (await call('search_tools', { query: ['books', 'send'] })).text,
        (await run('return Object.keys(tools)')).text,
      ]
      return texts.map((text) =>
        ['books', 'send'].filter((name) => new RegExp(`Does ${name}|"${name}"`).test(text)).join(),
      )
    }
    expect(await reach(['support'])).toEqual(Array(3).fill('send'))
    expect(await reach(['support', 'managers'])).toEqual(Array(3).fill('books,send'))
    expect(await reach(['constructor'])).toEqual(Array(3).fill(''))
  },
)

test('a user whose groups now choose another preset loses the session and the runs of the old one', async () => {
  let token = await team.mint('maria')
  const { run } = await connect(team, 'legacy', { authProvider: { token: async () => token } })
  const runId = idIn(await run('await tools.send({})'))
  token = await team.mint('maria', { groups: [] })
  await expect(run('return tools.books({})')).rejects.toThrow('Session not found')
  expect((await (await connect(team, 'modern', bearer(token))).resume(runId)).text).toContain('no run')
})

test.for(ERAS)(
  "a %s client's form is answered by its user, and a question for approvers is never put to it",
  async (era) => {
    wrote.length = 0
    const onForm = vi.fn(() => ONCE)
    // She is an approver herself.
    const { run, resume, client } = await as('maria', era, { onForm })
    const paused = await run('await tools.send({}); await tools.refund({}); return "done"')
    const runId = idIn(paused)
    expect(paused.text).toMatch(
      /Only a member of managers other than the user.*Once they have answered, call resume_run/s,
    )
    const { pending } = await team.ctx.runs.show(runId)
    if (era === 'modern') {
      const reply = { requestState: `1:${runId}`, inputResponses: { [pending[0].id]: ONCE } }
      await client.callTool({ name: 'resume_run', arguments: { runId }, ...reply })
    }
    expect((await resume(runId)).text).toContain('is paused')
    expect([onForm.mock.calls.length, wrote]).toEqual([1, ['send maria']])

    await team.sluice.approve(runId, { by: { id: 'max', groups: ['managers'] } })
    expect([(await resume(runId)).text, wrote]).toEqual(['done', ['send maria', 'refund maria']])
    const { events } = await team.ctx.sessions.read(runId)
    expect(events.filter(({ type }) => type === 'tool/decided').map(({ data }) => data.by)).toEqual(['maria', 'max'])
  },
)

test.for(ERAS)('only the user whose tools have changed hears of it, at a %s client', async (era) => {
  const heard = []
  const clients = {}
  for (const name of ['alice', 'bob']) {
    const { client } = (clients[name] = await as(`${name}-${era}`, era, { groups: ['support'] }))
    client.setNotificationHandler('notifications/tools/list_changed', () => void heard.push(name))
    if (era === 'modern') await client.listen({ toolsListChanged: true })
    await client.listTools()
  }
  const program = { name: 'mine', description: 'Mine.', parameters: { type: 'object' }, code: 'export default () => 1' }
  for (const [index, name] of ['alice', 'bob'].entries()) {
    await clients[name].run(`await tools.save_program(${JSON.stringify(program)})`)
    await eventually(() => heard.at(-1)).toBe(name)
    expect(heard).toHaveLength(index + 1)
  }
})

test("a server gets a user's claims if its entry asks, and never their token", async () => {
  const sent = []
  const { url } = await remote('http', { intercept: ({ headers }) => void sent.push(headers) })
  const mcpServers = { all: { url }, own: { url, isolation: 'user', headers: { 'x-user': '${user.email}' } } }
  await using gateway = await startTeam(provider, { mcpServers, policy: { allow: ['*'] } })
  const token = await gateway.mint('alice')
  for (const era of ERAS) {
    const { run } = await connect(gateway, era, bearer(token))
    expect((await run('await tools.all.env(); await tools.own.env()')).isError).toBe(false)
  }
  expect(new Set(sent.map((headers) => headers['x-user']))).toEqual(new Set([undefined, 'alice@example.test']))
  expect(JSON.stringify(sent)).not.toContain(token.split('.')[2])
})

test('one user holds at most half the sessions and subscriptions, and cannot push out those of others', async () => {
  const users = Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [name, { token: name }]))
  const gateway = await overHttp((await sluiceWith({ auth: { users } })).ctx, { http: { maxSessions: 4 } })
  const post = async (token, message, session) => {
    const headers = {
      authorization: `Bearer ${token}`,
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
      ...session,
    }
    const response = await fetch(gateway.url, {
      method: 'POST',
      headers,
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, ...message }),
    })
    return (await response.text(), response)
  }
  const params = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'test', version: '1' } }
  const opened = []
  async function aliveAfter(names) {
    for (const name of names)
      opened.push([
        name,
        { 'mcp-session-id': (await post(name, { method: 'initialize', params })).headers.get('mcp-session-id') },
      ])
    const alive = await Promise.all(
      opened.map(async ([name, session]) => ((await post(name, { method: 'ping' }, session)).ok ? name : '')),
    )
    return alive.join('')
  }
  expect(await aliveAfter('baaaaa')).toBe('baa')
  expect(await aliveAfter('cd')).toBe('bacd')
  expect(await aliveAfter('aaa')).toBe('bcda')

  const listen = async (name) =>
    (await connect(gateway, 'modern', bearer(name))).client.listen({ toolsListChanged: true })
  for (const name of 'aa') await listen(name)
  await expect(listen('a')).rejects.toThrow(/limit/i)
  for (const name of 'bc') await listen(name)
  await expect(listen('d')).rejects.toThrow('limit of 4 subscriptions')
})

test('on another replica a cookie and a paused run are still good, until a named token changes', async () => {
  vi.stubEnv('SLUICE_HOME', join(folder, 'home'))
  onTestFinished(() => vi.unstubAllEnvs())
  const replica = async (users) => {
    const { ctx } = await sluiceWith({
      store: 'sqlite',
      tools: [writer('send')],
      policy: { ask: ['send'] },
      auth: users && { users },
    })
    ctx.site.route('/ui', (_, visit) =>
      visit.identify().then((visitor) => (visitor instanceof Response ? visitor : new Response())),
    )
    return overHttp(ctx, { http: { token: 'shared' } })
  }
  const before = await replica(undefined)
  const first = await replica({ kept: { token: 'kept' }, changed: { token: 'old' }, removed: { token: 'removed' } })
  const second = await replica({ kept: { token: 'kept' }, changed: { token: 'new' }, heir: { token: 'removed' } })
  const statuses = []
  for (const token of ['kept', 'old', 'removed']) {
    const browser = newBrowser()
    await browser.fetch(new URL('/auth/sign-in', first.url), { method: 'POST', body: new URLSearchParams({ token }) })
    for (const { url } of [first, second]) statuses.push((await browser.fetch(new URL('/ui', url))).status)
  }
  expect(statuses).toEqual([200, 200, 200, 401, 200, 401])

  for (const [gateway, began, resumes] of [
    [before, 'shared', 'shared'],
    [first, 'old', 'new'],
  ]) {
    const runId = idIn(
      await (await connect(gateway, 'legacy', bearer(began))).run('await tools.send({}); return "done"'),
    )
    expect((await (await connect(second, 'modern', bearer(resumes), () => ONCE)).resume(runId)).text).toBe('done')
  }
})
