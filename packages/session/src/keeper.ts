import { messageOf, SluiceError } from '@sluice/core'
import { INITIAL_STATUS, isName, type SessionHeader, type SessionSummary } from './header.ts'
import { Session } from './session.ts'
import { sessionExists, sessionNotFound } from './store/errors.ts'
import type { ListQuery, PruneQuery, SessionStore, StoredSession } from './store/store.ts'
import { Writer, type WriterOwner } from './writer.ts'

const disposed = (): SluiceError =>
  new SluiceError('The session store is closed, because Sluice was disposed. Start a new instance.', 'STORE_FAILED')

/** A store, and the sessions that this process holds in it. Every query sees what they have appended so far. */
export class Keeper implements WriterOwner {
  readonly #store: SessionStore
  readonly #warn: (message: string) => void
  readonly #writers = new Map<string, Writer>()
  readonly #queries = new Set<Promise<unknown>>()
  #isDisposed = false

  constructor(store: SessionStore, warn: (message: string) => void) {
    this.#store = store
    this.#warn = warn
  }

  create(header: SessionHeader): Session {
    const { id, createdAt } = header
    const start = { id, status: INITIAL_STATUS, updatedAt: createdAt, eventCount: 0 }
    const writer = new Writer(this.#store.create(header), start, this)
    if (this.#isDisposed) writer.end(disposed())
    // The store may not know of the first yet, and would let whichever writes first win.
    else if (this.#writers.has(id)) writer.end(sessionExists(id))
    else {
      this.#writers.set(id, writer)
      writer.writeSoon()
    }
    return new Session(header, [], writer)
  }

  open(id: string): Promise<Session> {
    return this.#query([this.#writers.get(id)], async () => {
      if (!isName(id)) throw sessionNotFound(id)
      const { hold, summary, events } = await this.#store.open(id)
      const { status, updatedAt, isHeld: _, ...header } = summary
      const writer = new Writer(hold, { id, status, updatedAt, eventCount: events.length }, this)
      // An earlier writer of this id has lost it, and finds that out from the store.
      this.#writers.set(id, writer)
      return new Session(header, events, writer)
    })
  }

  read(id: string): Promise<StoredSession | undefined> {
    return this.#query([this.#writers.get(id)], async () => (isName(id) ? this.#store.read(id) : undefined))
  }

  list(query: ListQuery): Promise<SessionSummary[]> {
    const canMatch = [query.kind, query.status, query.before].every((name) => name === undefined || isName(name))
    return this.#query([...this.#writers.values()], async () => (canMatch ? this.#store.list(query) : []))
  }

  prune(query: PruneQuery): Promise<number> {
    return this.#query([], () => this.#store.prune(query))
  }

  async dispose(): Promise<void> {
    this.#isDisposed = true
    await Promise.allSettled(this.#queries)
    const closing = [...this.#writers.values()].map((writer) =>
      writer.close().catch((error) => {
        writer.end(error)
        this.onBackgroundFailure(error)
      }),
    )
    await Promise.all(closing)
    await this.#store.close()
  }

  onEnd(writer: Writer): void {
    if (this.#writers.get(writer.id) === writer) this.#writers.delete(writer.id)
  }

  onBackgroundFailure(error: unknown): void {
    this.#warn(`A session could not be saved. ${messageOf(error)}`)
  }

  #query<T>(concerned: (Writer | undefined)[], ask: () => Promise<T>): Promise<T> {
    if (this.#isDisposed) return Promise.reject(disposed())
    const query: Promise<T> = Promise.all(concerned.map((writer) => writer?.settle()))
      .then(ask)
      .finally(() => this.#queries.delete(query))
    this.#queries.add(query)
    return query
  }
}
