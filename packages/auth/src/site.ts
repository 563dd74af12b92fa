import { SluiceError } from '@sluice/core'
import type { User } from '@sluice/session'
import { type Context, Service } from 'cordis'
import type { AuthConfig } from './config.ts'

declare module 'cordis' {
  interface Context {
    site: Site
  }
}

/** Who made a request. */
export interface Visitor {
  /** With no sign-in, or with the shared `SLUICE_TOKEN`, the local user. */
  readonly user: User
  /** The key that their runs are stored under. It is `accountOf(user)`, except that a shared token has its own. */
  readonly account: string
  /** They are in a group of `auth.admins`. With no `auth` in the config, everyone who is let in is an admin. */
  readonly isAdmin: boolean
  /** What their new runs get: that of their group in `auth.presets`, or else the gateway's own. */
  readonly preset: string | undefined
}

/** What a route can learn about one request. */
export interface Visit {
  /** The origin that the client used. Behind a proxy, `request.url` does not say. */
  readonly origin: string
  /**
   * Who sent the request, by its bearer token or its browser cookie. If that is not known, gives the response to send:
   * - for a browser that opens a page, a redirect to sign-in, which leads back to this URL;
   * - 401 for any other request, and 503 while the issuer is down;
   * - 403 if a page of another origin sent anything but GET or HEAD. So a GET must change nothing.
   *
   * Errors are JSON: `{ error: message }`. A page can link to `/auth/sign-in?next=PATH`, and POST to `/auth/sign-out`.
   */
  identify(): Promise<Visitor | Response>
}

/** If it throws, the error is logged and the client gets a bare 500. */
export type Route = (request: Request, visit: Visit) => Response | Promise<Response>

/**
 * What an HTTP gateway serves beside `/mcp`. Every Sluice has this service, whether or not it is being served.
 *
 *     ctx.site.route('/hello', async (request, visit) => {
 *       const visitor = await visit.identify()
 *       return visitor instanceof Response ? visitor : Response.json({ hello: visitor.user.id })
 *     })
 */
export class Site extends Service {
  /** The config's `auth`, with its variables not filled in. */
  readonly auth: AuthConfig | undefined
  private readonly routes = new Map<string, Route>()
  private readonly urls = new Set<URL>()

  constructor(ctx: Context, config: { auth?: AuthConfig | undefined } = {}) {
    super(ctx, 'site')
    this.auth = config.auth
  }

  /**
   * Where people reach the gateway, for links: `new URL('/ui', ctx.site.url)`. It is `auth.url`, the origin of
   * `auth.oidc.audience`, or the address that is bound. There is none unless an HTTP gateway is mounted.
   */
  get url(): URL | undefined {
    return this.urls.values().next().value
  }

  /**
   * Serves `path` and everything below it, for as long as the calling context lives. The longest path wins. Requests
   * have passed the check of Host and Origin, but need no sign-in unless the route calls `identify`. Their URL is
   * whole, and their body is unread, so the route must limit its size. `/mcp` and `/auth` are taken.
   */
  route(path: `/${string}`, route: Route): () => void {
    const prefix = path.replace(/\/$/, '')
    return this.ctx.effect(() => {
      if (this.routes.has(prefix)) throw new SluiceError(`Another plugin already serves ${path}.`, 'BAD_USAGE')
      this.routes.set(prefix, route)
      return () => this.routes.delete(prefix)
    })
  }

  /** For the gateway. */
  routeFor(pathname: string): Route | undefined {
    const prefixes = [...this.routes.keys()].filter((prefix) => `${pathname}/`.startsWith(`${prefix}/`))
    const [longest] = prefixes.sort((a, b) => b.length - a.length)
    return longest === undefined ? undefined : this.routes.get(longest)
  }

  /** For the gateway: sets `url` for as long as the calling context lives. */
  announce(url: URL): void {
    this.ctx.effect(() => {
      this.urls.add(url)
      return () => this.urls.delete(url)
    })
  }
}
