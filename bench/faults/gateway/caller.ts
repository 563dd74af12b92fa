import { setTimeout as sleep } from 'node:timers/promises'
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import type { Call, ClientFault } from './record.ts'
import type { Replica } from './replica.ts'

/** The SDK's own default. */
const TIMEOUT_MS = 60_000
/** A 2025 client does not notice that its server has gone. This gives it time to read what was sent before that. */
const LAST_WORDS_MS = 500

/** The official SDK's client, with a connection to each replica. It makes one call at a time. */
export class Caller {
  /** Cancels or drops the call under way. */
  giveUp: (fault: ClientFault) => void = () => {}
  readonly #era: 'legacy' | 'modern'
  readonly #calls: Call[]
  readonly #choose: (question: string) => Promise<string>
  readonly #clients = new Map<Replica, Client>()

  /** `choose` plays the person, who is asked about each write in doubt. */
  constructor(era: 'legacy' | 'modern', calls: Call[], choose: (question: string) => Promise<string>) {
    this.#era = era
    this.#calls = calls
    this.#choose = choose
  }

  async call(replica: Replica, call: Call, args: Record<string, unknown>, timeout = TIMEOUT_MS): Promise<void> {
    const cancel = new AbortController()
    try {
      const client = this.#clients.get(replica) ?? (await this.#connect(replica))
      this.giveUp = (fault) => {
        call.gaveUp ??= fault
        if (fault === 'cancel') cancel.abort()
        else this.#disconnect(replica)
      }
      const params = { name: call.tool, arguments: args, _meta: { call: this.#calls.push(call) - 1 } }
      const { content } = await client.callTool(params, { signal: cancel.signal, timeout })
      call.text = content.map((block) => (block.type === 'text' ? block.text : '')).join('\n')
      delete call.gaveUp
    } catch (error) {
      if ((error as { code?: unknown }).code === 'REQUEST_TIMEOUT') call.gaveUp ??= 'timeout'
    } finally {
      this.giveUp = () => {}
    }
  }

  close(): void {
    for (const replica of this.#clients.keys()) this.#disconnect(replica)
  }

  async #connect(replica: Replica): Promise<Client> {
    const mode = this.#era === 'modern' ? ({ pin: '2026-07-28' } as const) : 'legacy'
    const options = { versionNegotiation: { mode }, capabilities: { elicitation: {} } }
    const client = new Client({ name: 'bench', version: '1' }, options)
    client.setRequestHandler('elicitation/create', async ({ params }) => {
      return { action: 'accept', content: { choice: await this.#choose(params.message) } }
    })
    this.#clients.set(replica, client)
    void Promise.allSettled([replica.ended])
      .then(() => sleep(LAST_WORDS_MS))
      .then(() => this.#disconnect(replica))
    try {
      await client.connect(new StreamableHTTPClientTransport(await replica.url, { fetch: labelledFetch() }))
    } catch (error) {
      this.#disconnect(replica)
      throw error
    }
    return client
  }

  #disconnect(replica: Replica): void {
    void this.#clients.get(replica)?.close()
    this.#clients.delete(replica)
  }
}

/** Names in a header the call that each HTTP request makes or cancels, for the witness. */
function labelledFetch(): (url: string | URL, init?: RequestInit) => Promise<Response> {
  const calls = new Map<unknown, string>()
  return (url, init) => {
    const { id, method, params } = JSON.parse(String(init?.body ?? '{}'))
    const headers = new Headers(init?.headers)
    if (method === 'tools/call') headers.set('x-call', calls.set(id, String(params._meta.call)).get(id) as string)
    if (method === 'notifications/cancelled') headers.set('x-cancels', calls.get(params.requestId) ?? '')
    return fetch(url, { ...init, headers })
  }
}
