import { SluiceError } from '@sluice/core'
import { isJsonObject } from '@sluice/core/internal'
import {
  boundedBody,
  proxiedFetch,
  reasonOf,
  removeTokenFile,
  type SignInService,
  storedTokens,
} from '@sluice/upstream/internal'
import type { Endpoints } from '@sluice/upstream/internal/sign-in'
import { z } from 'zod'
import { Api } from './api.ts'
import { ApiConfig } from './config.ts'
import type { Scheme } from './description/model.ts'
import { base64, describe, resolveTarget, Secrets, webAddress } from './target.ts'

const LOGIN_MINUTES = 5
const TOKEN_TIMEOUT_MS = 15_000
/** A token is replaced this long before it ends, so that it does not end on the way. */
const EXPIRY_MARGIN_MS = 10_000
const MAX_ANSWER_BYTES = 2 ** 20

type OAuthScheme = Extract<Scheme, { kind: 'oauth' }>

export interface Tokens {
  current(): string | undefined | Promise<string>
  /** Another in place of one that was refused, if there is a way to get one. */
  replace(refused: string | undefined): Promise<string | undefined>
}

/** The tokens of a person's sign-in if there is one, and else those that the configured client gets for itself. */
export function tokensOf(api: Api): Tokens {
  const { oauth, secrets } = api.target
  const signedIn = storedTokens({ url: api.home, oauth }, secrets)
  const own = clientTokens(api)
  if (!own) return signedIn
  return {
    current: () => signedIn.current() ?? own.current(),
    // A sign-in that has ended must not turn into the client's own, wider, rights.
    replace: (refused) => (signedIn.current() ? signedIn : own).replace(refused),
  }
}

/** The tokens that the configured client gets for itself, if it can. */
export function clientTokens(api: Api): Tokens | undefined {
  const { oauth } = api.target
  const hasFlow = oauth.tokenUrl
    ? !oauth.authorizationUrl
    : schemesOf(api).some((scheme) => scheme.tokenUrl || scheme.discoveryUrl)
  if (!oauth.clientId || !oauth.clientSecret || !hasFlow) return undefined

  let granted: Promise<Grant> | undefined
  /** Calls that were refused together share one new token. */
  const ownToken = async (refused?: string): Promise<string> => {
    const earlier = granted
    const grant = await earlier?.catch(() => undefined)
    if (grant && grant.token !== refused && Date.now() < grant.endsAt) return grant.token
    if (!granted || granted === earlier) granted = requestToken(api)
    return (await granted).token
  }
  return { current: () => ownToken(), replace: ownToken }
}

export function offersSignIn(api: Api): boolean {
  return (
    Boolean(api.target.oauth.authorizationUrl) || schemesOf(api).some((scheme) => scheme.signIn || scheme.discoveryUrl)
  )
}

interface Grant {
  token: string
  endsAt: number
}

/** The client credentials grant (RFC 6749, section 4.4). */
async function requestToken(api: Api): Promise<Grant> {
  const { oauth, secrets } = api.target
  const { clientId = '', clientSecret = '', scopes } = oauth
  const signal = AbortSignal.timeout(TOKEN_TIMEOUT_MS)
  try {
    const described = schemesOf(api).find((scheme) => scheme.tokenUrl)?.tokenUrl
    const url = tokenUrlOf(api, oauth.tokenUrl ?? described ?? (await discover(api, signal))?.token_endpoint)
    const ask = (headers: Record<string, string>, fields: object = {}): Promise<Response> => {
      const body = new URLSearchParams({
        grant_type: 'client_credentials',
        ...(scopes && { scope: scopes }),
        ...fields,
      })
      return proxiedFetch(url, {
        method: 'POST',
        headers: { accept: 'application/json', ...headers },
        body,
        redirect: 'manual',
        signal,
      })
    }
    const basic = base64([clientId, clientSecret].map(encodeURIComponent).join(':'))
    secrets.add('clientSecret', basic)
    let response = await ask({ authorization: `Basic ${basic}` })
    // Every server must take the header, but some only look in the body.
    if ([400, 401].includes(response.status)) {
      await response.body?.cancel()
      response = await ask({}, { client_id: clientId, client_secret: clientSecret })
    }
    const { access_token: token, expires_in: seconds, error } = await fieldsOf(response)
    if (!response.ok || !token)
      throw new Error(`HTTP ${response.status} ${error ?? 'with no token'}. Check oauth in its config`)
    secrets.add('access token', token)
    return { token, endsAt: Date.now() + 1000 * (Number(seconds) || Number.POSITIVE_INFINITY) - EXPIRY_MARGIN_MS }
  } catch (error) {
    throw new SluiceError(`it gave no OAuth token: ${reasonOf(error)}`, 'LOGIN_REQUIRED')
  }
}

export interface LoginOptions {
  /** What the entry's paths are relative to. */
  folder: string
  openUrl(url: URL): unknown
  signal: AbortSignal
}

