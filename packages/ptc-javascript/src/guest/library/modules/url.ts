import { defineMembers, INSPECT, isRecord, type LibraryModule } from '../environment.ts'

type Pair = [name: string, value: string]
type Parts = Record<(typeof SETTABLE)[number] | 'origin', string>

const SETTABLE = [
  'href',
  'protocol',
  'username',
  'password',
  'host',
  'hostname',
  'port',
  'pathname',
  'search',
  'hash',
] as const

const text = (value: unknown): string => `${value}`.toWellFormed()

const urlModule: LibraryModule = ({ ask }) => {
  /** Parameters that changed since their URL last read them. It catches up when read, so appending stays linear. */
  const changed = new WeakSet<URLSearchParams>()
  let reparse: (params: URLSearchParams, query: string) => void

  class URLSearchParams {
    #pairs: Pair[] = []

    static {
      reparse = (params, query) => {
        params.#pairs = query ? (ask('query.parse', query) as Pair[]) : []
        changed.delete(params)
      }
    }

    constructor(init: unknown = '') {
      if (!isRecord(init)) reparse(this, text(init ?? ''))
      else
        this.#pairs = Array.from(Symbol.iterator in init ? (init as Iterable<unknown>) : Object.entries(init), toPair)
    }

    get size(): number {
      return this.#pairs.length
    }

    get(name: unknown): string | null {
      return this.#pairs.find(matches(name))?.[1] ?? null
    }

    getAll(name: unknown): string[] {
      return this.#pairs.filter(matches(name)).map(([, value]) => value)
    }

    has(name: unknown, value?: unknown): boolean {
      return this.#pairs.some(matches(name, value))
    }

    append(name: unknown, value: unknown): void {
      this.#pairs.push([text(name), text(value)])
      changed.add(this)
    }

    set(name: unknown, value: unknown): void {
      const index = this.#pairs.findIndex(matches(name))
      if (index < 0) return this.append(name, value)
      this.delete(name)
      this.#pairs.splice(index, 0, [text(name), text(value)])
    }

    delete(name: unknown, value?: unknown): void {
      const isDeleted = matches(name, value)
      this.#pairs = this.#pairs.filter((pair) => !isDeleted(pair))
      changed.add(this)
    }

    sort(): void {
      this.#pairs.sort(([left], [right]) => (left < right ? -1 : left > right ? 1 : 0))
      changed.add(this)
    }

    forEach(visit: (value: string, name: string, params: this) => void, thisArg?: unknown): void {
      for (const [name, value] of this) visit.call(thisArg, value, name, this)
    }

    *entries(): Generator<Pair> {
      for (let index = 0; index < this.#pairs.length; index++) yield [...(this.#pairs[index] as Pair)]
    }

    *keys(): Generator<string> {
      for (const [name] of this) yield name
    }

    *values(): Generator<string> {
      for (const [, value] of this) yield value
    }

    [Symbol.iterator](): Generator<Pair> {
      return this.entries()
    }

    toString(): string {
      return ask('query.format', this.#pairs) as string
    }

    [INSPECT](_depth: number, _options: object, inspect: (value: unknown) => string): string {
      return `URLSearchParams ${inspect(this.#pairs)}`
    }
  }

  const parse = (input: unknown, base: unknown): Parts | null =>
    ask('url.parse', text(input), base === undefined ? null : text(base)) as Parts | null

  class URL {
    #parts: Parts
    #params: URLSearchParams | undefined

    static {
      for (const name of SETTABLE) {
        Object.defineProperty(URL.prototype, name, {
          enumerable: true,
          configurable: true,
          get(this: URL): string {
            return this.#current()[name]
          },
          set(this: URL, value: unknown): void {
            const parts = name === 'href' ? parse(value, undefined) : ask('url.set', `${this}`, name, text(value))
            this.#parts = (parts as Parts | null) ?? refuse(value)
            if (this.#params && (name === 'href' || name === 'search')) reparse(this.#params, this.#parts.search)
          },
        })
      }
    }

    static canParse(input: unknown, base?: unknown): boolean {
      return parse(input, base) !== null
    }

    static parse(input: unknown, base?: unknown): URL | null {
      return URL.canParse(input, base) ? new URL(input, base) : null
    }

    constructor(input: unknown, base?: unknown) {
      this.#parts = parse(input, base) ?? refuse(input)
    }

    get origin(): string {
      return this.#parts.origin
    }

    get searchParams(): URLSearchParams {
      this.#params ??= new URLSearchParams(this.#parts.search)
      return this.#params
    }

    toString(): string {
      return this.#current().href
    }

    toJSON(): string {
      return this.#current().href
    }

    [INSPECT](_depth: number, _options: object, inspect: (value: unknown) => string): string {
      return `URL ${inspect(this.#current())}`
    }

    #current(): Parts {
      if (this.#params && changed.delete(this.#params)) {
        this.#parts = ask('url.set', this.#parts.href, 'search', this.#params.toString()) as Parts
      }
      return this.#parts
    }
  }

  defineMembers(URL.prototype, { [Symbol.toStringTag]: 'URL' })
  defineMembers(URLSearchParams.prototype, { [Symbol.toStringTag]: 'URLSearchParams' })
  return { URL, URLSearchParams }
}

export default urlModule

function toPair(entry: unknown): Pair {
  const pair = isRecord(entry) ? Array.from(entry as unknown as Iterable<unknown>, text) : []
  if (pair.length !== 2) throw new TypeError('Each query pair must be an iterable [name, value] tuple')
  return pair as Pair
}

function matches(name: unknown, value?: unknown): (pair: Pair) => boolean {
  const wantedName = text(name)
  const wantedValue = value === undefined ? undefined : text(value)
  return (pair) => pair[0] === wantedName && (wantedValue === undefined || pair[1] === wantedValue)
}

function refuse(input: unknown): never {
  const message = `Invalid URL: ${JSON.stringify(text(input).slice(0, 200))}`
  throw Object.assign(new TypeError(message), { code: 'ERR_INVALID_URL' })
}
