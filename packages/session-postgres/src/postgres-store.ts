import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { SluiceError } from '@sluice/core'
import type { SessionHeader, SessionSummary } from '@sluice/session'
import { chunksOf, userIdIn } from '@sluice/session/internal'
import {
  type Chunk,
  decodeEvents,
  decodeSummary,
  describeThisProcess,
  type HeldSession,
  type Hold,
  type ListQuery,
  type PruneQuery,
  type Records,
  type SessionRow,
  type SessionStore,
  type StoredSession,
  sessionExists,
  sessionHeld,
  sessionLost,
  sessionNotFound,
} from '@sluice/session/store'
import type { ClientBase } from 'pg'
import { Database, type Mode, type Work } from './database.ts'
import { explain, placeOf } from './errors.ts'
import { IS_HELD } from './presence.ts'

/** Pruning locks this many sessions at a time. */
const PRUNE_PAGE = 500
const RETRY_MS = 1000

const SELECT_ROWS = `SELECT key, id, header, status, updated_at AS "updatedAt", event_count AS "eventCount",
                            ${IS_HELD} AS "isHeld", holder_name AS "holderName" FROM sluice_sessions`

interface Row extends SessionRow {
  key: number
  isHeld: boolean
  holderName: string
}

export interface PostgresOptions {
  /** How long a silent replica keeps its sessions, and how long a query may take. 30,000 by default. */
  leaseMs?: number | undefined
}

/** Keeps sessions in a database that replicas on any number of machines share. */
export class PostgresStore implements SessionStore {
  readonly #url: string
  readonly #place: string
  readonly #leaseMs: number
  readonly #name = describeThisProcess()
  #database: Promise<Database> | undefined

  readonly records: Records = {
    put: (key, value, expiresAt) =>
      this.#transaction('write', async (client) => {
        const upsert = `INSERT INTO sluice_records VALUES ($1, $2, $3)
                        ON CONFLICT (key) DO UPDATE SET json = excluded.json, expires_at = excluded.expires_at`
        await client.query(upsert, [key, JSON.stringify(value), expiresAt])
        // It skips what another replica has locked, so that two of these cannot deadlock.
        const expired = 'SELECT key FROM sluice_records WHERE expires_at <= $1 FOR UPDATE SKIP LOCKED'
        await client.query(`DELETE FROM sluice_records WHERE key IN (${expired})`, [Date.now()])
      }),
    list: (prefix) =>
      this.#transaction('read', async (client) => {
        const sql = `SELECT key, json FROM sluice_records
                     WHERE key >= $1 AND key < $1 || chr(127) AND (expires_at IS NULL OR expires_at > $2)`
        const { rows } = await client.query<{ key: string; json: string }>(sql, [prefix, Date.now()])
        return rows.map(({ key, json }) => ({ key, value: JSON.parse(json) }))
      }),
    delete: (key) =>
      this.#transaction('write', async (client) => {
        await client.query('DELETE FROM sluice_records WHERE key = $1', [key])
      }),
  }

  constructor(url: string, { leaseMs = 30_000 }: PostgresOptions = {}) {
    if (!Number.isInteger(leaseMs) || leaseMs < 1000 || leaseMs > 3_600_000) {
      throw new SluiceError(`leaseMs must be a whole number from 1000 to 3600000, but is ${leaseMs}.`, 'INVALID_INPUT')
    }
    this.#url = url
    this.#place = placeOf(url)
    this.#leaseMs = leaseMs
  }

  create(header: SessionHeader): Hold {
    return this.#hold(header.id, randomUUID(), header)
  }

  async open(id: string): Promise<HeldSession> {
    const token = randomUUID()
    const holder = await this.#confirmedHolder()
    let mayHaveCommitted = false
    try {
      return await this.#transaction('write', async (client) => {
        // Lock first and look after: in one statement, the list of live holders could predate a rival who just won.
        const { rowCount } = await client.query('SELECT FROM sluice_sessions WHERE id = $1 FOR UPDATE', [id])
        const row = rowCount ? await find(client, id) : undefined
        if (!row) throw sessionNotFound(id)
        if (row.isHeld) throw sessionHeld(id, row.holderName)
        const sql = 'UPDATE sluice_sessions SET token = $1, holder = $2, holder_name = $3 WHERE key = $4'
        await client.query(sql, [token, holder, this.#name, row.key])
        const stored = await load(client, { ...row, isHeld: true })
        mayHaveCommitted = true
        return { ...stored, hold: this.#hold(id, token) }
      })
    } catch (error) {
      if (mayHaveCommitted) void this.#releaseUnclaimed(id, token)
      throw error
    }
  }

  read(id: string): Promise<StoredSession | undefined> {
    return this.#transaction('read', async (client) => {
      const row = await find(client, id)
      return row && load(client, row)
    })
  }

  list({ kind, status, user, before, limit }: ListQuery): Promise<SessionSummary[]> {
    const sql = `${SELECT_ROWS}
      WHERE ($1::text IS NULL OR kind = $1) AND ($2::text IS NULL OR status = $2)
        AND ($5::text IS NULL OR user_id = $5)
        AND ($3::text IS NULL OR (created_at, key) < (SELECT created_at, key FROM sluice_sessions WHERE id = $3))
      ORDER BY created_at DESC, key DESC LIMIT $4`
    return this.#transaction('read', async (client) => {
      const { rows } = await client.query<Row>(sql, [kind, status, before, limit, user])
      return rows.map((row) => decodeSummary(row, row.isHeld))
    })
  }

  async prune({ cutoff, keepStatuses }: PruneQuery): Promise<number> {
    const lockOld = `SELECT key FROM sluice_sessions
      WHERE created_at <= $1 AND updated_at <= $1 AND status <> ALL ($2) AND NOT ${IS_HELD}
      LIMIT ${PRUNE_PAGE} FOR UPDATE SKIP LOCKED`
    const deleteUnheld = `DELETE FROM sluice_sessions WHERE key = ANY ($1) AND NOT ${IS_HELD}`
    // If the connection that shows this replica alive has just broken, its own sessions would look free.
    await this.#confirmedHolder()
    let count = 0
    for (let isMore = true; isMore; ) {
      count += await this.#transaction('write', async (client) => {
        const { rows } = await client.query<Pick<Row, 'key'>>(lockOld, [cutoff, keepStatuses])
        isMore = rows.length === PRUNE_PAGE
        // As in `open`, only a look after the lock is conclusive.
        return (await client.query(deleteUnheld, [rows.map(({ key }) => key)])).rowCount ?? 0
      })
    }
    return count
  }

  async close(): Promise<void> {
    const connecting = this.#database
    this.#database = undefined
    const database = await connecting?.catch(() => undefined)
    await database?.close()
  }

  /** `token` is the fence: `open` replaces it, and a write that does not match it changes nothing. */
  #hold(id: string, token: string, unstoredHeader?: SessionHeader): Hold {
    return {
      write: async ({ firstSeq, events, status, updatedAt, isLast }) => {
        const holder = isLast ? [null, null] : [await this.#confirmedHolder(), this.#name]
        await this.#transaction('write', async (client) => {
          if (unstoredHeader) await insert(client, unstoredHeader, status, token)
          const { rows } = await client.query<Pick<Row, 'key'>>(
            `UPDATE sluice_sessions SET status = $1, updated_at = $2, event_count = $3, holder = $4, holder_name = $5
             WHERE id = $6 AND token = $7 RETURNING key`,
            [status, updatedAt, firstSeq + events.length, ...holder, id, token],
          )
          if (!rows[0]) throw unstoredHeader ? sessionExists(id) : sessionLost(id)
          await replaceChunks(client, rows[0].key, firstSeq, chunksOf(events))
        })
        unstoredHeader = undefined
      },
    }
  }

  /** An `open` whose commit went unanswered may have left this replica holding a session that it will never close. */
  async #releaseUnclaimed(id: string, token: string): Promise<void> {
    // The token is not in the WHERE clause, so that this waits for a commit that is still on its way.
    const sql = 'UPDATE sluice_sessions SET holder = CASE WHEN token <> $2 THEN holder END WHERE id = $1'
    const database = await this.#database?.catch(() => undefined)
    while (database && !database.isClosed) {
      try {
        return void (await database.transaction('write', (client) => client.query(sql, [id, token])))
      } catch {
        await sleep(RETRY_MS, undefined, { ref: false })
      }
    }
  }

  #confirmedHolder(): Promise<string> {
    return this.#use(({ presence }) => presence.confirm().then(() => presence.holder))
  }

  #transaction<T>(mode: Mode, work: Work<T>): Promise<T> {
    return this.#use((database) => database.transaction(mode, work))
  }

  async #use<T>(action: (database: Database) => Promise<T>): Promise<T> {
    this.#database ??= Database.connect(this.#url, this.#place, this.#leaseMs).catch((error) => {
      this.#database = undefined
      throw error
    })
    try {
      return await action(await this.#database)
    } catch (error) {
      throw explain(this.#place, error)
    }
  }
}

