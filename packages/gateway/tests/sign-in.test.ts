import { Client, StreamableHTTPClientTransport, UnauthorizedError } from '@modelcontextprotocol/client'
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { errors, newBrowser, newKey, startProvider } from '../../auth/tests/provider.ts'
import { Gateway, httpEndpoint } from '../src/index.ts'
import { bearer, connect, overHttp, sluiceWith, startTeam, tool } from './harness.ts'

const CI = 'the-token-of-ci'
const whoami = tool('whoami', async (_, { user }) => user)

let provider
/** An issuer, a named token and a shared one. */
let team
/** Only an issuer. */
let plain
beforeAll(async () => {
  provider = await startProvider()
  const auth = { users: { ci: { token: CI, groups: ['builds'] } }, admins: ['platform'] }
  team = await startTeam(provider, { auth, tools: [whoami] }, { token: 'shared' })
  plain = await startTeam(provider, { tools: [whoami] })
})
afterAll(async () => {
  for (const each of [team, plain, provider]) await each[Symbol.asyncDispose]()
})

const at = ({ url }, path) => new URL(path, url)
const ping = ({ url }, headers) => fetch(url, { method: 'POST', headers, body: '{}' })
const me = (gateway, token) => fetch(at(gateway, '/me'), { headers: { authorization: `Bearer ${token}` } })
const form = (token) => ({ method: 'POST', body: new URLSearchParams({ token }) })

async function ownTeam(settings, config, http) {
  const own = await startProvider(settings)
  const gateway = await startTeam(own, config, http)
  onTestFinished(() => Promise.all([own, gateway].map((each) => each[Symbol.asyncDispose]())))
  return { own, gateway }
}

