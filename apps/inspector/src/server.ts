import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { getRequestListener } from '@hono/node-server'
import { SluiceError } from '@sluice/core'
import { codeOf, messageOf } from '@sluice/core/internal'
import { Hono } from 'hono'
import type { Sluice } from 'sluice'
import { followEdits } from 'sluice/internal'
import { sameOriginOnly } from './guards.ts'
import { createUi, identifyByLink } from './ui.ts'

const HOST = '127.0.0.1'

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
  const ui = createUi(sluice, { base: '', findEdits: followEdits(sluice.ctx) })
  const app = new Hono()
    .use(sameOriginOnly)
    .all('*', ({ req }) => ui.serve(req.raw, () => identifyByLink(req.raw, token)))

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
      await Promise.all([closed, ui.close()])
    },
  }
}