async function find(client: ClientBase, id: string): Promise<Row | undefined> {
  return (await client.query<Row>(`${SELECT_ROWS} WHERE id = $1`, [id])).rows[0]
}

async function load(client: ClientBase, row: Row): Promise<StoredSession> {
  const sql = 'SELECT first_seq AS "firstSeq", checksum, json FROM sluice_chunks WHERE session = $1 ORDER BY first_seq'
  const { rows } = await client.query<Chunk>(sql, [row.key])
  return { summary: decodeSummary(row, row.isHeld), events: decodeEvents(row, rows) }
}

async function insert(client: ClientBase, header: SessionHeader, status: string, token: string): Promise<void> {
  await client.query(
    `INSERT INTO sluice_sessions (id, kind, status, created_at, updated_at, event_count, token, header, user_id)
     VALUES ($1, $2, $3, $4, $4, 0, $5, $6, $7) ON CONFLICT (id) DO NOTHING`,
    [header.id, header.kind, status, header.createdAt, token, JSON.stringify(header), userIdIn(header.owner)],
  )
}

/** Rows from `firstSeq` on can only be an earlier try of this batch, whose commit went unanswered. */
async function replaceChunks(
  client: ClientBase,
  key: number,
  firstSeq: number,
  chunks: Iterable<Chunk>,
): Promise<void> {
  await client.query('DELETE FROM sluice_chunks WHERE session = $1 AND first_seq >= $2', [key, firstSeq])
  for (const chunk of chunks) {
    await client.query('INSERT INTO sluice_chunks VALUES ($1, $2, $3, $4)', [
      key,
      chunk.firstSeq,
      chunk.checksum,
      chunk.json,
    ])
  }
}
