import type { HttpEndpoint, HttpOptions } from './http/endpoint.ts'

export type { Endpoint } from './endpoint.ts'
export { Gateway, type GatewayOptions, previewGateway } from './plugin.ts'
export { type StdioOptions, stdioEndpoint } from './stdio/endpoint.ts'
export type { HttpEndpoint, HttpOptions }

/** Listens for any number of clients, over streamable HTTP. */
export async function httpEndpoint(options: HttpOptions): Promise<HttpEndpoint> {
  // Only now, because a client that starts a gateway on stdio waits while it loads.
  return (await import('./http/endpoint.ts')).openHttpEndpoint(options)
}
