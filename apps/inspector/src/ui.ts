import { hash, timingSafeEqual } from 'node:crypto'
import { join } from 'node:path'
import { serveStatic } from '@hono/node-server/serve-static'
import { LOCAL_USER } from '@sluice/session/internal'
import { Hono } from 'hono'
import type { Sluice } from 'sluice'
import { Access, type Viewer } from './access.ts'
import { createApi, type Env } from './api.ts'
import { browserRules } from './guards.ts'
import { Inbox } from './inbox.ts'

const PAGE_FOLDER = join(import.meta.dirname, '../dist/page')

/** Says who sent a request, or gives the response that refuses it. */
type Identify = () => Viewer | Response | Promise<Viewer | Response>

/** The page and its API, for `sluice ui` and for the gateway alike. */
export interface Ui {
  serve(request: Request, identify: Identify): Promise<Response>
  /** Ends the runs that it resumed, between two writes, and waits until each is recorded. */
  close(): Promise<void>
}

interface UiOptions {
  /** The path that it is served under, with no slash at the end. */
  base: string
  findEdits(): string[]
}

export function createUi(sluice: Sluice, { base, findEdits }: UiOptions): Ui {
  const inbox = new Inbox(sluice)
  const app = new Hono<Env & { Bindings: { identify: Identify } }>()
    .use(browserRules, async (c, next) => {
      await next()
      c.header('Cache-Control', 'no-store')
    })
    .use(`${base}/api/*`, async (c, next) => {
      const viewer = await c.env.identify()
      if (viewer instanceof Response) return viewer
      c.set('access', new Access(sluice.ctx, viewer))
      await next()
    })
    .route(`${base}/api`, createApi(sluice.ctx, inbox, findEdits))
    .get(`${base}/`, async (c, next) => {
      const viewer = await c.env.identify()
      if (!(viewer instanceof Response) || isLinkRefusal(viewer)) return next()
      if (c.req.header('Sec-Fetch-Dest') !== 'document') return viewer
      // A redirect to sign-in would lose the run in the address's fragment. So the page goes there by itself.
      await next()
      c.res = new Response(c.res.body, { status: 401, headers: c.res.headers })
    })
    // The page's own addresses are relative to a folder.
    .get('*', async (c, next) => (c.req.path === base ? c.redirect(`.${base}/`) : next()))
    .get('*', serveStatic({ root: PAGE_FOLDER, rewriteRequestPath: (path) => path.slice(base.length) }))
  return { serve: async (request, identify) => app.fetch(request, { identify }), close: () => inbox.close() }
}

/** By this the page knows to ask for its link, and not for a sign-in. */
const LINK_CHALLENGE = 'Bearer realm="link"'

/** Whoever has the token of the link can do what the command line can. */
export function identifyByLink({ headers }: Request, token: string): Viewer | Response {
  // Digests have one length, so the comparison gives nothing away.
  const [given, expected] = [headers.get('authorization') ?? '', `Bearer ${token}`]
  if (timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', expected, 'buffer'))) {
    return { account: LOCAL_USER, isAdmin: true }
  }
  const message = 'The token is missing or wrong. Open the whole link that Sluice printed.'
  return new Response(message, { status: 401, headers: { 'WWW-Authenticate': LINK_CHALLENGE } })
}

/** A browser sends the link's token only once the page has loaded. */
function isLinkRefusal({ headers }: Response): boolean {
  return headers.get('WWW-Authenticate') === LINK_CHALLENGE
}
