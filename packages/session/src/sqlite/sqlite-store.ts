import { randomUUID } from 'node:crypto'
import { resolve } from 'node:path'
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises'
import { codeOf } from '@sluice/core/internal'
import { INITIAL_STATUS } from '../session.ts'
import { type Chunk, chunksOf, decodeEvents, decodeSummary, type SessionRow } from '../store/format.ts'
import {
  describeThisProcess,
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
  sessionLost,
  sessionNotFound,
} from '../store/store.ts'
import { userIdIn } from '../user.ts'
import { Connection, explain, isBusy } from './database.ts'
import { Holders } from './holders.ts'

const LOCK_WAIT_MS = 10_000
/** Pruning lets other writers in after this many sessions. */
const PRUNE_PAGE = 200

const SELECT_ROWS = `SELECT key, id, header, status, updated_at AS updatedAt, event_count AS eventCount,
                            holder, holder_name AS holderName FROM sessions`

interface Row extends SessionRow {
  key: number
  holder: string | null
  holderName: string
}

/** Keeps sessions in one file, which the processes of one machine may share. */
export class SqliteStore implements SessionStore {
  readonly #file: string
  readonly #name = describeThisProcess()
  #connection: Connection | undefined
  #holders: Holders | undefined

  readonly records: Records = {
    put: (key, value, expiresAt) =>
      this.#transaction('write', (db) => {
        db.run('DELETE FROM records WHERE expires_at <= ?', Date.now())
        db.run('INSERT OR REPLACE INTO records VALUES (?, ?, ?)', key, JSON.stringify(value), expiresAt ?? null)
      }),
    list: (prefix) =>
      this.#transaction('read', (db) => {
        const sql = `SELECT key, json FROM records
                     WHERE key >= ?1 AND key < ?1 || char(127) AND (expires_at IS NULL OR expires_at > ?2)`
        const rows = db.all<{ key: string; json: string }>(sql, prefix, Date.now())
        return rows.map(({ key, json }) => ({ key, value: JSON.parse(json) }))
      }),
    delete: (key) => this.#transaction('write', (db) => db.run('DELETE FROM records WHERE key = ?', key)),
  }

  constructor(file: string) {
    this.#file = resolve(file)
  }

  create(header: SessionHeader): Hold {
    return this.#hold(header.id, randomUUID(), header)
  }

  open(id: string): Promise<HeldSession> {
    return this.#transaction('write', (db, holders) => {
      const row = db.get<Row>(`${SELECT_ROWS} WHERE id = ?`, id)
      if (!row) throw sessionNotFound(id)
      if (holders.isAlive(row.holder)) throw sessionHeld(id, row.holderName)
      const token = randomUUID()
      db.run(
        'UPDATE sessions SET token = ?, holder = ?, holder_name = ? WHERE key = ?',
        token,
        holders.own(),
        this.#name,
        row.key,
      )
      return { ...load(db, row, true), hold: this.#hold(id, token) }
    })
  }

  read(id: string): Promise<StoredSession | undefined> {
    return this.#transaction('read', (db, holders) => {
      const row = db.get<Row>(`${SELECT_ROWS} WHERE id = ?`, id)
      return row && load(db, row, holders.isAlive(row.holder))
    })
  }

  list({ kind, status, user, before, limit }: ListQuery): Promise<SessionSummary[]> {
    const filters = Object.entries({
      'kind = ?': kind,
      'status = ?': status,
      'user_id = ?': user,
      '(created_at, key) < (SELECT created_at, key FROM sessions WHERE id = ?)': before,
    }).filter((filter): filter is [string, string] => filter[1] !== undefined)
    const where = filters.map(([condition]) => condition).join(' AND ') || 'true'
    const sql = `${SELECT_ROWS} WHERE ${where} ORDER BY created_at DESC, key DESC LIMIT ?`
    return this.#transaction('read', (db, holders) =>
      db
        .all<Row>(sql, ...filters.map(([, value]) => value), limit)
        .map((row) => decodeSummary(row, holders.isAlive(row.holder))),
    )
  }

  async prune({ cutoff, keepStatuses }: PruneQuery): Promise<number> {
    const selectOld = `SELECT key, holder FROM sessions
      WHERE created_at <= ?1 AND updated_at <= ?1 AND status NOT IN (SELECT value FROM json_each(?2))`
    const values = [cutoff, JSON.stringify(keepStatuses)]
    const candidates = await this.#transaction('read', (db) => db.all<Pick<Row, 'key'>>(selectOld, ...values))
    let count = 0
    for (let start = 0; start < candidates.length; start += PRUNE_PAGE) {
      count += await this.#transaction('write', (db, holders) => {
        const expired = candidates.slice(start, start + PRUNE_PAGE).filter(({ key }) => {
          const row = db.get<Pick<Row, 'holder'>>(`${selectOld} AND key = ?3`, ...values, key)
          return row && !holders.isAlive(row.holder)
        })
        for (const { key } of expired) db.run('DELETE FROM sessions WHERE key = ?', key)
        return expired.length
      })
      await nextTurn()
    }
    return count
  }

  async close(): Promise<void> {
    this.#disconnect()
    this.#holders?.close()
  }

  /** `token` is the fence: `open` replaces it, and a write that does not match it changes nothing. */
  #hold(id: string, token: string, unstoredHeader?: SessionHeader): Hold {
    return {
      write: async ({ firstSeq, events, status, updatedAt, isLast }) => {
        /** Chunks past the count of events are no part of the log, so the batch is stored only by its last transaction. */
        const store = async (chunk: Chunk | undefined, isWhole: boolean): Promise<void> => {
          await this.#transaction('write', (db, holders) => {
            if (unstoredHeader) insert(db, unstoredHeader, isWhole ? status : INITIAL_STATUS, token)
            const holder = isLast && isWhole ? [null, null] : [holders.own(), this.#name]
            const row = db.get<Pick<Row, 'key'>>(
              `UPDATE sessions SET status = coalesce(?, status), updated_at = ?, event_count = ?, holder = ?, holder_name = ?
               WHERE id = ? AND token = ? RETURNING key`,
              isWhole ? status : null,
              updatedAt,
              firstSeq + (isWhole ? events.length : 0),
              ...holder,
              id,
              token,
            )
            if (!row) throw unstoredHeader ? sessionExists(id) : sessionLost(id)
            db.run('DELETE FROM chunks WHERE session = ? AND first_seq >= ?', row.key, chunk?.firstSeq ?? firstSeq)
            if (chunk)
              db.run('INSERT INTO chunks VALUES (?, ?, ?, ?)', row.key, chunk.firstSeq, chunk.checksum, chunk.json)
          })
          unstoredHeader = undefined
        }
        if (!events.length) return store(undefined, true)
        for (const chunk of chunksOf(events)) {
          await store(chunk, chunk.isLast)
          // SQLite writes on this thread, and other clients must not wait for the whole of a large batch.
          if (!chunk.isLast) await nextTurn()
        }
      },
    }
  }

  /** Waits for the lock here, because SQLite's own wait would stop the event loop. */
  async #transaction<T>(mode: 'read' | 'write', work: (db: Connection, holders: Holders) => T): Promise<T> {
    for (let waitedMs = 0; ; ) {
      try {
        const db = (this.#connection ??= new Connection(this.#file))
        const holders = (this.#holders ??= new Holders(this.#file))
        return db.transaction(mode, () => work(db, holders))
      } catch (cause) {
        if (!isBusy(cause) || waitedMs >= LOCK_WAIT_MS) throw this.#failure(cause)
      }
      const pauseMs = 1 + Math.random() * Math.min(waitedMs, 10)
      await sleep(pauseMs)
      waitedMs += pauseMs
    }
  }

  #failure(cause: unknown): unknown {
    const error = explain(this.#file, cause)
    // The next use opens the file afresh, and so sees a repair.
    if (codeOf(error) === 'STORE_FAILED') this.#disconnect()
    return error
  }

  #disconnect(): void {
    this.#connection?.close()
    this.#connection = undefined
  }
}

function insert(db: Connection, header: SessionHeader, status: string, token: string): void {
  db.run(
    `INSERT INTO sessions (id, kind, status, created_at, updated_at, event_count, token, header, user_id)
     VALUES (?1, ?2, ?3, ?4, ?4, 0, ?5, ?6, ?7) ON CONFLICT (id) DO NOTHING`,
    header.id,
    header.kind ?? null,
    status,
    header.createdAt,
    token,
    JSON.stringify(header),
    userIdIn(header.owner) ?? null,
  )
}

function load(db: Connection, row: Row, isHeld: boolean): StoredSession {
  const sql = `SELECT first_seq AS firstSeq, checksum, json FROM chunks
               WHERE session = ? AND first_seq < ? ORDER BY first_seq`
  return { summary: decodeSummary(row, isHeld), events: decodeEvents(row, db.all<Chunk>(sql, row.key, row.eventCount)) }
}
