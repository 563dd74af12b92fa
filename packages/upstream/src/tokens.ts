import { hash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { OAuthClientInformationMixed, OAuthDiscoveryState, OAuthTokens } from '@modelcontextprotocol/client'
import { SluiceError } from '@sluice/core'
import { replacePrivateFile, sluiceHome } from '@sluice/core/internal'
import { type Fetch, reasonOf } from './fetch.ts'
import { proxiedFetch } from './proxy.ts'
import type { Redactor } from './secrets.ts'
import type { OAuthSettings, Remote } from './settings.ts'

const REFRESH_TIMEOUT_MS = 15_000

type Address = Pick<Remote, 'url' | 'oauth'>

interface Service {
  name: string
  remote: Remote
  redactor: Redactor
}

/**
 * A `fetch` that sends the stored access token. After a 401, which proves that the request was not acted on,
 * it renews the token and tries once more. It never starts a sign-in.
 */
export function authorizedFetch(base: Fetch, { name, remote, redactor }: Service): Fetch {
  const hasOwnHeader = Object.keys(remote.headers).some((header) => header.toLowerCase() === 'authorization')
  const remedy = hasOwnHeader
    ? 'it refused the Authorization header in its config (HTTP 401).'
    : `it needs a sign-in. Run \`sluice login ${name}\`.`
  const tokens = hasOwnHeader ? undefined : storedTokens(remote, redactor)

  const send = async (token: string | undefined, ...[url, init]: Parameters<Fetch>): Promise<Response> => {
    if (!token) return base(url, init)
    const headers = new Headers(init?.headers)
    headers.set('authorization', `Bearer ${token}`)
    return base(url, { ...init, headers })
  }

  return async (url, init) => {
    const first = tokens?.current()
    const response = await send(first, url, init)
    if (response.status !== 401) return response
    await response.body?.cancel()
    const renewed = await tokens?.replace(first)
    const retried = renewed ? await send(renewed, url, init) : undefined
    if (retried && retried.status !== 401) return retried
    await retried?.body?.cancel()
    throw new SluiceError(remedy, 'LOGIN_REQUIRED')
  }
}

interface StoredTokens {
  current(): string | undefined
  /** Another access token in place of one that was refused, if there is a way to get one. */
  replace(refused: string | undefined): Promise<string | undefined>
}

/** The access token that a sign-in to this URL has left. `redactor` is told each token before it is used. */
export function storedTokens(remote: Address, redactor: Pick<Redactor, 'add'>): StoredTokens {
  let credentials = loadCredentials(remote.url)
  let renewal: Promise<Credentials | undefined> | undefined
  const current = (): string | undefined => {
    redactor.add('access token', credentials?.tokens.access_token ?? '')
    redactor.add('refresh token', credentials?.tokens.refresh_token ?? '')
    return credentials?.tokens.access_token
  }
  return {
    current,
    /** Requests that were refused together share one renewal, as a refresh token may work only once. */
    async replace(refused): Promise<string | undefined> {
      if (current() !== refused) return current()
      renewal ??= renew(remote, credentials)
        .then((renewed) => renewed && (credentials = renewed))
        .finally(() => (renewal = undefined))
      return (await renewal) && current()
    },
  }
}

/** Another process may have signed in or refreshed, before this refresh or during it. */
async function renew(remote: Address, refused: Credentials | undefined): Promise<Credentials | undefined> {
  const stored = loadCredentials(remote.url)
  if (!stored) return undefined
  if (stored.tokens.access_token !== refused?.tokens.access_token && !hasExpired(stored)) return stored
  const refreshed = await refresh(remote, stored)
  if (refreshed) return refreshed
  const latest = loadCredentials(remote.url)
  return latest?.tokens.access_token === refused?.tokens.access_token ? undefined : latest
}

function hasExpired({ tokens, issuedAt }: Credentials): boolean {
  return Date.now() > issuedAt + 1000 * (tokens.expires_in ?? Number.POSITIVE_INFINITY)
}

async function refresh(remote: Address, stored: Credentials): Promise<Credentials | undefined> {
  const { discovery, tokens } = stored
  const clientInformation = stored.registeredClient ?? configuredClient(remote.oauth)
  if (!tokens.refresh_token || !clientInformation) return undefined
  const { OAuthError, OAuthErrorCode, refreshAuthorization } = await import('@modelcontextprotocol/client')
  try {
    const fresh = await refreshAuthorization(discovery.authorizationServerUrl, {
      metadata: discovery.authorizationServerMetadata,
      resource: discovery.resourceMetadata?.resource,
      clientInformation,
      refreshToken: tokens.refresh_token,
      fetchFn: (url, init) => proxiedFetch(url, { ...init, signal: AbortSignal.timeout(REFRESH_TIMEOUT_MS) }),
    })
    const credentials = { ...stored, tokens: fresh, issuedAt: Date.now() }
    await saveCredentials(remote.url, credentials)
    return credentials
  } catch (error) {
    if (error instanceof OAuthError && error.code !== OAuthErrorCode.ServerError) return undefined
    throw new SluiceError(`its sign-in could not be renewed: ${reasonOf(error)}`, 'LOGIN_REQUIRED')
  }
}

/** What a sign-in leaves behind. */
interface Credentials {
  tokens: OAuthTokens
  /** When the tokens were issued, in milliseconds since 1970. */
  issuedAt: number
  /** The authorization server that issued them. The refresh token goes to no other. */
  discovery: OAuthDiscoveryState
  /** Absent when the config names the client. */
  registeredClient?: OAuthClientInformationMixed
}

/** Named after the whole URL, so a config that points the same server name elsewhere finds no tokens. */
function fileOf(serverUrl: URL): string {
  return join(sluiceHome(), 'oauth', `${hash('sha256', serverUrl.href)}.json`)
}

/** A missing or damaged file means the same: sign in again. */
function loadCredentials(serverUrl: URL): Credentials | undefined {
  try {
    const credentials: Credentials = JSON.parse(readFileSync(fileOf(serverUrl), 'utf8'))
    return typeof credentials.tokens.access_token === 'string' ? credentials : undefined
  } catch {
    return undefined
  }
}

export function saveCredentials(serverUrl: URL, credentials: Credentials): Promise<void> {
  return replacePrivateFile(fileOf(serverUrl), JSON.stringify(credentials))
}

export function configuredClient({ clientId, clientSecret }: OAuthSettings): OAuthClientInformationMixed | undefined {
  return clientId ? { client_id: clientId, client_secret: clientSecret } : undefined
}
