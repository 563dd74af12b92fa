import { hostname } from 'node:os'
import { type JsonValue, SluiceError } from '@sluice/core'
import type { SessionEvent } from '../events.ts'
import type { UserInput } from '../user.ts'

export interface SessionHeader {
  readonly id: string
  readonly createdAt: number
  /** The working directory of the programs that run in this session. */
  readonly cwd?: string
  /** What the session records, such as `run` or `chat`. */
  readonly kind?: string
  readonly owner?: string
  readonly title?: string
}

export type SessionOptions = { [Key in 'cwd' | 'kind' | 'owner' | 'title']?: string | undefined } & {
  /** Whom the session is for. They are its owner too, unless `owner` is given. */
  user?: UserInput | undefined
}

export interface SessionSummary extends SessionHeader {
  readonly status: string
  /** The time of the last event or change of status. */
  readonly updatedAt: number
  /** Whether a live process holds the session. */
  readonly isHeld: boolean
}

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
  /** Without them, grants and the like last only as long as the process. */
  readonly records?: Records | undefined
}

/** Small values that outlive a session, such as grants. Keys are ASCII. Each change is durable once it resolves. */
export interface Records {
  /** Adds or replaces one. It is gone after `expiresAt`, in milliseconds since 1970. */
  put(key: string, value: JsonValue, expiresAt?: number): Promise<void>
  /** Those whose keys start with `prefix`. */
  list(prefix: string): Promise<{ key: string; value: JsonValue }[]>
  delete(key: string): Promise<void>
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
  /** Only the sessions of users with this id. A store may ignore it, at the cost of speed. */
  user?: string | undefined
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

const quote = (id: string): string => JSON.stringify(id.slice(0, 256))

/** How a holder is named to those who find its session taken. */
export function describeThisProcess(): string {
  return `process ${process.pid} on ${hostname()}`
}

export function sessionNotFound(id: string): SluiceError {
  return new SluiceError(
    `There is no session ${quote(id)}. Check the id, and that this is the store it was saved in.`,
    'SESSION_NOT_FOUND',
  )
}

export function sessionHeld(id: string, holder: string): SluiceError {
  return new SluiceError(`Session ${quote(id)} is held by ${holder}. Wait for it to finish.`, 'SESSION_HELD')
}

export function sessionExists(id: string): SluiceError {
  return new SluiceError(`Session ${quote(id)} already exists. Open it, or choose another id.`, 'SESSION_EXISTS')
}

export function sessionLost(id: string): SluiceError {
  return new SluiceError(
    `Session ${quote(id)} was taken over or removed, so this process can no longer write to it.`,
    'SESSION_LOST',
  )
}

export function sessionClosed(id: string): SluiceError {
  return new SluiceError(`Session ${quote(id)} is closed. Open it again to write to it.`, 'SESSION_CLOSED')
}

export function sessionDamaged(id: string): SluiceError {
  return new SluiceError(
    `The stored record of session ${quote(id)} is damaged. Restore the store from a backup, or prune the session.`,
    'STORE_FAILED',
  )
}

export function storeFailed(place: string, problem: string, remedy: string, options?: ErrorOptions): SluiceError {
  return new SluiceError(`The session store at ${place} ${problem}. ${remedy}`, 'STORE_FAILED', options)
}

export function newerStore(place: string, found: number, known: number): SluiceError {
  const problem = `was written by a newer Sluice (its format is ${found}, and this one knows up to ${known})`
  return storeFailed(place, problem, 'Upgrade Sluice, or use another store.')
}
