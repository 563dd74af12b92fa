// The least MCP server, so that a call's time is the pipe's. Its one tool returns `size` characters.
import { createInterface } from 'node:readline'

interface Params {
  protocolVersion: string
  arguments: { size?: number }
}

const read = {
  name: 'read',
  description: 'Reads a record.',
  inputSchema: { type: 'object', properties: { id: { type: 'string' }, size: { type: 'number' } } },
  annotations: { readOnlyHint: true },
}

const METHODS: Record<string, (params: Params) => object> = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'shop', version: '1' },
  }),
  'tools/list': () => ({ tools: [read] }),
  'tools/call': ({ arguments: { size = 10 } }) => ({ content: [{ type: 'text', text: 'x'.repeat(size) }] }),
}

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line)
  if (id === undefined) return
  const result = METHODS[method]?.(params)
  const answer = result ? { result } : { error: { code: -32601, message: 'Method not found' } }
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, ...answer })}\n`)
})
