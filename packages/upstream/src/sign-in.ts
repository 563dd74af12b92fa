import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import {
  type AuthorizationServerMetadata,
  auth,
  computeScopeUnion,
  extractWWWAuthenticateParams,
  type OAuthClientInformationMixed,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
} from '@modelcontextprotocol/client'
import { untilAborted } from '@sluice/core/internal'
import type { Fetch } from './fetch.ts'
import { proxiedFetch } from './proxy.ts'
import type { Remote } from './settings.ts'
import { configuredClient, saveCredentials } from './tokens.ts'

interface Options {
  openUrl(url: URL): unknown
  /** Makes a request without a token, whose refusal says where to sign in and with what scope. */
  knock?(fetch: Fetch): Promise<Response>
  /** For a service that names its authorization server in another way. They have the names of RFC 8414. */
  endpoints?: { authorization_endpoint: string; token_endpoint: string; issuer?: string | undefined }
  signal: AbortSignal
}

/** The authorization code flow with PKCE. Earlier tokens stay in place until it has succeeded. */
export async function signIn(remote: Remote, { openUrl, knock, endpoints, signal }: Options): Promise<void> {
  const fetchFn: Fetch = (url, init) => proxiedFetch(url, { ...init, signal })
  const challenge = knock ? extractWWWAuthenticateParams(await knock(fetchFn)) : {}
  const options = {
    serverUrl: remote.url,
    resourceMetadataUrl: challenge.resourceMetadataUrl,
    scope: computeScopeUnion(remote.oauth.scopes, challenge.scope),
    fetchFn,
  }

  const redirect = await listenForRedirect(remote.oauth.callbackPort)
  try {
    const provider = providerFor(remote, redirect, openUrl)
    if (endpoints) {
      const metadata = { ...endpoints, response_types_supported: ['code'] } as AuthorizationServerMetadata
      const authorizationServerUrl = endpoints.issuer ?? new URL(endpoints.token_endpoint).origin
      await provider.saveDiscoveryState?.({ authorizationServerUrl, authorizationServerMetadata: metadata })
    }
    await untilAborted(auth(provider, options), signal)
    const answer = await untilAborted(redirect.answer, signal)
    const authorizationCode = answer.get('code')
    if (!authorizationCode) throw new Error(`the authorization server answered ${answer.get('error')?.slice(0, 80)}`)
    await auth(provider, { ...options, authorizationCode, iss: answer.get('iss') ?? undefined })
  } finally {
    redirect.close()
  }
}

function providerFor(remote: Remote, redirect: Redirect, openUrl: Options['openUrl']): OAuthClientProvider {
  const configured = configuredClient(remote.oauth)
  let client: OAuthClientInformationMixed | undefined = configured
  let discovery: OAuthDiscoveryState
  let verifier: string

  return {
    redirectUrl: redirect.url,
    clientMetadata: {
      client_name: 'Sluice',
      redirect_uris: [redirect.url],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    },
    sdkLogger: {},
    state: () => redirect.state,
    clientInformation: () => client,
    saveClientInformation: (information) => void (client = information),
    discoveryState: () => discovery,
    saveDiscoveryState: (state) => void (discovery = state),
    codeVerifier: () => verifier,
    saveCodeVerifier: (value) => void (verifier = value),
    tokens: () => undefined,
    saveTokens: (tokens) =>
      saveCredentials(remote.url, {
        tokens,
        issuedAt: Date.now(),
        discovery,
        registeredClient: configured ? undefined : client,
      }),
    async redirectToAuthorization(url): Promise<void> {
      // The server chose this URL, and the system's opener would also start programs and open files.
      const isLocal = url.protocol === 'http:' && ['localhost', '127.0.0.1', '[::1]'].includes(url.hostname)
      if (url.protocol !== 'https:' && !isLocal) throw new Error('its sign-in page is not an https URL')
      await openUrl(url)
    },
  }
}

/** Where the browser returns to after a sign-in. */
interface Redirect {
  url: string
  state: string
  /** The query of the first request that carries `state`. */
  answer: Promise<URLSearchParams>
  close(): void
}

async function listenForRedirect(fixedPort: number | undefined): Promise<Redirect> {
  const state = randomBytes(32).toString('base64url')
  const { promise: answer, resolve } = Promise.withResolvers<URLSearchParams>()

  const server = createServer((request, response) => {
    const url = URL.parse(request.url ?? '', 'http://127.0.0.1')
    const query = url?.pathname === '/callback' && url.searchParams.get('state') === state && url.searchParams
    response.writeHead(query ? 200 : 400, { 'content-type': 'text/plain', 'cache-control': 'no-store' })
    if (!query) return void response.end('This is not the sign-in that Sluice is waiting for.')
    response.on('close', () => resolve(query)).end('You can close this page and return to Sluice.')
  })
  await once(server.listen(fixedPort ?? 0, '127.0.0.1'), 'listening')

  // Clients with a fixed port are registered under `localhost`, by the convention of other MCP clients.
  const host = fixedPort ? 'localhost' : '127.0.0.1'
  return {
    url: `http://${host}:${(server.address() as AddressInfo).port}/callback`,
    state,
    answer,
    close: () => server.close().closeAllConnections(),
  }
}
