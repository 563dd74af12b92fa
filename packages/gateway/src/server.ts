import { createRequire } from 'node:module'
import { Server } from '@modelcontextprotocol/server'
import { createScope, type Scope } from '@sluice/core'
import type { Context } from 'cordis'
import type { Calls } from './calls.ts'
import type { Host } from './endpoint.ts'
import type { ToolList } from './tool-list.ts'

const { version } = createRequire(import.meta.url)('../package.json') as { version: string }

/** Some clients load a server's tools only on demand, and decide by this text. */
export const INSTRUCTIONS =
  "Reaches the user's other MCP servers. Find their tools with search_tools, and call them from a program with run_code."

interface Shared {
  ctx: Context
  list: ToolList
  calls: Calls
}

/** The MCP server of one client, in either protocol generation. */
export function createServer({ ctx, list, calls }: Shared, lifetime: Parameters<Host['createServer']>[0]): Server {
  // The low-level class, because the tools and their validation belong to the gate.
  const server = new Server(
    { name: 'sluice', version },
    { capabilities: { tools: { listChanged: true } }, instructions: INSTRUCTIONS },
  )
  const underWay = new Set<Promise<unknown>>()
  /** It owns the client's `repl` variables. */
  let scope: Scope | undefined

  server.setRequestHandler('tools/list', async () => ({
    tools: await list.current({ isStateless: lifetime === 'request' }),
  }))
  server.setRequestHandler('tools/call', ({ params }, { mcpReq }) => {
    scope ??= createScope(ctx, { name: 'client' })
    const result = calls.call(params.name, { arguments: params.arguments ?? {}, caller: scope.ctx, request: mcpReq })
    underWay.add(result)
    return result.finally(() => underWay.delete(result))
  })
  server.onclose = () => void Promise.allSettled(underWay).then(() => scope?.dispose())
  return server
}
