import { setTimeout as sleep } from 'node:timers/promises'
import { codeOf, messageOf } from '@sluice/core/internal'

export type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>

const FIRST_PAUSE_MS = 500
/** How often a request is sent again when the service does not say how long to wait. */
const MAX_BLIND_RETRIES = 4
const UNTRUSTED_CERTIFICATE = /^(UNABLE_TO_(VERIFY|GET_ISSUER)|SELF_SIGNED_CERT|DEPTH_ZERO_SELF_SIGNED)/
const FAILURE_TO_CONNECT = /^(UND_ERR_CONNECT_TIMEOUT|UND_ERR_PRX_TLS|BAD_PROXY|CERT_|ERR_TLS_CERT)/

/** The response, with a body that fails with the message `tooLarge` once it passes `maxBytes`. */
export function boundedBody(response: Response, maxBytes: number, tooLarge: string): Response {
  let bytes = 0
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      bytes += chunk.length
      if (bytes > maxBytes) throw new Error(tooLarge)
      controller.enqueue(chunk)
    },
  })
  return response.body ? new Response(response.body.pipeThrough(limit), response) : response
}

/** How long a request may wait for a service that turns it away. */
export interface Patience {
  readonly signal: AbortSignal
  readonly maxWaitMs: number
  /** Is told when a wait begins and when it is over. During one, the request has not been acted on. */
  onWait?(isWaiting: boolean): void
}

/** Sends again after each of `statuses`, as `Retry-After` says. A wait that is too long gives the refusal at once. */
export async function waitOutRateLimit(
  send: () => Promise<Response>,
  patience: Patience,
  statuses = [429],
): Promise<Response> {
  const deadline = Date.now() + patience.maxWaitMs
  for (let retries = 0; ; retries++) {
    const response = await send()
    if (!statuses.includes(response.status)) return response
    const asked = retryAfterMs(response.headers.get('retry-after'))
    const waitMs = asked > 0 ? asked : FIRST_PAUSE_MS * 2 ** retries
    if (Date.now() + waitMs >= deadline || (Number.isNaN(asked) && retries >= MAX_BLIND_RETRIES)) return response
    patience.onWait?.(true)
    await response.body?.cancel()
    await sleep(waitMs, undefined, { signal: patience.signal })
    patience.onWait?.(false)
  }
}

/** The header holds seconds or a date. */
function retryAfterMs(header: string | null): number {
  return /^[\d.]+$/.test(header ?? '') ? 1000 * Number(header) : Date.parse(header ?? '') - Date.now()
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
