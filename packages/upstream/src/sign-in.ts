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
  type OAuthTokens,
} from '@modelcontextprotocol/client'
import { untilAborted } from '@sluice/core/internal'
import type { Fetch } from './fetch.ts'
import { proxiedFetch } from './proxy.ts'
import type { Remote } from './settings.ts'
import { type Credentials, configuredClient, tokenFile } from './tokens.ts'

// The authorization code flow with PKCE, in two halves, so that one process can begin it and another finish it.

/** A service, and how to find its authorization server. */
export interface SignInTarget {
  remote: Pick<Remote, 'url' | 'oauth'>
  /** Makes a request without a token, whose refusal says where to sign in and with what scope. */
  knock?(fetch: Fetch): Promise<Response>
  /** For a service that names its authorization server in another way. */
  endpoints?: Endpoints
}

/** They have the names of RFC 8414. */
export interface Endpoints {
  authorization_endpoint: string
  token_endpoint: string
  issuer?: string | undefined
  registration_endpoint?: string | undefined
}

/** What the second half needs to know of the first. It is JSON, and holds secrets. */
export interface Flow {
  redirectUrl: string
  state: string
  scope?: string | undefined
  discovery?: OAuthDiscoveryState
  /** Absent when the config names the client. */
  registeredClient?: OAuthClientInformationMixed
  verifier?: string
}

/** Signs the local user in, through a port on this machine. Earlier tokens stay in place until it has succeeded. */
export async function signIn(target: SignInTarget, openUrl: (url: URL) => unknown, signal: AbortSignal): Promise<void> {
  const { remote } = target
  const redirect = await listenForRedirect(remote.oauth.callbackPort)
  try {
    const flow = { redirectUrl: redirect.url, state: redirect.state }
    const page = await beginSignIn(target, flow, signal)
    await untilAborted(Promise.try(openUrl, page), signal)
    const answer = await untilAborted(redirect.answer, signal)
    await tokenFile(remote.url).save(await finishSignIn(remote, flow, answer, signal))
  } finally {
    redirect.close()
  }
}

/** Fills in `flow`, and returns the provider's page. */
export async function beginSignIn(
  { remote, knock, endpoints }: SignInTarget,
  flow: Flow,
  signal: AbortSignal,
): Promise<URL> {
  const fetchFn = fetchUntil(signal)
  const { scope, resourceMetadataUrl } = knock ? extractWWWAuthenticateParams(await knock(fetchFn)) : {}
  flow.scope = computeScopeUnion(remote.oauth.scopes, scope)
  if (endpoints) {
    const metadata = { ...endpoints, response_types_supported: ['code'] } as AuthorizationServerMetadata
    const authorizationServerUrl = endpoints.issuer ?? new URL(endpoints.token_endpoint).origin
    flow.discovery = { authorizationServerUrl, authorizationServerMetadata: metadata }
  }
  let page: URL | undefined
  const provider = { ...providerFor(remote, flow), redirectToAuthorization: (url: URL) => void (page = url) }
  await untilAborted(auth(provider, { serverUrl: remote.url, resourceMetadataUrl, scope: flow.scope, fetchFn }), signal)
  // The server chose this URL, and the system's opener would also start programs and open files.
  const isLocal = page?.protocol === 'http:' && ['localhost', '127.0.0.1', '[::1]'].includes(page.hostname)
  if (!page || (page.protocol !== 'https:' && !isLocal)) throw new Error('its sign-in page is not an https URL')
  return page
}

/** `answer` is the query with which the browser came back. */
export async function finishSignIn(
  remote: SignInTarget['remote'],
  flow: Flow,
  answer: URLSearchParams,
  signal: AbortSignal,
): Promise<Credentials> {
  const authorizationCode = answer.get('code')
  if (!authorizationCode) throw new Error(`the authorization server answered ${answer.get('error')?.slice(0, 80)}`)
  let tokens: OAuthTokens | undefined
  const provider = { ...providerFor(remote, flow), saveTokens: (given: OAuthTokens) => void (tokens = given) }
  const iss = answer.get('iss') ?? undefined
  await auth(provider, {
    serverUrl: remote.url,
    scope: flow.scope,
    authorizationCode,
    iss,
    fetchFn: fetchUntil(signal),
  })
  const { discovery, registeredClient } = flow
  if (!tokens || !discovery) throw new Error('the authorization server gave no token')
  return { tokens, issuedAt: Date.now(), signedInAt: Date.now(), discovery, registeredClient }
}

function fetchUntil(signal: AbortSignal): Fetch {
  return (url, init) => proxiedFetch(url, { ...init, signal })
}

/** The SDK's view of a flow. */
function providerFor({ oauth }: SignInTarget['remote'], flow: Flow): OAuthClientProvider {
  const configured = configuredClient(oauth)
  return {
    redirectUrl: flow.redirectUrl,
    clientMetadata: {
      client_name: 'Sluice',
      redirect_uris: [flow.redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    },
    sdkLogger: {},
    state: () => flow.state,
    clientInformation: () => configured ?? flow.registeredClient,
    saveClientInformation: (client) => void (configured ?? (flow.registeredClient = client)),
    discoveryState: () => flow.discovery,
    saveDiscoveryState: (state) => void (flow.discovery = state),
    codeVerifier: () => flow.verifier ?? '',
    saveCodeVerifier: (verifier) => void (flow.verifier = verifier),
    tokens: () => undefined,
    saveTokens: () => {},
    redirectToAuthorization: () => {},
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
