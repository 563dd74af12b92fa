import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { newBrowser, startProvider } from '../../auth/tests/provider.ts'
import { remote } from '../../mcp/tests/fixtures/http.ts'
import { folderWith, mock, single } from '../../openapi/tests/harness.ts'
import { skipPostgres, startPostgres } from '../../session-postgres/tests/postgres-server.ts'
import { removeTokenRecords, Vault } from '../../upstream/src/internal.ts'
import { bearer, connect, startTeam } from './harness.ts'

const KEY = 'the key of the first two replicas'
const linkIn = (text) => /http:\S+ticket=\w+/.exec(text)?.[0]
const subjectOf = (token) => JSON.parse(Buffer.from(token.split('.')[1], 'base64url')).sub

/** Who users are to Sluice. */
let company
/** Who they are to the service. It ends a sign-in whose refresh token is used twice. */
let vendor
beforeAll(async () => {
  company = await startProvider()
  vendor = await startProvider({ accounts: { 'a-1': {}, 'b-2': {} }, rotateRefreshToken: true })
})
afterAll(() => Promise.all([company, vendor].map((each) => each[Symbol.asyncDispose]())))

/** Each kind of service asks `accept` about a request's token. */
const KINDS = {
  async 'an MCP server'(accept) {
    const server = await remote('http', {
      intercept(request, response, message) {
        if (request.url === '/about')
          return response.end(JSON.stringify({ resource: server.url, authorization_servers: [vendor.issuer] }))
        if (accept(request.headers, message?.method === 'tools/call')) return false
        const challenge = `Bearer resource_metadata="${server.origin}/about", scope="tools"`
        return response.writeHead(401, { 'www-authenticate': challenge }).end()
      },
    })
    return { code: 'return tools.s.reply()', config: { mcpServers: { s: { url: server.url, isolation: 'user' } } } }
  },
  async 'an API'(accept, folder) {
    const { url } = await mock(({ headers }) => (accept(headers, true) ? undefined : { status: 401 }))
    const openIdConnectUrl = `${vendor.issuer}/.well-known/openid-configuration`
    const components = { securitySchemes: { id: { type: 'openIdConnect', openIdConnectUrl } } }
    folder.write('api.json', single('post', '/x', { security: [{ id: [] }] }, { components }))
    const s = { spec: join(folder.folder, 'api.json'), baseUrl: url, isolation: 'user', oauth: { scopes: ['openid'] } }
    return { code: 'return tools.s.op()', config: { apis: { s } } }
  },
}

async function setUp(kind, store = 'sqlite') {
  const folder = folderWith()
  const [tokens, expired, callers, anonymous] = [new Set(), new Set(), [], []]
  const { code, config } = await KINDS[kind]((headers, isCall) => {
    const token = headers.authorization?.slice('Bearer '.length)
    if (!token && isCall) anonymous.push(headers)
    if (!token || expired.has(token)) return false
    tokens.add(token)
    if (isCall) callers.push(token)
    return true
  }, folder)

  let audience
  async function replica(key) {
    vi.stubEnv('SLUICE_SECRET_KEY', key)
    const auth = { oidc: audience && { audience } }
    const team = await startTeam(company, { ...config, store, auth, policy: { allow: ['*'] } })
    onTestFinished(() => team[Symbol.asyncDispose]())
    audience ??= team.url.href
    const clients = {}
    const as = async (id) => (clients[id] ??= await connect(team, 'legacy', bearer(await team.mint(id))))
    return { ...team, as, run: async (id) => (await as(id)).run(code) }
  }
  const [a, b] = [await replica(KEY), await replica(KEY)]
  const browserOf = async (id) => (await company.login(new URL('/me', a.url), id)).browser
  const back = new URL('/connect/s/callback', a.url).href

  return {
    ...{ a, b, replica, folder, tokens, anonymous, browserOf },
    expireTokens: () => tokens.forEach((token) => expired.add(token)),
    /** Signs in at the vendor, and gives the address that it sends the browser back to. */
    authorize: async (url, account, browser) => (await vendor.login(url, account, { browser, stopAt: back })).url,
    async signIn(id, account) {
      const link = linkIn((await a.run(id)).text)
      const { response, browser } = await vendor.login(link, account, { browser: await browserOf(id) })
      expect(await response.text()).toContain('You are signed in to s')
      return browser
    },
    /** Who the last call was from, as the vendor knows them. */
    async lastCaller() {
      const token = callers.at(-1)
      if (token.includes('.')) return subjectOf(token)
      return (await (await fetch(`${vendor.issuer}/me`, bearer(token).requestInit)).json()).sub
    },
  }
}

/** Expires a user's token three times, with calls on both replicas. Gives what failed, and what the vendor was asked. */
async function raceToRenew({ a, b, signIn, expireTokens }) {
  await signIn('alice', 'a-1')
  const callBoth = () => Promise.all([a, b, a, b].map(({ run }) => run('alice')))
  const results = await callBoth()
  vendor.requests.length = 0
  for (let round = 0; round < 3; round++) {
    expireTokens()
    results.push(...(await callBoth()))
  }
  return { failed: results.filter(({ isError }) => isError), asked: vendor.requests }
}
const RENEWED_ONCE = { failed: [], asked: ['/token', '/token', '/token'] }

