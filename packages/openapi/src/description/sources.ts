import { hash } from 'node:crypto'
import { readFile, stat } from 'node:fs/promises'
import { fileURLToPath } from 'node:url'
import { codeOf, messageOf } from '@sluice/core/internal'
import { boundedBody, proxiedFetch } from '@sluice/upstream/internal'

const MAX_MEGABYTES = 128
const MAX_BYTES = MAX_MEGABYTES * 2 ** 20
const MAX_FILES = 10_000
const MAX_REDIRECTS = 5
const TOO_LARGE = `a description may have at most ${MAX_MEGABYTES} MB`
export const NOT_A_FILE = 'it is not a file'

/** What tells whether a file has changed. */
export interface Version {
  stamp: string
  etag?: string | undefined
}

/** One file of a description. One that is missing costs only what refers to it. */
export type Source = Version & ({ bytes: Uint8Array; url: URL } | { problem: string })

export interface Access {
  /** The configured headers, and the only origin that may get them. */
  headers: Record<string, string>
  origin: string
  /** Whether to send them before the host has asked. */
  isEager: boolean
  signal: AbortSignal
}

/** Reads the files of one description, each once. It throws only if the description as a whole cannot be read. */
export class Sources {
  readonly root: URL
  /** What has been read, by URL. */
  readonly versions = new Map<string, Version>()
  /** The time that the host has to begin each answer. */
  answerMs: number | undefined
  readonly #access: Access
  readonly #read = new Map<string, Source>()
  #bytes = 0

  constructor(
    root: URL,
    access: Access = { headers: {}, origin: '', isEager: false, signal: new AbortController().signal },
  ) {
    this.root = root
    this.#access = access
  }

  async read(url: URL): Promise<Source> {
    const source = this.#read.get(url.href) ?? (await this.#open(url))
    const { stamp, etag } = source
    if (this.versions.set(url.href, { stamp, etag }).size > MAX_FILES) {
      throw new Error(`a description may have at most ${MAX_FILES} files`)
    }
    return source
  }

  /** Avoids reading the file, where it can. */
  async isUnchanged(url: URL, known: Version): Promise<boolean> {
    if (url.protocol === 'file:') return (await inspect(url)).stamp === known.stamp
    return (await this.#open(url, known)).stamp === known.stamp
  }

  async #open(url: URL, known?: Version): Promise<Source> {
    const source = await (url.protocol === 'file:' ? this.#readFile(url) : this.#download(url, known))
    if ('bytes' in source) this.#read.set(url.href, source)
    return source
  }

  #count(bytes: number): void {
    this.#bytes += bytes
    if (this.#bytes > MAX_BYTES) throw new Error(TOO_LARGE)
  }

  async #readFile(url: URL): Promise<Source> {
    const { stamp, size, problem } = await inspect(url)
    if (problem) return { stamp, problem }
    this.#count(size)
    return readFile(url).then(
      (bytes) => ({ stamp, bytes, url }),
      (error: unknown) => ({ stamp, problem: messageOf(error) }),
    )
  }

  async #download(url: URL, known?: Version): Promise<Source> {
    const { isEager, headers } = this.#access
    const conditions: Record<string, string> = known?.etag ? { 'if-none-match': known.etag } : {}
    let response = await this.#get(url, conditions, isEager)
    if (!isEager && Object.keys(headers).length && [401, 403].includes(response.status)) {
      await response.body?.cancel()
      response = await this.#get(url, conditions, true)
    }
    const { status } = response
    if (known && status === 304) return { ...known, problem: 'it has not changed' }
    if (!response.ok) {
      await response.body?.cancel()
      const problem = `its host answered HTTP ${status}`
      if (status < 500 && status !== 429 && url.href !== this.root.href) return { stamp: problem, problem }
      throw new Error(problem)
    }
    const bytes = await boundedBody(response, MAX_BYTES - this.#bytes, TOO_LARGE).bytes()
    this.#count(bytes.length)
    const etag = response.headers.get('etag') ?? undefined
    return { stamp: hash('sha256', bytes), etag, bytes, url: new URL(response.url) }
  }

  /** The address in the config may lead to another host. A reference may not. */
  async #get(first: URL, conditions: Record<string, string>, withHeaders: boolean): Promise<Response> {
    const { headers, origin, signal } = this.#access
    for (let url = first, redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      withHeaders &&= url.origin === origin
      const sent = new Headers(withHeaders ? headers : {})
      sent.set('accept', 'application/json, application/yaml, */*')
      for (const [name, value] of Object.entries(conditions)) sent.set(name, value)
      const late = new AbortController()
      const timer = this.answerMs && setTimeout(() => late.abort(new Error('its host does not answer')), this.answerMs)
      const init = { headers: sent, redirect: 'manual', signal: AbortSignal.any([signal, late.signal]) } as const
      const response = await proxiedFetch(url, init).finally(() => clearTimeout(timer))
      const location = response.headers.get('location')
      if (!location || ![301, 302, 303, 307, 308].includes(response.status)) return response
      await response.body?.cancel()
      url = new URL(location, url)
      const mayLeave = first.href === this.root.href && /^https?:$/.test(url.protocol)
      if (url.origin !== first.origin && !mayLeave) return new Response(null, { status: 404 })
    }
    throw new Error(`it is redirected more than ${MAX_REDIRECTS} times`)
  }
}

async function inspect(url: URL): Promise<{ stamp: string; size: number; problem?: string }> {
  try {
    const stats = await stat(fileURLToPath(url))
    if (!stats.isFile()) return { stamp: NOT_A_FILE, size: 0, problem: NOT_A_FILE }
    return { stamp: `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`, size: stats.size }
  } catch (error) {
    const problem =
      codeOf(error) === 'ENOENT' ? 'there is no such file' : codeOf(error) === 'EACCES' ? messageOf(error) : NOT_A_FILE
    return { stamp: problem, size: 0, problem }
  }
}

/** A few at a time, since a description may have thousands of files. */
export async function inBatches<T, R>(items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = []
  for (let start = 0; start < items.length; start += 16) {
    results.push(...(await Promise.all(items.slice(start, start + 16).map(work))))
  }
  return results
}
