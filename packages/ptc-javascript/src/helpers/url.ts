import { allowList, type Helper, type Input, list, text } from './input.ts'

const MAX_URL_LENGTH = 2 ** 22
const MAX_PAIRS = 1_000_000
const SETTABLE = ['protocol', 'username', 'password', 'host', 'hostname', 'port', 'pathname', 'search', 'hash'] as const

const settablePart = allowList('part of a URL', Object.fromEntries(SETTABLE.map((name) => [name, name])))
const urlText = (input: Input): string => text(input, MAX_URL_LENGTH)

function partsOf(url: URL): Record<string, string> {
  const { href, origin, protocol, username, password, host, hostname, port, pathname, search, hash } = url
  return { href, origin, protocol, username, password, host, hostname, port, pathname, search, hash }
}

export const urlHelpers: Record<string, Helper> = {
  'url.parse': (input, base) => {
    const url = URL.parse(urlText(input), base === null ? undefined : urlText(base))
    return url && partsOf(url)
  },
  'url.set': (href, name, value) => {
    const url = new URL(urlText(href))
    url[settablePart(name)] = urlText(value)
    return partsOf(url)
  },
  'query.parse': (query) => [...new URLSearchParams(urlText(query))],
  'query.format': (pairs) => {
    const params = new URLSearchParams()
    for (const pair of list(pairs, MAX_PAIRS)) {
      const [name, value] = list(pair, 2)
      params.append(urlText(name), urlText(value))
    }
    return params.toString()
  },
}
