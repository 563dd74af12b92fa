import { hash, randomBytes } from 'node:crypto'
import type { JsonValue } from '@sluice/core'
import type { User } from '@sluice/session'
import type { Records } from '@sluice/session/store'
import { type Context, Hono } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import { parse, serialize } from 'hono/utils/cookie'
import { type Authenticator, digest } from './authenticator.ts'
import type { CodeFlow } from './code-flow.ts'
import { messagePage, signInPage, signOutPage } from './pages.ts'
import { Refusal } from './refusal.ts'
import type { Visitor } from './site.ts'

const SESSION = { name: 'sluice_session', seconds: 8 * 3600 }
const ATTEMPT = { name: 'sluice_sign_in', seconds: 600 }
const MAX_FORM_BYTES = 16_384
const MAX_NEXT_CHARS = 2000
const HOME = '/ui'

export const CROSS_ORIGIN = 'Pages of other sites may not use the gateway.'

type Cookie = typeof SESSION
type Env = { Bindings: { origin: string } }
/** A user of the issuer, or the holder of a fixed token. The proof is keyed by the cookie, which the store lacks. */
type Stored = { user: User } | { account: string; proof: string }

/** The pages under `/auth`, and the cookie that they give a browser. */
export class BrowserSignIn {
  readonly #authenticator: Authenticator
  readonly #records: Records
  #flow: Promise<CodeFlow> | undefined

