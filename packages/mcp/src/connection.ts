import { setTimeout as sleep } from 'node:timers/promises'
import {
  type CallToolResult,
  Client,
  InsufficientScopeError,
  type JSONRPCMessage,
  ProtocolError,
  SdkErrorCode,
  SdkHttpError,
  type Tool,
} from '@modelcontextprotocol/client'
import { type JsonObject, SluiceError } from '@sluice/core'
import { codeOf, messageOf, onAbort } from '@sluice/core/internal'
import type { ToolProgress } from '@sluice/tools'
import { neverConnected, reasonOf } from '@sluice/upstream/internal'
import { z } from 'zod'
import type { ListedTool } from './catalog.ts'
import type { ServerConfig } from './config.ts'
import { type Handshake, type Link, STREAM_CUT } from './link/link.ts'

const CLIENT_INFO = { name: 'sluice', version: '0.1.0' }
const MAX_PAGES = 1000
const MAX_TOOLS = 20_000

export interface Call {
  tool: ListedTool
  args: JsonObject
  signal: AbortSignal
  onProgress(update: ToolProgress): void
}

type Timeouts = Pick<ServerConfig, 'startupTimeoutMs' | 'callTimeoutMs'>

const ToolPage = z.object({
  uncheckedTools: z.array(z.unknown(), 'expected a list of tools'),
  nextCursor: z.string().nullish(),
})

/** The SDK refuses a whole page for one malformed tool, so the tools pass it under another key. */
function setToolsAside(message: JSONRPCMessage): void {
  if (!('result' in message) || !Array.isArray(message.result?.tools)) return
  Object.assign(message.result, { uncheckedTools: message.result.tools, tools: [] })
}

/** One MCP session over one link, in either protocol generation. It is never reopened. */
export class Connection {
  readonly link: Link
  /** It takes no new calls, and closes when those under way have ended. */
  retired = false
  readonly #client: Client
  readonly #timeouts: Timeouts
  #callsUnderWay = 0
  #change = Promise.withResolvers<void>()

  static async open(link: Link, timeouts: Timeouts): Promise<Connection> {
    const handshake: Handshake = async (transport, mode) => {
      link.ended.throwIfAborted()
      const client = new Client(CLIENT_INFO, { versionNegotiation: { mode } })
      transport.onmessage = setToolsAside
      await client.connect(transport, { timeout: timeouts.startupTimeoutMs })
      return client
    }
    return new Connection(link, await link.connect(handshake), timeouts)
  }

