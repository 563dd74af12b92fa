import { hash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { unlink } from 'node:fs/promises'
import { join } from 'node:path'
import type { OAuthClientInformationMixed, OAuthDiscoveryState, OAuthTokens } from '@modelcontextprotocol/client'
import { SluiceError } from '@sluice/core'
import { codeOf, replacePrivateFile, sluiceHome } from '@sluice/core/internal'
import type { User } from '@sluice/session'
import { accountOf } from '@sluice/session/internal'
import { type Fetch, reasonOf } from './fetch.ts'
import { proxiedFetch } from './proxy.ts'
import type { Redactor } from './secrets.ts'
import type { OAuthSettings, Remote } from './settings.ts'
import { keyOf, type Vault } from './vault.ts'

const REFRESH_TIMEOUT_MS = 15_000

type Address = Pick<Remote, 'url' | 'oauth'>

interface Service {
  name: string
  remote: Remote
  redactor: Redactor
  /** By default, the token file of its URL. An entry with its own Authorization header uses none. */
  store?: TokenStore | undefined
}

/**
 * A `fetch` that sends the stored access token. After a 401, which proves that the request was not acted on,
 * it renews the token and tries once more. It never starts a sign-in.
 */
export function authorizedFetch(
  base: Fetch,
  { name, remote, redactor, store = tokenFile(remote.url) }: Service,
): Fetch {
  const hasOwnHeader = hasAuthorization(remote.headers)
  const remedy = hasOwnHeader
    ? 'it refused the Authorization header in its config (HTTP 401).'
    : `it needs a sign-in.${store.isLocal ? ` Run \`sluice login ${name}\`.` : ''}`
  const tokens = hasOwnHeader ? undefined : storedTokens(remote, redactor, store)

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

export function hasAuthorization(headers: object): boolean {
  return Object.keys(headers).some((name) => name.toLowerCase() === 'authorization')
}

interface StoredTokens {
  current(): string | undefined
  /** Another access token in place of one that was refused, if there is a way to get one. */
  replace(refused: string | undefined): Promise<string | undefined>
}

/** The access token that a sign-in to this URL has left. `redactor` is told each token before it is used. */
export function storedTokens(
  remote: Address,
  redactor: Pick<Redactor, 'add'>,
  store = tokenFile(remote.url),
): StoredTokens {
  let credentials = store.opened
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
      renewal ??= renew(remote, store, credentials)
        .then((renewed) => renewed && (credentials = renewed))
        .finally(() => (renewal = undefined))
      return (await renewal) && current()
    },
  }
}

/** Another process may have signed in, signed out or refreshed, before this refresh or during it. */
async function renew(
  remote: Address,
  store: TokenStore,
  refused: Credentials | undefined,
): Promise<Credentials | undefined> {
  const attempt = async (): Promise<Credentials | undefined> => {
    const stored = await store.load()
    if (!stored) return undefined
    if (stored.tokens.access_token !== refused?.tokens.access_token && !hasExpired(stored)) return stored
    const refreshed = await refresh(remote, stored)
    const latest = await store.load()
    if (!refreshed || !latest || latest.signedInAt !== stored.signedInAt)
      return latest?.tokens.access_token === refused?.tokens.access_token ? undefined : latest
    await store.save(refreshed)
    return refreshed
  }
  try {
    return (await store.load()) && (await store.exclusive(attempt))
  } catch (error) {
    throw new SluiceError(`its sign-in could not be renewed: ${reasonOf(error)}`, 'LOGIN_REQUIRED')
  }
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
    return { ...stored, tokens: fresh, issuedAt: Date.now() }
  } catch (error) {
    if (error instanceof OAuthError && error.code !== OAuthErrorCode.ServerError) return undefined
    throw error
  }
}

/** What a sign-in leaves behind. */
export interface Credentials {
  tokens: OAuthTokens
  /** When the tokens were issued, in milliseconds since 1970. */
  issuedAt: number
  /** It stays the same when the tokens are renewed. Older files lack it. */
  signedInAt?: number
  /** The authorization server that issued them. The refresh token goes to no other. */
  discovery: OAuthDiscoveryState
  /** Absent when the config names the client. */
  registeredClient?: OAuthClientInformationMixed
}

/** Where one person's credentials for one service are kept. */
export interface TokenStore {
  /** Whether `sluice login` writes to it. */
  isLocal: boolean
  /** What it held when it was opened. */
  opened: Credentials | undefined
  load(): Promise<Credentials | undefined>
  save(credentials: Credentials): Promise<void>
  /** Keeps other replicas from refreshing meanwhile. A provider that sees one refresh token twice may end the sign-in. */
  exclusive<T>(work: () => Promise<T>): Promise<T>
}

/** Named after the whole URL, so a config that points the same server name elsewhere finds no tokens. */
function fileOf(serverUrl: URL): string {
  return join(sluiceHome(), 'oauth', `${hash('sha256', serverUrl.href)}.json`)
}

/** The local user's sign-in, which shared entries use for everyone. */
export function tokenFile(serverUrl: URL): TokenStore {
  // A missing or damaged file means the same: sign in again.
  const read = (): Credentials | undefined => {
    try {
      const credentials: Credentials = JSON.parse(readFileSync(fileOf(serverUrl), 'utf8'))
      return typeof credentials.tokens.access_token === 'string' ? credentials : undefined
    } catch {
      return undefined
    }
  }
  return {
    isLocal: true,
    opened: read(),
    load: async () => read(),
    save: (credentials) => replacePrivateFile(fileOf(serverUrl), JSON.stringify(credentials)),
    exclusive: (work) => work(),
  }
}

/** Returns whether there was one. */
export async function removeTokenFile(serverUrl: URL): Promise<boolean> {
  try {
    await unlink(fileOf(serverUrl))
    return true
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return false
    throw error
  }
}

/** A user's sign-in to the entry `name`, for as long as that has this URL. */
export async function tokenRecord(vault: Vault, name: string, url: URL, user: User): Promise<TokenStore> {
  const key = keyOf('tokens', name, user.id, accountOf(user), url.href)
  return {
    isLocal: false,
    opened: await vault.find<Credentials>(key),
    load: () => vault.find(key),
    save: (credentials) => vault.put(key, credentials),
    exclusive: (work) => vault.exclusive(key, work),
  }
}

/** Signs out of an entry one user, all who have an id, or everyone. Returns how many sign-ins that ended. */
export function removeTokenRecords(vault: Vault, name: string, who?: User | string): Promise<number> {
  const parts = typeof who === 'object' ? [who.id, accountOf(who)] : who === undefined ? [] : [who]
  return vault.remove(keyOf('tokens', name, ...parts))
}

export function configuredClient({ clientId, clientSecret }: OAuthSettings): OAuthClientInformationMixed | undefined {
  return clientId ? { client_id: clientId, client_secret: clientSecret } : undefined
}
