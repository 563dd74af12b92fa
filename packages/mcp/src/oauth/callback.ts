import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'

/** Where the browser returns to after a sign-in. */
export interface Redirect {
  url: string
  state: string
  /** The query of the first request that carries `state`. */
  answer: Promise<URLSearchParams>
  close(): void
}

export async function listenForRedirect(fixedPort: number | undefined): Promise<Redirect> {
  const state = randomBytes(32).toString('base64url')
  const { promise: answer, resolve } = Promise.withResolvers<URLSearchParams>()

  const server = createServer((request, response) => {
    const url = URL.parse(request.url ?? '', 'http://127.0.0.1')
    const query = url?.pathname === '/callback' && url.searchParams.get('state') === state && url.searchParams
    response.writeHead(query ? 200 : 400, { 'content-type': 'text/plain', 'cache-control': 'no-store' })
    if (!query) return void response.end('This is not the sign-in that Sluice is waiting for.')
    response.on('close', () => resolve(query)).end('You can close this page and return to Sluice.')
  })
  await once(server.listen(fixedPort ?? 0, '127.0.0.1'), 'listening')

  // Clients with a fixed port are registered under `localhost`, by the convention of other MCP clients.
  const host = fixedPort ? 'localhost' : '127.0.0.1'
  return {
    url: `http://${host}:${(server.address() as AddressInfo).port}/callback`,
    state,
    answer,
    close: () => server.close().closeAllConnections(),
  }
}
