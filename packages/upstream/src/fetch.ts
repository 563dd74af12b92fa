import { codeOf, messageOf } from '@sluice/core/internal'

export type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>

const EVENT_ENDS = ['\n\n', '\r\n\r\n', '\r\r']
const UNTRUSTED_CERTIFICATE = /^(UNABLE_TO_(VERIFY|GET_ISSUER)|SELF_SIGNED_CERT|DEPTH_ZERO_SELF_SIGNED)/
const FAILURE_TO_CONNECT = /^(UND_ERR_CONNECT_TIMEOUT|UND_ERR_PRX_TLS|BAD_PROXY|CERT_|ERR_TLS_CERT)/

/** A `fetch` whose body fails with `tooLarge()` once it, or one event of an event stream, passes `maxBytes`. */
export function boundedFetch(base: Fetch, maxBytes: number, tooLarge: () => Error): Fetch {
  return async (url, init) => {
    const response = await base(url, init)
    if (!response.body) return response
    const isStream = response.headers.get('content-type')?.toLowerCase().startsWith('text/event-stream')
    let bytes = 0
    let recent = Buffer.alloc(0)

    const limit = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller): void {
        bytes += chunk.length
        if (bytes > maxBytes) throw tooLarge()
        if (isStream) {
          // An event's end may straddle two chunks.
          recent = Buffer.concat([recent.subarray(-3), chunk])
          if (EVENT_ENDS.some((end) => recent.includes(end))) bytes = 0
        }
        controller.enqueue(chunk)
      },
    })
    return new Response(response.body.pipeThrough(limit), response)
  }
}

/** Whether a failed request is proven not to have reached the service. */
export function neverConnected(error: unknown): boolean {
  return causesOf(error).some((cause) => {
    const { syscall = '', message } = cause as NodeJS.ErrnoException
    const code = codeOf(cause) ?? ''
    if (['connect', 'getaddrinfo'].includes(syscall) || message.startsWith('Proxy response')) return true
    return FAILURE_TO_CONNECT.test(code) || UNTRUSTED_CERTIFICATE.test(code)
  })
}

/** The error and what caused it, outermost first. */
export function causesOf(error: unknown): Error[] {
  const causes: Error[] = []
  for (let cause = error; cause instanceof Error && !causes.includes(cause); ) {
    causes.push(cause)
    cause = cause instanceof AggregateError ? cause.errors[0] : cause.cause
  }
  return causes
}

/** The root cause, with a full stop. `fetch` buries it under "fetch failed". */
export function reasonOf(error: unknown): string {
  const root = causesOf(error).at(-1) ?? error
  const reason = messageOf(root).trim()
  const status = (error as { status?: unknown } | undefined)?.status
  const sentence = `${typeof status === 'number' ? `HTTP ${status}: ` : ''}${reason}${/[.!?]$/.test(reason) ? '' : '.'}`
  if (!UNTRUSTED_CERTIFICATE.test(codeOf(root) ?? '')) return sentence
  return `${sentence} If your company has its own certificate authority, name its file in NODE_EXTRA_CA_CERTS.`
}
