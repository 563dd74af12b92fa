import { createRequire } from 'node:module'
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type ProtocolEra,
  type RequestId,
  Server,
  type ServerContext,
  type Transport,
} from '@modelcontextprotocol/server'
import type { Visitor } from '@sluice/auth/internal'
import { createScope, type Scope } from '@sluice/core'
import type { Context } from 'cordis'
import type { Calls } from './calls.ts'
import { Connection, cancelledBy } from './client-call.ts'
import { mendArguments } from './lenient-arguments.ts'
import type { Listings } from './listings.ts'
import { visitorIn } from './owner.ts'
import type { Prompts } from './prompts.ts'

const { version } = createRequire(import.meta.url)('../package.json') as { version: string }

/** Some clients load a server's tools only on demand, and decide by this text. */
export const INSTRUCTIONS =
  "Reaches the user's other MCP servers. Find their tools with search_tools, and call them from a program with run_code."

/** The SDK checks this key, and leaves it out of its own type. */
type Envelope = { [CLIENT_CAPABILITIES_META_KEY]?: ClientCapabilities }

/** What the gateway serves under one preset. */
export interface Offer {
  ctx: Context
  listings: Listings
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

/** The MCP server of one client, in either protocol generation. `opener` sent its first request. */
export function createServer(
  { ctx, listings, prompts }: Offer,
  calls: Calls,
  { lifetime, era, opener }: { lifetime: 'connection' | 'request'; era: ProtocolEra; opener: Visitor },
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
  /** The same owner every time, but with the claims of that request's own token. */
  const senderOf = ({ http }: ServerContext): Visitor => visitorIn(http?.authInfo) ?? opener

  const keepScopeFor = (work: Promise<unknown>): void => {
    const settled: Promise<unknown> = Promise.allSettled([work]).then(() => underWay.delete(settled))
    underWay.add(settled)
  }

  server.setRequestHandler('tools/list', async (_, request) => ({
    tools: await listings.give(senderOf(request), connection),
  }))
  server.setRequestHandler('tools/call', ({ params }, request) => {
    const { mcpReq, http } = request
    const { name } = params
    const args = mendArguments(name, params.arguments ?? {})
    const declared = (mcpReq.envelope as Envelope | undefined)?.[CLIENT_CAPABILITIES_META_KEY]
    const capabilities = era === 'modern' ? declared : server.getClientCapabilities()
    const shows = { canElicit: showsForms(capabilities), canOpenLinks: capabilities?.elicitation?.url !== undefined }
    const client = { caller: caller(), era, ...shows, connection, dropped: http?.req?.signal, keepScopeFor }
    const result = calls.call({ name, arguments: args, request: mcpReq, visitor: senderOf(request), ...client })
    keepScopeFor(result)
    return result
  })
  prompts.serve(server, caller, senderOf)
  if (!connection) server.onGreeting = () => listings.noteStatelessClient(opener)
  server.onCancel = (id) => connection?.cancelled(id)
  server.onclose = () => void Promise.allSettled(underWay).then(() => scope?.dispose())
  return server
}

/** A client that names no mode has forms. */
function showsForms({ elicitation }: ClientCapabilities = {}): boolean {
  return elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined)
}
