import { createInterface } from 'node:readline'

/** Serves tools on stdio. It does without the SDK, whose loading would be most of what a test costs. */
export function serveTools(tools, call) {
  const serverInfo = { name: 'plain', version: '1' }
  const methods = {
    initialize: () => ({ protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo }),
    'tools/list': () => ({ tools }),
    'tools/call': call,
  }
  createInterface({ input: process.stdin }).on('line', async (line) => {
    const { id, method, params } = JSON.parse(line)
    if (id === undefined) return
    const reply = methods[method]
      ? { result: await methods[method](params) }
      : { error: { code: -32601, message: 'Method not found' } }
    console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }))
  })
}
