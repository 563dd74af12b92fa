import { createRequire } from 'node:module'
import { setTimeout as sleep } from 'node:timers/promises'
import {
  Client,
  type ClientCapabilities,
  type ElicitRequest,
  type ElicitResult,
  InsufficientScopeError,
  METHOD_NOT_FOUND,
  ProtocolError,
  ProtocolErrorCode,
  RELATED_TASK_META_KEY,
  SdkHttpError,
} from '@modelcontextprotocol/client'
import { type JsonObject, type JsonValue, SluiceError } from '@sluice/core'
import { codeOf, isJsonObject, messageOf, onAbort } from '@sluice/core/internal'
import { neverConnected, parseJson, reasonOf } from '@sluice/upstream/internal'
import type { Listing } from './catalog.ts'
import type { ServerConfig } from './config.ts'
import { AnyResult, Exchange, unchecked } from './exchange.ts'
import { currentCall, type Handshake, type Link, type Protocol } from './link/link.ts'
import { NO_ANSWER, readError } from './link/messages.ts'
import { type Call, readPages } from './server.ts'

const { version } = createRequire(import.meta.url)('../package.json') as { version: string }
const CLIENT_INFO = { name: 'sluice', version }
const PROBE_TIMEOUT_MS = 2000
/** How long a question waits for other clients' calls to end, when it does not say which call it is about. */
const ATTRIBUTION_MS = 10_000
const ABOUT_SESSION = /session|initiali[sz]/i

type Settings = Pick<ServerConfig, 'startupTimeoutMs' | 'callTimeoutMs' | 'elicitation' | 'protocol'>

/** One MCP session over one link, in either protocol generation. It is never reopened. */
export class Connection {
  readonly link: Link
  /** It takes no new calls, and closes when those under way have ended. */
  retired = false
  /** Whether it has had calls of more than one user. */
  isShared = false
  #firstAccount: string | undefined
  readonly #client: Client
  readonly #settings: Settings
  readonly #underWay = new Map<Exchange, Promise<unknown>>()
  #change = Promise.withResolvers<void>()

  static async open(link: Link, settings: Settings): Promise<Connection> {
    const handshake: Handshake = async (transport, mode) => {
      link.ended.throwIfAborted()
      const client = new Client(CLIENT_INFO, { versionNegotiation: { mode }, capabilities: capabilitiesOf(settings) })
      await client.connect(transport, { timeout: settings.startupTimeoutMs })
      return client
    }
    return new Connection(link, await link.connect(handshake, settings.protocol), settings)
  }

