import { once } from 'node:events'
import { createServer } from 'node:http'
import { createRequire } from 'node:module'
import type { AddressInfo } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'

const require = createRequire(new URL('../../apps/cli/', import.meta.url))
const { Server } = require('@modelcontextprotocol/sdk/server/index.js')
const { StreamableHTTPServerTransport } = require('@modelcontextprotocol/sdk/server/streamableHttp.js')
const { CallToolRequestSchema, ListToolsRequestSchema } = require('@modelcontextprotocol/sdk/types.js')

const inputSchema = { type: 'object' }
const TOOLS = [
  { name: 'read', inputSchema, annotations: { readOnlyHint: true } },
  { name: 'write', inputSchema },
  { name: 'guarded', inputSchema },
]

export type Moment = 'read' | 'before write' | 'after write'

/** An MCP server on loopback, built on the official SDK. It outlives its clients, and counts the writes that it does. */
export class Ledger {
  /** For each key, the token of every write to it. */
  readonly writes = new Map<string, unknown[]>()
  /** Hears of each call. Returning `drop` before a write loses it, as a network would. */
  onMoment: (moment: Moment, key: string) => 'drop' | undefined | Promise<undefined> = () => undefined
  #calls = 0
  #connections = 0

  readonly #http = createServer(async (request, response) => {
    if (request.method !== 'POST') return void response.writeHead(405).end()
    const server = new Server({ name: 'ledger', version: '1' }, { capabilities: { tools: {} } })
    server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: TOOLS }))
    server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
      this.#calls++
      return this.#call(params.name, params.arguments).finally(() => this.#calls--)
    })
    const transport = new StreamableHTTPServerTransport({ enableJsonResponse: true })
    response.on('close', () => server.close())
    await server.connect(transport)
    await transport.handleRequest(request, response)
  }).on('connection', (socket) => {
    this.#connections++
    socket.on('close', () => this.#connections--)
  })

  /** Returns the server's URL. */
  async listen(): Promise<string> {
    await once(this.#http.listen(0, '127.0.0.1'), 'listening')
    return `http://127.0.0.1:${(this.#http.address() as AddressInfo).port}/mcp`
  }

  /** Resolves once nothing that a dead client sent can still take effect. */
  async drained(): Promise<void> {
    do await sleep(5)
    while (this.#calls || this.#connections)
  }

  close(): void {
    this.#http.close().closeAllConnections()
  }

  async #call(name: string, { key, token }: { key: string; token: unknown }): Promise<object> {
    const moment = name === 'read' ? 'read' : 'before write'
    if ((await this.onMoment(moment, key)) === 'drop') throw new Error('dropped')
    if (name !== 'read') {
      this.writes.set(key, [...(this.writes.get(key) ?? []), token])
      await this.onMoment('after write', key)
    }
    await sleep(1)
    return { content: [], structuredContent: { key } }
  }
}
