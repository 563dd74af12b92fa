import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import {
  type Client,
  type FetchLike,
  INTERNAL_ERROR,
  isJSONRPCRequest,
  SdkErrorCode,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client'
import { codeOf } from '@sluice/core/internal'
import { authorizedFetch, boundedFetch, proxiedFetch, type Redactor } from '@sluice/upstream/internal'
import type { RemoteTarget } from '../target.ts'
import { type Handshake, type Link, MAX_MESSAGE_BYTES, MESSAGE_TOO_LARGE, STREAM_CUT } from './link.ts'

/** How long closing waits to tell the server that the session is over. */
const FAREWELL_MS = 300

/** Fails a request as soon as its stream has ended for good. The SDK would leave it to time out. */
class StreamableTransport extends StreamableHTTPClientTransport {
  override send(...[message, options]: Parameters<StreamableHTTPClientTransport['send']>): Promise<void> {
    if (!isJSONRPCRequest(message) || options?.onRequestStreamEnd) return super.send(message, options)
    const error = { code: INTERNAL_ERROR, message: 'the connection was lost', data: STREAM_CUT }
    // If the request has had its answer, the SDK ignores this one.
    const onRequestStreamEnd = (): void => this.onmessage?.({ jsonrpc: '2.0', id: message.id, error })
    return super.send(message, { ...options, onRequestStreamEnd })
  }
}

/** A remote server, over streamable HTTP or the older SSE transport. */
export class HttpLink implements Link {
  readonly #end = new AbortController()
  readonly ended: AbortSignal = this.#end.signal
  readonly closed = this.#cleanUpWhenEnded()
  readonly #target: RemoteTarget
  readonly #options: { fetch: FetchLike; requestInit: RequestInit }
  #transport: StreamableTransport | SSEClientTransport | undefined

  constructor(name: string, target: RemoteTarget, redactor: Redactor) {
    const bounded = boundedFetch(proxiedFetch, MAX_MESSAGE_BYTES, () => {
      this.#stop(MESSAGE_TOO_LARGE)
      return new Error(MESSAGE_TOO_LARGE)
    })
    this.#target = target
    this.#options = {
      fetch: authorizedFetch(bounded, { name, remote: target, redactor }),
      requestInit: { headers: target.headers },
    }
  }

  async connect(handshake: Handshake): Promise<Client> {
    if (this.#target.transport === 'sse') return this.#connectSse(handshake)
    try {
      return await this.#connectStreamable(handshake)
    } catch (error) {
      const mayBeSse =
        !this.#target.transport && error instanceof SdkHttpError && [400, 404, 405].includes(error.status)
      if (!mayBeSse) throw error
      return this.#connectSse(handshake).catch(() => Promise.reject(error))
    }
  }

  stderr(): string {
    return ''
  }

  close(): Promise<void> {
    this.#stop('it was shut down')
    return this.closed
  }

  #stop(reason: string): void {
    this.#end.abort(new Error(reason))
  }

  async #connectStreamable(handshake: Handshake): Promise<Client> {
    const open = (): StreamableTransport => (this.#transport = new StreamableTransport(this.#target.url, this.#options))
    try {
      return await handshake(open(), 'auto')
    } catch (error) {
      // Some 2025 servers answer the newer protocol's first request with a 500, an empty body or a reset.
      if (codeOf(error) !== SdkErrorCode.EraNegotiationFailed) throw error
      return handshake(open(), 'legacy')
    }
  }

  async #connectSse(handshake: Handshake): Promise<Client> {
    const transport = (this.#transport = new SSEClientTransport(this.#target.url, this.#options))
    const client = await handshake(transport, 'legacy')
    // The session dies with its stream. Left alone, the stream would reconnect to one that was never initialised.
    client.onerror = (error) => error instanceof SseError && this.#stop('the connection was lost')
    return client
  }

  async #cleanUpWhenEnded(): Promise<void> {
    await once(this.ended, 'abort')
    if (this.#transport instanceof StreamableTransport) {
      await Promise.race([this.#transport.terminateSession().catch(() => {}), sleep(FAREWELL_MS, 0, { ref: false })])
    }
    await this.#transport?.close()
  }
}
