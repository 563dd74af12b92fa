import type { ProtocolEra, ServerContext } from '@modelcontextprotocol/server'
import type { Context } from 'cordis'

/** One `tools/call` of a client. */
export interface ClientCall {
  name: string
  arguments: Record<string, unknown>
  /** The context of the client's own scope. */
  caller: Context
  request: ServerContext['mcpReq']
  era: ProtocolEra
  /** Whether the client can show its user a form. */
  canElicit: boolean
}
