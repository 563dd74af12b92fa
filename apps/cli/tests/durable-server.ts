// An MCP server whose `send` notes its id in sent.txt. A file named `crash-ID` or `hang-ID` makes it do that once.
import { appendFileSync, existsSync, rmSync } from 'node:fs'
import { serveTools } from './plain-server.ts'

const inputSchema = { type: 'object' }
const tools = [
  { name: 'send', inputSchema },
  { name: 'put', inputSchema, annotations: { idempotentHint: true } },
]
const take = (file) => existsSync(file) && (rmSync(file), true)

serveTools(tools, async ({ arguments: args }) => {
  const [crashes, hangs] = [take(`crash-${args.id}`), take(`hang-${args.id}`)]
  appendFileSync('sent.txt', `${args.id}\n`)
  if (crashes) process.exit(1)
  if (hangs) await new Promise(() => {})
  return { content: [], structuredContent: { sent: args.id } }
})
