import { hash, timingSafeEqual } from 'node:crypto'
import { bearerOf, Refusal, type SiteServer } from '@sluice/auth/internal/server'
import { refusal } from './refusal.ts'

/** Metrics are for the operator's two tokens and for admins. They are open only on a gateway that has no token at all. */
export async function refuseScrape(
  request: Request,
  site: SiteServer,
  { token, metricsToken }: { token: string | undefined; metricsToken: string | undefined },
): Promise<Response | undefined> {
  // Digests have one length, so the comparison gives away neither a token's text nor its size.
  const given = hash('sha256', bearerOf(request) ?? '', 'buffer')
  if ([token, metricsToken].some((each) => each && timingSafeEqual(hash('sha256', each, 'buffer'), given)))
    return undefined
  const visitor = await site.authenticate(request)
  if (visitor instanceof Refusal) return refusal(visitor.status, visitor.message, { headers: visitor.headers })
  if (site.hasAuth ? visitor.isAdmin : !metricsToken) return undefined
  const message = 'Metrics need SLUICE_METRICS_TOKEN, SLUICE_TOKEN or the token of an admin, as a bearer token.'
  return site.hasAuth ? refusal(403, message) : refusal(401, message, { headers: { 'WWW-Authenticate': 'Bearer' } })
}
