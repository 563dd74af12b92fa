import { isJsonObject, messageOf } from '@sluice/core/internal'
import type { User } from '@sluice/session'
import { checkUser } from '@sluice/session/internal'
import { proxiedFetch, reasonOf } from '@sluice/upstream/internal'
import { createRemoteJWKSet, customFetch, errors, type JWTPayload, type JWTVerifyGetKey, jwtVerify } from 'jose'
import * as openid from 'openid-client'
import type { OidcConfig } from './config.ts'
import { Refusal } from './refusal.ts'
import { isSecure } from './settings.ts'

const TIMEOUT_SECONDS = 5
/** How far the issuer's clock may be ahead. */
const SKEW_SECONDS = 30
/** A key that the issuer has withdrawn works for this long at most. */
const KEYS_KEPT_MS = 300_000
/** Anyone can send a token with an unknown key, so the fetches that those cause are limited. */
const MAX_RELOADS = 5
const RELOAD_WINDOW_MS = 10_000
const WARN_EVERY_MS = 60_000
const EXPIRED = 'The token has expired. Get a new one.'

/** They describe one token or one sign-in. With them, a renewed token would make another user. */
const TOKEN_CLAIMS = new Set(
  'sub aud exp nbf iat jti auth_time nonce sid session_state at_hash c_hash s_hash cnf origin_jti event_id uti rh aio'.split(
    ' ',
  ),
)

interface Discovered {
  metadata: openid.ServerMetadata
  keys: ReturnType<typeof createRemoteJWKSet>
}

/** An OpenID provider or OAuth authorization server. It is not contacted until it is needed. */
export class Issuer {
  readonly config: OidcConfig
  readonly #warn: (message: string) => void
  #discovered: Promise<Discovered> | undefined
  #reload = Promise.resolve()
  #recentReloads = 0
  #warnedAt = 0
  #hasHadUser = false

  constructor(config: OidcConfig, warn: (message: string) => void) {
    this.config = config
    this.#warn = warn
  }

  /** The options of `openid-client` for a request to it. */
  get requestOptions(): openid.DiscoveryRequestOptions {
    const execute = this.config.issuer.startsWith('https:') ? [] : [openid.allowInsecureRequests]
    return { execute, timeout: TIMEOUT_SECONDS, [openid.customFetch]: proxiedFetch as openid.CustomFetch }
  }

  /** Rejects with the cause, and tries again the next time. */
  discover(): Promise<Discovered> {
    return (this.#discovered ??= this.#discover().catch((error: unknown) => {
      this.#discovered = undefined
      throw error
    }))
  }

  /** The claims of an access token. It rejects with a `Refusal`: 401 for a bad token, and 503 if that is unknown. */
  async verify(token: string): Promise<JWTPayload> {
    const { issuer, audience } = this.config
    const options = { issuer, audience, requiredClaims: ['exp', 'sub'], clockTolerance: SKEW_SECONDS }
    const { payload } = await jwtVerify(token, this.#keyFor, options).catch((error: unknown) => {
      throw error instanceof Refusal ? error : new Refusal(401, this.#explain(error))
    })
    if (Number(payload.exp) * 1000 <= Date.now()) throw new Refusal(401, EXPIRED)
    return payload
  }

  userOf(claims: Record<string, unknown>): User {
    const { issuer, groupsClaim } = this.config
    const listed = claims[groupsClaim] ?? groupsClaim.split('.').reduce(memberOf, claims)
    // A misspelled name would leave everyone in no group, with no other sign of it.
    if (listed === undefined && !this.#hasHadUser) {
      const names = Object.keys(claims).join(', ')
      this.#warn(
        `The first token has no claim "${groupsClaim}", only ${names}. If its user has groups, check auth.oidc.groupsClaim.`,
      )
    }
    this.#hasHadUser = true
    const groups = [listed]
      .flat()
      .flatMap((group) => (['string', 'number'].includes(typeof group) ? String(group) : []))
    const lasting = Object.entries(claims).filter(([name]) => !TOKEN_CLAIMS.has(name))
    try {
      return checkUser({ ...Object.fromEntries(lasting), id: claims.sub as string, groups, iss: issuer })
    } catch (error) {
      throw new Refusal(401, `The token does not describe a user. ${messageOf(error)}`)
    }
  }

  /** A 401 would make every client throw its token away. */
  unavailable(cause: unknown): Refusal {
    if (Date.now() - this.#warnedAt > WARN_EVERY_MS) {
      this.#warnedAt = Date.now()
      this.#warn(`The issuer ${this.config.issuer} cannot be used: ${reasonOf(cause)}`)
    }
    const message = "The gateway cannot reach its identity provider. Try again in a moment. The gateway's log says why."
    return new Refusal(503, message, { 'Retry-After': '5' })
  }

  async #discover(): Promise<Discovered> {
    const { issuer } = this.config
    const read = (algorithm: 'oidc' | 'oauth2'): Promise<openid.Configuration> =>
      openid.discovery(new URL(issuer), 'sluice', undefined, undefined, { ...this.requestOptions, algorithm })
    const found = await read('oidc').catch((error: unknown) => read('oauth2').catch(() => Promise.reject(error)))
    const metadata = found.serverMetadata()
    if (metadata.issuer !== issuer) throw new Error(`it calls itself ${metadata.issuer}. Write auth.oidc.issuer so.`)
    const keysUrl = URL.parse(metadata.jwks_uri ?? '')
    if (!keysUrl || !isSecure(keysUrl)) throw new Error('its metadata has no jwks_uri with HTTPS.')
    const keys = createRemoteJWKSet(keysUrl, {
      timeoutDuration: TIMEOUT_SECONDS * 1000,
      cacheMaxAge: KEYS_KEPT_MS,
      // Its own pause after each fetch would refuse a key that came just after one.
      cooldownDuration: KEYS_KEPT_MS,
      [customFetch]: proxiedFetch,
    })
    return { metadata, keys }
  }

  readonly #keyFor: JWTVerifyGetKey = async (header, token) => {
    const unavailable = (error: unknown): Promise<never> => Promise.reject(this.unavailable(error))
    const { keys } = await this.discover().catch(unavailable)
    if (!keys.fresh) await keys.reload().catch(unavailable)
    return keys(header, token).catch(async (error: unknown) => {
      if (!(error instanceof errors.JWKSNoMatchingKey)) throw error
      await this.#reloadKeys(keys).catch(unavailable)
      return keys(header, token)
    })
  }

  /** Past the limit, the outcome of the last fetch stands. */
  #reloadKeys(keys: Discovered['keys']): Promise<void> {
    if (keys.reloading || this.#recentReloads >= MAX_RELOADS) return this.#reload
    this.#recentReloads++
    setTimeout(() => this.#recentReloads--, RELOAD_WINDOW_MS).unref()
    return (this.#reload = keys.reload())
  }

  #explain(error: unknown): string {
    const { issuer, audience } = this.config
    if (error instanceof errors.JWTExpired) return EXPIRED
    if (!(error instanceof errors.JWTClaimValidationFailed)) return `The token is not a JWT that ${issuer} signed.`
    if (error.claim === 'aud') return `The token is for another service. Ask for one with the audience ${audience}.`
    if (error.claim === 'iss') return `The token is of another issuer. Get one from ${issuer}.`
    return `The token's "${error.claim}" claim is ${error.reason === 'missing' ? 'missing' : 'not valid'}.`
  }
}

function memberOf(value: unknown, name: string): unknown {
  return isJsonObject(value) ? value[name] : undefined
}
