import { loadIssuer, resolveAuth, type Settings } from '@sluice/auth/internal/server'
import { reasonOf } from '@sluice/upstream/internal'
import { count } from '../terminal.ts'
import type { Finding, Outcome, Subject } from './finding.ts'

const MIN_TOKEN_CHARS = 20

/** Fails on whatever would keep `serve --http` from starting, and on an issuer that cannot be used. */
export async function checkAuth({ sluice }: Subject): Promise<Finding[]> {
  const { auth } = sluice.ctx.site
  if (!auth) return []
  const shared = process.env.SLUICE_TOKEN?.trim()
  const { users, oidc, url } = resolveAuth(auth, shared)
  const weak = [...users].flatMap(([token, { id }]) => (token.length < MIN_TOKEN_CHARS ? id : []))
  const warnings = [
    weak.length > 0 && `the token of ${weak.join(', ')} is short enough to guess. Use \`openssl rand -hex 32\`.`,
    shared && 'SLUICE_TOKEN is set too, so whoever has it gets in as the local user. Unset it once nobody needs it.',
  ]
  return [
    { name: 'auth', status: 'ok', message: count(users.size, 'named token') + (url ? `, at ${url.origin}` : '') },
    ...warnings.flatMap((message): Finding[] => (message ? [{ name: 'auth tokens', status: 'warning', message }] : [])),
    ...(oidc ? [{ name: 'auth issuer', ...(await checkIssuer(oidc)) }] : []),
  ]
}

async function checkIssuer(oidc: NonNullable<Settings['oidc']>): Promise<Outcome> {
  try {
    const { metadata, keys } = await (await loadIssuer(oidc, () => {})).discover()
    await keys.reload()
    const message = `${oidc.issuer} answers, with ${count(keys.jwks()?.keys.length ?? 0, 'key')}`
    if (oidc.clientId || metadata.registration_endpoint) return { status: 'ok', message }
    const remedy = 'Register a client there, and set auth.oidc.clientId.'
    return { status: 'warning', message: `${message}, but browsers cannot sign in through it. ${remedy}` }
  } catch (error) {
    return { status: 'failed', message: `${oidc.issuer} cannot be used: ${reasonOf(error)}` }
  }
}
