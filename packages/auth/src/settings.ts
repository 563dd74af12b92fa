import { isIPv4 } from 'node:net'
import { SluiceError } from '@sluice/core'
import { messageOf } from '@sluice/core/internal'
import type { User } from '@sluice/session'
import { checkUser, NAMED_TOKEN } from '@sluice/session/internal'
import { expander } from '@sluice/upstream/internal'
import type { AuthConfig, OidcConfig } from './config.ts'

/** The config's `auth`, ready for use. */
export interface Settings extends Pick<AuthConfig, 'presets' | 'admins'> {
  url: URL | undefined
  oidc: OidcConfig | undefined
  /** By token. */
  users: Map<string, User>
}

/** Fills in variables and checks the result. Only a gateway does so, so that other commands need no secrets. */
export function resolveAuth(auth: AuthConfig, sharedToken?: string): Settings {
  const oidc = auth.oidc && resolveOidc(auth.oidc)
  const users = new Map<string, User>()
  for (const [id, { groups, ...entry }] of Object.entries(auth.users)) {
    const key = `users.${id}.token`
    const token = fill(key, entry.token)
    if (/[^ -~]/.test(token)) refuse(key, 'a header cannot carry it. Use printable ASCII, on one line.')
    const twin = token === sharedToken ? 'SLUICE_TOKEN' : users.has(token) && `the token of ${users.get(token)?.id}`
    if (twin) refuse(key, `it is the same as ${twin}. Give each user their own.`)
    users.set(token, checkUser({ id, groups, iss: NAMED_TOKEN }))
  }
  return { ...auth, oidc, users, url: publicUrl(auth.url && fill('url', auth.url), oidc?.audience) }
}

/** Whether nobody on the network can read or change what is sent there. */
export function isSecure(url: URL): boolean {
  return url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback(url))
}

export function isLoopback({ hostname }: URL): boolean {
  return ['localhost', '[::1]'].includes(hostname) || (isIPv4(hostname) && hostname.startsWith('127.'))
}

function resolveOidc(given: OidcConfig): OidcConfig {
  const oidc = { ...given }
  for (const key of ['issuer', 'audience', 'clientId', 'clientSecret'] as const) {
    if (given[key]) oidc[key] = fill(`oidc.${key}`, given[key])
  }
  const url = URL.parse(oidc.issuer)
  if (!url || !isSecure(url)) refuse('oidc.issuer', 'expected an https:// URL. Plain HTTP is for loopback only.')
  if (url.search || url.hash || url.username || url.password || url.pathname.includes('/.well-known/')) {
    refuse('oidc.issuer', 'expected the URL that tokens have as `iss`, with no query, password or /.well-known.')
  }
  return oidc
}

function publicUrl(given: string | undefined, audience = ''): URL | undefined {
  const url = URL.parse(given ?? audience)
  const origin = url && /^https?:$/.test(url.protocol) ? new URL(url.origin) : undefined
  if (!given || (origin && url?.pathname === '/')) return origin
  refuse('url', 'expected an origin with no path, such as https://tools.example.com.')
}

function fill(key: string, text: string): string {
  let value: string
  try {
    value = expander()(text).trim()
  } catch (error) {
    refuse(key, messageOf(error))
  }
  return value || refuse(key, 'it is empty. Give it a value, or set the variable that it names.')
}

function refuse(key: string, problem: string): never {
  throw new SluiceError(`auth.${key}: ${problem}`, 'BAD_CONFIG')
}
