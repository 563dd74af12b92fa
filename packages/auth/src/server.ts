import { messageOf } from '@sluice/core/internal'
import type { Context } from 'cordis'
import { Authenticator, BAD_TOKEN, type Defaults, loadIssuer } from './authenticator.ts'
import { BrowserSignIn, CROSS_ORIGIN, isCrossOrigin, redirect } from './browser.ts'
import { Refusal } from './refusal.ts'
import { isLoopback, resolveAuth, type Settings } from './settings.ts'
import type { Site, Visitor } from './site.ts'

export { loadIssuer, Refusal, resolveAuth, type Settings }

const METADATA = '/.well-known/oauth-protected-resource'
const PROXY_HEADERS = ['forwarded', 'x-forwarded-for', 'x-forwarded-host', 'x-forwarded-proto']

/** The site as one HTTP gateway serves it: an OAuth resource server (RFC 9728), browser sign-in and plugins' routes. */
export class SiteServer {
  readonly #warn: (message: string) => void
  /** A context that was composed by hand may have none. */
  readonly #site: Site | undefined
  readonly #settings: Settings | undefined
  readonly #mcpPath: string
  readonly #authenticator: Authenticator
  readonly #browser: BrowserSignIn | undefined

  /** `url` is that of MCP, at the address that is bound. Throws if the config's `auth` cannot be used. */
  constructor({ ctx, url, ...defaults }: Defaults & { ctx: Context | undefined; url: URL }) {
    this.#warn = defaults.warn
    this.#site = ctx?.get('site')
    this.#settings = this.#site?.auth && resolveAuth(this.#site.auth, defaults.token)
    this.#mcpPath = url.pathname
    this.#authenticator = new Authenticator(this.#settings, defaults)
    this.#browser = ctx && new BrowserSignIn(this.#authenticator, ctx.sessions.records)
    this.#site?.announce(this.publicUrl ?? new URL(url.origin))
  }

  get hasAuth(): boolean {
    return this.#settings !== undefined
  }

  /** Where the config says that people reach the gateway. */
  get publicUrl(): URL | undefined {
    return this.#settings?.url
  }

  /** Who sent a request, by its bearer token alone. */
  async authenticate(request: Request): Promise<Visitor | Refusal> {
    const token = bearerOf(request)
    try {
      if (this.#authenticator.anyone) return this.#authenticator.anyone
      if (token) return await this.#authenticator.check(token)
      throw new Refusal(401, BAD_TOKEN)
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      if (error.status !== 401) return error
      return new Refusal(401, error.message, { 'WWW-Authenticate': this.#challenge(request, token !== undefined) })
    }
  }

  /** Answers a request for anything but MCP, unless there is nothing at its path. */
  async serve(request: Request): Promise<Response | undefined> {
    const { pathname } = new URL(request.url)
    const origin = this.#originOf(request)
    try {
      if (this.hasAuth && [METADATA, METADATA + this.#mcpPath].includes(pathname)) return this.#metadata(origin)
      if (!this.#authenticator.anyone && pathname.startsWith('/auth/'))
        return await this.#browser?.serve(request, origin)
      return await this.#site?.routeFor(pathname)?.(request, {
        origin,
        identify: () => this.#identify(request, origin),
      })
    } catch (error) {
      // A link may have a secret further along its path.
      this.#warn(`A request under /${pathname.split('/')[1]} failed: ${messageOf(error)}`)
      return toResponse(new Refusal(500, "The request failed. The gateway's log says why."))
    }
  }

  async #identify(request: Request, origin: string): Promise<Visitor | Response> {
    if (!bearerOf(request) || this.#authenticator.anyone) {
      if (isCrossOrigin(request, origin)) return toResponse(new Refusal(403, CROSS_ORIGIN))
      const visitor = this.#authenticator.anyone ?? (await this.#browser?.visitorOf(request, origin))
      if (visitor) return visitor
      if (request.method === 'GET' && request.headers.get('accept')?.includes('text/html')) {
        const { pathname, search } = new URL(request.url)
        return redirect(`/auth/sign-in?${new URLSearchParams({ next: pathname + search })}`)
      }
    }
    const outcome = await this.authenticate(request)
    return outcome instanceof Refusal ? toResponse(outcome) : outcome
  }

  /** The public one, except for a client on this machine that came by no proxy. */
  #originOf({ url, headers }: Request): string {
    const named = new URL(url)
    const isDirect = isLoopback(named) && !PROXY_HEADERS.some((name) => headers.has(name))
    if (this.publicUrl && (!isDirect || this.publicUrl.host === named.host)) return this.publicUrl.origin
    return headers.get('x-forwarded-proto') === 'https' ? `https://${named.host}` : named.origin
  }

  /** RFC 6750 gives no error code to a request that had no token. */
  #challenge(request: Request, hadToken: boolean): string {
    const parameters = this.#settings && {
      error: hadToken && 'invalid_token',
      resource_metadata: this.#originOf(request) + METADATA + this.#mcpPath,
      scope: this.#settings.oidc?.scopes.join(' '),
    }
    const given = Object.entries({ realm: 'sluice', ...parameters }).filter(([, value]) => value)
    return `Bearer ${given.map(([name, value]) => `${name}="${value}"`).join(', ')}`
  }

  #metadata(origin: string): Response {
    const { issuer, audience = '', scopes } = this.#settings?.oidc ?? {}
    // A client asks for a token for `resource`, which must be where it connects. Some issuers map that to another name.
    const isAddress = this.publicUrl && URL.parse(audience)?.origin === this.publicUrl.origin
    return Response.json({
      resource: isAddress ? audience : origin + this.#mcpPath,
      resource_name: 'Sluice',
      authorization_servers: issuer && [issuer],
      scopes_supported: scopes?.length ? scopes : undefined,
      bearer_methods_supported: ['header'],
    })
  }
}

export function bearerOf({ headers }: Request): string | undefined {
  return /^Bearer +(.+)$/i.exec(headers.get('authorization') ?? '')?.[1]
}

function toResponse({ status, message, headers }: Refusal): Response {
  return Response.json({ error: message }, { status, headers })
}
