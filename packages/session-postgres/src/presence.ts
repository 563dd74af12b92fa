import { randomBytes } from 'node:crypto'
import type { Pool } from 'pg'

/** True for a row of `sluice_sessions` whose holder is alive. */
export const IS_HELD = `(holder IS NOT NULL AND holder IN (
  SELECT (classid::bigint << 32) | objid::bigint FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 1 AND granted))`

/**
 * Shows that this replica is alive, with an advisory lock on a connection of its own. The lock goes with the connection:
 * at once if the process is killed, and after the lease, by the server's clock, if the heartbeats stop.
 */
export class Presence {
  /** The key of the lock, and this replica's name as a holder. */
  readonly holder = String(randomBytes(8).readBigUInt64BE() >> 1n)
  /** Has one connection, and replaces it when it breaks. */
  readonly #pool: Pool
  readonly #leaseMs: number
  #confirming: Promise<void> | undefined
  #heartbeat: NodeJS.Timeout | undefined

  constructor(pool: Pool, leaseMs: number) {
    this.#pool = pool
    this.#leaseMs = leaseMs
  }

  /** Resolves once the server has seen the lock held. Heartbeats start with the first call. */
  confirm(): Promise<void> {
    return (this.#confirming ??= this.#lock().finally(() => {
      this.#confirming = undefined
      clearTimeout(this.#heartbeat)
      if (this.#pool.ending) return
      this.#heartbeat = setTimeout(() => this.confirm().catch(() => {}), this.#leaseMs / 6).unref()
    }))
  }

  close(): Promise<void> {
    clearTimeout(this.#heartbeat)
    return this.#pool.end()
  }

  async #lock(): Promise<void> {
    // Shared, so that a new connection need not wait for the server to give up on the old one.
    const sql = `SET idle_session_timeout = ${this.#leaseMs}; SELECT pg_advisory_lock_shared(${this.holder})`
    const wasConnected = this.#pool.totalCount > 0
    try {
      await this.#pool.query(sql)
    } catch (error) {
      if (!wasConnected) throw error
      await this.#pool.query(sql)
    }
  }
}
