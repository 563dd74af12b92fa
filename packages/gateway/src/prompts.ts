import {
  type CompleteResult,
  type GetPromptResult,
  ProtocolError,
  ProtocolErrorCode,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server'
import { type JsonObject, scopeOf } from '@sluice/core'
import { messageOf, ScopedEvents } from '@sluice/core/internal'
import type { ServedPrompt } from '@sluice/mcp/internal'
import type { User } from '@sluice/session'
import type { Context } from 'cordis'

const DEBOUNCE_MS = 100

/** Passes on the prompts of the servers that the gateway's scope can see, as `SERVER.NAME`. */
export class Prompts {
  readonly #ctx: Context
  readonly #events: ScopedEvents
  readonly #listWaitMs: number
  /** What a client was last given, as JSON. */
  #given: string | undefined

  constructor(ctx: Context, listWaitMs: number, notify: () => void) {
    this.#ctx = ctx
    this.#events = new ScopedEvents(ctx)
    this.#listWaitMs = listWaitMs
    let timer: NodeJS.Timeout | undefined
    const check = (): void => {
      timer = undefined
      if (JSON.stringify(this.#visible()) !== this.#given) notify()
    }
    const checkSoon = (): void => void (this.#given !== undefined && (timer ??= setTimeout(check, DEBOUNCE_MS)))
    ctx.on('mcp/prompts-change', checkSoon, { global: true })
    ctx.effect(() => () => clearTimeout(timer))
  }

  /** `caller` gives the context of the client's own scope, and `userOf` the sender of a request. */
  serve(server: Server, caller: () => Context, userOf: (request: ServerContext) => User): void {
    server.setRequestHandler('prompts/list', async (_, request) => {
      await this.#ctx.tools
        .resolve({ user: userOf(request), signal: AbortSignal.timeout(this.#listWaitMs) })
        .catch(() => {})
      const prompts = this.#visible()
      this.#given = JSON.stringify(prompts)
      return { prompts: prompts.map(({ listed }) => listed) }
    })
    server.setRequestHandler('prompts/get', async ({ params }, request) => {
      const [user, { signal }] = [userOf(request), request.mcpReq]
      const prompt = await this.#find(params.name, user, signal)
      const result = await prompt.get({ arguments: params.arguments ?? {} }, caller(), signal).catch(passOn)
      return { description: result.description, messages: result.messages } as GetPromptResult
    })
    server.setRequestHandler('completion/complete', async ({ params }, request) => {
      const [user, { signal }] = [userOf(request), request.mcpReq]
      const { ref, argument, context = {} } = params
      const prompt = ref.type === 'ref/prompt' ? await this.#find(ref.name, user, signal) : undefined
      const result = await prompt?.complete?.({ argument, context } as JsonObject, caller(), signal).catch(passOn)
      return { completion: result?.completion ?? { values: [] } } as CompleteResult
    })
  }

  #visible(): ServedPrompt[] {
    const { tools } = this.#ctx
    const all = this.#events.listeners('mcp/prompts', scopeOf(this.#ctx)).flatMap((list) => list())
    return all
      .filter(({ listed }) => tools.permits(listed.name))
      .sort((a, b) => (a.listed.name < b.listed.name ? -1 : 1))
  }

  async #find(name: string, user: User, signal: AbortSignal): Promise<ServedPrompt> {
    await this.#ctx.tools.resolve({ user, signal })
    const prompt = this.#visible().find(({ listed }) => listed.name === name)
    if (prompt) return prompt
    const message = `Unknown prompt: ${name.slice(0, 200)}. Take a name from prompts/list.`
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, message)
  }
}

function passOn(error: unknown): never {
  const { rpcCode = ProtocolErrorCode.InternalError, data } = error as { rpcCode?: number; data?: unknown }
  throw new ProtocolError(rpcCode, messageOf(error), data)
}
