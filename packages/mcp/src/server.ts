import { setTimeout as sleep } from 'node:timers/promises'
import type { Elicitation, ElicitationReply } from '@sluice/approval'
import { type JsonObject, type JsonValue, SluiceError } from '@sluice/core'
import { codeOf, messageOf, stringifyJson, untilAborted } from '@sluice/core/internal'
import type { ToolProgress } from '@sluice/tools'
import { closeQuote, type Redactor, reasonOf, type Status, type TokenStore } from '@sluice/upstream/internal'
import type { ListedTool, Listing } from './catalog.ts'
import type { ServerConfig } from './config.ts'
import type { Connection } from './connection.ts'
import { LISTS_ITSELF } from './lineage.ts'
import type { Link } from './link/link.ts'
import type { Target } from './target.ts'

/** How long runs and searches wait for a tool list that is being read again. */
const RELIST_WAIT_MS = 1000
const MAX_PAGES = 1000
const MAX_ENTRIES = 20_000
/** Older Java servers refuse a handshake that names the modes of elicitation. */
const REFUSES_MODES = /Unrecognized field \\?"(form|url|elicitation)/
/** The code by which a 2026-07-28 server turns a request away, for a capability that the client did not declare. */
const MISSING_CAPABILITY = -32_021
const ASKS_ONLY_IN_2025 = /elicitation[^"]{0,60}unavailable on 2026-07-28/
const CAN_ASK_NOW = 'Sluice now speaks the older protocol with this server, so the next call can ask its question.'

export interface Entry {
  name: string
  server: ServerConfig
  target: Target
  redactor: Redactor
  identity: JsonObject
  /** One user's sign-in, in place of the token file. */
  tokens?: TokenStore | undefined
}

export interface Call {
  method: string
  params: JsonObject
  tool?: ListedTool
  /** Whether sending it twice does no harm. */
  isRead: boolean
  signal: AbortSignal
  /** That of the user whose call it is. */
  account: string
  /** With the account, it is the same for all calls whose questions go to one person. */
  owner?: unknown
  /** Runs once the server is up, and may throw to keep the call from being sent. */
  check?(): void
  /** Hears that the server is up, and that the call is about to leave. */
  onSend?(): void
  onProgress?(update: ToolProgress): void
  ask?(question: Elicitation, withdrawn?: AbortSignal): Promise<ElicitationReply>
}

interface ServerHost {
  status: Status
  /** Returns whether it differs from the last one. Without this, the server is not listed. */
  onListing?(listing: Listing): boolean
  onHealth?(): void
  expect?(work: Promise<unknown>): void
}

/** One copy of a server over its whole life. Whenever it is not running, the next use starts it. */
export class Server {
  readonly #entry: Entry
  readonly #host: ServerHost
  readonly #disposal = new AbortController()
  readonly #links = new Set<Link>()
  #settings: ServerConfig
  #current: Connection | undefined
  #opening: Promise<Connection> | undefined
  #callsUnderWay = 0
  #idle: NodeJS.Timeout | undefined

  constructor(entry: Entry, host: ServerHost) {
    this.#entry = entry
    this.#host = host
    this.#settings = entry.server
  }

  /** Never rejects: a failure is in the status, and has been reported. */
  async start(): Promise<void> {
    await this.connect().catch(() => {})
  }

  /** Rejects as a call would. */
  async connect(): Promise<void> {
    await this.#connection()
  }

  async call(call: Call): Promise<JsonObject> {
    this.#callsUnderWay++
    try {
      return await this.#send(call, true)
    } finally {
      this.#callsUnderWay--
      this.#idle?.refresh()
    }
  }

  /** Ends the process or session once its calls have ended. */
  stop(): void {
    this.#current?.retire()
  }

  async dispose(): Promise<void> {
    this.#disposal.abort(new Error('it was shut down'))
    clearTimeout(this.#idle)
    await Promise.all([...this.#links].map((link) => link.close()))
  }

  async #send(call: Call, mayReconnect: boolean): Promise<JsonObject> {
    const { signal } = call
    const connection = this.#current?.usable
      ? this.#current
      : await untilAborted(this.#connection(), signal).catch((error: unknown) => {
          if (!signal.aborted) throw error
        })
    if (!connection || signal.aborted) {
      throw new SluiceError('The call was cancelled before it was sent.', 'ABORTED_BEFORE_DISPATCH')
    }
    call.check?.()
    call.onSend?.()
    try {
      const result = await connection.call(call)
      const cannotAsk = result.isError && connection.protocol === 2026 && ASKS_ONLY_IN_2025.test(stringifyJson(result))
      if (!cannotAsk || !mayReconnect || !this.#switchProtocol(connection, 'ask questions')) return result
      if (!call.isRead)
        return { ...result, content: [result.content ?? [], { type: 'text', text: CAN_ASK_NOW }].flat() }
    } catch (error) {
      const needsTasks =
        connection.protocol === 2025 &&
        (error as { rpcCode?: number }).rpcCode === MISSING_CAPABILITY &&
        /tasks/.test(messageOf(error))
      const hasSwitched = needsTasks && mayReconnect && this.#switchProtocol(connection, 'work as tasks')
      // The server turned the call away unread, so this is still the first time that it can run.
      if (hasSwitched || (codeOf(error) === 'SESSION_EXPIRED' && mayReconnect)) return this.#send(call, false)
      // A server may print what it was asked, so the stderr of one that several users have called is only for the log.
      const stderr = connection.link.ended.aborted && !connection.isShared ? connection.link.stderr() : ''
      const message = closeQuote(this.#host.status.describe(messageOf(error).replace(/(?<![.!?])$/, '.'), stderr))
      const { data, ...details } = error as SluiceError & { data?: JsonValue }
      const redacted = data === undefined ? {} : { data: this.#entry.redactor.redactJson(data) }
      throw Object.assign(new SluiceError(message, 'OUTCOME_UNKNOWN'), details, redacted)
    }
    return this.#send(call, false)
  }

  /** A server that speaks both generations may have tools that work in only one. An entry's own choice stands. */
  #switchProtocol(connection: Connection, purpose: string): boolean {
    if (this.#entry.server.protocol) return false
    const protocol = connection.protocol === 2025 ? 2026 : 2025
    if (!connection.retired)
      this.#host.status.warn(`starts again with protocol ${protocol}, which its tools need to ${purpose}.`)
    this.#settings = { ...this.#settings, protocol }
    connection.retire()
    return true
  }

  async #connection(): Promise<Connection> {
    if (this.#current?.usable) return this.#current
    return (this.#opening ??= this.#open().finally(() => (this.#opening = undefined)))
  }

  async #open(): Promise<Connection> {
    const { status, onListing } = this.#host
    const { startupTimeoutMs } = this.#settings
    const deadline = AbortSignal.timeout(startupTimeoutMs)
    const signal = AbortSignal.any([this.#disposal.signal, deadline])
    let link: Link | undefined
    try {
      link = await this.#openLink(signal)
      // A local server boots while the rest of the SDK loads.
      const { Connection } = await import('./connection.ts')
      const connection = await untilAborted(Connection.open(link, this.#settings), signal)
      const listing = onListing && (await untilAborted(this.#list(connection), signal))
      this.#adopt(connection, listing)
      return connection
    } catch (error) {
      const reason = deadline.aborted
        ? `it was not ready within its start-up timeout of ${startupTimeoutMs} ms. Raise startupTimeoutMs if it needs longer.`
        : reasonOf(link?.ended.reason ?? error)
      const closing = link?.close()
      // The last of a dead server's stderr may still be on its way.
      if (!signal.aborted) await closing
      if (this.#settings.elicitation === undefined && REFUSES_MODES.test(messageOf(error) + link?.stderr())) {
        this.#settings = { ...this.#settings, elicitation: false }
        return this.#open()
      }
      if (link?.stderr().includes(LISTS_ITSELF)) this.#report('disabled', `is disabled: ${LISTS_ITSELF}`)
      else this.#report('failed', `did not start: ${reason}`, link)
      const code = codeOf(error) === 'LOGIN_REQUIRED' ? 'LOGIN_REQUIRED' : 'SERVER_UNAVAILABLE'
      throw new SluiceError(
        closeQuote(`The call was not sent. ${status.health.problem ?? status.describe(reason)}`),
        code,
      )
    }
  }

  async #openLink(signal: AbortSignal): Promise<Link> {
    const { name, server, target, redactor, tokens } = this.#entry
    let create: () => Link
    if (target.kind === 'local') {
      const { StdioLink } = await import('./link/stdio.ts')
      create = () => new StdioLink(target)
    } else {
      const { HttpLink } = await import('./link/http.ts')
      create = () => new HttpLink({ name, remote: target, redactor, store: tokens }, server.startupTimeoutMs)
    }
    // What is left of the last process may still hold a port or a lock.
    await Promise.all([...this.#links].filter((old) => old.ended.aborted).map((old) => old.close()))
    signal.throwIfAborted()
    const link = create()
    this.#links.add(link)
    void link.closed.then(() => this.#links.delete(link))
    return link
  }

  #adopt(connection: Connection, listing: Listing | undefined): void {
    this.#disposal.signal.throwIfAborted()
    if (listing) this.#host.onListing?.(listing)
    this.#current = connection
    this.#host.status.health = { status: 'ready' }
    this.#host.onHealth?.()
    if (listing) void this.#followChanges(connection)
    const { idleMs } = this.#settings
    clearTimeout(this.#idle)
    if (idleMs) this.#idle = setTimeout(() => this.#callsUnderWay || this.stop(), idleMs).unref()
    void connection.link.closed.then(() => {
      if (this.#current !== connection || connection.retired) return
      const problem = `stopped: ${reasonOf(connection.link.ended.reason)} It starts again on next use.`
      this.#report('failed', problem, connection.link)
    })
  }

  #list(connection: Connection): Promise<Listing> {
    return connection.list((problem) => this.#host.status.warn(problem))
  }

  async #followChanges(connection: Connection): Promise<void> {
    let needless = 0
    while (await connection.changed()) {
      // Some servers announce a change whenever they are listed.
      if (needless > 3) await sleep(RELIST_WAIT_MS, undefined, { ref: false })
      if (!connection.usable) return
      const relisting = this.#relist(connection)
      this.#host.expect?.(Promise.race([relisting, sleep(RELIST_WAIT_MS, undefined, { ref: false })]))
      needless = (await relisting) ? 0 : needless + 1
    }
  }

  async #relist(connection: Connection): Promise<boolean | undefined> {
    try {
      const listing = await this.#list(connection)
      return connection.usable && this.#host.onListing?.(listing)
    } catch (error) {
      if (connection.usable) this.#host.status.warn(`keeps its earlier tools, as listing failed: ${reasonOf(error)}`)
      return false
    }
  }

  #report(status: 'failed' | 'disabled', what: string, link?: Link): void {
    if (this.#disposal.signal.aborted) return
    this.#host.status.report(status, what, link?.stderr())
    this.#host.onHealth?.()
  }
}

/** The entries under `key` of every page of a list. */
export async function readPages(key: string, read: (params: JsonObject) => Promise<JsonObject>): Promise<JsonValue[]> {
  const entries: JsonValue[] = []
  const cursors = new Set<string>()
  const pages = new Set<string>()
  for (let cursor: string | undefined; ; ) {
    const page = await read(cursor === undefined ? {} : { cursor }).catch((error: unknown) => {
      // An empty cursor is a cursor like any other, but some servers mean "no more" by it.
      if (cursor !== '') throw error
    })
    if (!page) return entries
    const found = page[key] ?? []
    if (!Array.isArray(found)) throw new Error(`its list of ${key} is not a list`)
    if (entries.length + found.length > MAX_ENTRIES) throw new Error(`it lists over ${MAX_ENTRIES} ${key}`)
    const text = JSON.stringify(found)
    if (!pages.has(text)) entries.push(...found)
    pages.add(text)
    if (typeof page.nextCursor !== 'string' || cursors.has(page.nextCursor)) return entries
    cursor = page.nextCursor
    if (cursors.add(cursor).size >= MAX_PAGES) throw new Error(`its list of ${key} has over ${MAX_PAGES} pages`)
  }
}
