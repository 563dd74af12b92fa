import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { getRequestListener } from '@hono/node-server'
import { serveStatic } from '@hono/node-server/serve-static'
import { SluiceError } from '@sluice/core'
import { codeOf, messageOf } from '@sluice/core/internal'
import { Hono } from 'hono'
import { bearerAuth } from 'hono/bearer-auth'
import type { Sluice } from 'sluice'
import { createApi } from './api.ts'
import { browserRules, sameOriginOnly } from './guards.ts'
import { Inbox } from './inbox.ts'

const HOST = '127.0.0.1'
const PAGE_FOLDER = join(import.meta.dirname, '../dist/page')

export interface InspectorOptions {
  /** By default, any free one. */
  port?: number | undefined
}

export interface Inspector extends AsyncDisposable {
  /** The link to open. Whoever has it can read every run and approve any call. */
  readonly url: string
}

/** Serves the inspector on loopback. Runs that are answered there go on in `sluice`. */
export async function startInspector(sluice: Sluice, options: InspectorOptions = {}): Promise<Inspector> {
  const { port = 0 } = options
  const token = randomBytes(32).toString('base64url')
  const inbox = new Inbox(sluice)
  const app = new Hono()
    .use(browserRules, sameOriginOnly)
    .use('/api/*', bearerAuth({ token }))
    .route('/api', createApi(sluice.ctx, inbox))
    .get('*', serveStatic({ root: PAGE_FOLDER }))

  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }))
  await once(server.listen(port, HOST), 'listening').catch((error: unknown) => {
    const cause = codeOf(error) === 'EADDRINUSE' ? 'the port is in use' : messageOf(error)
    throw new SluiceError(`Cannot listen on ${HOST}:${port}: ${cause}. Choose another port.`, 'LISTEN_FAILED')
  })

  return {
    // A browser sends a fragment to no server, and puts it in no Referer.
    url: `http://${HOST}:${(server.address() as AddressInfo).port}/#token=${token}`,
    async [Symbol.asyncDispose]() {
      const closed = new Promise((resolve) => server.close(resolve))
      server.closeAllConnections()
      await Promise.all([closed, inbox.close()])
    },
  }
}
