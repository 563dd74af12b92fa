import { randomUUID } from 'node:crypto'
import {
  type CallToolResult,
  type ElicitRequestFormParams,
  type ElicitRequestParams,
  type InputRequiredResult,
  inputRequired,
  ProtocolError,
  ProtocolErrorCode,
} from '@modelcontextprotocol/server'
import type { ElicitationReply, ElicitationRequest } from '@sluice/approval'
import type { JsonObject } from '@sluice/core'
import { isJsonObject, onAbort, printable } from '@sluice/core/internal'
import type { Context } from 'cordis'
import { z } from 'zod'
import type { ClientCall } from './client-call.ts'
import { ownerFor } from './owner.ts'

// A server asks in the middle of a call, which cannot be paused and replayed as a run can. So the run stays alive in
// this process while the person answers, also for a 2026-07-28 client, whose call must end to show a question.

const STATE = 'question:'
const REPLY_WAIT_MS = 600_000
/** The SDK's client gives up on a call after 10 rounds. */
const MAX_ROUNDS = 8
const ASKER = Symbol('asker')

const Reply = z.object({
  action: z.enum(['accept', 'decline', 'cancel']),
  content: z.custom<JsonObject>(isJsonObject).optional().catch(undefined),
})

type Result = CallToolResult | InputRequiredResult
type Asker = (request: ElicitationRequest) => Promise<unknown>
type Open = { params: ElicitRequestParams; settle(reply: unknown): void }

/** Brings the questions of a run's tools to the client that started the run. */
export class Elicitations {
  readonly #askMs: number
  /** By the owner, and the state that their client sends back. That is random. */
  readonly #shown = new Map<string, { relay: Relay; question: Open; expiry: NodeJS.Timeout }>()

  constructor(askMs: number) {
    this.#askMs = askMs
  }

  listenIn(ctx: Context): void {
    ctx.on('approval/elicit', async (request, next) => {
      const ask = (request.agent?.ctx as { [ASKER]?: Asker } | undefined)?.[ASKER]
      return ask ? (Reply.safeParse(await ask(request)).data as ElicitationReply | undefined) : next()
    })
  }

  serve(call: ClientCall, run: (call: ClientCall) => Promise<Result>): Promise<Result> {
    const state = call.request.requestState()
    if (typeof state === 'string' && state.startsWith(STATE))
      return this.#takeReply(ownerFor(call.visitor) + state, call)
    if (!call.canElicit && !call.canOpenLinks) return run(call)
    const withAsker = (ask: (params: ElicitRequestParams, signal: AbortSignal) => Promise<unknown>): Context => {
      const asker: Asker = async (request) => {
        const params = paramsOf(request, call)
        return params && ask(params, request.signal)
      }
      return call.caller.extend({ [ASKER]: asker })
    }
    if (call.era === 'legacy') return run({ ...call, caller: withAsker((...given) => this.#askLive(call, ...given)) })
    const relay: Relay = new Relay(call, (own) => run({ ...own, caller: withAsker((params) => relay.ask(params)) }))
    return this.#nextRound(relay, call)
  }

  #askLive({ request }: ClientCall, params: ElicitRequestParams, unwanted: AbortSignal): Promise<unknown> {
    const options = { signal: AbortSignal.any([request.signal, unwanted]), timeout: this.#askMs }
    return request.send({ method: 'elicitation/create', params }, options).catch(() => undefined)
  }

  async #nextRound(relay: Relay, call: ClientCall): Promise<Result> {
    const question = await relay.nextQuestion(call)
    if (!question) return relay.result
    const requestState = STATE + randomUUID()
    const key = ownerFor(call.visitor) + requestState
    const expiry = setTimeout(() => {
      this.#shown.delete(key)
      relay.abort()
    }, REPLY_WAIT_MS).unref()
    this.#shown.set(key, { relay, question, expiry })
    const { params } = question
    const { message } = params
    const request =
      params.mode === 'url' ? inputRequired.elicitUrl({ message, url: params.url }) : inputRequired.elicit(params)
    return inputRequired({ inputRequests: { question: request }, requestState })
  }

  #takeReply(key: string, call: ClientCall): Promise<Result> {
    const shown = this.#shown.get(key)
    if (!shown) {
      const message =
        'This gateway no longer waits for that reply, or another replica asked. The program has begun, so check what it did before you send it again.'
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, message)
    }
    this.#shown.delete(key)
    clearTimeout(shown.expiry)
    shown.question.settle(call.request.inputResponses?.question)
    return this.#nextRound(shown.relay, call)
  }
}

/** A run that outlives the requests of a 2026-07-28 client. Only a request that waits for it can cancel it. */
class Relay {
  readonly result: Promise<Result>
  readonly #cancel = new AbortController()
  readonly #drop = new AbortController()
  readonly #queue: Open[] = []
  #wake = (): void => {}
  #asked = 0
  #hasEnded = false

  constructor(call: ClientCall, run: (call: ClientCall) => Promise<Result>) {
    const request = { ...call.request, signal: this.#cancel.signal }
    this.result = run({ ...call, request, dropped: call.dropped && this.#drop.signal })
    void Promise.allSettled([this.result]).then(() => {
      this.#hasEnded = true
      this.#wake()
    })
  }

  async ask(params: ElicitRequestParams): Promise<unknown> {
    if (this.#hasEnded || ++this.#asked > MAX_ROUNDS) return undefined
    return new Promise((settle) => {
      this.#queue.push({ params, settle })
      this.#wake()
    })
  }

  /** Gives nothing once there is a result. */
  async nextQuestion({ request, dropped }: ClientCall): Promise<Open | undefined> {
    const unlinks = [onAbort(request.signal, () => this.abort()), dropped && onAbort(dropped, () => this.#drop.abort())]
    if (!this.#hasEnded && !this.#queue.length) await new Promise<void>((resolve) => (this.#wake = resolve))
    for (const unlink of unlinks) unlink?.()
    if (!this.#hasEnded) return this.#queue.shift()
    for (const { settle } of this.#queue.splice(0)) settle(undefined)
    return undefined
  }

  abort(): void {
    this.#cancel.abort(new Error('The client went away.'))
  }
}

/** It says who asks, so that it cannot pass for a question of the gateway's. A client without links shows one as text. */
function paramsOf(
  request: ElicitationRequest,
  { canElicit, canOpenLinks }: ClientCall,
): ElicitRequestParams | undefined {
  const message = printable(`The server of ${request.name} asks:\n\n${request.message}`)
  if (request.mode === 'form') {
    const requestedSchema = request.requestedSchema as ElicitRequestFormParams['requestedSchema']
    return canElicit ? { message, requestedSchema } : undefined
  }
  if (canOpenLinks) return { mode: 'url', message, url: request.url, elicitationId: randomUUID() }
  const withLink = `${message}\n\nOpen this page yourself, and then accept: ${new URL(request.url).href}`
  return { message: withLink, requestedSchema: { type: 'object', properties: {} } }
}