describe('as a resource server', () => {
  test.for(['legacy', 'modern'])('a %s MCP client finds the issuer, signs in and is known to tools', async (era) => {
    const redirectUrl = 'http://127.0.0.1:1/done'
    const kept = {}
    const authProvider = {
      redirectUrl,
      clientMetadata: { redirect_uris: [redirectUrl], token_endpoint_auth_method: 'none' },
      clientInformation: () => kept.client,
      saveClientInformation: (client) => void (kept.client = client),
      tokens: () => kept.tokens,
      saveTokens: (tokens) => void (kept.tokens = tokens),
      codeVerifier: () => kept.verifier,
      saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
      discoveryState: () => kept.discovery,
      saveDiscoveryState: (state) => void (kept.discovery = state),
      redirectToAuthorization: (url) => void (kept.page = url),
    }
    const first = new StreamableHTTPClientTransport(team.url, { authProvider })
    const mode = era === 'modern' ? { pin: '2026-07-28' } : 'legacy'
    const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } })
    await expect(client.connect(first)).rejects.toThrow(UnauthorizedError)
    const { url } = await provider.login(kept.page, 'alice', { stopAt: redirectUrl })
    await first.finishAuth(url.searchParams)

    const { run } = await connect(team, era, { authProvider })
    expect(JSON.parse((await run('return tools.whoami({})')).text)).toEqual({
      id: 'alice',
      iss: provider.issuer,
      groups: ['support'],
      email: 'alice@example.test',
      scope: 'tools',
      client_id: kept.client.client_id,
    })
    const [{ runId }] = await team.ctx.runs.list({ limit: 1 })
    expect(JSON.stringify(await team.ctx.sessions.read(runId))).not.toContain(kept.tokens.access_token.split('.')[2])
  })

  test('a 401 points to the metadata, which is at both well-known paths', async () => {
    const path = '/.well-known/oauth-protected-resource'
    const { status, headers } = await ping(team)
    expect([status, headers.get('www-authenticate')]).toEqual([
      401,
      `Bearer realm="sluice", resource_metadata="${team.url.origin}${path}/mcp", scope="tools"`,
    ])
    for (const each of [path, `${path}/mcp`]) {
      expect(await (await fetch(at(team, each))).json()).toMatchObject({
        resource: team.url.href,
        authorization_servers: [provider.issuer],
        scopes_supported: ['tools'],
      })
    }
  })

  test('each way that a token can be bad gives a 401 that says which', async () => {
    const now = Math.floor(Date.now() / 1000)
    const [header, payload, signature] = (await team.mint('alice')).split('.')
    const encode = (value) => Buffer.from(JSON.stringify(value)).toString('base64url')
    const { kid } = JSON.parse(Buffer.from(header, 'base64url'))
    const [other, secret] = [
      await newKey(),
      { kty: 'oct', k: encode('a secret of thirty-two bytes or more'), alg: 'HS256', kid },
    ]
    const bad = [
      [team.mint('alice', { exp: now - 1 }), 'has expired'],
      [team.mint('alice', { exp: now - 3600 }), 'has expired'],
      [team.mint('alice', { exp: undefined }), '"exp" claim is missing'],
      [team.mint('alice', { nbf: now + 3600 }), '"nbf" claim is not valid'],
      [team.mint('alice', { aud: plain.url.href }), 'for another service'],
      [team.mint('alice', { aud: undefined }), 'for another service'],
      [team.mint('alice', { iss: `${provider.issuer}/other` }), 'another issuer'],
      [team.mint('ci', { iss: 'named-token' }), 'another issuer'],
      [team.mint(undefined), '"sub" claim is missing'],
      [team.mint(7), 'does not describe a user'],
      [team.mint('alice', {}, other), 'not a JWT'],
      [team.mint('alice', {}, { ...other, kid }), 'not a JWT'],
      [team.mint('alice', {}, secret), 'not a JWT'],
      [`${encode({ alg: 'none' })}.${payload}.`, 'not a JWT'],
      [`${header}.${(await team.mint('root')).split('.')[1]}.${signature}`, 'not a JWT'],
      [`${CI}x`, 'not a JWT'],
    ]
    for (const [token, reason] of bad) {
      const response = await ping(team, { authorization: `Bearer ${await token}` })
      expect([response.status, (await response.json()).error.message]).toEqual([401, expect.stringContaining(reason)])
      expect(response.headers.get('www-authenticate')).toMatch(/error="invalid_token", resource_metadata=/)
    }
    expect((await fetch(at(team, `/me?access_token=${CI}`))).status).toBe(401)
    expect(team.warnings).toEqual([])
  })

  test('a new key works at once, the old one stops, and unknown keys cause few fetches', async () => {
    const { own, gateway } = await ownTeam()
    const old = await gateway.mint('alice')
    expect((await me(gateway, old)).status).toBe(200)
    await own.rotate()
    expect((await me(gateway, await gateway.mint('alice'))).status).toBe(200)
    for (let i = 0; i < 20; i++) expect((await me(gateway, old)).status).toBe(401)
    expect(own.requests.filter((path) => path === '/jwks').length).toBeLessThan(20)
  })

  test('while the issuer is down its tokens get 503, named ones work, and it recovers', async () => {
    const { own, gateway } = await ownTeam({}, { auth: { users: { ci: { token: CI } } } })
    expect(own.requests).toEqual([])
    own.isDown = true
    const token = await gateway.mint('alice')
    const refused = await ping(gateway, { authorization: `Bearer ${token}` })
    expect([refused.status, refused.headers.get('retry-after'), refused.headers.has('www-authenticate')]).toEqual([
      503,
      '5',
      false,
    ])
    expect([(await me(gateway, token)).status, (await me(gateway, CI)).status]).toEqual([503, 200])
    expect(gateway.warnings).toEqual([expect.stringContaining(`The issuer ${own.issuer} cannot be used`)])
    own.isDown = false
    expect((await me(gateway, token)).status).toBe(200)
    // Keys that it has go on working, and one that it has not may be new.
    own.isDown = true
    await own.rotate()
    expect([(await me(gateway, token)).status, (await me(gateway, await gateway.mint('bob'))).status]).toEqual([
      200, 503,
    ])
  })

  test('a renewed token goes on in the same session, with its own claims', async () => {
    let token = await team.mint('alice')
    const { run } = await connect(team, 'legacy', { authProvider: { token: async () => token } })
    const groups = async () => (await run('return (await tools.whoami({})).groups.join()')).text
    expect(await groups()).toBe('support')
    token = await team.mint('alice', { groups: ['moved'] })
    expect(await groups()).toBe('moved')
  })

  test('groups come from groupsClaim alone, and no claim replaces the id', async () => {
    const gateway = await startTeam(provider, { auth: { oidc: { groupsClaim: 'realm.roles' } } })
    onTestFinished(() => gateway[Symbol.asyncDispose]())
    const userWith = async (claims) => (await (await me(gateway, await gateway.mint('root', claims))).json()).user
    expect(await userWith({ id: 'bob' })).toMatchObject({ id: 'root', groups: [] })
    expect(gateway.warnings).toEqual([expect.stringMatching(/no claim "realm.roles", only .*groups/)])
    expect((await userWith({ realm: { roles: ['a', 1, null, {}] } })).groups).toEqual(['a', '1'])
    expect((await userWith({ 'realm.roles': 'one' })).groups).toEqual(['one'])
  })

  test('only the groups of auth.admins are admins, and the shared token is not', async () => {
    const tokens = [await team.mint('root'), await team.mint('alice'), CI, 'shared']
    const visitors = await Promise.all(tokens.map(async (token) => (await me(team, token)).json()))
    expect(visitors.map(({ user, isAdmin }) => [user.id, isAdmin])).toEqual([
      ['root', true],
      ['alice', false],
      ['ci', false],
      ['local', false],
    ])
  })

  test('a config that cannot be used is refused with its key, and no token in the message', async () => {
    vi.stubEnv('EMPTY_TOKEN', ' ')
    onTestFinished(() => vi.unstubAllEnvs())
    const oidc = (issuer) => ({ oidc: { issuer, audience: 'x' } })
    const bad = [
      [{}, 'nobody could sign in'],
      [oidc('http://id.example.test'), 'auth.oidc.issuer: expected an https:// URL'],
      [oidc('http://127.0.0.1.example.test'), 'auth.oidc.issuer: expected an https:// URL'],
      [
        { users: { a: { token: '${UNSET_TOKEN}' } } },
        'auth.users.a.token: the environment variable UNSET_TOKEN is not set',
      ],
      [{ users: { a: { token: '${EMPTY_TOKEN}' } } }, 'auth.users.a.token: it is empty'],
      [{ users: { a: { token: CI }, b: { token: CI } } }, 'auth.users.b.token: it is the same as the token of a'],
      [{ users: { a: { token: 'shared' } } }, 'the same as SLUICE_TOKEN'],
      [{ users: { a: { token: CI } }, presets: { support: 'dsek' } }, 'auth.presets.support'],
      [{ users: { a: { token: CI } }, url: 'https://example.test/tools' }, 'auth.url: expected an origin'],
    ]
    for (const [auth, reason] of bad) {
      const error = await sluiceWith({ auth })
        .then(({ ctx }) => overHttp(ctx, { http: { token: 'shared' } }))
        .catch((thrown) => thrown)
      expect(error.message).toContain(reason)
      expect(error.message).not.toContain(CI)
    }
  })
})

