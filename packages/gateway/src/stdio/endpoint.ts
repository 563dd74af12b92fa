import type { Readable, Writable } from 'node:stream'
import { INVALID_REQUEST, type Server } from '@modelcontextprotocol/server'
import { type StdioServerHandle, StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio'
import { type Endpoint, MAX_MESSAGE_BYTES, tooLarge } from '../endpoint.ts'
import { BoundedLines } from './bounded-lines.ts'

export interface StdioOptions {
  input: Readable
  /** Nothing else may write to it. */
  output: Writable
  maxMessageBytes?: number
}

/** One client, over a pair of streams. It closes when its input ends. */
export function stdioEndpoint({ input, output, maxMessageBytes = MAX_MESSAGE_BYTES }: StdioOptions): Endpoint {
  const closed = Promise.withResolvers<void>()
  let handle: StdioServerHandle | undefined
  /** The SDK discards the first one if the client probes for one protocol generation and then speaks the other. */
  let latest: Server | undefined

  return {
    closed: closed.promise,

    serve({ createServer, warn }) {
      const lines = new BoundedLines(maxMessageBytes, (id) => {
        const error = { code: INVALID_REQUEST, message: tooLarge(maxMessageBytes) }
        transport.send({ jsonrpc: '2.0', id, error }).catch(() => {})
      })
      const transport = new StdioServerTransport(lines, output, { maxBufferSize: maxMessageBytes + 1 })
      const onerror = ({ name, message }: Error): void =>
        warn(name === 'ZodError' ? 'The client sent a line that is not a JSON-RPC message.' : `MCP: ${message}`)
      handle = serveStdio(({ era }) => (latest = createServer('connection', era)), { transport, onerror })

      const { onclose } = transport
      transport.onclose = () => {
        onclose?.()
        input.unpipe(lines)
        closed.resolve()
      }
      input.on('error', () => lines.end()).pipe(lines)
    },

    notifyToolsChanged() {
      // It fails only if the client has gone.
      latest?.sendToolListChanged().catch(() => {})
    },

    notifyPromptsChanged() {
      latest?.sendPromptListChanged().catch(() => {})
    },

    async close() {
      await handle?.close()
      closed.resolve()
    },
  }
}
