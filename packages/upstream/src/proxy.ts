import { BlockList, isIP } from 'node:net'
import { SluiceError } from '@sluice/core'
import type { ProxyAgent } from 'undici'

const PROXY_VARIABLES = ['http_proxy', 'https_proxy', 'all_proxy', 'no_proxy']
/** Node, OpenSSL, Python, curl, git, Deno and uv each have their own way to name a company's certificates. */
const TRUST_VARIABLES = [
  'NODE_EXTRA_CA_CERTS',
  'NODE_USE_SYSTEM_CA',
  'NODE_USE_ENV_PROXY',
  'SSL_CERT_FILE',
  'SSL_CERT_DIR',
  'REQUESTS_CA_BUNDLE',
  'CURL_CA_BUNDLE',
  'GIT_SSL_CAINFO',
  'DENO_CERT',
  'UV_NATIVE_TLS',
]
/** A proxy elsewhere could never reach these. */
const LOOPBACK = ['localhost', '127.0.0.0/8', '::1', '0.0.0.0']

const agents = new Map<string, ProxyAgent>()

/** The variables of this process that another one needs to reach the same network. */
export function networkVariables(): Record<string, string> {
  const names = [...PROXY_VARIABLES, ...PROXY_VARIABLES.map((name) => name.toUpperCase()), ...TRUST_VARIABLES]
  return Object.fromEntries(names.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])))
}

/** `fetch`, through the proxy that the environment names. It changes nothing global, as Sluice may be a library. */
export async function proxiedFetch(input: string | URL | Request, init?: RequestInit): Promise<Response> {
  const proxy = proxyFor(new URL(input instanceof Request ? input.url : input))
  if (!proxy) return fetch(input, init)
  const { ProxyAgent } = await import('undici')
  // Proxies often refuse a tunnel to any port but 443, so plain HTTP goes without one, as it does from curl.
  if (!agents.has(proxy)) agents.set(proxy, new ProxyAgent({ uri: proxy, proxyTunnel: false }))
  return fetch(input, { ...init, dispatcher: agents.get(proxy) } as RequestInit)
}

/** The URL of the proxy for a request, if it needs one. */
export function proxyFor(url: URL): string | undefined {
  const setting = (name: string): string => (process.env[name] || process.env[name.toUpperCase()] || '').trim()
  const name = `${url.protocol.slice(0, -1)}_proxy`
  // ALL_PROXY is mostly a SOCKS proxy that is meant for other programs.
  const proxy = setting(name) || (/^https?:/i.test(setting('all_proxy')) ? setting('all_proxy') : '')
  if (!proxy) return undefined
  if ([...LOOPBACK, ...setting('no_proxy').split(/[\s,]+/)].some((rule) => isExempt(url, rule))) return undefined

  const parsed = URL.parse(proxy.includes('://') ? proxy : `http://${proxy}`)
  if (parsed && /^https?:$/.test(parsed.protocol)) return parsed.href
  const remedy = `Write it as http://HOST:PORT, or add ${url.hostname} to NO_PROXY.`
  throw new SluiceError(`${name.toUpperCase()} is not an http or https URL. ${remedy}`, 'BAD_PROXY')
}

/** A rule is `*`, a domain with its subdomains, an address or a range of them. A domain or address may have a port. */
function isExempt(url: URL, rule: string): boolean {
  const host = url.hostname.replace(/^\[|\]$|\.$/g, '')
  const [, network = '', bits] = /^(.+)\/(\d{1,3})$/.exec(rule) ?? []
  if (isIP(network)) return isInRange(host, network, Number(bits))

  const [, name = '', port] = (isIP(rule) ? [rule, rule] : /^\[?(.*?)\]?(?::(\d+))?$/.exec(rule)) ?? []
  if (port && port !== (url.port || (url.protocol === 'https:' ? '443' : '80'))) return false
  const domain = name.toLowerCase().replace(/^\*?\./, '')
  return domain === '*' || domain === host || (!isIP(host) && host.endsWith(`.${domain}`))
}

function isInRange(host: string, network: string, bits: number): boolean {
  const family = isIP(network) === 6 ? 'ipv6' : 'ipv4'
  if (isIP(host) !== isIP(network) || bits > (family === 'ipv6' ? 128 : 32)) return false
  const range = new BlockList()
  range.addSubnet(network, bits, family)
  return range.check(host, family)
}
