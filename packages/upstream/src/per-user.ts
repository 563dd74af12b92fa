import { SluiceError } from '@sluice/core'
import { codeOf, digestJson, messageOf, optionalService, untilAborted } from '@sluice/core/internal'
import type { Sessions, User } from '@sluice/session'
import { accountOf, LOCAL } from '@sluice/session/internal'
import type { Context } from 'cordis'
import { claimValues, headersFrom, type UserSettings } from './claims.ts'
import { type Closable, Pool } from './pool.ts'
import { SignInLinks, type SignInService } from './sign-in-links.ts'
import type { Status } from './status.ts'
import { hasAuthorization, type TokenStore, tokenFile, tokenRecord } from './tokens.ts'
import { Vault } from './vault.ts'

const MAX_USERS = 64
const IDLE_MS = 600_000
/** A copy that has only listed its tools waits this long for a first call. */
const LISTING_IDLE_MS = 10_000

/** What one user brings to one service. */
export interface Person {
  user: User
  account: string
  /** The text of each `${user.CLAIM}` of the entry. */
  claims: Record<string, string>
  /** What the entry's function gave. */
  headers: Record<string, string>
  /** Absent if the entry has no sign-in, or sends an Authorization header of its own. */
  tokens: TokenStore | undefined
  /** Changes with the claims, the headers and the sign-in, but not when a token is renewed. */
  version: string
}

interface Options<Copy> {
  name: string
  entry: UserSettings & { idleMs?: number | undefined; maxUsers?: number | undefined; startupTimeoutMs: number }
  status: Status
  signIn: SignInService | undefined
  /** Hears that some user has signed in at this replica. */
  onSignIn?: (() => void) | undefined
  /** Makes one user's copy, and starts nothing. */
  create(person: Person): Copy
}

/** An entry with `isolation: user`: each user's own copy of the service, with their own credentials. */
export class PerUser<Copy extends Closable> {
  readonly #options: Options<Copy>
  readonly #pool: Pool<Copy>
  readonly #vault: Vault
  readonly #links: SignInLinks | undefined

  /** The copies end with `ctx`. */
  constructor(ctx: Context, options: Options<Copy>) {
    const { name, entry, status, signIn, onSignIn } = options
    const sessions = optionalService(ctx, 'sessions')
    this.#options = options
    this.#pool = new Pool(entry.maxUsers ?? MAX_USERS)
    this.#vault = new Vault(() => (sessions() ?? noStore()).records)
    this.#links = signIn && new SignInLinks(ctx, { name, status, service: signIn, vault: this.#vault, onSignIn })
    ctx.effect(() => () => this.#pool.dispose())
  }

  /** Makes one call with the user's copy. */
  async call<T>(user: User | undefined, signal: AbortSignal, work: (copy: Copy) => Promise<T>): Promise<T> {
    const person = await untilAborted(this.identify(user ?? LOCAL), signal).catch((error: unknown) => {
      if (!signal.aborted) throw error
      throw new SluiceError('The call was cancelled before it was sent.', 'ABORTED_BEFORE_DISPATCH')
    })
    return this.use(person, work).catch(async (error: unknown) => {
      const advice = await this.adviceFor(person, error)
      throw advice ? Object.assign(new SluiceError(messageOf(error) + advice, 'LOGIN_REQUIRED'), error) : error
    })
  }

  /** It is worked out for each call, so a new claim, sign-in or sign-out counts at once on every replica. */
  async identify(user: User): Promise<Person> {
    const { entry } = this.#options
    try {
      const claims = claimValues(entry, user)
      const headers = entry.userHeaders ? await headersFrom(entry.userHeaders, user, entry.startupTimeoutMs) : {}
      const tokens = hasAuthorization({ ...entry.headers, ...headers }) ? undefined : await this.#tokensOf(user)
      const signedInAt = tokens?.opened ? (tokens.opened.signedInAt ?? 0) : null
      const version = digestJson([claims, headers, signedInAt])
      return { user, account: accountOf(user), claims, headers, tokens, version }
    } catch (error) {
      throw this.#notSent(`cannot be used: ${messageOf(error)}`, codeOf(error) ?? 'CALL_REFUSED')
    }
  }

  async use<T>(person: Person, work: (copy: Copy) => Promise<T>, { onlyLists = false } = {}): Promise<T> {
    const { entry, create } = this.#options
    const { account, version } = person
    const idleMs = Math.min(entry.idleMs ?? IDLE_MS, onlyLists ? LISTING_IDLE_MS : Infinity)
    const result = this.#pool.use({ account, version, idleMs, create: () => create(person) }, work)
    if (result) return result
    const limit = `is at its limit of ${entry.maxUsers ?? MAX_USERS} users, and each has a call under way.`
    throw this.#notSent(`${limit} Try again in a moment, or raise maxUsers.`, 'SERVER_UNAVAILABLE')
  }

  /** What to add to a failure that a sign-in would mend. The local user's message has its remedy already. */
  async adviceFor({ user, tokens }: Person, error: unknown, { withLink = true } = {}): Promise<string> {
    if (!this.#links || !tokens || tokens.isLocal || codeOf(error) !== 'LOGIN_REQUIRED') return ''
    return ` ${withLink ? await this.#links.invite(user) : 'Search for its name to get a link for that.'}`
  }

  #tokensOf(user: User): TokenStore | Promise<TokenStore> | undefined {
    const { name, signIn } = this.#options
    if (!signIn) return undefined
    return user === LOCAL ? tokenFile(signIn.remote.url) : tokenRecord(this.#vault, name, signIn.remote.url, user)
  }

  #notSent(problem: string, code: string): SluiceError {
    return new SluiceError(`The call was not sent. ${this.#options.status.describe(problem)}`, code)
  }
}

function noStore(): Sessions {
  throw new SluiceError("there is no store for users' sign-ins. Mount the Sessions plugin.", 'CALL_REFUSED')
}
