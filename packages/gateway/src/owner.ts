import { scrypt } from 'node:crypto'
import type { AuthInfo } from '@modelcontextprotocol/server'
import type { Visitor } from '@sluice/auth/internal'
import { LOCAL_USER, ownerOf } from '@sluice/session/internal'
import type { Context } from 'cordis'

// Owners are stored with each run, so their spelling can never change.

export const TOKEN_HOLDER = 'token:'
const VISITOR = 'sluice/visitor'

/** The same on every replica. The hash is slow, so that the store is of little help in guessing a weak token. */
export function holderOf(token: string): Promise<string> {
  return new Promise((resolve, reject) =>
    scrypt(token, 'sluice run owner', 16, (error, key) =>
      error ? reject(error) : resolve(TOKEN_HOLDER + key.toString('hex')),
    ),
  )
}

/** Runs, sessions and subscriptions belong to an account under one preset. */
export function ownerFor({ account, preset }: Visitor): string {
  return ownerOf(account, preset)
}

/** How the SDK carries a request's sender to its handler. The token stays behind. */
export function authInfoOf(visitor: Visitor): AuthInfo {
  return { token: '', clientId: '', scopes: [], extra: { [VISITOR]: visitor } }
}

export function visitorIn(authInfo: AuthInfo | undefined): Visitor | undefined {
  return authInfo?.extra?.[VISITOR] as Visitor | undefined
}

/** In whose name to open a run. Those of the CLI and the library have no owner, and are the local user's too. */
export async function claimantOf(ctx: Context, runId: string, owner: string): Promise<string | undefined> {
  if (owner !== LOCAL_USER) return owner
  const stored = await ctx.sessions.read(runId)
  return stored && stored.summary.owner === undefined ? undefined : owner
}
