import { hash, timingSafeEqual } from 'node:crypto'
import { BlockList, isIPv6 } from 'node:net'
import { hostname, networkInterfaces } from 'node:os'
import { localhostAllowedHostnames, validateHostHeader, validateOriginHeader } from '@modelcontextprotocol/server'
import { SluiceError } from '@sluice/core'
import { refusal } from './refusal.ts'

export interface GuardOptions {
  /** The address to bind. Any but loopback needs a token. */
  host: string
  /** If it is set, every request must carry it as a bearer token. */
  token?: string | undefined
  /** More names by which clients reach the gateway, such as a proxy's. */
  allowedHosts?: readonly string[] | undefined
}

/** Returns the check that each request must pass before its body is read. Throws if the options are unsafe. */
export function createGuard({
  host,
  token,
  allowedHosts = [],
}: GuardOptions): (headers: Headers) => Response | undefined {
  if (!token && !isLoopback(host)) {
    throw new SluiceError(
      `Whoever can reach ${host} could use your tools, so it needs a bearer token. Set SLUICE_TOKEN, or bind 127.0.0.1.`,
      'BAD_USAGE',
    )
  }
  const names = [...localhostAllowedHostnames(), ...[...namesOf(host), ...allowedHosts].map(toHostname)]
  // Digests have one length, so the comparison gives away neither the token's text nor its size.
  const expected = token && digest(token)

  return (headers) => {
    const named = validateHostHeader(headers.get('host'), names)
    if (!named.ok) return refusal(403, `${named.message}. To use that name, start the gateway with --allow-host.`)
    const origin = validateOriginHeader(headers.get('origin'), names)
    if (!origin.ok) return refusal(403, `${origin.message}. Pages of other sites may not use the gateway.`)
    if (!expected) return undefined
    const given = /^Bearer +(.+)$/i.exec(headers.get('authorization') ?? '')?.[1] ?? ''
    if (timingSafeEqual(digest(given), expected)) return undefined
    return refusal(401, 'The bearer token is missing or wrong. Send it as "Authorization: Bearer TOKEN".', {
      headers: { 'WWW-Authenticate': 'Bearer realm="sluice"' },
    })
  }
}

/** A name or an address as it stands in a URL, without a port. */
export function toHostname(host: string): string {
  const url = host.includes('/') ? null : URL.parse(`http://${isIPv6(host) ? `[${host}]` : host}`)
  if (url) return url.hostname
  throw new SluiceError(`"${host}" is not a host. Give a name or an address, such as example.com.`, 'BAD_USAGE')
}

function digest(text: string): Buffer {
  return hash('sha256', text, 'buffer')
}

function isLoopback(host: string): boolean {
  const loopback = new BlockList()
  loopback.addSubnet('127.0.0.0', 8)
  loopback.addAddress('::1', 'ipv6')
  return host === 'localhost' || loopback.check(host, isIPv6(host) ? 'ipv6' : 'ipv4')
}

function namesOf(host: string): string[] {
  if (host !== '0.0.0.0' && host !== '::') return [host]
  const addresses = Object.values(networkInterfaces()).flatMap((list = []) => list.map(({ address }) => address))
  return [host, hostname(), ...addresses]
}
