import {
  type CompleteResult,
  type GetPromptResult,
  ProtocolError,
  ProtocolErrorCode,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server'
import type { Visitor } from '@sluice/auth/internal'
import { type JsonObject, scopeOf } from '@sluice/core'
import { messageOf, Recent, ScopedEvents } from '@sluice/core/internal'
import type { ServedPrompt } from '@sluice/mcp/internal'
import type { User } from '@sluice/session'
import type { Context } from 'cordis'

const DEBOUNCE_MS = 100
const MAX_USERS = 1000

/** Passes on the prompts of the servers that the gateway's scope can see, as `SERVER.NAME`. */
export class Prompts {
  readonly #ctx: Context
  readonly #events: ScopedEvents
  readonly #listWaitMs: number
  /** What each user's client was last given, as JSON. */
  readonly #given = new Recent<string, { visitor: Visitor; text: string }>(MAX_USERS)

  constructor(ctx: Context, listWaitMs: number, notify: (visitor: Visitor) => void) {
    this.#ctx = ctx
    this.#events = new ScopedEvents(ctx)
    this.#listWaitMs = listWaitMs
    let timer: NodeJS.Timeout | undefined
    const check = (): void => {
      timer = undefined
      for (const { visitor, text } of this.#given.values())
        if (JSON.stringify(this.#visible(visitor.user)) !== text) notify(visitor)
    }
    const checkSoon = (): void => void (timer ??= setTimeout(check, DEBOUNCE_MS))
    ctx.on('mcp/prompts-change', checkSoon, { global: true })
    ctx.effect(() => () => clearTimeout(timer))
  }

  /** `caller` gives the context of the client's own scope, and `senderOf` says who sent a request. */
  serve(server: Server, caller: () => Context, senderOf: (request: ServerContext) => Visitor): void {
    server.setRequestHandler('prompts/list', async (_, request) => {
      const visitor = senderOf(request)
      const { user, account } = visitor
      await this.#ctx.tools.resolve({ user, signal: AbortSignal.timeout(this.#listWaitMs) }).catch(() => {})
      const prompts = this.#visible(user)
      const given = this.#given.obtain(account, () => ({ visitor, text: '' }))
      given.text = JSON.stringify(prompts)
      return { prompts: prompts.map(({ listed }) => listed) }
    })
    server.setRequestHandler('prompts/get', async ({ params }, request) => {
      const [user, { signal }] = [senderOf(request).user, request.mcpReq]
      const prompt = await this.#find(params.name, user, signal)
      const result = await prompt.get({ arguments: params.arguments ?? {} }, caller(), signal).catch(passOn)
      return { description: result.description, messages: result.messages } as GetPromptResult
    })
    server.setRequestHandler('completion/complete', async ({ params }, request) => {
      const [user, { signal }] = [senderOf(request).user, request.mcpReq]
      const { ref, argument, context = {} } = params
      const prompt = ref.type === 'ref/prompt' ? await this.#find(ref.name, user, signal) : undefined
      const result = await prompt?.complete?.({ argument, context } as JsonObject, caller(), signal).catch(passOn)
      return { completion: result?.completion ?? { values: [] } } as CompleteResult
    })
  }

  #visible(user: User): ServedPrompt[] {
    const { tools } = this.#ctx
    const all = this.#events.listeners('mcp/prompts', scopeOf(this.#ctx)).flatMap((list) => list(user))
    return all
      .filter(({ listed }) => tools.permits(listed.name))
      .sort((a, b) => (a.listed.name < b.listed.name ? -1 : 1))
  }

  async #find(name: string, user: User, signal: AbortSignal): Promise<ServedPrompt> {
    await this.#ctx.tools.resolve({ user, signal })
    const prompt = this.#visible(user).find(({ listed }) => listed.name === name)
    if (prompt) return prompt
    const message = `Unknown prompt: ${name.slice(0, 200)}. Take a name from prompts/list.`
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, message)
  }
}

function passOn(error: unknown): never {
  const { rpcCode = ProtocolErrorCode.InternalError, data } = error as { rpcCode?: number; data?: unknown }
  throw new ProtocolError(rpcCode, messageOf(error), data)
}
