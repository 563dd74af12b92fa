import { describe, expect, it, vi } from 'vitest'
import { login } from '../src/internal.ts'
import { described, folderWith, json, mock, mount, parameter, serve, single } from './harness.ts'

const securitySchemes = {
  header: { type: 'apiKey', in: 'header', name: 'X-Pin' },
  query: { type: 'apiKey', in: 'query', name: 'pin' },
  cookie: { type: 'apiKey', in: 'cookie', name: 'pin' },
  bearer: { type: 'http', scheme: 'bearer' },
  basic: { type: 'http', scheme: 'Basic' },
}
const components = { securitySchemes }
const credentials = {
  header: 'header-pin',
  query: 'query+pin',
  cookie: 'cookie-pin',
  bearer: 'bearer-pin',
  basic: { username: 'me', password: 'basic-pin' },
}
const needs = (...ways) => ({ security: ways.map((way) => Object.fromEntries(way.map((name) => [name, []]))) })
const carried = ({ url, headers }) =>
  [url.split('?')[1], headers['x-pin'], headers.cookie, headers.authorization].filter(Boolean)
const BASIC = `Basic ${btoa('me:basic-pin')}`
const ALL = needs(['header', 'query', 'cookie', 'basic'])

describe('credentials', () => {
  it.each([
    [needs(['header']), ['header-pin']],
    [needs(['query', 'cookie']), ['pin=query%2Bpin', 'pin=cookie-pin']],
    [needs(['basic']), [BASIC]],
    [needs([], ['unknown'], ['bearer'], ['basic']), ['Bearer bearer-pin']],
    [needs(), []],
    [{}, ['pin=cookie-pin']],
  ])('follow the security of the operation: %j', async (operation, expected) => {
    const { sent } = await serve(single('get', '/x', operation, { components, ...needs(['cookie']) }), { credentials })
    expect(carried(await sent())).toEqual(expected)
  })

  it('are not asked of the model, and not needed for a request', async () => {
    const description = single(
      'get',
      '/x',
      { ...needs(['query']), parameters: [parameter('query', 'pin')] },
      { components },
    )
    expect((await serve(description, { credentials })).schema().parameters.properties.pin).toBeUndefined()
    expect(carried(await (await serve(description)).sent())).toEqual([])
  })

  it.each([200, 401, 500])('are hidden where an answer with status %i echoes them', async (status) => {
    vi.stubEnv('SHOP_TOKEN', 'from/the/environment')
    const answer = ({ url, headers }) => ({
      status,
      headers: { link: `<${url}>` },
      body: JSON.stringify({ url, headers, db: 'postgres://a:b@c' }).replaceAll('/', '\\/'),
    })
    const headers = { 'X-Other': 'v1 ${SHOP_TOKEN}', 'X-Version': '2022-11-28' }
    const { call, ctx, schema } = await serve(single('get', '/x', ALL, { components }), {
      credentials,
      headers,
      answer,
    })
    const result = await call({ withHeaders: true })
    expect(JSON.stringify([result, schema(), ctx.tools.get('api.op').source])).not.toMatch(
      new RegExp(`(-|\\+|%2B)pin"?(?<!x-pin"?)|environment|${BASIC.slice(6, 20)}`),
    )
    expect(result.value?.body ?? result.error.data).toMatchObject({
      db: 'postgres://a:b@c',
      headers: { 'x-pin': '[header]', 'x-other': 'v1 [SHOP_TOKEN]', 'x-version': '2022-11-28' },
    })
  })

  it('follow a redirect within the origin, and not beyond it', async () => {
    const other = await mock(
      ({ url }) => (url.startsWith('/away') && { status: 302, headers: { location: `${api.url}/back` } }) || {},
    )
    const targets = { '/x': () => '/moved', '/moved': (query) => `${other.url}/away?keep=1&${query}` }
    const answer = ({ url }) => {
      const [path, query] = url.split('?')
      return targets[path] && { status: 307, headers: { location: targets[path](query) } }
    }
    const api = await serve(single('get', '/x', ALL, { components }), {
      credentials,
      headers: { 'X-Own': 'own' },
      answer,
    })
    await api.value()
    const all = ['pin=query%2Bpin', 'header-pin', 'pin=cookie-pin', BASIC]
    expect(api.requests.map(carried)).toEqual([all, all, []])
    expect(other.requests.map((request) => [...carried(request), request.headers['x-own']])).toEqual([
      ['keep=1', undefined],
    ])
  })

  it('and the body of a write are not redirected to another origin', async () => {
    const other = await mock()
    const answer = ({ url }) => ({ status: 307, headers: { location: url === '/x' ? '/y' : other.url } })
    const { failure, requests } = await serve(single('post', '/x', { requestBody: json({}) }), { answer })
    expect(await failure({ body: 1 })).toMatchObject({
      code: 'TOOL_ERROR',
      status: 307,
      message: expect.stringContaining('not followed'),
    })
    expect([requests.map(({ body }) => body), other.requests]).toEqual([['1', '1'], []])
  })

  it("do not go to an operation's own server on another origin", async () => {
    const [own, other] = [await mock(), await mock()]
    const operation = { servers: [{ url: other.url }], parameters: [parameter('query', 'token')] }
    const { folder } = folderWith({
      'api.json': single('get', '/x', operation, { components, servers: [{ url: own.url }] }),
    })
    const entry = {
      spec: 'api.json',
      credentials,
      headers: { Authorization: 'mine' },
      parameters: { token: 'parameter-pin' },
    }
    await (await mount(entry, folder)).value()
    expect(other.requests.map(carried)).toEqual([[]])
  })

  it('do not go where only a description from the web says', async () => {
    const other = await mock()
    const host = await mock(() => ({ body: single('get', '/x', {}, { servers: [{ url: other.url }] }) }))
    folderWith()
    const { ids, warnings } = await mount({ spec: host.url, headers: { Authorization: 'mine' } })
    expect([ids, warnings]).toEqual([[], [expect.stringContaining(`set baseUrl to ${other.url}`)]])
    await mount({ spec: host.url, baseUrl: other.url, headers: { Authorization: 'mine' } })
    expect(host.requests.map(carried)).toEqual([[], []])
  })

  it.each([
    [{ credentials: { beerer: 'x' } }, 'no security scheme "beerer". Did you mean "bearer"?'],
    [{ headers: { A: '${UNSET_FOR_THIS_TEST}' } }, 'UNSET_FOR_THIS_TEST is not set'],
    [{ headers: { A: 'one\nsecret' } }, 'its header A has a character that a header cannot hold.'],
  ])('that cannot be used disable the API: %j', async (entry, problem) => {
    const { ids, warnings } = await serve(single('get', '/x', {}, { components }), entry)
    expect([ids, warnings]).toEqual([[], [expect.stringContaining(problem)]])
  })
})

