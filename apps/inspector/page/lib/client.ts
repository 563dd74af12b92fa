import { useEffect, useState } from 'preact/hooks'

const TOKEN_KEY = 'sluice-token'
const POLL_MS = 1000
const TIMEOUT_MS = 30_000
/** A slow request is repeated less often, so that watching a large run keeps the server mostly idle. */
const REST_FACTOR = 5

const changes = new EventTarget()

class RequestError extends Error {
  /** It is 0 if no answer came. */
  readonly status: number
  /** What the server wants before it answers anything. */
  readonly lacks: 'link' | 'sign-in' | undefined

  constructor(message: string, response?: Response) {
    super(message)
    this.status = response?.status ?? 0
    const wantsLink = response?.headers.get('WWW-Authenticate')?.includes('realm="link"')
    this.lacks = this.status === 401 ? (wantsLink ? 'link' : 'sign-in') : undefined
  }
}

/**
 * Keeps the token of a link for all tabs, unless the server refuses it: an old link must not lock them out. Unlike a
 * cookie, storage is not shared with other ports of this machine.
 */
export async function takeToken(address: string): Promise<void> {
  const token = /^#token=([\w-]+)$/.exec(address)?.[1]
  if (!token) return
  const isRefused = await request('me', {}, token).then(
    () => false,
    (error: RequestError) => error.status === 401,
  )
  if (!isRefused) localStorage.setItem(TOKEN_KEY, token)
  changes.dispatchEvent(new Event('change'))
}

async function request(
  path: string,
  init: RequestInit & { headers?: Record<string, string> },
  token = localStorage.getItem(TOKEN_KEY),
): Promise<Response> {
  const headers = { ...init.headers, ...(token && { Authorization: `Bearer ${token}` }) }
  const response = await fetch(`api/${path}`, { ...init, headers }).catch(() => {
    throw new RequestError('Not connected. Is Sluice still running?')
  })
  if (response.status < 400) return response
  const error = new RequestError(await messageIn(response), response)
  // It is from a time when this address had no sign-in, and would be sent in place of the cookie.
  if (error.lacks === 'sign-in') localStorage.removeItem(TOKEN_KEY)
  throw error
}

/** The gateway refuses in JSON, the inspector in plain text, and a proxy with a page of its own. */
async function messageIn(response: Response): Promise<string> {
  const type = response.headers.get('Content-Type') ?? ''
  if (type.includes('json')) return String(((await response.json()) as { error: unknown }).error)
  return type.includes('html') ? `Not connected. The server answered ${response.status}.` : response.text()
}

/** Whether it worked or not, what is on the screen is then out of date, and is read again. */
export async function post(path: string, body: object = {}): Promise<void> {
  try {
    await request(path, { method: 'POST', body: JSON.stringify(body) })
  } finally {
    changes.dispatchEvent(new Event('change'))
  }
}

interface Resource<T> {
  data?: T | undefined
  error?: RequestError
}

/**
 * Reads `path`, if there is one, and again until `isFinal`. While a new path loads, the data of the last one stays, so
 * a part that is about another thing needs a new key. If the new path cannot be read, that data goes.
 */
export function useResource<T>(path: string | undefined, isFinal?: (data: T) => boolean): Resource<T> {
  const [resource, setResource] = useState<Resource<T>>({})
  useEffect(() => {
    if (path === undefined) return setResource({})
    let hasData = false
    let reading = new AbortController()
    let timer: number | undefined
    let version = ''

    const stop = (): void => {
      reading.abort()
      clearTimeout(timer)
    }
    async function read(): Promise<void> {
      stop()
      const { signal } = (reading = new AbortController())
      const startedAt = performance.now()
      try {
        const response = await request(path as string, {
          signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
          headers: version ? { 'If-None-Match': version } : {},
        })
        if (response.status !== 304) {
          const data = (await response.json()) as T
          version = response.headers.get('ETag') ?? ''
          hasData = true
          setResource({ data })
          if (isFinal?.(data)) return
        }
      } catch (error) {
        if (signal.aborted) return
        version = ''
        const isGone = (error as RequestError).status === 404
        setResource(({ data }) => ({ data: hasData && !isGone ? data : undefined, error: error as RequestError }))
        if (isGone) return
      }
      if (!signal.aborted) timer = setTimeout(read, Math.max(POLL_MS, REST_FACTOR * (performance.now() - startedAt)))
    }

    void read()
    changes.addEventListener('change', read)
    return () => {
      stop()
      changes.removeEventListener('change', read)
    }
  }, [path])
  return resource
}

export function sessionPath(id: string): string {
  return `sessions/${encodeURIComponent(id)}`
}
