import { setTimeout as sleep } from 'node:timers/promises'
import type { CallToolResult } from '@modelcontextprotocol/client'
import { SluiceError } from '@sluice/core'
import { codeOf, untilAborted } from '@sluice/core/internal'
import { type Redactor, reasonOf, type Status } from '@sluice/upstream/internal'
import type { ServerConfig } from './config.ts'
import type { Call, Connection } from './connection.ts'
import { LISTS_ITSELF } from './lineage.ts'
import type { Link } from './link/link.ts'
import type { Target } from './target.ts'

/** How long runs and searches wait for a tool list that is being read again. */
const RELIST_WAIT_MS = 1000

export interface Entry {
  name: string
  server: ServerConfig
  target: Target
  redactor: Redactor
  status: Status
}

interface ServerHost {
  /** Returns whether the list differs from the last one. */
  onTools(entries: unknown[]): boolean
  expect(work: Promise<unknown>): void
}

/** One server over its whole life: started once, and again on the first use after it was lost. */
export class Server {
  readonly entry: Entry
  readonly #host: ServerHost
  readonly #disposal = new AbortController()
  readonly #links = new Set<Link>()
  #current: Connection | undefined
  #opening: Promise<Connection> | undefined

  constructor(entry: Entry, host: ServerHost) {
    this.entry = entry
    this.#host = host
  }

  /** Never rejects: a failure is in the status, and has been reported. */
  async start(): Promise<void> {
    await this.#connection().catch(() => {})
  }

  async call(call: Call, mayReconnect = true): Promise<CallToolResult> {
    const { signal } = call
    const connection = await untilAborted(this.#connection(), signal).catch((error: unknown) => {
      if (!signal.aborted) throw error
    })
    if (!connection || signal.aborted) {
      throw new SluiceError('The call was cancelled before it was sent.', 'ABORTED_BEFORE_DISPATCH')
    }
    try {
      return await connection.call(call)
    } catch (error) {
      // The server turned the call away unread, so this is still the first time that it can run.
      if (codeOf(error) === 'SESSION_EXPIRED' && mayReconnect) return this.call(call, false)
      const stderr = connection.link.ended.aborted ? connection.link.stderr() : ''
      throw new SluiceError(this.entry.status.describe(reasonOf(error), stderr), codeOf(error) ?? 'OUTCOME_UNKNOWN')
    }
  }

  async dispose(): Promise<void> {
    this.#disposal.abort(new Error('it was shut down'))
    await Promise.all([...this.#links].map((link) => link.close()))
  }

  async #connection(): Promise<Connection> {
    if (this.#current?.usable) return this.#current
    return (this.#opening ??= this.#open().finally(() => (this.#opening = undefined)))
  }

  async #open(): Promise<Connection> {
    const { startupTimeoutMs } = this.entry.server
    const deadline = AbortSignal.timeout(startupTimeoutMs)
    const signal = AbortSignal.any([this.#disposal.signal, deadline])
    let link: Link | undefined
    this.entry.status.health = { status: 'starting' }
    try {
      link = await this.#openLink(signal)
      // A local server boots while the rest of the SDK loads.
      const { Connection } = await import('./connection.ts')
      const connection = await untilAborted(Connection.open(link, this.entry.server), signal)
      const entries = await untilAborted(connection.listTools(), signal)
      this.#adopt(connection, entries)
      return connection
    } catch (error) {
      const reason = deadline.aborted
        ? `it was not ready within its start-up timeout of ${startupTimeoutMs} ms. Raise startupTimeoutMs if it needs longer.`
        : reasonOf(link?.ended.reason ?? error)
      const closing = link?.close()
      // The last of a dead server's stderr may still be on its way.
      if (!signal.aborted) await closing
      if (link?.stderr().includes(LISTS_ITSELF)) this.#report('disabled', `is disabled: ${LISTS_ITSELF}`)
      else this.#report('failed', `did not start: ${reason}`, link)
      const code = codeOf(error) === 'LOGIN_REQUIRED' ? 'LOGIN_REQUIRED' : 'SERVER_UNAVAILABLE'
      throw new SluiceError(
        `The call was not sent. ${this.entry.status.health.problem ?? this.entry.status.describe(reason)}`,
        code,
      )
    }
  }

  async #openLink(signal: AbortSignal): Promise<Link> {
    const { name, target, redactor } = this.entry
    const create =
      target.kind === 'local'
        ? await import('./link/stdio.ts').then(
            ({ StdioLink }) =>
              () =>
                new StdioLink(target),
          )
        : await import('./link/http.ts').then(
            ({ HttpLink }) =>
              () =>
                new HttpLink(name, target, redactor),
          )
    // What is left of the last process may still hold a port or a lock.
    await Promise.all([...this.#links].filter((old) => old.ended.aborted).map((old) => old.close()))
    signal.throwIfAborted()
    const link = create()
    this.#links.add(link)
    void link.closed.then(() => this.#links.delete(link))
    return link
  }

  #adopt(connection: Connection, entries: unknown[]): void {
    this.#disposal.signal.throwIfAborted()
    this.#host.onTools(entries)
    this.#current = connection
    this.entry.status.health = { status: 'ready' }
    void this.#followTools(connection)
    void connection.link.closed.then(() => {
      if (this.#current !== connection || connection.retired) return
      const problem = `stopped: ${reasonOf(connection.link.ended.reason)} It starts again on next use.`
      this.#report('failed', problem, connection.link)
    })
  }

  async #followTools(connection: Connection): Promise<void> {
    let needless = 0
    while (await connection.toolsChanged()) {
      // Some servers announce a change whenever they are listed.
      if (needless > 3) await sleep(RELIST_WAIT_MS, undefined, { ref: false })
      if (!connection.usable) return
      const relisting = this.#relist(connection)
      this.#host.expect(Promise.race([relisting, sleep(RELIST_WAIT_MS, undefined, { ref: false })]))
      needless = (await relisting) ? 0 : needless + 1
    }
  }

  async #relist(connection: Connection): Promise<boolean> {
    try {
      const entries = await connection.listTools()
      return connection.usable && this.#host.onTools(entries)
    } catch (error) {
      if (connection.usable) this.entry.status.warn(`keeps its earlier tools, as listing failed: ${reasonOf(error)}`)
      return false
    }
  }

  #report(status: 'failed' | 'disabled', what: string, link?: Link): void {
    if (!this.#disposal.signal.aborted) this.entry.status.report(status, what, link?.stderr())
  }
}
