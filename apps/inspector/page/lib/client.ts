import { useEffect, useState } from 'preact/hooks'

const TOKEN_KEY = 'sluice-token'
const POLL_MS = 1000
/** A slow request is repeated less often, so that watching a large run keeps the server mostly idle. */
const REST_FACTOR = 5

const changes = new EventTarget()

class RequestError extends Error {
  readonly isUnauthorized: boolean

  constructor(message: string, isUnauthorized = false) {
    super(message)
    this.isUnauthorized = isUnauthorized
  }
}

/** Moves the token out of the address. Unlike a cookie, storage is not shared with other ports of this machine. */
export function takeToken(): boolean {
  const token = /^#token=([\w-]+)$/.exec(location.hash)?.[1]
  if (!token) return false
  localStorage.setItem(TOKEN_KEY, token)
  history.replaceState(null, '', '#/runs')
  return true
}

async function request(path: string, init: RequestInit & { headers?: Record<string, string> }): Promise<Response> {
  const headers = { ...init.headers, Authorization: `Bearer ${localStorage.getItem(TOKEN_KEY) ?? 'none'}` }
  const response = await fetch(`/api/${path}`, { ...init, headers }).catch(() => {
    throw new RequestError('Not connected. Is sluice ui still running?')
  })
  if (response.status >= 400) throw new RequestError(await response.text(), response.status === 401)
  return response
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

/** Reads `path`, and again until `isFinal`. While a new path loads, the data of the last one stays. */
export function useResource<T>(path: string, isFinal?: (data: T) => boolean): Resource<T> {
  const [resource, setResource] = useState<Resource<T>>({})
  useEffect(() => {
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
        const response = await request(path, { signal, headers: version ? { 'If-None-Match': version } : {} })
        if (response.status !== 304) {
          const data = (await response.json()) as T
          version = response.headers.get('ETag') ?? ''
          setResource({ data })
          if (isFinal?.(data)) return
        }
      } catch (error) {
        if (signal.aborted) return
        version = ''
        setResource(({ data }) => ({ data, error: error as RequestError }))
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
