import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Tool } from '@modelcontextprotocol/server'
import type { Visitor } from '@sluice/auth/internal'
import { messageOf } from '@sluice/core/internal'
import { accountOf } from '@sluice/session/internal'
import type { Context } from 'cordis'
import type { ToolList } from './tool-list.ts'

const DEBOUNCE_MS = 100
/** Past this, the user who listed tools longest ago hears of no change until they list again. */
const MAX_USERS = 1000

/** What one user's clients have been given. */
interface Listing {
  visitor: Visitor
  /** The lists that they may hold, as JSON. */
  held: Set<string>
  /** Stands for the connection of those that have none. */
  stateless: object
}

/**
 * Gives each user their tool list, and calls `notify` when one that they may hold is out of date. A change that leaves
 * the text as it was is not announced, because a new list costs the client its prompt cache.
 */
export class Listings {
  readonly #ctx: Context
  readonly #list: ToolList
  readonly #notify: (visitor: Visitor) => void
  /** By account, least recently listed first. */
  readonly #listings = new Map<string, Listing>()
  readonly #unchecked = new Set<Listing>()
  readonly #disposal = new AbortController()
  #timer: NodeJS.Timeout | undefined

  constructor(ctx: Context, list: ToolList, notify: (visitor: Visitor) => void) {
    this.#ctx = ctx
    this.#list = list
    this.#notify = notify
    // The registry announces changes to the deployment, whichever scope they were made in.
    const onChange = (account?: string): void =>
      this.#checkSoon(this.#listings.values().filter(({ visitor }) => !account || accountOf(visitor.user) === account))
    ctx.on('tools/change', onChange, { global: true })
    ctx.effect(() => () => {
      this.#disposal.abort()
      clearTimeout(this.#timer)
    })
  }

  /** Has a user hear of changes from now on, even if they never list. */
  watch(visitor: Visitor): void {
    void this.#check(this.#listingOf(visitor))
  }

  /** A user's clients with no session share one list, which takes in what has been learned when one more arrives. */
  noteStatelessClient({ account }: Visitor): void {
    const listing = this.#listings.get(account)
    if (listing) listing.stateless = {}
  }

  async give(visitor: Visitor, connection: object | undefined): Promise<Tool[]> {
    const listing = this.#listingOf(visitor)
    const { common, tools } = await this.#list.current(visitor, connection ?? listing.stateless, !connection)
    const text = JSON.stringify(common)
    // A provisional list goes out of date when the last server fails to start, which changes no tool.
    if (!listing.held.has(text)) this.#checkSoon([listing])
    listing.held.add(text)
    return tools
  }

  #listingOf(visitor: Visitor): Listing {
    const listing = this.#listings.get(visitor.account) ?? { visitor, held: new Set(), stateless: {} }
    listing.visitor = visitor
    this.#listings.delete(visitor.account)
    const [oldest = ''] = this.#listings.set(visitor.account, listing).keys()
    if (this.#listings.size > MAX_USERS) this.#listings.delete(oldest)
    return listing
  }

  #checkSoon(listings: Iterable<Listing>): void {
    if (this.#disposal.signal.aborted) return
    for (const listing of listings) this.#unchecked.add(listing)
    this.#timer ??= setTimeout(() => void this.#checkInTurn(), DEBOUNCE_MS)
  }

  /** A list takes milliseconds to make, so requests get their turn between two users. */
  async #checkInTurn(): Promise<void> {
    for (const listing of this.#unchecked) {
      this.#unchecked.delete(listing)
      if (!this.#disposal.signal.aborted) void this.#check(listing)
      await nextTurn()
    }
    this.#timer = undefined
  }

  async #check(listing: Listing): Promise<void> {
    const { signal } = this.#disposal
    try {
      const latest = JSON.stringify(await this.#list.complete(listing.visitor, signal))
      const isStale = [...listing.held].some((text) => text !== latest)
      listing.held = new Set([latest])
      if (isStale && !signal.aborted) this.#notify(listing.visitor)
    } catch (error) {
      if (!signal.aborted) this.#ctx.logger.warn('The gateway cannot list its tools: %s', messageOf(error))
    }
  }
}
