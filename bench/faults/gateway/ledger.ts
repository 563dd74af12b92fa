import { once } from 'node:events'
import { createRequire } from 'node:module'
import { type AddressInfo, createServer, type Socket } from 'node:net'

const require = createRequire(new URL('../../../apps/cli/', import.meta.url))
const { Server } = require('@modelcontextprotocol/sdk/server/index.js')
const { StdioServerTransport } = require('@modelcontextprotocol/sdk/server/stdio.js')
const { CallToolRequestSchema, ListToolsRequestSchema } = require('@modelcontextprotocol/sdk/types.js')

/** The process that a replica starts as its server. It only passes bytes on, and dies when its socket does. */
const PIPE = `const socket = require('net').connect(+process.argv[1], '127.0.0.1').setNoDelay()
process.stdin.pipe(socket).pipe(process.stdout)
socket.on('error', () => {}).on('close', () => process.kill(process.pid, 'SIGKILL'))`

/** Takes a write. `kill` ends the process of the server that has it. */
type OnWrite = (entry: string, kill: () => void) => Promise<void>

/** An MCP server on the official SDK, which every replica has as a local process, and whose count outlives them all. */
export class Ledger {
  readonly #listener = createServer({ noDelay: true }, (socket) => this.#serve(socket))
  readonly #servers = new Map<Socket, { ping(): Promise<unknown> }>()
  readonly #onWrite: OnWrite

  constructor(onWrite: OnWrite) {
    this.#onWrite = onWrite
  }

  /** Returns the server's entry for a config. */
  async listen(): Promise<{ command: string; args: string[] }> {
    await once(this.#listener.listen(0, '127.0.0.1'), 'listening')
    return { command: process.execPath, args: ['-e', PIPE, String((this.#listener.address() as AddressInfo).port)] }
  }

  /** Resolves once every write that has been sent has arrived or never will. The reply to a ping comes behind them. */
  async drained(): Promise<void> {
    await Promise.allSettled(this.#servers.values().map((server) => server.ping()))
  }

  close(): void {
    this.#listener.close()
    for (const socket of this.#servers.keys()) socket.destroy()
  }

  #serve(socket: Socket): void {
    const server = new Server({ name: 'ledger', version: '1' }, { capabilities: { tools: {} } })
    const tools = [{ name: 'write', inputSchema: { type: 'object' } }]
    server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }))
    server.setRequestHandler(
      CallToolRequestSchema,
      async ({ params }: { params: { arguments: { entry: string } } }) => {
        await this.#onWrite(params.arguments.entry, () => socket.destroy())
        return { content: [{ type: 'text', text: 'written' }] }
      },
    )
    server.oninitialized = () => this.#servers.set(socket, server)
    socket.on('error', () => {})
    socket.on('close', () => {
      this.#servers.delete(socket)
      server.close()
    })
    server.connect(new StdioServerTransport(socket, socket))
  }
}
