// An MCP server whose `send` notes its id in sent.txt. A file named `crash-ID` or `hang-ID` makes it do that once.
import { appendFileSync, existsSync, rmSync } from 'node:fs'
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js'

const inputSchema = { type: 'object' }
const tools = [
  { name: 'send', inputSchema },
  { name: 'put', inputSchema, annotations: { idempotentHint: true } },
]
const take = (file) => existsSync(file) && (rmSync(file), true)

const server = new Server({ name: 'mail', version: '1' }, { capabilities: { tools: {} } })
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }))
server.setRequestHandler(CallToolRequestSchema, async ({ params: { arguments: args } }) => {
  const [crashes, hangs] = [take(`crash-${args.id}`), take(`hang-${args.id}`)]
  appendFileSync('sent.txt', `${args.id}\n`)
  if (crashes) process.exit(1)
  if (hangs) await new Promise(() => {})
  return { content: [], structuredContent: { sent: args.id } }
})
await server.connect(new StdioServerTransport())