  private constructor(link: Link, client: Client, settings: Settings) {
    this.link = link
    this.#client = client
    this.#settings = settings
    const changed = (): void => this.#change.resolve()
    client.setNotificationHandler('notifications/tools/list_changed', changed)
    client.setNotificationHandler('notifications/prompts/list_changed', changed)
    onAbort(link.ended, changed)
    if (settings.elicitation !== false) {
      client.setRequestHandler('elicitation/create', ({ params }, { mcpReq }) => this.#ask(params, mcpReq.signal))
    }
    if (client.getProtocolEra() === 'modern') void this.#subscribe()
  }

  get usable(): boolean {
    return !this.retired && !this.link.ended.aborted
  }

  get protocol(): Protocol {
    return this.#client.getProtocolEra() === 'modern' ? 2026 : 2025
  }

  retire(): void {
    this.retired = true
    if (!this.#underWay.size) void this.link.close()
  }

  /** Resolves with true when the server has announced a change since the last time, or with false when it is gone. */
  async changed(): Promise<boolean> {
    if (this.usable) await this.#change.promise
    this.#change = Promise.withResolvers()
    return this.usable
  }

  /** What the server offers now, unchecked. */
  async list(warn: (problem: string) => void): Promise<Listing> {
    const offered = this.#client.getServerCapabilities() ?? {}
    const options = { timeout: this.#settings.startupTimeoutMs }
    const list = (key: string): Promise<JsonValue[]> =>
      readPages(key, async (params) =>
        unchecked(await this.#client.request({ method: `${key}/list`, params }, AnyResult, options)),
      )
    const withoutPrompts = (error: unknown): JsonValue[] => {
      if (this.usable && !isUnknownMethod(error)) warn(`has no prompts, as listing them failed: ${reasonOf(error)}`)
      return []
    }
    const tools = offered.tools ? await list('tools') : []
    return {
      tools,
      prompts: offered.prompts ? await list('prompts').catch(withoutPrompts) : [],
      hasResources: Boolean(offered.resources),
      hasCompletions: Boolean(offered.completions),
      instructions: this.#client.getInstructions(),
    }
  }

  /** Sends the call once. Every failure is a SluiceError whose code says whether it may have run. */
  async call(call: Call): Promise<JsonObject> {
    this.isShared ||= call.account !== (this.#firstAccount ??= call.account)
    if (this.link.ended.aborted) {
      throw new SluiceError(`was not sent the call: ${reasonOf(this.link.ended.reason)}`, 'SERVER_UNAVAILABLE')
    }
    const exchange = new Exchange(this.#client, capabilitiesOf(this.#settings), call, this.#settings.callTimeoutMs)
    const result = exchange.run()
    this.#underWay.set(exchange, result)
    try {
      return await result
    } catch (error) {
      const hasLostSession = !exchange.signal.aborted && (await this.#hasLostSession(error))
      const failure = explainFailure(error, exchange, { hasLostSession, linkEnded: this.link.ended.reason })
      if (hasLostSession || neverConnected(error)) this.retired = true
      throw await withRequiredLinks(failure, error, exchange)
    } finally {
      this.#underWay.delete(exchange)
      if (this.retired) this.retire()
    }
  }

  /** The protocol says 404, and servers use any status or none. A harmless request tells what the others mean. */
  async #hasLostSession(error: unknown): Promise<boolean> {
    const status = httpStatusOf(error)
    const saysSo = ABOUT_SESSION.test(messageOf(error))
    if (this.#client.transport?.sessionId === undefined) {
      return this.#client.getProtocolEra() !== 'modern' && saysSo && isRefusal(status)
    }
    if (status === 404 || status === 400 || (saysSo && isRefusal(status))) return true
    const isSuspect = (status: number): boolean => (isRefusal(status) && status !== 429) || status === 500
    if (!isSuspect(status) && !(saysSo && (status > 0 || isAnswer(error)))) return false
    return this.#client.request({ method: 'tools/list' }, AnyResult, { timeout: PROBE_TIMEOUT_MS }).then(
      () => false,
      (again: unknown) => isSuspect(httpStatusOf(again)) || (saysSo && ABOUT_SESSION.test(messageOf(again))),
    )
  }

  /** A 2025 server's question goes to the person whose call it is about, and never to another client's. */
  async #ask(params: ElicitRequest['params'], withdrawn: AbortSignal): Promise<ElicitResult> {
    const taskId = params._meta?.[RELATED_TASK_META_KEY]?.taskId
    const all = [...this.#underWay.keys()]
    const named = all.find((each) => each === currentCall.getStore() || (taskId && each.taskId === taskId))
    let candidates = named ? [named] : all
    // The call that asks cannot end before it has its answer, and the others can.
    for (let deadline: Promise<unknown> | undefined; !areOnePersons(candidates); ) {
      deadline ??= sleep(ATTRIBUTION_MS, 'late', { ref: false })
      const ends = candidates.map((each) => Promise.allSettled([this.#underWay.get(each)]).then(() => each))
      const ended = await Promise.race([deadline, ...ends])
      // One that was given up may have been the one that asked.
      candidates =
        !(ended instanceof Exchange) || ended.signal.aborted ? [] : candidates.filter((each) => each !== ended)
    }
    return Exchange.askDuring(candidates, params, withdrawn)
  }

  /** From 2026-07-28 on, changes arrive only through a subscription, which the network may cut at any time. */
  async #subscribe(): Promise<void> {
    const { tools, prompts } = this.#client.getServerCapabilities() ?? {}
    if (!tools?.listChanged && !prompts?.listChanged) return
    const filter = { toolsListChanged: tools?.listChanged, promptsListChanged: prompts?.listChanged }
    for (let pauseMs = 500; this.usable; pauseMs = Math.min(2 * pauseMs, 30_000)) {
      const subscription = await this.#client.listen(filter).catch(() => undefined)
      if (subscription) this.#change.resolve()
      await subscription?.closed
      await sleep(pauseMs, undefined, { ref: false })
    }
  }
}

function areOnePersons([first, ...others]: Exchange[]): boolean {
  return others.every(({ call }) => call.owner === first?.call.owner && call.account === first?.call.account)
}

function capabilitiesOf({ elicitation }: Settings): ClientCapabilities {
  return elicitation === false ? {} : { elicitation: { form: {}, url: {} } }
}

/**
 * Decides what a failed call means. Its outcome is unknown unless there is proof: an answer, a refusal, or a
 * connection that was never made. The message follows the words `MCP server "NAME"`.
 */
function explainFailure(
  error: unknown,
  { call, isAccepted, isHeldBack, timedOut, maxWaitMs }: Exchange,
  { hasLostSession, linkEnded }: { hasLostSession: boolean; linkEnded: unknown },
): SluiceError {
  const label = call.tool?.name ?? call.method
  const status = httpStatusOf(error)
  const said = error instanceof ProtocolError ? error : errorInBody(error)
  const details = { ...(status > 0 && { status }), ...(said?.data !== NO_ANSWER && { data: said?.data }) }
  const reason = status > 0 && said ? `HTTP ${status}: ${said.message}` : reasonOf(error)
  const fail = (message: string, code: string): SluiceError => Object.assign(new SluiceError(message, code), details)
  const notRun = (code: string, why = reason): SluiceError => fail(`did not run ${label}: ${why}`, code)
  const unknown = (why: string): SluiceError => fail(`gave no result for ${label}: ${why}`, 'OUTCOME_UNKNOWN')

  // After a 5xx, a write may have run before its session was lost.
  const isUnread = !isAccepted && (!(status >= 500) || call.isRead)
  if (hasLostSession && isUnread) return notRun('SESSION_EXPIRED')
  if (isAnswer(error) && !hasLostSession) {
    return Object.assign(fail(`answered ${label} with an error: ${error.message}`, 'TOOL_ERROR'), {
      rpcCode: error.code,
    })
  }
  if (!isAccepted) {
    if (isHeldBack) return notRun('ABORTED_BEFORE_DISPATCH', 'it asked us to slow down (HTTP 429), and time ran out.')
    if (codeOf(error) === 'LOGIN_REQUIRED') return notRun('LOGIN_REQUIRED')
    if (error instanceof InsufficientScopeError) {
      return notRun('LOGIN_REQUIRED', `${reason} Add it to oauth.scopes and sign in again.`)
    }
    if (neverConnected(error)) return notRun('SERVER_UNAVAILABLE')
    if (isRefusal(status)) return notRun('CALL_REFUSED')
  }
  if (call.signal.aborted) return unknown('the call was cancelled after it was sent.')
  if (timedOut) {
    return unknown(`it was silent for its call timeout of ${maxWaitMs} ms. Raise callTimeoutMs if it needs longer.`)
  }
  return unknown(linkEnded ? reasonOf(linkEnded) : reason)
}

/** A server may refuse a call until the person has visited a page. They are shown it, and the model is told. */
async function withRequiredLinks(failure: SluiceError, error: unknown, exchange: Exchange): Promise<SluiceError> {
  const data = isAnswer(error) && error.code === ProtocolErrorCode.UrlElicitationRequired && error.data
  const links = isJsonObject(data) && Array.isArray(data.elicitations) ? data.elicitations.filter(isJsonObject) : []
  for (const link of links.slice(0, 5)) {
    const { action } = await Exchange.askDuring([exchange], link)
    const advice = action === 'accept' ? 'Call it again when the user has finished on' : 'The user must first visit'
    failure.message += action === 'decline' ? ' The user declined to open its link.' : ` ${advice} ${link.url} .`
  }
  return failure
}

function isAnswer(error: unknown): error is ProtocolError {
  return error instanceof ProtocolError && error.data !== NO_ANSWER
}

function isUnknownMethod(error: unknown): boolean {
  return isAnswer(error) && error.code === METHOD_NOT_FOUND
}

/** Whether the status proves that the request was not acted on. */
function isRefusal(status: number): boolean {
  return status >= 400 && status < 500 && status !== 408 && status !== 499
}

/** The SSE transport gives the status only in its message. */
function httpStatusOf(error: unknown): number {
  if (error instanceof SdkHttpError) return error.status
  if (codeOf(error) === 'LOGIN_REQUIRED') return 401
  return Number(/^Error POSTing to endpoint \(HTTP (\d+)\)/.exec(messageOf(error))?.[1])
}

/** The JSON that came with an HTTP error status, if any did. */
function errorInBody(error: unknown): { message: string; data?: unknown } | undefined {
  try {
    const body = parseJson(/^Error POSTing to endpoint[^:]*: (.*)$/s.exec(messageOf(error))?.[1] ?? '')
    const isJsonRpc = isJsonObject(body) && 'jsonrpc' in body && body.error
    return isJsonRpc ? readError(body.error as JsonValue) : { message: JSON.stringify(body), data: body }
  } catch {
    return undefined
  }
}
