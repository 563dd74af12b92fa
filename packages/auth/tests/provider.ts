import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { exportJWK, generateKeyPair, SignJWT } from 'jose'
import Provider from 'oidc-provider'
import { createMemoryAdapter } from 'oidc-provider/lib/adapters/memory_adapter.js'

export { errors } from 'oidc-provider'

export const ACCOUNTS = {
  alice: { groups: ['support'], email: 'alice@example.test' },
  bob: { groups: ['support'], email: 'bob@example.test' },
  maria: { groups: ['managers'] },
  root: { groups: ['platform'] },
  local: { groups: [] },
}

const LOGIN_PAGE = `<!doctype html><title>Provider</title>
<form method="post"><input name="login" aria-label="Account"><button>Sign in</button></form>`

export async function newKey() {
  const { privateKey } = await generateKeyPair('RS256', { extractable: true })
  return { ...(await exportJWK(privateKey)), kid: randomUUID(), alg: 'RS256', use: 'sig' }
}

/**
 * A real `oidc-provider` on loopback. Clients can register themselves, and get a JWT for whatever resource they name.
 * Its login page has the field `input[name=login]` and one button, and asks for no password and no consent.
 *
 *     await using provider = await startProvider()
 *     const auth = { oidc: { issuer: provider.issuer, audience: 'https://tools.example.test/mcp' } }
 *     const token = await provider.mint('alice', { aud: auth.oidc.audience })
 *     const { browser } = await provider.login(new URL('/ui', gatewayUrl), 'maria')
 *
 * `settings` go to `oidc-provider`, such as `clients`, `ttl` or more `features`.
 */
export async function startProvider({ accounts = ACCOUNTS, ...settings } = {}) {
  const requests = []
  let keys = [await newKey()]
  let oidc
  let serve
  const server = createServer((request, response) => {
    requests.push(new URL(request.url, issuer).pathname)
    if (provider.isDown) return void response.writeHead(502).end()
    if (!request.url.startsWith('/interaction/')) return serve(request, response)
    interact(request, response).catch((error) => response.writeHead(500).end(String(error)))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const issuer = `http://127.0.0.1:${server.address().port}`

  function configure() {
    const minutes = ['AccessToken', 'Grant', 'IdToken', 'Interaction', 'RefreshToken', 'Session'].map((name) => [
      name,
      600,
    ])
    oidc = new Provider(issuer, {
      jwks: { keys },
      // Its default, which it warns of unless it is named.
      adapter: createMemoryAdapter(),
      // Cookies do not tell ports apart, so those of two providers need their own names.
      cookies: { keys: ['test'], names: { session: `_session${server.address().port}` } },
      scopes: ['openid', 'offline_access', 'tools'],
      claims: { openid: ['sub'], email: ['email'], groups: ['groups'] },
      findAccount: (_, sub) => accounts[sub] && { accountId: sub, claims: () => ({ sub, ...accounts[sub] }) },
      extraTokenClaims: (_, { accountId }) => accounts[accountId],
      issueRefreshToken: (_, client) => client.grantTypeAllowed('refresh_token'),
      renderError: (ctx, error) => void (ctx.body = error),
      clientBasedCORS: () => false,
      ...settings,
      ttl: { ...Object.fromEntries(minutes), ...settings.ttl },
      features: {
        devInteractions: { enabled: false },
        registration: { enabled: true },
        resourceIndicators: {
          useGrantedResource: () => true,
          getResourceServerInfo: (_, audience) => ({ audience, scope: 'tools', accessTokenFormat: 'jwt' }),
        },
        ...settings.features,
      },
    })
    serve = oidc.callback()
  }

  async function interact(request, response) {
    const { params, session, prompt } = await oidc.interactionDetails(request, response)
    const accountId =
      prompt.name === 'login' ? new URLSearchParams(await text(request)).get('login') : session.accountId
    if (!accountId) return response.writeHead(200, { 'content-type': 'text/html' }).end(LOGIN_PAGE)
    if (!accounts[accountId]) return oidc.interactionFinished(request, response, { error: 'access_denied' })
    const grant = new oidc.Grant({ accountId, clientId: params.client_id })
    grant.addOIDCScope(params.scope ?? '')
    for (const resource of [params.resource ?? []].flat()) grant.addResourceScope(resource, 'tools')
    await oidc.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    })
  }

  const provider = {
    issuer,
    /** The path of each request so far. */
    requests,
    /** While this is set, every request gets a 502. */
    isDown: false,

    /** An access token, with no login. `claims` must have `aud`, and one that is `undefined` is left out. */
    mint(sub, claims, key = keys[0]) {
      const iat = Math.floor(Date.now() / 1000)
      const payload = { iss: issuer, sub, iat, exp: iat + 600, jti: randomUUID(), ...accounts[sub], ...claims }
      return new SignJWT(payload).setProtectedHeader({ alg: key.alg, kid: key.kid, typ: 'at+jwt' }).sign(key)
    },

    /** From now on it signs with a new key, and no longer publishes the old one. */
    async rotate() {
      keys = [await newKey()]
      configure()
    },

    /**
     * Opens `url` and logs in as `account`. Gives the last `response`, its `url`, and the `browser` with its cookies.
     * It does not follow a redirect to a URL that starts with `stopAt`.
     */
    async login(url, account, { browser = newBrowser(), stopAt } = {}) {
      let page = await browser.open(url, { stopAt })
      if (page.url.pathname.startsWith('/interaction/')) {
        page = await browser.open(page.url, { stopAt, method: 'POST', body: new URLSearchParams({ login: account }) })
      }
      return { ...page, browser }
    },

    async [Symbol.asyncDispose]() {
      server.closeAllConnections()
      await new Promise((resolve) => server.close(resolve))
    },
  }
  configure()
  return provider
}

/** Keeps cookies, for all of loopback as a browser does. `fetch` makes one request, and `open` follows redirects. */
export function newBrowser() {
  const cookies = new Map()
  const browser = {
    cookies,
    async fetch(url, init = {}) {
      const cookie = [...cookies].map((pair) => pair.join('=')).join('; ')
      const response = await fetch(url, { ...init, redirect: 'manual', headers: { cookie, ...init.headers } })
      for (const line of response.headers.getSetCookie()) {
        const [, name, value] = /^([^=]+)=([^;]*)/.exec(line)
        if (value) cookies.set(name, value)
        else cookies.delete(name)
      }
      return response
    },
    async open(url, { stopAt, ...init } = {}) {
      const response = await browser.fetch(url, { ...init, headers: { accept: 'text/html', ...init.headers } })
      if (!response.headers.has('location')) return { url: new URL(url), response }
      const next = new URL(response.headers.get('location'), url)
      if (stopAt && next.href.startsWith(stopAt)) return { url: next, response }
      if (!['127.0.0.1', 'localhost'].includes(next.hostname)) throw new Error(`A redirect leads off loopback: ${next}`)
      return browser.open(next, { stopAt })
    },
  }
  return browser
}
