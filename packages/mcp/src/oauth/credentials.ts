import { hash, randomUUID } from 'node:crypto'
import { readFileSync, renameSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { OAuthClientInformationMixed, OAuthDiscoveryState, OAuthTokens } from '@modelcontextprotocol/client'
import { ensurePrivateFolder, sluiceHome } from '@sluice/core/internal'
import type { OAuthSettings } from '../config.ts'

/** What a sign-in leaves behind. */
export interface Credentials {
  tokens: OAuthTokens
  /** When the tokens were issued, in milliseconds since 1970. */
  issuedAt: number
  /** The authorization server that issued them. The refresh token goes to no other. */
  discovery: OAuthDiscoveryState
  /** Absent when the config names the client. */
  registeredClient?: OAuthClientInformationMixed
}

/** Named after the whole URL, so a config that points the same server name elsewhere finds no tokens. */
function fileOf(serverUrl: URL): string {
  return join(sluiceHome(), 'oauth', `${hash('sha256', serverUrl.href)}.json`)
}

/** A missing or damaged file means the same: sign in again. */
export function loadCredentials(serverUrl: URL): Credentials | undefined {
  try {
    const credentials: Credentials = JSON.parse(readFileSync(fileOf(serverUrl), 'utf8'))
    return typeof credentials.tokens.access_token === 'string' ? credentials : undefined
  } catch {
    return undefined
  }
}

/** Replaces the file in one step, as other processes may be reading it. */
export function saveCredentials(serverUrl: URL, credentials: Credentials): void {
  const file = fileOf(serverUrl)
  const draft = join(ensurePrivateFolder(dirname(file)), `${randomUUID()}.tmp`)
  writeFileSync(draft, JSON.stringify(credentials), { mode: 0o600, flush: true })
  renameSync(draft, file)
}

export function configuredClient({ clientId, clientSecret }: OAuthSettings): OAuthClientInformationMixed | undefined {
  return clientId ? { client_id: clientId, client_secret: clientSecret } : undefined
}
