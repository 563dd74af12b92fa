import { once } from 'node:events'
import { createServer, type Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { getRequestListener } from '@hono/node-server'
import { Refusal, SiteServer } from '@sluice/auth/internal/server'
import { SluiceError } from '@sluice/core'
import { codeOf, messageOf } from '@sluice/core/internal'
import { type Endpoint, type Host, MAX_MESSAGE_BYTES } from '../endpoint.ts'
import { holderOf } from '../owner.ts'
import { checkHostAndOrigin, hostnamesFor, isLoopback, toHostname } from './guard.ts'
import { refusal } from './refusal.ts'
import { Router, type RouterLimits } from './router.ts'
import { refuseScrape } from './scrapes.ts'

const PATH = '/mcp'
/** Room for a stream, a run and a spare for each session, and for stateless clients besides. */
const CONNECTIONS_PER_SESSION = 4
/** On closing, how long answers that are on their way get to leave. */
const FLUSH_MS = 500
const MIN_CONNECTIONS = 1024
/** Each run that waits, or is about to be refused, has a connection. One user's flood must leave some for others. */
const TEAM_CONNECTIONS = 8192

export interface HttpOptions extends Partial<RouterLimits> {
  /** With 0, any free port. */
  port: number
  /** The address to bind. Any but loopback needs `token` or `requireAuth`. */
  host?: string
  /** A bearer token that clients share. Without `auth` in the config, every request must carry it. */
  token?: string | undefined
  /** More names by which clients reach the gateway, such as a proxy's. */
  allowedHosts?: readonly string[] | undefined
  /** The gateway fails to start unless its config has `auth`. */
  requireAuth?: boolean | undefined
  /** A bearer token that opens `/metrics`, and nothing else. */
  metricsToken?: string | undefined
}

export interface HttpEndpoint extends Endpoint {
  readonly url: URL
}

export async function openHttpEndpoint(options: HttpOptions): Promise<HttpEndpoint> {
  const { port, host = '127.0.0.1', token, allowedHosts = [], requireAuth, metricsToken } = options
  const { maxMessageBytes = MAX_MESSAGE_BYTES, maxSessions = 256, idleMs = 30 * 60_000 } = options
  if (!token && !requireAuth && !isLoopback(host)) {
    throw new SluiceError(
      `Whoever can reach ${host} could use your tools, so it needs a bearer token. Set SLUICE_TOKEN, add auth to the config, or bind 127.0.0.1.`,
      'BAD_USAGE',
    )
  }
  const names = hostnamesFor(host, allowedHosts)
  const user = token ? await holderOf(token) : undefined
  const served = Promise.withResolvers<{ site: SiteServer; router: Router; operations: Host['operations'] }>()
  const responses = new Set<Promise<unknown>>()
  let router: Router | undefined

  const listener = getRequestListener(
    async (request, { outgoing }) => {
      const ended = new Promise((resolve) => outgoing.once('close', resolve))
      responses.add(ended)
      void ended.then(() => responses.delete(ended))
      const { site, router, operations } = await served.promise
      const { pathname } = new URL(request.url)
      // A load balancer names whatever address it has for this replica.
      if (operations && pathname === '/healthz') return operations.health()
      const refused = checkHostAndOrigin(request.headers, names)
      if (refused) return refused
      if (operations && pathname === '/metrics')
        return (await refuseScrape(request, site, { token, metricsToken })) ?? operations.metrics()
      if (pathname !== PATH) {
        const page = await site.serve(request)
        // A client that signs in tries several well-known paths first, and moves on only after a 404.
        if (page || site.hasAuth) return page ?? notFound()
      }
      const visitor = await site.authenticate(request)
      if (visitor instanceof Refusal) return refusal(visitor.status, visitor.message, { headers: visitor.headers })
      return pathname === PATH ? router.handle({ request, visitor, ended }) : notFound()
    },
    // A health check over HTTP/1.0 may have no Host.
    { overrideGlobalObjects: false, hostname: 'localhost' },
  )
  const server = createServer(listener)
  server.maxConnections = Math.max(MIN_CONNECTIONS, CONNECTIONS_PER_SESSION * maxSessions)
  await listen(server, host, port)
  const closed = new Promise<void>((resolve) => server.once('close', resolve))

  const url = new URL(`http://${toHostname(host)}:${(server.address() as AddressInfo).port}${PATH}`)

  const endpoint: HttpEndpoint = {
    url,
    user,
    closed,
    serve(gateway) {
      const { ctx, preset, warn } = gateway
      const site = new SiteServer({ ctx, preset, warn, url, token, account: endpoint.user })
      if (requireAuth && !site.hasAuth)
        throw new SluiceError('requireAuth is set, so add auth to the config.', 'BAD_USAGE')
      if (site.publicUrl) names.push(site.publicUrl.hostname)
      server.on('error', (error) => warn(`The gateway could not accept a connection: ${error.message}`))
      if (site.hasAuth) server.maxConnections = Math.max(server.maxConnections, TEAM_CONNECTIONS)
      const share = site.hasAuth ? Math.ceil(maxSessions / 2) : maxSessions
      router = new Router(gateway, { maxMessageBytes, maxSessions, idleMs }, share)
      served.resolve({ site, router, operations: gateway.operations })
    },
    notifyToolsChanged: (owner) => router?.notify('toolsChanged', owner),
    notifyPromptsChanged: (owner) => router?.notify('promptsChanged', owner),
    async close() {
      server.close()
      await router?.close()
      await Promise.race([Promise.all(responses), sleep(FLUSH_MS, undefined, { ref: false })])
      server.closeAllConnections()
      await closed
    },
  }
  return endpoint
}

function notFound(): Response {
  return refusal(404, `There is nothing here. MCP is at ${PATH}.`)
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
