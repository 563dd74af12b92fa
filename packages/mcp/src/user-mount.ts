import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { codeOf, KEPT_USERS, messageOf, Recent } from '@sluice/core/internal'
import type { User } from '@sluice/session'
import { accountOf, LOCAL } from '@sluice/session/internal'
import type { Need } from '@sluice/tools/internal'
import { type Person, PerUser, Redactor, Status } from '@sluice/upstream/internal'
import type { Context } from 'cordis'
import { Catalog, type Listing } from './catalog.ts'
import { signInOf } from './login.ts'
import { offersOf } from './offers.ts'
import { promptsOf } from './prompts.ts'
import { type Entry, Server } from './server.ts'
import type { Target } from './target.ts'
import type { Copy, Mounted } from './tool.ts'

/** How long a run waits for a server that is being tried again. */
const RETRY_WAIT_MS = 5000
const NOT_STARTED = 'starts for each user on first use. Name it in a program or a search to get its tools.'
const NOTHING: Listing = { tools: [], prompts: [], hasResources: false, hasCompletions: false }

/** What one user has of the server. It outlives their copy, so their tools stay while that is stopped. */
interface Share {
  mounted: Mounted
  catalog: Catalog
  /** That of the copy that started last. */
  redactor: Redactor
  /** The credentials with which it started, and how that went. */
  version?: string
  failure?: unknown
}

interface UserCopy extends Copy {
  start(): Promise<void>
  dispose(): Promise<void>
}

type TargetOf = (person: Person, redactor: Redactor) => Target

/** A server with `isolation: user`. Each user sees only what their own copy has listed. */
export class UserMount {
  readonly #ctx: Context
  readonly #entry: Entry
  readonly #status: Status
  readonly #targetOf: TargetOf
  readonly #users: PerUser<UserCopy>
  readonly #shares = new Recent<string, Share>(KEPT_USERS, ({ catalog }) => catalog.update(NOTHING))

