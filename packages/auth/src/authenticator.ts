import { createHmac, randomBytes } from 'node:crypto'
import type { User } from '@sluice/session'
import { accountOf, LOCAL, LOCAL_USER } from '@sluice/session/internal'
import type { OidcConfig } from './config.ts'
import type { Issuer } from './issuer.ts'
import { Refusal } from './refusal.ts'
import type { Settings } from './settings.ts'
import type { Visitor } from './site.ts'

export const BAD_TOKEN = 'The bearer token is missing or wrong. Send it as "Authorization: Bearer TOKEN".'

/** What a gateway has apart from `auth`. */
export interface Defaults {
  /** The shared token. */
  token?: string | undefined
  /** Whose the runs of the shared token are, or with no token, everyone's. */
  account: string | undefined
  preset: string | undefined
  warn(message: string): void
}

/** Tells from a token who is calling. */
export class Authenticator {
  /** Who everyone is, if the gateway needs no token. */
  readonly anyone: Visitor | undefined
  readonly #settings: Settings | undefined
  readonly #preset: string | undefined
  readonly #warn: (message: string) => void
  /** The holders of the named tokens and of the shared one, by token. */
  readonly #holders = new Map<string, Visitor>()
  /** The same by a digest with a secret key, so that the time of a lookup says nothing about any token. */
  readonly #byDigest: Map<string, Visitor>
  readonly #key = randomBytes(32)
  #issuer: Promise<Issuer> | undefined

  constructor(settings: Settings | undefined, { token, account = LOCAL_USER, preset, warn }: Defaults) {
    this.#settings = settings
    this.#preset = preset
    this.#warn = warn
    // Beside `auth`, a token that many people have had must not open everyone's runs.
    const local = { user: LOCAL, account, preset, isAdmin: !settings }
    this.anyone = settings || token ? undefined : local
    if (token) this.#holders.set(token, local)
    for (const [named, user] of settings?.users ?? []) this.#holders.set(named, this.visitorOf(user))
    this.#byDigest = new Map(this.#holders.entries().map(([each, holder]) => [digest(this.#key, each), holder]))
  }

  get hasFixedTokens(): boolean {
    return this.#holders.size > 0
  }

  get issuer(): Promise<Issuer> | undefined {
    const oidc = this.#settings?.oidc
    return oidc && (this.#issuer ??= loadIssuer(oidc, this.#warn))
  }

  /** Rejects with a `Refusal`. */
  async check(token: string): Promise<Visitor> {
    const holder = this.holderOf(token)
    if (holder) return holder
    const issuer = await this.issuer
    if (!issuer) throw new Refusal(401, BAD_TOKEN)
    return this.visitorOf(issuer.userOf(await issuer.verify(token)))
  }

  /** Of a named token, or the shared one. */
  holderOf(token: string): Visitor | undefined {
    return this.#byDigest.get(digest(this.#key, token))
  }

  /** The holder of the token that `digest(key, token)` made `proof` of, if that token is still valid. */
  holderBy(account: string, key: string, proof: string): Visitor | undefined {
    const [token, holder] = this.#holders.entries().find(([, each]) => each.account === account) ?? []
    return token !== undefined && digest(key, token) === proof ? holder : undefined
  }

  /** For a user that the issuer signed in earlier, perhaps under another config. */
  returning(user: User): Visitor | undefined {
    return user.iss === this.#settings?.oidc?.issuer ? this.visitorOf(user) : undefined
  }

  visitorOf(user: User): Visitor {
    const { presets = {}, admins = [] } = this.#settings ?? {}
    const isIn = (group: string): boolean => user.groups?.includes(group) === true
    const preset = Object.entries(presets).find(([group]) => isIn(group))?.[1] ?? this.#preset
    return { user, account: accountOf(user), isAdmin: admins.some(isIn), preset }
  }
}

/** Its libraries load only for a config that has one. */
export async function loadIssuer(oidc: OidcConfig, warn: (message: string) => void): Promise<Issuer> {
  return new (await import('./issuer.ts')).Issuer(oidc, warn)
}

export function digest(key: string | Buffer, text: string): string {
  return createHmac('sha256', key).update(text).digest('base64url')
}
