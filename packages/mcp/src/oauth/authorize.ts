import {
  auth,
  computeScopeUnion,
  extractWWWAuthenticateParams,
  type FetchLike,
  type OAuthClientInformationMixed,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
} from '@modelcontextprotocol/client'
import { untilAborted } from '@sluice/core/internal'
import type { RemoteTarget } from '../target.ts'
import { listenForRedirect, type Redirect } from './callback.ts'
import { configuredClient, saveCredentials } from './credentials.ts'

interface Options {
  openUrl(url: URL): unknown
  signal: AbortSignal
}

/** The authorization code flow with PKCE. Earlier tokens stay in place until it has succeeded. */
export async function authorize(target: RemoteTarget, { openUrl, signal }: Options): Promise<void> {
  const fetchFn: FetchLike = (url, init) => fetch(url, { ...init, signal })
  const challenge = extractWWWAuthenticateParams(await knock(target, fetchFn))
  const options = {
    serverUrl: target.url,
    resourceMetadataUrl: challenge.resourceMetadataUrl,
    scope: computeScopeUnion(target.oauth.scopes, challenge.scope),
    fetchFn,
  }

  const redirect = await listenForRedirect(target.oauth.callbackPort)
  try {
    const provider = providerFor(target, redirect, openUrl)
    await untilAborted(auth(provider, options), signal)
    const answer = await untilAborted(redirect.answer, signal)
    const authorizationCode = answer.get('code')
    if (!authorizationCode) throw new Error(`the authorization server answered ${answer.get('error')?.slice(0, 80)}`)
    await auth(provider, { ...options, authorizationCode, iss: answer.get('iss') ?? undefined })
  } finally {
    redirect.close()
  }
}

/** A request without a token, whose refusal says where to sign in and with what scope. */
async function knock({ url, headers, transport }: RemoteTarget, fetchFn: FetchLike): Promise<Response> {
  const ping = { method: 'POST', body: JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'ping' }) }
  const response = await fetchFn(url, {
    ...(transport !== 'sse' && ping),
    headers: { ...headers, accept: 'application/json, text/event-stream', 'content-type': 'application/json' },
    redirect: 'manual',
  })
  await response.body?.cancel()
  return response
}

function providerFor(target: RemoteTarget, redirect: Redirect, openUrl: Options['openUrl']): OAuthClientProvider {
  const configured = configuredClient(target.oauth)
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
      saveCredentials(target.url, {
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
