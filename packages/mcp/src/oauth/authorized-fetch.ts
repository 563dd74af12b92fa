import { type FetchLike, OAuthError, OAuthErrorCode, refreshAuthorization } from '@modelcontextprotocol/client'
import { SluiceError } from '@sluice/core'
import { reasonOf } from '../link/link.ts'
import type { Redactor } from '../redactor.ts'
import type { RemoteTarget } from '../target.ts'
import { type Credentials, configuredClient, loadCredentials, saveCredentials } from './credentials.ts'

const REFRESH_TIMEOUT_MS = 15_000

interface Server {
  name: string
  target: RemoteTarget
  redactor: Redactor
}

/**
 * A `fetch` that sends the stored access token. After a 401, which proves that the request was not acted on,
 * it renews the token and tries once more. It never starts a sign-in.
 */
export function authorizedFetch(base: FetchLike, { name, target, redactor }: Server): FetchLike {
  const hasOwnHeader = Object.keys(target.headers).some((header) => header.toLowerCase() === 'authorization')
  const remedy = hasOwnHeader
    ? 'it refused the Authorization header in its config (HTTP 401).'
    : `it needs a sign-in. Run \`sluice login ${name}\`.`
  let current = hasOwnHeader ? undefined : loadCredentials(target.url)
  let renewal: Promise<Credentials | undefined> | undefined

  const send = async (
    credentials: Credentials | undefined,
    ...[url, init]: Parameters<FetchLike>
  ): Promise<Response> => {
    if (!credentials) return base(url, init)
    redactor.add('access token', credentials.tokens.access_token)
    redactor.add('refresh token', credentials.tokens.refresh_token ?? '')
    const headers = new Headers(init?.headers)
    headers.set('authorization', `Bearer ${credentials.tokens.access_token}`)
    return base(url, { ...init, headers })
  }

  /** Requests that were refused together share one renewal, as a refresh token may work only once. */
  const replace = async (refused: Credentials | undefined): Promise<Credentials | undefined> => {
    if (current !== refused) return current
    renewal ??= renew(target, refused)
      .then((renewed) => renewed && (current = renewed))
      .finally(() => (renewal = undefined))
    return renewal
  }

  return async (url, init) => {
    const first = current
    const response = await send(first, url, init)
    if (response.status !== 401) return response
    await response.body?.cancel()
    const renewed = hasOwnHeader ? undefined : await replace(first)
    const retried = renewed && (await send(renewed, url, init))
    if (retried && retried.status !== 401) return retried
    await retried?.body?.cancel()
    throw new SluiceError(remedy, 'LOGIN_REQUIRED')
  }
}

/** Another process may have signed in or refreshed, before this refresh or during it. */
async function renew(target: RemoteTarget, refused: Credentials | undefined): Promise<Credentials | undefined> {
  const stored = loadCredentials(target.url)
  if (!stored) return undefined
  if (stored.tokens.access_token !== refused?.tokens.access_token && !hasExpired(stored)) return stored
  const refreshed = await refresh(target, stored)
  if (refreshed) return refreshed
  const latest = loadCredentials(target.url)
  return latest?.tokens.access_token === refused?.tokens.access_token ? undefined : latest
}

function hasExpired({ tokens, issuedAt }: Credentials): boolean {
  return Date.now() > issuedAt + 1000 * (tokens.expires_in ?? Number.POSITIVE_INFINITY)
}

async function refresh(target: RemoteTarget, stored: Credentials): Promise<Credentials | undefined> {
  const { discovery, tokens } = stored
  const clientInformation = stored.registeredClient ?? configuredClient(target.oauth)
  if (!tokens.refresh_token || !clientInformation) return undefined
  try {
    const fresh = await refreshAuthorization(discovery.authorizationServerUrl, {
      metadata: discovery.authorizationServerMetadata,
      resource: discovery.resourceMetadata?.resource,
      clientInformation,
      refreshToken: tokens.refresh_token,
      fetchFn: (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(REFRESH_TIMEOUT_MS) }),
    })
    const credentials = { ...stored, tokens: fresh, issuedAt: Date.now() }
    saveCredentials(target.url, credentials)
    return credentials
  } catch (error) {
    if (error instanceof OAuthError && error.code !== OAuthErrorCode.ServerError) return undefined
    throw new SluiceError(`its sign-in could not be renewed: ${reasonOf(error)}`, 'LOGIN_REQUIRED')
  }
}
