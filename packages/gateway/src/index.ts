export type { Endpoint } from './endpoint.ts'
export { type HttpEndpoint, type HttpOptions, httpEndpoint } from './http/endpoint.ts'
export { Gateway, type GatewayOptions, previewGateway } from './plugin.ts'
export { type StdioOptions, stdioEndpoint } from './stdio/endpoint.ts'