  readonly #app = new Hono<Env>()
    .basePath('/auth')
    .use((c, next) => (isCrossOrigin(c.req.raw, c.env.origin) ? messagePage(CROSS_ORIGIN, { status: 403 }) : next()))
    .use(bodyLimit({ maxSize: MAX_FORM_BYTES }))
    .get('/sign-in', (c) => (this.#authenticator.hasFixedTokens ? this.#form(c) : this.#leaveForIssuer(c)))
    .post('/sign-in', (c) => this.#takeToken(c))
    .get('/issuer', (c) => this.#leaveForIssuer(c))
    .get('/callback', (c) => this.#returnFromIssuer(c))
    .get('/sign-out', () => signOutPage())
    .post('/sign-out', (c) => this.#signOut(c))
    .onError((error) => {
      if (error instanceof Refusal) return messagePage(error.message, error)
      throw error
    })

  constructor(authenticator: Authenticator, records: Records) {
    this.#authenticator = authenticator
    this.#records = records
  }

  async serve(request: Request, origin: string): Promise<Response> {
    return this.#app.fetch(request, { origin })
  }

  /** Whom the request's cookie stands for. Presets and admins follow the config as it is now. */
  async visitorOf(request: Request, origin: string): Promise<Visitor | undefined> {
    const secret = readCookie(request, origin, SESSION)
    const [record] = secret ? await this.#records.list(keyOf(secret)) : []
    if (!secret || !record) return undefined
    const stored = record.value as Stored
    if ('user' in stored) return this.#authenticator.returning(stored.user)
    return this.#authenticator.holderBy(stored.account, secret, stored.proof)
  }

  #form(c: Context<Env>, problem?: string): Promise<Response> {
    return signInPage({ next: nextOf(c), hasIssuer: this.#authenticator.issuer !== undefined, problem })
  }

  async #takeToken(c: Context<Env>): Promise<Response> {
    const token = new URLSearchParams(await c.req.text()).get('token')?.trim() ?? ''
    const holder = this.#authenticator.holderOf(token)
    if (!holder) return this.#form(c, 'This gateway does not know that token.')
    return this.#signIn(c, nextOf(c), (secret) => ({ account: holder.account, proof: digest(secret, token) }))
  }

  async #leaveForIssuer(c: Context<Env>, next = nextOf(c), namesGateway = true): Promise<Response> {
    const { origin } = c.env
    const { url, attempt } = await (await this.#codeFlow()).begin(`${origin}/auth/callback`, namesGateway)
    return redirect(url.href, cookie(origin, ATTEMPT, String(new URLSearchParams({ ...attempt, next }))))
  }

  async #returnFromIssuer(c: Context<Env>): Promise<Response> {
    const { origin } = c.env
    const kept = Object.fromEntries(new URLSearchParams(readCookie(c.req.raw, origin, ATTEMPT)))
    const { clientId, state, verifier, resource, next } = kept
    if (!clientId || !state || !verifier || state !== c.req.query('state')) {
      throw new Refusal(400, 'This sign-in took too long, or began in another tab or browser.')
    }
    // An issuer that takes no `resource` (RFC 8707) can still say who this is.
    if (resource && c.req.query('error') === 'invalid_target') return this.#leaveForIssuer(c, localPath(next), false)
    const url = new URL(`/auth/callback${new URL(c.req.url).search}`, origin)
    const user = await (await this.#codeFlow()).finish(url, { clientId, state, verifier, resource })
    return this.#signIn(c, localPath(next), () => ({ user }))
  }

  async #signIn(c: Context<Env>, next: string, stored: (secret: string) => Stored): Promise<Response> {
    const secret = randomBytes(32).toString('base64url')
    await this.#forget(c)
    await this.#records.put(keyOf(secret), stored(secret) as JsonValue, Date.now() + SESSION.seconds * 1000)
    return redirect(next, cookie(c.env.origin, SESSION, secret), cookie(c.env.origin, ATTEMPT, ''))
  }

  async #signOut(c: Context<Env>): Promise<Response> {
    await this.#forget(c)
    return messagePage('You are signed out.', {
      status: 200,
      headers: { 'Set-Cookie': cookie(c.env.origin, SESSION, '') },
    })
  }

  async #forget(c: Context<Env>): Promise<void> {
    const secret = readCookie(c.req.raw, c.env.origin, SESSION)
    if (secret) await this.#records.delete(keyOf(secret))
  }

  #codeFlow(): Promise<CodeFlow> {
    const { issuer } = this.#authenticator
    if (!issuer) throw new Refusal(404, 'This gateway has no identity provider.')
    return (this.#flow ??= import('./code-flow.ts').then(async ({ CodeFlow }) => new CodeFlow(await issuer)))
  }
}

/**
 * Whether another page sent a request that can change something. SameSite lets through one on another port or
 * subdomain. A request with neither header is not a browser's.
 */
export function isCrossOrigin({ method, headers }: Request, origin: string): boolean {
  if (method === 'GET' || method === 'HEAD') return false
  const site = headers.get('sec-fetch-site')
  return site ? site !== 'same-origin' : (headers.get('origin') ?? origin) !== origin
}

export function redirect(location: string, ...cookies: string[]): Response {
  const headers = new Headers({ Location: location, 'Cache-Control': 'no-store' })
  for (const each of cookies) headers.append('Set-Cookie', each)
  return new Response(null, { status: 303, headers })
}

function nextOf(c: Context<Env>): string {
  return localPath(c.req.query('next'))
}

/** Where to go after sign-in. It is read as a browser would read it, and must stay on this site. */
function localPath(next = HOME): string {
  const base = 'http://gateway.invalid'
  const url = URL.parse(next, base)
  const path = url?.href.startsWith(`${base}/`) ? url.href.slice(base.length) : HOME
  return path.startsWith('//') || path.length > MAX_NEXT_CHARS ? HOME : path
}

function keyOf(secret: string): string {
  return `browser/${hash('sha256', secret)}`
}

/** With the prefix, no other subdomain can set it. */
function nameOf(origin: string, { name }: Cookie): string {
  return origin.startsWith('https:') ? `__Host-${name}` : name
}

function readCookie({ headers }: Request, origin: string, kind: Cookie): string | undefined {
  const name = nameOf(origin, kind)
  return parse(headers.get('cookie') ?? '', name)[name]
}

/** An empty value removes it. It is `Lax`, so that a link in a chat message opens signed in. */
function cookie(origin: string, kind: Cookie, value: string): string {
  const [secure, maxAge] = [origin.startsWith('https:'), value ? kind.seconds : 0]
  return serialize(nameOf(origin, kind), value, { path: '/', httpOnly: true, sameSite: 'Lax', secure, maxAge })
}