  private constructor(link: Link, client: Client, timeouts: Timeouts) {
    this.link = link
    this.#client = client
    this.#timeouts = timeouts
    client.setNotificationHandler('notifications/tools/list_changed', () => this.#change.resolve())
    onAbort(link.ended, () => this.#change.resolve())
    if (client.getProtocolEra() === 'modern' && client.getServerCapabilities()?.tools?.listChanged)
      void this.#subscribe()
  }

  get usable(): boolean {
    return !this.retired && !this.link.ended.aborted
  }

  /** Resolves with true when the server has announced a change since the last time, or with false when it is gone. */
  async toolsChanged(): Promise<boolean> {
    if (this.usable) await this.#change.promise
    this.#change = Promise.withResolvers()
    return this.usable
  }

  /** The entries of every page, unchecked. */
  async listTools(): Promise<unknown[]> {
    if (!this.#client.getServerCapabilities()?.tools) return []
    const entries: unknown[] = []
    const cursors = new Set<string>()
    for (let cursor: string | undefined; ; ) {
      const request = { method: 'tools/list', params: cursor ? { cursor } : {} }
      const page = await this.#client.request(request, ToolPage, { timeout: this.#timeouts.startupTimeoutMs })
      if (entries.length + page.uncheckedTools.length > MAX_TOOLS) throw new Error(`it lists over ${MAX_TOOLS} tools`)
      entries.push(...page.uncheckedTools)
      if (!page.nextCursor || cursors.has(page.nextCursor)) return entries
      cursor = page.nextCursor
      if (cursors.add(cursor).size >= MAX_PAGES) throw new Error(`its tool list has over ${MAX_PAGES} pages`)
    }
  }

  /** Sends the call once. Every failure is a SluiceError whose code says whether the tool may have run. */
  async call({ tool, args, signal, onProgress }: Call): Promise<CallToolResult> {
    if (this.link.ended.aborted) {
      throw new SluiceError(`was not sent the call: ${reasonOf(this.link.ended.reason)}`, 'SERVER_UNAVAILABLE')
    }
    this.#callsUnderWay++
    try {
      return await this.#client.callTool(
        { name: tool.name, arguments: args },
        {
          signal,
          timeout: this.#timeouts.callTimeoutMs,
          resetTimeoutOnProgress: true,
          onprogress: ({ progress, total, message }) => onProgress({ progress, total, message }),
          // Given a definition, the SDK never resends. Without an output schema, it leaves validation to the gate.
          toolDefinition: { name: tool.name, inputSchema: tool.inputSchema as Tool['inputSchema'] },
        },
      )
    } catch (error) {
      const failure = explainFailure(error, {
        toolName: tool.name,
        cancelled: signal.aborted,
        timeoutMs: this.#timeouts.callTimeoutMs,
        linkEnded: this.link.ended.reason,
        hasSession: this.#client.transport?.sessionId !== undefined,
      })
      if (failure.code === 'SESSION_EXPIRED' || failure.code === 'SERVER_UNAVAILABLE') this.retired = true
      throw failure
    } finally {
      if (--this.#callsUnderWay === 0 && this.retired) void this.link.close()
    }
  }

  /** From 2026-07-28 on, changes arrive only through a subscription, which the network may cut at any time. */
  async #subscribe(): Promise<void> {
    for (let pauseMs = 500; this.usable; pauseMs = Math.min(2 * pauseMs, 30_000)) {
      const subscription = await this.#client.listen({ toolsListChanged: true }).catch(() => undefined)
      if (subscription) this.#change.resolve()
      await subscription?.closed
      await sleep(pauseMs, undefined, { ref: false })
    }
  }
}

interface Circumstances {
  toolName: string
  cancelled: boolean
  timeoutMs: number
  /** Why the link ended, if it has. */
  linkEnded: unknown
  hasSession: boolean
}

/**
 * Decides what a failed call means. Its outcome is unknown unless there is proof: an answer, a refusal, or a
 * connection that was never made. The message follows the words `MCP server "NAME"`.
 */
function explainFailure(error: unknown, circumstances: Circumstances): SluiceError {
  const { toolName, cancelled, timeoutMs, linkEnded, hasSession } = circumstances
  const notRun = (code: string, reason = reasonOf(error)): SluiceError =>
    new SluiceError(`did not run ${toolName}: ${reason}`, code)
  const unknown = (reason: string): SluiceError =>
    new SluiceError(`gave no result for ${toolName}: ${reason}`, 'OUTCOME_UNKNOWN')

  if (error instanceof ProtocolError && error.data !== STREAM_CUT) {
    return new SluiceError(`answered ${toolName} with an error: ${error.message}`, 'TOOL_ERROR')
  }
  if (codeOf(error) === 'LOGIN_REQUIRED') return notRun('LOGIN_REQUIRED')
  if (error instanceof InsufficientScopeError) {
    return notRun('LOGIN_REQUIRED', `${reasonOf(error)} Add it to oauth.scopes and sign in again.`)
  }
  if (neverConnected(error)) return notRun('SERVER_UNAVAILABLE')

  const status = httpStatusOf(error)
  // The protocol says 404 for a session that the server has forgotten. Many servers say 400.
  if (hasSession && (status === 404 || status === 400)) return notRun('SESSION_EXPIRED')
  if (status >= 400 && status < 500 && status !== 408 && status !== 499) return notRun('CALL_REFUSED')

  if (cancelled) return unknown('the call was cancelled after it was sent.')
  if (codeOf(error) === SdkErrorCode.RequestTimeout) {
    return unknown(`it was silent for its call timeout of ${timeoutMs} ms. Raise callTimeoutMs if it needs longer.`)
  }
  return unknown(reasonOf(linkEnded ?? error))
}

/** The SSE transport gives the status only in its message. */
function httpStatusOf(error: unknown): number {
  if (error instanceof SdkHttpError) return error.status
  return Number(/^Error POSTing to endpoint \(HTTP (\d+)\)/.exec(messageOf(error))?.[1])
}
