import { ScopedEvents, SluiceError } from '@sluice/core'
import { type Context, Service } from 'cordis'
import type { SessionEvent } from './events.ts'
import { newHeader, type SessionOptions, type SessionSummary } from './header.ts'
import { Keeper } from './keeper.ts'
import { MemoryStore } from './memory/memory-store.ts'
import type { Session } from './session.ts'
import type { ListOptions, PruneOptions, SessionStore, StoredSession } from './store/store.ts'

declare module 'cordis' {
  interface Context {
    sessions: Sessions
  }
  interface Events {
    'session/event'(session: Session, event: SessionEvent): void
  }
}

/** Creates sessions and finds stored ones. A session is held, and stays in memory, until it is closed. */
export class Sessions extends Service {
  private readonly events: ScopedEvents
  private readonly keeper: Keeper

  constructor(ctx: Context, { store = new MemoryStore() }: { store?: SessionStore | undefined } = {}) {
    super(ctx, 'sessions')
    this.events = new ScopedEvents(ctx)
    this.keeper = new Keeper(store, (message) => this.events.warn(message))
    ctx.effect(() => () => this.keeper.dispose())
  }

  /** If the id is taken, the new session is never stored: its `flush` and `close` reject with `SESSION_EXISTS`. */
  create(id: string, options: SessionOptions = {}): Session {
    return announce(this.keeper.create(newHeader(id, options)), this.events)
  }

  /** Takes hold of a stored session. Rejects with `SESSION_NOT_FOUND` or `SESSION_HELD`. */
  async open(id: string): Promise<Session> {
    const { keeper, events } = this
    return announce(await keeper.open(id), events)
  }

  /** A stored session as it is now, whoever holds it. */
  read(id: string): Promise<StoredSession | undefined> {
    return this.keeper.read(id)
  }

  /** Newest first. */
  async list({ limit = 100, ...filters }: ListOptions = {}): Promise<SessionSummary[]> {
    if (!Number.isSafeInteger(limit) || limit < 0) {
      throw new SluiceError(`limit must be a whole number, 0 or more, but is ${limit}.`, 'INVALID_INPUT')
    }
    return this.keeper.list({ ...filters, limit })
  }

  /** Removes old sessions that nobody holds, and counts them. */
  async prune({ olderThanMs, keepStatuses = [] }: PruneOptions): Promise<number> {
    if (!Number.isFinite(olderThanMs) || olderThanMs < 0) {
      throw new SluiceError(`olderThanMs must be a number, 0 or more, but is ${olderThanMs}.`, 'INVALID_INPUT')
    }
    return this.keeper.prune({ cutoff: Math.max(0, Math.floor(Date.now() - olderThanMs)), keepStatuses })
  }
}

function announce(session: Session, events: ScopedEvents): Session {
  session.subscribe((event) => events.notify('session/event', undefined, session, event))
  return session
}
