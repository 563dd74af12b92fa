import { createRequire } from 'node:module'
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type RequestId,
  Server,
  type Transport,
} from '@modelcontextprotocol/server'
import { createScope, type Scope } from '@sluice/core'
import type { Context } from 'cordis'
import type { Calls } from './calls.ts'
import { Connection, cancelledBy } from './client-call.ts'
import type { Host } from './endpoint.ts'
import { mendArguments } from './lenient-arguments.ts'
import type { Prompts } from './prompts.ts'
import type { ToolList } from './tool-list.ts'

const { version } = createRequire(import.meta.url)('../package.json') as { version: string }

/** Some clients load a server's tools only on demand, and decide by this text. */
export const INSTRUCTIONS =
  "Reaches the user's other MCP servers. Find their tools with search_tools, and call them from a program with run_code."

/** The SDK checks this key, and leaves it out of its own type. */
type Envelope = { [CLIENT_CAPABILITIES_META_KEY]?: ClientCapabilities }

interface Shared {
  ctx: Context
  list: ToolList
  calls: Calls
  prompts: Prompts
}

/** The SDK drops the cancellation of a request that is not under way. */
class ObservedServer extends Server {
  onCancel: ((id: RequestId) => void) | undefined
  /** Hears of the request with which a client begins. */
  onGreeting: (() => void) | undefined

  override connect(transport: Transport): Promise<void> {
    const { onmessage } = transport
    transport.onmessage = (message, extra) => {
      const id = cancelledBy(message)
      if (id !== undefined) this.onCancel?.(id)
      if ('method' in message && ['initialize', 'server/discover'].includes(message.method)) this.onGreeting?.()
      onmessage?.(message, extra)
    }
    return super.connect(transport)
  }
}

/** The MCP server of one client, in either protocol generation. */
export function createServer(
  { ctx, list, calls, prompts }: Shared,
  ...[lifetime, era]: Parameters<Host['createServer']>
): Server {
  // The low-level class, because the tools and their validation belong to the gate.
  const server = new ObservedServer(
    { name: 'sluice', version },
    {
      capabilities: { tools: { listChanged: true }, prompts: { listChanged: true }, completions: {} },
      instructions: INSTRUCTIONS,
    },
  )
  const underWay = new Set<Promise<unknown>>()
  /** It owns the client's `repl` variables, and its own copies of servers. */
  let scope: Scope | undefined
  const caller = (): Context => (scope ??= createScope(ctx, { name: 'client' })).ctx
  const connection = lifetime === 'connection' ? new Connection() : undefined

  const keepScopeFor = (work: Promise<unknown>): void => {
    const settled: Promise<unknown> = Promise.allSettled([work]).then(() => underWay.delete(settled))
    underWay.add(settled)
  }

  server.setRequestHandler('tools/list', async () => ({
    tools: await list.current(connection),
  }))
  server.setRequestHandler('tools/call', ({ params }, { mcpReq, http }) => {
    const { name } = params
    const args = mendArguments(name, params.arguments ?? {})
    const declared = (mcpReq.envelope as Envelope | undefined)?.[CLIENT_CAPABILITIES_META_KEY]
    const capabilities = era === 'modern' ? declared : server.getClientCapabilities()
    const shows = { canElicit: showsForms(capabilities), canOpenLinks: capabilities?.elicitation?.url !== undefined }
    const client = { caller: caller(), era, ...shows, connection, dropped: http?.req?.signal, keepScopeFor }
    const result = calls.call({ name, arguments: args, request: mcpReq, ...client })
    keepScopeFor(result)
    return result
  })
  prompts.serve(server, caller)
  if (!connection) server.onGreeting = () => list.noteStatelessClient()
  server.onCancel = (id) => connection?.cancelled(id)
  server.onclose = () => void Promise.allSettled(underWay).then(() => scope?.dispose())
  return server
}

/** A client that names no mode has forms. */
function showsForms({ elicitation }: ClientCapabilities = {}): boolean {
  return elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined)
}