/** Signs a person in with OAuth, and stores the tokens for every later call to the API's address. */
export async function login(name: string, entry: unknown, options: LoginOptions): Promise<void> {
  const secrets = new Secrets()
  const deadline = AbortSignal.timeout(LOGIN_MINUTES * 60_000)
  const signal = AbortSignal.any([deadline, options.signal])
  try {
    const { remote, locate } = signInOf(await readApi(entry, options.folder, secrets, signal))
    const { signIn } = await import('@sluice/upstream/internal/sign-in')
    await signIn({ remote, ...(await locate(signal)) }, options.openUrl, signal)
  } catch (error) {
    const reason = deadline.aborted ? `it was not finished within ${LOGIN_MINUTES} minutes.` : reasonOf(error)
    throw new SluiceError(secrets.inMessages.printable(`Could not sign in to API "${name}": ${reason}`), 'LOGIN_FAILED')
  }
}

/** Removes the tokens that `login` stored. Returns whether there were any. */
export async function logout(name: string, entry: unknown, options: Omit<LoginOptions, 'openUrl'>): Promise<boolean> {
  const secrets = new Secrets()
  try {
    return await removeTokenFile((await readApi(entry, options.folder, secrets, options.signal)).home)
  } catch (error) {
    const message = `Could not sign out of API "${name}": ${reasonOf(error)}`
    throw new SluiceError(secrets.inMessages.printable(message), 'LOGOUT_FAILED')
  }
}

async function readApi(entry: unknown, folder: string, secrets: Secrets, signal: AbortSignal): Promise<Api> {
  const { data, error } = ApiConfig.safeParse(entry)
  if (!data) throw new Error(`its entry is not valid:\n${z.prettifyError(error)}`)
  const target = resolveTarget(data, folder, secrets)
  const { description, problem } = await describe(target, signal)
  if (!description) throw new Error(`its description cannot be read: ${problem}`)
  return new Api(target, description)
}

export function signInOf(api: Api): SignInService {
  return {
    remote: { url: api.home, oauth: api.target.oauth },
    locate: async (signal) => ({ endpoints: await endpointsOf(api, signal) }),
  }
}

async function endpointsOf(api: Api, signal: AbortSignal): Promise<Endpoints> {
  const { oauth } = api.target
  if (!offersSignIn(api)) {
    throw new Error(
      'its description names no sign-in. Set oauth.authorizationUrl and oauth.tokenUrl, or give it a key under headers',
    )
  }
  const described = schemesOf(api).find((scheme) => scheme.signIn)?.signIn
  const discovered = described || oauth.authorizationUrl ? undefined : await discover(api, signal)
  if (!oauth.clientId && !discovered?.registration_endpoint) {
    throw new Error(
      'it needs a client. Register one, and set oauth.clientId. Its redirect is http://localhost:PORT/callback for `sluice login`, with PORT in oauth.callbackPort, and /connect/NAME/callback on a gateway',
    )
  }
  const page = oauth.authorizationUrl ?? described?.authorizationUrl ?? discovered?.authorization_endpoint
  return {
    issuer: discovered?.issuer,
    registration_endpoint: discovered?.registration_endpoint,
    authorization_endpoint: webAddress(page ?? '', 'authorizationUrl', api.home).href,
    token_endpoint: tokenUrlOf(api, oauth.tokenUrl ?? described?.tokenUrl ?? discovered?.token_endpoint).href,
  }
}

function schemesOf({ description }: Api): OAuthScheme[] {
  return Object.values(description.schemes).filter((scheme) => scheme.kind === 'oauth')
}

/** The client's secret goes there. So a description from the web may only name the API's own origin. */
function tokenUrlOf({ target: { spec, oauth }, home }: Api, address: string | undefined): URL {
  if (!address) throw new Error('it names no token URL. Set oauth.tokenUrl')
  const url = webAddress(address, 'tokenUrl', home)
  if (!oauth.tokenUrl && spec.protocol !== 'file:' && url.origin !== home.origin) {
    throw new Error(`its description names a token URL on another host. To trust it, set oauth.tokenUrl to ${url}`)
  }
  if (
    url.protocol !== 'https:' &&
    !['localhost', '127.0.0.1', '[::1]'].includes(url.hostname) &&
    url.origin !== home.origin
  ) {
    throw new Error('its token URL is not an https URL')
  }
  return url
}

/** The settings of an OpenID Connect provider. */
async function discover(api: Api, signal: AbortSignal): Promise<Record<string, string | undefined> | undefined> {
  const address = schemesOf(api).find((scheme) => scheme.discoveryUrl)?.discoveryUrl
  if (!address) return undefined
  const url = webAddress(address, 'openIdConnectUrl', api.home)
  if (api.target.spec.protocol !== 'file:' && url.origin !== api.home.origin) {
    throw new Error(
      `its description names a provider on another host. Set oauth.tokenUrl and oauth.authorizationUrl as ${url} gives them`,
    )
  }
  return fieldsOf(await proxiedFetch(url, { signal, redirect: 'manual' }))
}

async function fieldsOf(response: Response): Promise<Record<string, string | undefined>> {
  const answer: unknown = await boundedBody(response, MAX_ANSWER_BYTES, 'its answer is too large')
    .json()
    .catch(() => {})
  const fields = Object.entries(isJsonObject(answer) ? answer : {}).filter(([, value]) => typeof value !== 'object')
  return Object.fromEntries(fields.map(([name, value]) => [name, String(value)]))
}
