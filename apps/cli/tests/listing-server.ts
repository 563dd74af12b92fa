// An MCP server that lists the tools in a JSON file, and answers each call with the tool's name.
import { readFileSync } from 'node:fs'
import { serveTools } from './plain-server.ts'

const tools = JSON.parse(readFileSync(process.argv[2], 'utf8'))
serveTools(tools, ({ name }) => ({ content: [{ type: 'text', text: name }] }))