describe.each(Object.keys(KINDS))('signing in to %s', (kind) => {
  test('takes a link that works once, for its user alone, and on any replica', async () => {
    const { a, b, browserOf, authorize, signIn, lastCaller, anonymous, tokens, folder } = await setUp(kind)
    const [alice, bob] = [await browserOf('alice'), await browserOf('bob')]
    expect(linkIn(await (await a.as('alice')).description())).toBeUndefined()
    const link = linkIn((await a.run('alice')).text)
    expect(linkIn((await b.run('alice')).text)).toBe(link)
    expect(anonymous).toEqual([])

    expect((await fetch(link)).status).toBe(401)
    expect((await bob.fetch(link)).status).toBe(403)
    const page = new URL((await alice.fetch(link)).headers.get('location'))
    expect(page.searchParams.get('code_challenge_method')).toBe('S256')
    expect((await alice.fetch(link)).status).toBe(403)

    const callback = await authorize(page, 'a-1', alice)
    callback.port = b.url.port
    expect((await fetch(callback)).status).toBe(401)
    expect((await alice.fetch(callback)).status).toBe(200)
    expect((await alice.fetch(callback)).status).toBe(403)
    expect(await (await a.as('alice')).description()).toMatch(/reply|op\b/)

    expect(linkIn((await a.run('bob')).text)).toBeDefined()
    await signIn('bob', 'b-2')
    for (const { run } of [a, b]) {
      for (const [id, account] of Object.entries({ alice: 'a-1', bob: 'b-2' })) {
        expect((await run(id)).isError).toBeFalsy()
        expect(await lastCaller()).toBe(account)
      }
    }

    const home = join(folder.folder, 'home')
    const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
    const bytes = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1')).join()
    expect([bytes.includes('"sealed"'), tokens.size]).toEqual([true, 2])
    const secrets = [
      ...tokens,
      page.searchParams.get('client_id'),
      page.searchParams.get('state'),
      'refresh_token',
      KEY,
    ]
    expect(secrets.filter((secret) => bytes.includes(secret))).toEqual([])
    expect([...a.warnings, ...b.warnings]).toEqual([])
  })

  test('two replicas that meet an expired token renew it once', async () => {
    expect(await raceToRenew(await setUp(kind))).toEqual(RENEWED_ONCE)
  })

  test('signing out counts on every replica, and only for that user', async () => {
    const { a, b, signIn } = await setUp(kind)
    const alice = await signIn('alice', 'a-1')
    await signIn('bob', 'b-2')
    expect((await b.run('alice')).isError).toBeFalsy()
    expect(await (await alice.fetch(new URL('/connect/s', a.url))).text()).toContain('action="/connect/s/sign-out"')
    await alice.fetch(new URL('/connect/s/sign-out', a.url), { method: 'POST' })
    expect(linkIn((await b.run('alice')).text)).toBeDefined()
    expect((await b.run('bob')).isError).toBeFalsy()

    expect(await removeTokenRecords(new Vault(() => a.ctx.sessions.records), 's', 'bob')).toBe(1)
    expect(linkIn((await b.run('bob')).text)).toBeDefined()
  })
})

test("a forwarded provider page binds nobody's account to another, and an old link is dead", async () => {
  const { a, browserOf, authorize } = await setUp('an MCP server')
  const [alice, bob] = [await browserOf('alice'), await browserOf('bob')]
  const found = await (await a.as('alice')).call('search_tools', { query: 'anything' })
  const page = (await alice.fetch(linkIn(found.text))).headers.get('location')
  const callback = await authorize(page, 'b-2', newBrowser())
  expect([(await bob.fetch(callback)).status, (await alice.fetch(callback)).status]).toEqual([403, 403])
  const links = [linkIn((await a.run('alice')).text), linkIn((await a.run('bob')).text)]
  expect(links).not.toContain(undefined)

  const later = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 601_000)
  onTestFinished(() => later.mockRestore())
  expect((await alice.fetch(links[0])).status).toBe(403)
})

test("a bad key is explained and loses nothing, and a record does not open in another user's place", async () => {
  const { a, replica, signIn } = await setUp('an MCP server')
  await signIn('alice', 'a-1')
  for (const [key, problem] of [
    ['', 'is not set'],
    ['short', 'fewer than 32 characters'],
    ['x'.repeat(32), 'does not open with this SLUICE_SECRET_KEY'],
  ]) {
    const { run } = await replica(key)
    expect((await run('alice')).text).toContain(problem)
    expect((await run('bob')).text).toMatch(key.length < 32 ? problem : 'ticket=')
  }
  expect((await a.run('alice')).isError).toBeFalsy()

  const { records } = a.ctx.sessions
  const [ofAlice] = await records.list('tokens/')
  await signIn('bob', 'b-2')
  const ofBob = (await records.list('tokens/')).find(({ key }) => key !== ofAlice.key)
  await records.put(ofBob.key, ofAlice.value)
  expect((await a.run('bob')).text).toContain('does not open')
})

test.skipIf(skipPostgres)('replicas on PostgreSQL share a sign-in, and renew it once', async () => {
  const postgres = await startPostgres()
  onTestFinished(() => postgres.stop())
  expect(await raceToRenew(await setUp('an MCP server', await postgres.createDatabase()))).toEqual(RENEWED_ONCE)
})
