import * as v2 from '@modelcontextprotocol/client'
import { StdioClientTransport as Stdio2 } from '@modelcontextprotocol/client/stdio'
import { Client as Client1 } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport as Stdio1 } from '@modelcontextprotocol/sdk/client/stdio.js'
import { StreamableHTTPClientTransport as Http1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js'

export const INFO = { name: 'test', version: '1' }
const sdk2 = (mode) => ({
  create: (capabilities = {}) => new v2.Client(INFO, { versionNegotiation: { mode }, capabilities }),
  elicit: 'elicitation/create',
  Stdio: Stdio2,
  Http: v2.StreamableHTTPClientTransport,
  call: (client, params, options) => client.callTool(params, options),
})
export const SDKS = {
  '1.x': {
    create: (capabilities = {}) => new Client1(INFO, { capabilities }),
    elicit: ElicitRequestSchema,
    Stdio: Stdio1,
    Http: Http1,
    call: (client, params, options) => client.callTool(params, undefined, options),
  },
  '2.x': sdk2('legacy'),
  '2.x on 2026-07-28': sdk2({ pin: '2026-07-28' }),
}

export const SDKS_AND_TRANSPORTS = Object.keys(SDKS).flatMap((sdk) =>
  ['stdio', 'HTTP'].map((transport) => [sdk, transport]),
)