describe('OAuth', () => {
  /** An API that is its own authorization server. It takes only the newest token. */
  async function protectedApi(flows, entry, { takesBasic = true } = {}) {
    const state = { issued: 0, valid: undefined, grants: [] }
    const answer = ({ url, headers, body }) => {
      const { pathname, searchParams } = new URL(url, 'http://localhost')
      if (pathname === '/authorize') {
        return {
          status: 302,
          headers: { location: `${searchParams.get('redirect_uri')}?code=c&state=${searchParams.get('state')}` },
        }
      }
      if (pathname === '/openid')
        return {
          body: { issuer: api.url, authorization_endpoint: `${api.url}/authorize`, token_endpoint: `${api.url}/token` },
        }
      if (pathname === '/token') {
        if (headers.authorization && !takesBasic) return { status: 401, body: { error: 'invalid_client' } }
        state.grants.push({ ...Object.fromEntries(new URLSearchParams(body)), basic: headers.authorization })
        state.valid = `issued-token-${++state.issued}`
        return {
          body: { access_token: state.valid, token_type: 'Bearer', refresh_token: 'refresh-token', expires_in: 3600 },
        }
      }
      if (pathname !== '/x') return { status: 404 }
      return headers.authorization === `Bearer ${state.valid}`
        ? { body: [state.valid] }
        : { status: 401, body: { why: 'no token' } }
    }
    const scheme = flows ? { type: 'oauth2', flows } : { type: 'openIdConnect', openIdConnectUrl: '/openid' }
    const paths = { '/x': { get: { operationId: 'op' }, post: { operationId: 'write' } } }
    const api = await serve(described(paths, { components: { securitySchemes: { o: scheme } }, ...needs(['o']) }), {
      answer,
      ...entry,
    })
    return { ...api, state }
  }
  const oauth = { clientId: 'me', clientSecret: 'client-secret', scopes: ['a', 'b'] }
  const CLIENT = { clientCredentials: { tokenUrl: '/token' } }

  it('client credentials get one token for many calls, and another when that is refused', async () => {
    const { value, state } = await protectedApi(CLIENT, { oauth })
    expect(await Promise.all([value(), value()])).toEqual([['[access token]'], ['[access token]']])
    expect(state.grants).toEqual([
      { grant_type: 'client_credentials', scope: 'a b', basic: `Basic ${btoa('me:client-secret')}` },
    ])
    state.valid = 'revoked'
    await Promise.all([value(), value(), value({}, 'write')])
    expect(state.issued).toBe(2)
  })

  it('client credentials go in the body if the header is refused', async () => {
    const { value, state } = await protectedApi(CLIENT, { oauth }, { takesBasic: false })
    await value()
    expect(state.grants).toMatchObject([{ client_id: 'me', client_secret: 'client-secret' }])
  })

  it('a write for which there is no token is not sent, and not in doubt', async () => {
    const { failure, requests } = await protectedApi({ clientCredentials: { tokenUrl: '/missing' } }, { oauth })
    expect(await failure({}, 'write')).toMatchObject({
      code: 'LOGIN_REQUIRED',
      message: expect.stringContaining('was not sent'),
    })
    expect(requests.map(({ url }) => url)).toEqual(['/missing'])
  })

  it("a description from the web cannot send the client's secret to another host", async () => {
    const other = await mock()
    const o = { type: 'oauth2', flows: { clientCredentials: { tokenUrl: other.url } } }
    const host = await mock(() => ({ body: single('get', '/x', {}, { components: { securitySchemes: { o } } }) }))
    folderWith()
    expect((await (await mount({ spec: host.url, oauth })).failure()).message).toContain('set oauth.tokenUrl')
    expect(other.requests).toEqual([])
  })

  it.each([
    ['a flow', { authorizationCode: { authorizationUrl: '/authorize', tokenUrl: '/token' } }],
    ['OpenID Connect', undefined],
  ])('a sign-in by %s serves an API that is already running, and is renewed', async (_, flows) => {
    const entry = { oauth: { clientId: 'me', scopes: 'a' } }
    const { value, failure, state, url, folder } = await protectedApi(flows, entry)
    expect(await failure()).toMatchObject({
      code: 'LOGIN_REQUIRED',
      status: 401,
      data: { why: 'no token' },
      message: expect.stringContaining('sluice login api'),
    })
    await login(
      'api',
      { spec: 'api.json', baseUrl: url, ...entry },
      { folder, openUrl: fetch, signal: new AbortController().signal },
    )
    expect(await value()).toEqual(['[access token]'])
    state.valid = 'expired'
    await value()
    expect(state.grants).toMatchObject([
      { grant_type: 'authorization_code', code_verifier: expect.any(String) },
      { grant_type: 'refresh_token' },
    ])
  })
})
