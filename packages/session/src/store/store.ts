import type { SessionEvent } from '../events.ts'
import type { SessionHeader, SessionSummary } from '../header.ts'

/** Where sessions are kept. A store serves one plugin, connects on first use, and may be used again after `close`. */
export interface SessionStore {
  /** Touches nothing. The first write stores the session, or rejects with `SESSION_EXISTS`. */
  create(header: SessionHeader): Hold
  /** Rejects with `SESSION_NOT_FOUND` or `SESSION_HELD`. Of racing callers exactly one wins. */
  open(id: string): Promise<HeldSession>
  read(id: string): Promise<StoredSession | undefined>
  list(query: ListQuery): Promise<SessionSummary[]>
  /** Removes sessions that no live process holds, and counts them. */
  prune(query: PruneQuery): Promise<number>
  close(): Promise<void>
}

/** The right to write one session. */
export interface Hold {
  /**
   * Stores all of the batch durably or none of it, and rejects with `SESSION_LOST` if the right has passed on.
   * Calls never overlap. After `STORE_FAILED` the next batch has the same `firstSeq`, and replaces whatever got through.
   */
  write(batch: Batch): Promise<void>
}

export interface Batch {
  readonly firstSeq: number
  readonly events: readonly SessionEvent[]
  readonly status: string
  readonly updatedAt: number
  /** The hold ends with this batch. */
  readonly isLast: boolean
}

export interface StoredSession {
  summary: SessionSummary
  events: SessionEvent[]
}

export interface HeldSession extends StoredSession {
  hold: Hold
}

export interface ListOptions {
  kind?: string | undefined
  status?: string | undefined
  /** 100 by default. */
  limit?: number | undefined
  /** The id of the last session of the previous page. */
  before?: string | undefined
}

export interface ListQuery extends ListOptions {
  limit: number
}

export interface PruneOptions {
  /** Counted from `updatedAt`. */
  olderThanMs: number
  keepStatuses?: readonly string[] | undefined
}

export interface PruneQuery {
  /** Sessions updated after this time stay. */
  cutoff: number
  keepStatuses: readonly string[]
}