  /** The entry's own target has no claim filled in, and is never started. */
  constructor(ctx: Context, entry: Entry, status: Status, targetOf: TargetOf) {
    const { name, server, target } = entry
    this.#ctx = ctx
    this.#entry = entry
    this.#status = status
    this.#targetOf = targetOf
    const signIn = target.kind === 'remote' ? signInOf(target) : undefined
    const onSignIn = (): void => ctx.emit('tools/change')
    this.#users = new PerUser(ctx, {
      name,
      entry: server,
      status,
      signIn,
      onSignIn,
      create: (person) => this.#copyFor(person),
    })
  }

  begin(): void {
    const [ctx, status, { name }] = [this.#ctx, this.#status, this.#entry]
    status.health = { status: 'ready' }
    ctx.on('tools/personal', () => ({ name, prepare: (user, need) => this.#prepare(user, need) }))
    ctx.on('mcp/prompts', (user = LOCAL) => {
      const share = this.#shareOf(user)
      return promptsOf(share.mounted, share.catalog, user)
    })
    ctx.effect(() => () => ctx.emit('mcp/prompts-change'))
    ctx.mcp.track({
      state: () => ({
        name,
        ...status.health,
        toolCount: this.#shareOf(LOCAL).catalog.size,
        isPerUser: true,
      }),
      started: Promise.resolve(),
      start: () => this.#tryAsLocalUser(),
    })
  }

  /** Once a user has the tools, a call to one says what is wrong. Until then, the reason that this gives does. */
  async #prepare(user: User, need: Need): Promise<string | undefined> {
    const hasTools = (): boolean => this.#shareOf(user).catalog.listing !== undefined
    if (need === 'none') return hasTools() ? undefined : this.#status.describe(NOT_STARTED)
    let person: Person | undefined
    try {
      person = await this.#users.identify(user)
      await this.#list(person, need)
      return undefined
    } catch (error) {
      if (hasTools()) return undefined
      // A list that is made for nobody may be shown to real users, who have what the local user lacks.
      const needsUser = !person || 'userHeaders' in this.#entry.server
      if (need === 'show' && user === LOCAL && needsUser) return this.#status.describe(NOT_STARTED)
      return reasonIn(error) + (person ? await this.#users.adviceFor(person, error, { withLink: need === 'call' }) : '')
    }
  }

  /** Starts the user's copy, unless it has already listed its tools for these credentials. */
  async #list(person: Person, need: Need): Promise<void> {
    const { version, failure, catalog } = this.#shareOf(person.user)
    const start = (): Promise<void> => this.#users.use(person, (copy) => copy.start(), { onlyLists: need === 'show' })
    if (version !== person.version) return start()
    if (!failure) return
    // A call tries again by itself. A list of tools is asked for too often to do that.
    if (catalog.listing || need === 'show') throw failure
    return Promise.race([start(), sleep(RETRY_WAIT_MS, undefined, { ref: false }).then(() => Promise.reject(failure))])
  }

  /** What only a real user could supply, such as a claim or a sign-in, is no fault of the server. */
  async #tryAsLocalUser(): Promise<void> {
    const person = await this.#users.identify(LOCAL).catch(() => undefined)
    if (!person) return
    await this.#list(person, 'show').catch((error: unknown) => {
      if (codeOf(error) !== 'LOGIN_REQUIRED') this.#status.health = { status: 'failed', problem: reasonIn(error) }
    })
  }

  #copyFor(person: Person): UserCopy {
    const { name, server: settings } = this.#entry
    const { user, version, tokens } = person
    const redactor = new Redactor()
    const target = this.#targetOf(person, redactor)
    // That a user has yet to sign in is no news for the log.
    const warn = (message: string): void => void (message.includes('it needs a sign-in') || this.#warn(user, message))
    let latest: Listing | undefined
    const onListing = (listing: Listing): boolean => {
      const share = Object.assign(this.#shareOf(user), { version, redactor, failure: undefined })
      const last = share.catalog.listing
      latest = listing
      if (isDeepStrictEqual(last, listing)) return false
      share.catalog.update(listing)
      if (!isDeepStrictEqual(last?.prompts ?? [], listing.prompts)) this.#ctx.emit('mcp/prompts-change')
      return true
    }
    // The pool ends an idle copy.
    const entry = { ...this.#entry, server: { ...settings, idleMs: undefined }, target, redactor, tokens }
    const server = new Server(entry, { status: new Status(`MCP server "${name}"`, redactor, warn), onListing })
    return {
      redactor,
      listed: (tool) => this.#shareOf(user).catalog.tools.get(tool),
      call: (call) => server.call(call),
      dispose: () => server.dispose(),
      start: () =>
        server.connect().then(
          // It may have been running since before its user's tools were dropped.
          () => void (latest && onListing(latest)),
          (error: unknown) => {
            Object.assign(this.#shareOf(user), { version, failure: error })
            throw error
          },
        ),
    }
  }

  #shareOf(user: User): Share {
    return this.#shares.obtain(accountOf(user), () => this.#newShare(user))
  }

  #newShare(user: User): Share {
    const { name, server, identity } = this.#entry
    const catalog: Catalog = new Catalog({
      offers: () => offersOf(mounted, catalog, (tool) => this.#ctx.tools.register(tool, { user })),
      warn: (problem) => this.#warn(user, share.redactor.printable(`MCP server "${name}": ${problem}`)),
    })
    const mounted: Mounted = {
      name,
      server,
      source: { name, identity, instructions: () => catalog.listing?.instructions },
      // The call's own user has the claims of today.
      use: (asker, work) => this.#users.call(asker.user, asker.signal, work),
    }
    const share: Share = { mounted, catalog, redactor: this.#entry.redactor }
    return share
  }

  #warn({ id }: User, message: string): void {
    this.#ctx.logger.warn('%s', `For user ${JSON.stringify(id)}: ${message}`)
  }
}

/** Why a call was not sent, without those words. */
function reasonIn(error: unknown): string {
  return messageOf(error).replace(/^The call was not sent\. /, '')
}
