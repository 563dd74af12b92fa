import { SluiceError } from '@sluice/core'
import { messageOf, ScopedEvents } from '@sluice/core/internal'
import type { Context } from 'cordis'
import type { SessionEvent } from './events.ts'
import { MemoryRecords, MemoryStore } from './memory-store.ts'
import { checkName, INITIAL_STATUS, isName, Session, Writer, type WriterOwner } from './session.ts'
import {
  type ListOptions,
  type PruneOptions,
  type Records,
  type SessionHeader,
  type SessionOptions,
  type SessionStore,
  type SessionSummary,
  type StoredSession,
  sessionExists,
  sessionNotFound,
} from './store/store.ts'
import { accountIn, accountOf, checkUser, LOCAL, LOCAL_USER, userIdIn } from './user.ts'

interface SessionQuery extends ListOptions {
  /** @internal It is stricter than `user`, as it tells apart users who share an id. */
  account?: string | undefined
}

declare module 'cordis' {
  interface Context {
    sessions: Sessions
  }
  interface Events {
    'session/event'(session: Session, event: SessionEvent): void
  }
}

const disposed = (): SluiceError =>
  new SluiceError('The session store is closed, because Sluice was disposed. Start a new instance.', 'STORE_FAILED')

/**
 * Creates sessions and finds stored ones. A session is held, and stays in memory, until it is closed.
 * It does not extend cordis's `Service`: it never needs its caller's context, and the proxy costs more than a session.
 */
export class Sessions {
  /** @internal Small values that outlive a session, such as grants. */
  readonly records: Records
  readonly #store: SessionStore
  readonly #events: ScopedEvents
  /** One for each session that is held. */
  readonly #writers = new Map<string, Writer>()
  readonly #queries = new Set<Promise<unknown>>()
  #isDisposed = false

  readonly #owner: WriterOwner = {
    onEnd: (writer) => {
      if (this.#writers.get(writer.id) === writer) this.#writers.delete(writer.id)
    },
    onBackgroundFailure: (error) => this.#events.warn(`A session could not be saved. ${messageOf(error)}`),
  }

  constructor(ctx: Context, { store = new MemoryStore() }: { store?: SessionStore | undefined } = {}) {
    this.#store = store
    this.#events = new ScopedEvents(ctx)
    const { records = new MemoryRecords() } = store
    this.records = {
      put: (key, value, expiresAt) => this.#query([], () => records.put(key, value, expiresAt)),
      list: (prefix) => this.#query([], () => records.list(prefix)),
      delete: (key) => this.#query([], () => records.delete(key)),
    }
    ctx.provide('sessions', this)
    ctx.effect(() => () => this.#dispose())
  }

  /** If the id is taken, the new session is never stored: its `flush` and `close` reject with `SESSION_EXISTS`. */
  create(id: string, options: SessionOptions = {}): Session {
    const user = checkUser(options.user === undefined ? LOCAL : options.user)
    const header = newHeader(id, user === LOCAL ? options : { ...options, owner: options.owner ?? accountOf(user) })
    const start = { id, status: INITIAL_STATUS, updatedAt: header.createdAt, eventCount: 0 }
    const writer = new Writer(this.#store.create(header), start, this.#owner)
    if (this.#isDisposed) writer.end(disposed())
    // The earlier session with this id may not be saved yet, so the store cannot be relied on to refuse this one.
    else if (this.#writers.has(id)) writer.end(sessionExists(id))
    else {
      this.#writers.set(id, writer)
      writer.writeSoon()
    }
    const session = this.#forwardEvents(new Session(header, [], writer))
    if (user !== LOCAL) session.append('session/user', { user })
    return session
  }

  /** Takes hold of a stored session. Rejects with `SESSION_NOT_FOUND` or `SESSION_HELD`. */
  open(id: string): Promise<Session> {
    return this.#query([this.#writers.get(id)], async () => {
      if (!isName(id)) throw sessionNotFound(id)
      const { hold, summary, events } = await this.#store.open(id)
      const { status, updatedAt, isHeld: _, ...header } = summary
      const writer = new Writer(hold, { id, status, updatedAt, eventCount: events.length }, this.#owner)
      // An earlier writer of this id has lost it, and finds that out from the store.
      this.#writers.set(id, writer)
      return this.#forwardEvents(new Session(header, events, writer))
    })
  }

  /** A stored session as it is now, whoever holds it. */
  read(id: string): Promise<StoredSession | undefined> {
    return this.#query([this.#writers.get(id)], async () => (isName(id) ? this.#store.read(id) : undefined))
  }

  /** Newest first. */
  async list(options: SessionQuery = {}): Promise<SessionSummary[]> {
    const { kind, status, account, user = userIdIn(account), limit = 100 } = options
    if (!Number.isSafeInteger(limit) || limit < 0) {
      throw new SluiceError(`limit must be a whole number, 0 or more, but is ${limit}.`, 'INVALID_INPUT')
    }
    if ([kind, status, user, options.before].some((name) => name !== undefined && !isName(name))) return []
    const isWanted = ({ owner }: SessionSummary): boolean =>
      (account === undefined || account === accountIn(owner)) &&
      (user === undefined || user === (userIdIn(owner) ?? LOCAL_USER))
    // Stores do not index the local user.
    const query = { kind, status, limit, ...(user !== undefined && user !== LOCAL_USER && { user }) }
    return this.#query([...this.#writers.values()], async () => {
      const found: SessionSummary[] = []
      for (let { before } = options; ; ) {
        const page = await this.#store.list({ ...query, before })
        for (const summary of page) if (isWanted(summary)) found.push(summary)
        if (found.length >= limit || page.length < limit) return found.slice(0, limit)
        before = page.at(-1)?.id
      }
    })
  }

  /** Removes old sessions that nobody holds, and counts them. */
  async prune({ olderThanMs, keepStatuses = [] }: PruneOptions): Promise<number> {
    if (!Number.isFinite(olderThanMs) || olderThanMs < 0) {
      throw new SluiceError(`olderThanMs must be a number, 0 or more, but is ${olderThanMs}.`, 'INVALID_INPUT')
    }
    const cutoff = Math.max(0, Math.floor(Date.now() - olderThanMs))
    return this.#query([], () => this.#store.prune({ cutoff, keepStatuses }))
  }

  #forwardEvents(session: Session): Session {
    session.subscribe((event) => this.#events.notify('session/event', undefined, session, event))
    return session
  }

  /** Saves what `writers` have pending, and then asks the store. */
  #query<T>(writers: (Writer | undefined)[], ask: () => Promise<T>): Promise<T> {
    if (this.#isDisposed) return Promise.reject(disposed())
    const query: Promise<T> = Promise.all(writers.map((writer) => writer?.settle()))
      .then(ask)
      .finally(() => this.#queries.delete(query))
    this.#queries.add(query)
    return query
  }

  async #dispose(): Promise<void> {
    this.#isDisposed = true
    await Promise.allSettled(this.#queries)
    const closing = [...this.#writers.values()].map((writer) =>
      writer.close().catch((error) => {
        writer.end(error)
        this.#owner.onBackgroundFailure(error)
      }),
    )
    await Promise.all(closing)
    await this.#store.close()
  }
}

function newHeader(id: string, { cwd = process.cwd(), kind, owner, title }: SessionOptions): SessionHeader {
  checkName('id', id)
  if (kind !== undefined) checkName('kind', kind)
  return {
    id,
    createdAt: Date.now(),
    cwd,
    ...(kind !== undefined && { kind }),
    ...(owner !== undefined && { owner }),
    ...(title !== undefined && { title }),
  }
}
