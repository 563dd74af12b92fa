import { createMcpHandler, isLegacyRequest, PARSE_ERROR, readRequestBody } from '@modelcontextprotocol/server'
import { type Host, tooLarge } from '../endpoint.ts'
import { refusal } from './refusal.ts'
import { type SessionLimits, Sessions } from './sessions.ts'

export interface RouterLimits extends SessionLimits {
  maxMessageBytes: number
}

export interface Router {
  handle(request: Request, ended: Promise<unknown>): Promise<Response>
  notifyToolsChanged(): void
  notifyPromptsChanged(): void
  close(): Promise<void>
}

/** Reads a request's body once, and hands it to the protocol generation that it belongs to. */
export function createRouter({ createServer }: Host, { maxMessageBytes, ...limits }: RouterLimits): Router {
  const sessions = new Sessions(() => createServer('connection', 'legacy'), limits)
  const stateless = createMcpHandler(() => createServer('request', 'modern'), {
    legacy: 'reject',
    maxSubscriptions: limits.maxSessions,
    // A stream has keep-alives, and a silent response is cut by proxies and by Node's own `fetch`.
    responseMode: 'sse',
  })

  return {
    async handle(request, ended) {
      let parsedBody: unknown
      if (request.method === 'POST') {
        try {
          const body = await readRequestBody(request, maxMessageBytes)
          if (body.tooLarge) return refusal(413, tooLarge(maxMessageBytes))
          parsedBody = JSON.parse(body.text)
        } catch {
          return refusal(400, 'The body is not JSON. Send one JSON-RPC message.', { code: PARSE_ERROR })
        }
      }
      if (await isLegacyRequest(request, parsedBody)) return sessions.handle({ request, parsedBody, ended })
      return stateless.fetch(request, { parsedBody })
    },

    notifyToolsChanged() {
      sessions.notifyToolsChanged()
      stateless.notify.toolsChanged()
    },

    notifyPromptsChanged() {
      sessions.notifyPromptsChanged()
      stateless.notify.promptsChanged()
    },

    async close() {
      await Promise.all([sessions.close(), stateless.close()])
    },
  }
}
