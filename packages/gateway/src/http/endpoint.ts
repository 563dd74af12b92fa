import { once } from 'node:events'
import { createServer, type Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { getRequestListener } from '@hono/node-server'
import { SluiceError } from '@sluice/core'
import { codeOf, messageOf } from '@sluice/core/internal'
import { type Endpoint, MAX_MESSAGE_BYTES } from '../endpoint.ts'
import { holderOf } from '../runs/owner.ts'
import { createGuard, type GuardOptions, toHostname } from './guard.ts'
import { refusal } from './refusal.ts'
import { createRouter, type Router, type RouterLimits } from './router.ts'

const PATH = '/mcp'
/** Room for a stream, a run and a spare for each session, and for stateless clients besides. */
const CONNECTIONS_PER_SESSION = 4
/** On closing, how long answers that are on their way get to leave. */
const FLUSH_MS = 500
const MIN_CONNECTIONS = 1024

export interface HttpOptions extends Partial<GuardOptions>, Partial<RouterLimits> {
  /** With 0, any free port. */
  port: number
}

export interface HttpEndpoint extends Endpoint {
  readonly url: URL
}

/** Listens for any number of clients, over streamable HTTP. */
export async function httpEndpoint(options: HttpOptions): Promise<HttpEndpoint> {
  const { port, host = '127.0.0.1', token, allowedHosts } = options
  const { maxMessageBytes = MAX_MESSAGE_BYTES, maxSessions = 256, idleMs = 30 * 60_000 } = options
  const guard = createGuard({ host, token, allowedHosts })
  const user = token ? await holderOf(token) : undefined
  const served = Promise.withResolvers<Router>()
  const responses = new Set<Promise<unknown>>()
  let router: Router | undefined

  const listener = getRequestListener(
    async (request, { outgoing }) => {
      const ended = new Promise((resolve) => outgoing.once('close', resolve))
      responses.add(ended)
      void ended.then(() => responses.delete(ended))
      const refused = guard(request.headers)
      if (refused) return refused
      if (new URL(request.url).pathname !== PATH) return refusal(404, `There is nothing here. MCP is at ${PATH}.`)
      return (await served.promise).handle(request, ended)
    },
    { overrideGlobalObjects: false },
  )
  const server = createServer(listener)
  server.maxConnections = Math.max(MIN_CONNECTIONS, CONNECTIONS_PER_SESSION * maxSessions)
  await listen(server, host, port)
  const closed = new Promise<void>((resolve) => server.once('close', resolve))

  return {
    url: new URL(`http://${toHostname(host)}:${(server.address() as AddressInfo).port}${PATH}`),
    user,
    closed,
    serve(gateway) {
      server.on('error', (error) => gateway.warn(`The gateway could not accept a connection: ${error.message}`))
      served.resolve((router = createRouter(gateway, { maxMessageBytes, maxSessions, idleMs })))
    },
    notifyToolsChanged: () => router?.notifyToolsChanged(),
    notifyPromptsChanged: () => router?.notifyPromptsChanged(),
    async close() {
      server.close()
      await router?.close()
      await Promise.race([Promise.all(responses), sleep(FLUSH_MS, undefined, { ref: false })])
      server.closeAllConnections()
      await closed
    },
  }
}

async function listen(server: Server, host: string, port: number): Promise<void> {
  try {
    await once(server.listen(port, host), 'listening')
  } catch (error) {
    const causes: Record<string, string> = {
      EADDRINUSE: 'the port is in use. Choose another, or 0 for any free one',
      EACCES: 'this user may not use that port. Choose one above 1023',
      EADDRNOTAVAIL: 'this machine has no such address',
    }
    const cause = causes[codeOf(error) ?? ''] ?? messageOf(error)
    throw new SluiceError(`Cannot listen on ${toHostname(host)}:${port}: ${cause}.`, 'LISTEN_FAILED')
  }
}
