import type { JsonValue } from '@sluice/core'
import type { SessionEvent } from './events.ts'
import {
  type Batch,
  type HeldSession,
  type Hold,
  type ListQuery,
  type PruneQuery,
  type Records,
  type SessionHeader,
  type SessionStore,
  type SessionSummary,
  type StoredSession,
  sessionExists,
  sessionHeld,
  sessionNotFound,
} from './store/store.ts'

const MB = 1 << 20
const EVENT_BYTES = 80
const VALUE_BYTES = 16
const MAX_DEPTH = 12
const ARRAY_SAMPLES = 16
/** Sessions that wait for a person are kept longer. */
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
  readonly #finished = new Retention(100, 16 * MB, (id) => this.#entries.delete(id))
  readonly #waiting = new Retention(1000, 128 * MB, (id) => this.#entries.delete(id))

  create(header: SessionHeader): Hold {
    let entry: Entry | undefined
    return { write: async (batch) => this.#write((entry ??= this.#insert(header, batch)), batch) }
  }

  async open(id: string): Promise<HeldSession> {
    const entry = this.#entries.get(id)
    if (!entry) throw sessionNotFound(id)
    if (entry.isHeld) throw sessionHeld(id, 'this process')
    entry.isHeld = true
    this.#retentionOf(entry).remove(id)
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
      this.#retentionOf(entry).remove(id)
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
    if (isLast) this.#retentionOf(entry).add(entry.header.id, entry.bytes)
  }

  #retentionOf({ status }: Entry): Retention {
    return WAITING_STATUSES.has(status) ? this.#waiting : this.#finished
  }
}

function summarize({ header, status, updatedAt, isHeld }: Entry): SessionSummary {
  return { ...header, status, updatedAt, isHeld }
}

function snapshot(entry: Entry): StoredSession {
  return { summary: summarize(entry), events: [...entry.events] }
}

/** Evicts the oldest closed sessions once there are too many, or they are too large. The newest always stays. */
class Retention {
  readonly #sizes = new Map<string, number>()
  readonly #maxCount: number
  readonly #maxBytes: number
  readonly #evict: (id: string) => void
  #bytes = 0

  constructor(maxCount: number, maxBytes: number, evict: (id: string) => void) {
    this.#maxCount = maxCount
    this.#maxBytes = maxBytes
    this.#evict = evict
  }

  add(id: string, bytes: number): void {
    for (const oldest of this.#sizes.keys()) {
      if (this.#sizes.size < this.#maxCount && this.#bytes + bytes <= this.#maxBytes) break
      this.remove(oldest)
      this.#evict(oldest)
    }
    this.#sizes.set(id, bytes)
    this.#bytes += bytes
  }

  remove(id: string): void {
    this.#bytes -= this.#sizes.get(id) ?? 0
    this.#sizes.delete(id)
  }
}

/** Roughly the memory that a JSON value takes. Long arrays are sampled and deep levels skipped, to keep it cheap. */
function estimateBytes(value: unknown, depth = 0): number {
  if (typeof value === 'string') return VALUE_BYTES + value.length
  if (typeof value !== 'object' || value === null || depth === MAX_DEPTH) return VALUE_BYTES
  let bytes = VALUE_BYTES
  if (Array.isArray(value)) {
    const step = Math.ceil(value.length / ARRAY_SAMPLES)
    for (let index = 0; index < value.length; index += step) bytes += step * estimateBytes(value[index], depth + 1)
  } else {
    for (const key in value) bytes += key.length + estimateBytes((value as Record<string, unknown>)[key], depth + 1)
  }
  return bytes
}

/** Keeps records for the life of the process. */
export class MemoryRecords implements Records {
  readonly #records = new Map<string, { value: JsonValue; expiresAt: number }>()

  async put(key: string, value: JsonValue, expiresAt = Infinity): Promise<void> {
    this.#records.set(key, { value, expiresAt })
  }

  async list(prefix: string): ReturnType<Records['list']> {
    const found: Awaited<ReturnType<Records['list']>> = []
    for (const [key, { value, expiresAt }] of this.#records) {
      if (expiresAt <= Date.now()) this.#records.delete(key)
      else if (key.startsWith(prefix)) found.push({ key, value })
    }
    return found
  }

  async delete(key: string): Promise<void> {
    this.#records.delete(key)
  }
}
