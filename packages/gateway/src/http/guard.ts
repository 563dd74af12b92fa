import { BlockList, isIPv6 } from 'node:net'
import { hostname, networkInterfaces } from 'node:os'
import { localhostAllowedHostnames, validateHostHeader, validateOriginHeader } from '@modelcontextprotocol/server'
import { SluiceError } from '@sluice/core'
import { refusal } from './refusal.ts'

/** The names by which clients may reach a gateway that is bound to `host`. */
export function hostnamesFor(host: string, allowedHosts: readonly string[]): string[] {
  return [...localhostAllowedHostnames(), ...[...namesOf(host), ...allowedHosts].map(toHostname)]
}

/** The check that each request must pass first. It keeps out the pages of other sites, also by a rebound name. */
export function checkHostAndOrigin(headers: Headers, names: string[]): Response | undefined {
  const named = validateHostHeader(headers.get('host'), names)
  if (!named.ok) return refusal(403, `${named.message}. To use that name, start the gateway with --allow-host.`)
  const origin = validateOriginHeader(headers.get('origin'), names)
  return origin.ok ? undefined : refusal(403, `${origin.message}. Pages of other sites may not use the gateway.`)
}

/** A name or an address as it stands in a URL, without a port. */
export function toHostname(host: string): string {
  const url = host.includes('/') ? null : URL.parse(`http://${isIPv6(host) ? `[${host}]` : host}`)
  if (url) return url.hostname
  throw new SluiceError(`"${host}" is not a host. Give a name or an address, such as example.com.`, 'BAD_USAGE')
}

export function isLoopback(host: string): boolean {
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