describe('in a browser', () => {
  test('a page leads through the issuer and back, and the cookie is not for /mcp', async () => {
    const { url, response, browser } = await provider.login(at(plain, '/me?tab=1'), 'alice')
    expect(url.href).toBe(at(plain, '/me?tab=1').href)
    const { account } = await (await me(plain, await plain.mint('alice'))).json()
    expect(await response.json()).toMatchObject({ account, user: { id: 'alice', groups: ['support'] } })
    expect((await browser.fetch(plain.url, { method: 'POST', body: '{}' })).status).toBe(401)
    // A token that is sent counts, whatever the cookie says.
    expect((await browser.fetch(url, { headers: { authorization: 'Bearer wrong' } })).status).toBe(401)
    const stored = JSON.stringify(await plain.ctx.sessions.records.list('browser/'))
    expect(stored).toContain('alice')
    expect(stored).not.toContain(browser.cookies.get('sluice_session'))
  })

  test('a configured client works with its secret, and groups can come from userinfo', async () => {
    const endpoint = await httpEndpoint({ port: 0 })
    const client = { client_id: 'ui', client_secret: 'hush', redirect_uris: [at(endpoint, '/auth/callback').href] }
    const oidc = { audience: 'sluice', scopes: [], clientId: 'ui', clientSecret: 'hush' }
    const { own, gateway } = await ownTeam({ clients: [client] }, { auth: { oidc } }, { endpoint })
    const { response } = await own.login(at(gateway, '/me'), 'maria')
    expect((await response.json()).user).toEqual({ id: 'maria', groups: ['managers'], iss: own.issuer })
    expect(own.requests).not.toContain('/reg')
  })

  test('an issuer that refuses to be told of the gateway is asked again without that', async () => {
    const getResourceServerInfo = () => Promise.reject(new errors.InvalidTarget())
    const { own, gateway } = await ownTeam({ features: { resourceIndicators: { getResourceServerInfo } } })
    const { response } = await own.login(at(gateway, '/me'), 'maria')
    expect((await response.json()).user).toMatchObject({ id: 'maria', groups: ['managers'] })
    expect(own.requests.filter((path) => path === '/auth')).toHaveLength(2)
  })

  test('with no client and no registration, the page says what to set', async () => {
    const { gateway } = await ownTeam({ features: { registration: { enabled: false } } })
    const { response } = await newBrowser().open(at(gateway, '/me'))
    expect(await response.text()).toContain(`${gateway.url.origin}/auth/callback, and set auth.oidc.clientId`)
  })

  test('a sign-in finishes only in the browser that began it, only once, and not if it was refused', async () => {
    const stopAt = at(plain, '/auth/callback').href
    const { url, browser } = await provider.login(at(plain, '/me'), 'bob', { stopAt })
    const { browser: other } = await provider.login(at(plain, '/me'), 'alice', { stopAt })
    for (const each of [newBrowser(), other]) expect((await each.fetch(url)).status).toBe(400)
    const cookie = `sluice_sign_in=${browser.cookies.get('sluice_sign_in')}`
    expect((await browser.fetch(url)).status).toBe(303)
    expect((await fetch(url, { headers: { cookie } })).status).toBe(400)
    expect(await (await provider.login(at(plain, '/me'), 'nobody')).response.text()).toContain('access_denied')
  })

  test('a named token signs in by a form, until it signs out or its time is up', async () => {
    const browser = newBrowser()
    const { url, response } = await browser.open(at(team, '/me'))
    expect(await response.text()).toMatch(/href="\/auth\/issuer\?next=%2Fme".*name="token"/s)
    expect((await browser.fetch(url, form('wrong'))).status).toBe(401)
    const signedIn = await browser.fetch(url, form(CI))
    expect(signedIn.headers.getSetCookie()[0]).toMatch(
      /^sluice_session=.{43}; Max-Age=28800; Path=\/; HttpOnly; SameSite=Lax$/,
    )
    const cookie = `sluice_session=${browser.cookies.get('sluice_session')}`
    const status = async () => (await fetch(at(team, '/me'), { headers: { cookie } })).status
    expect(await status()).toBe(200)
    await browser.fetch(at(team, '/auth/sign-out'), { method: 'POST' })
    expect([await status(), browser.cookies.size]).toEqual([401, 0])

    await browser.fetch(url, form(CI))
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 8 * 3_600_000 + 1 })
    onTestFinished(() => vi.useRealTimers())
    expect((await browser.fetch(at(team, '/me'))).status).toBe(401)
  })

  test('another page cannot post with the cookie, sign in or sign out', async () => {
    const browser = newBrowser()
    await browser.fetch(at(team, '/auth/sign-in'), form(CI))
    for (const path of ['/me', '/auth/sign-in', '/auth/sign-out']) {
      for (const headers of [
        { origin: plain.url.origin },
        { 'sec-fetch-site': 'same-site' },
        { origin: 'https://other.test' },
      ])
        expect((await browser.fetch(at(team, path), { ...form(CI), headers })).status).toBe(403)
    }
    expect(
      (await browser.fetch(at(team, '/me'), { method: 'POST', headers: { origin: team.url.origin } })).status,
    ).toBe(200)
  })

  test('after sign-in it stays on this site', async () => {
    const after = async (next) =>
      (await newBrowser().fetch(at(team, `/auth/sign-in?${new URLSearchParams({ next })}`), form(CI))).headers.get(
        'location',
      )
    expect(await after('/ui/?a=1#run')).toBe('/ui/?a=1#run')
    const away = [
      'https://other.test',
      '//other.test',
      '/\\other.test',
      '/\t/other.test',
      '/.//other.test',
      'javascript:1',
      'blob:http://gateway.invalid/x',
    ]
    for (const next of away) expect(await after(next)).toBe('/ui')
  })

  test('behind a proxy with TLS, links and cookies are for the public address', async () => {
    const gateway = await startTeam(provider, {
      auth: { url: 'https://tools.example.test', users: { ci: { token: CI } } },
    })
    onTestFinished(() => gateway[Symbol.asyncDispose]())
    const headers = { 'x-forwarded-for': '192.0.2.1', origin: 'https://tools.example.test' }
    expect(gateway.ctx.site.url.href).toBe('https://tools.example.test/')
    expect((await ping(gateway, headers)).headers.get('www-authenticate')).toContain(
      '"https://tools.example.test/.well-known/',
    )
    const response = await newBrowser().fetch(at(gateway, '/auth/sign-in'), { ...form(CI), headers })
    expect(response.headers.getSetCookie()[0]).toMatch(/^__Host-sluice_session=.*; Secure/)
  })
})

