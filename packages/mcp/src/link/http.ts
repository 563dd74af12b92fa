import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import {
  type Client,
  type FetchLike,
  isJSONRPCRequest,
  type RequestId,
  SdkErrorCode,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client'
import { codeOf, stringifyJson } from '@sluice/core/internal'
import { authorizedFetch, boundedBody, type Fetch, proxiedFetch, waitOutRateLimit } from '@sluice/upstream/internal'
import type { RemoteTarget } from '../target.ts'
import { currentCall, type Handshake, type Link, type Protocol } from './link.ts'
import { MAX_MESSAGE_BYTES, MESSAGE_TOO_LARGE, MessageText, noAnswer, readMessage } from './messages.ts'

/** How long closing waits to tell the server that the session is over. */
const FAREWELL_MS = 300

/** Fails a request as soon as its stream has ended for good. The SDK would leave it to time out. */
class StreamableTransport extends StreamableHTTPClientTransport {
  override send(...[message, options]: Parameters<StreamableHTTPClientTransport['send']>): Promise<void> {
    if (!isJSONRPCRequest(message) || options?.onRequestStreamEnd) return super.send(message, options)
    // If the request has had its answer, the SDK ignores this one.
    const onRequestStreamEnd = (): void => this.onmessage?.(noAnswer(message.id, 'the connection was lost'))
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

  constructor(service: Parameters<typeof authorizedFetch>[1] & { remote: RemoteTarget }, startupTimeoutMs: number) {
    const target: RemoteTarget = service.remote
    const authorized = authorizedFetch(proxiedFetch, service)
    const outsideCalls = { signal: this.ended, maxWaitMs: startupTimeoutMs }
    const patient: Fetch = (url, init) =>
      waitOutRateLimit(() => authorized(url, init), currentCall.getStore() ?? outsideCalls)
    this.#target = target
    this.#options = {
      fetch: async (url, init) => readMessages(await patient(url, init), init?.body),
      requestInit: { headers: target.headers },
    }
  }

  async connect(handshake: Handshake, protocol?: Protocol): Promise<Client> {
    if (this.#target.transport === 'sse') return this.#connectSse(handshake)
    try {
      return await this.#connectStreamable(handshake, protocol)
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

  async #connectStreamable(handshake: Handshake, protocol?: Protocol): Promise<Client> {
    const open = (): StreamableTransport => (this.#transport = new StreamableTransport(this.#target.url, this.#options))
    if (protocol === 2025) return handshake(open(), 'legacy')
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

/** The response, with each of its messages in a form that the SDK accepts. */
async function readMessages(response: Response, sent: unknown): Promise<Response> {
  if (!response.body) return response
  const type = (response.ok && response.headers.get('content-type')?.toLowerCase()) || ''
  const id = requestIdOf(sent)
  if (type.startsWith('text/event-stream')) {
    const events = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(readEvents(id))
    return new Response(events.pipeThrough(new TextEncoderStream()), response)
  }
  const bounded = boundedBody(response, MAX_MESSAGE_BYTES, MESSAGE_TOO_LARGE)
  if (id === undefined || !type.startsWith('application/json')) return bounded
  return new Response(rewrite(await bounded.text(), id), response)
}

function requestIdOf(body: unknown): RequestId | undefined {
  const message = typeof body === 'string' ? JSON.parse(body) : {}
  return message.method ? message.id : undefined
}

function rewrite(text: string, id: RequestId | undefined): string {
  try {
    return stringifyJson(readMessage(text, id))
  } catch {
    return text
  }
}

/** Rewrites each event of a stream. One over the size limit becomes an error for the request that it answers. */
function readEvents(id: RequestId | undefined): TransformStream<string, string> {
  let event = new MessageText()
  let isLineStart = true
  let endedInReturn = false

  function finish(): string {
    if (event.isTooLarge) {
      const lost = event.answers() ?? id
      return lost === undefined ? '' : `data: ${stringifyJson(noAnswer(lost, MESSAGE_TOO_LARGE))}\n\n`
    }
    const lines = event.toString().split('\n')
    const { data = [], other = [] } = Object.groupBy(lines, (line) => (line.startsWith('data:') ? 'data' : 'other'))
    const text = data.map((line) => line.slice('data:'.length).trimStart()).join('')
    return `${other.join('\n')}${data.length ? `data: ${rewrite(text, id)}\n` : ''}\n`
  }

  return new TransformStream({
    transform(chunk, controller): void {
      // A CRLF may straddle two chunks.
      const pieces = (endedInReturn ? chunk.replace(/^\n/, '') : chunk).split(/\r\n?|\n/)
      endedInReturn = chunk.endsWith('\r')
      for (const [index, piece] of pieces.entries()) {
        if (index > 0 && isLineStart) {
          controller.enqueue(finish())
          event = new MessageText()
        } else if (index > 0) event.add('\n')
        isLineStart = !piece && (index > 0 || isLineStart)
        event.add(piece)
      }
    },
  })
}
