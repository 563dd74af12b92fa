import type { SessionEvent } from '../events.ts'
import type { SessionHeader, SessionSummary } from '../header.ts'
import { sessionExists, sessionHeld, sessionNotFound } from '../store/errors.ts'
import type { Batch, HeldSession, Hold, ListQuery, PruneQuery, SessionStore, StoredSession } from '../store/store.ts'
import { estimateBytes } from './estimate-bytes.ts'
import { Shelf } from './shelf.ts'

const MB = 1 << 20
const EVENT_BYTES = 80
/** Someone is expected to come back for these. */
const WAITING_STATUSES = new Set(['paused', 'planned'])

interface Entry {
  readonly header: SessionHeader
  readonly events: SessionEvent[]
  status: string
  updatedAt: number
  isHeld: boolean
  bytes: number
}

/** Keeps sessions for the life of the process, and forgets the oldest closed ones. */
export class MemoryStore implements SessionStore {
  readonly #entries = new Map<string, Entry>()
  readonly #finished = new Shelf(100, 16 * MB, (id) => this.#entries.delete(id))
  readonly #waiting = new Shelf(1000, 128 * MB, (id) => this.#entries.delete(id))

  create(header: SessionHeader): Hold {
    let entry: Entry | undefined
    return { write: async (batch) => this.#write((entry ??= this.#insert(header, batch)), batch) }
  }

  async open(id: string): Promise<HeldSession> {
    const entry = this.#entries.get(id)
    if (!entry) throw sessionNotFound(id)
    if (entry.isHeld) throw sessionHeld(id, 'this process')
    entry.isHeld = true
    this.#shelfOf(entry).remove(id)
    return { ...snapshot(entry), hold: { write: async (batch) => this.#write(entry, batch) } }
  }

  async read(id: string): Promise<StoredSession | undefined> {
    const entry = this.#entries.get(id)
    return entry && snapshot(entry)
  }

  async list({ kind, status, limit, before }: ListQuery): Promise<SessionSummary[]> {
    const all = [...this.#entries.values()].map(summarize).sort((a, b) => a.createdAt - b.createdAt)
    const end = before === undefined ? all.length : all.findIndex(({ id }) => id === before)
    return all
      .slice(0, Math.max(0, end))
      .filter((summary) => (kind ?? summary.kind) === summary.kind && (status ?? summary.status) === summary.status)
      .reverse()
      .slice(0, limit)
  }

  async prune({ cutoff, keepStatuses }: PruneQuery): Promise<number> {
    const count = this.#entries.size
    for (const [id, entry] of this.#entries) {
      if (entry.isHeld || entry.updatedAt > cutoff || keepStatuses.includes(entry.status)) continue
      this.#shelfOf(entry).remove(id)
      this.#entries.delete(id)
    }
    return count - this.#entries.size
  }

  async close(): Promise<void> {}

  #insert(header: SessionHeader, { status, updatedAt }: Batch): Entry {
    if (this.#entries.has(header.id)) throw sessionExists(header.id)
    const entry = { header, events: [], status, updatedAt, isHeld: true, bytes: estimateBytes(header) }
    this.#entries.set(header.id, entry)
    return entry
  }

  #write(entry: Entry, { events, status, updatedAt, isLast }: Batch): void {
    for (const event of events) {
      entry.events.push(event)
      entry.bytes += EVENT_BYTES + estimateBytes(event.data)
    }
    entry.status = status
    entry.updatedAt = updatedAt
    entry.isHeld = !isLast
    if (isLast) this.#shelfOf(entry).add(entry.header.id, entry.bytes)
  }

  #shelfOf({ status }: Entry): Shelf {
    return WAITING_STATUSES.has(status) ? this.#waiting : this.#finished
  }
}

function summarize({ header, status, updatedAt, isHeld }: Entry): SessionSummary {
  return { ...header, status, updatedAt, isHeld }
}

function snapshot(entry: Entry): StoredSession {
  return { summary: summarize(entry), events: [...entry.events] }
}