test('routes come and go with their plugin, and without auth everyone let in is the local admin', async () => {
  const { ctx, warnings } = await sluiceWith()
  const fiber = ctx.inject(['site'], ({ site }) => {
    site.route('/a', async (_, visit) => Response.json(await visit.identify()))
    site.route('/a/fails', () => Promise.reject(new Error('Private detail')))
  })
  await fiber
  expect(ctx.site.url).toBeUndefined()
  const [open, shared] = [await overHttp(ctx), await overHttp(ctx, { http: { token: 'shared' } })]
  expect(ctx.site.url.origin).toBe(open.url.origin)
  const local = { user: { id: 'local' }, isAdmin: true }
  expect(await (await fetch(at(open, '/a/b'))).json()).toMatchObject({ ...local, account: 'local' })
  expect(await (await fetch(at(shared, '/a'), bearer('shared').requestInit)).json()).toMatchObject(local)
  expect((await fetch(at(open, '/a'), { headers: { origin: 'https://other.test' } })).status).toBe(403)

  const failed = await fetch(at(open, '/a/fails'))
  expect([failed.status, await failed.text()]).toEqual([500, expect.not.stringContaining('Private')])
  expect(warnings).toEqual(['A request under /a failed: Private detail'])
  await fiber.dispose()
  for (const path of ['/a', '/ab', '/.well-known/oauth-protected-resource'])
    expect((await fetch(at(open, path))).status).toBe(404)

  const endpoint = await httpEndpoint({ port: 0, requireAuth: true })
  await expect(ctx.plugin(Gateway, { endpoint }).await()).rejects.toThrow('add auth to the config')
  await endpoint.closed
})
