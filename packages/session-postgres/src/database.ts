import type { ClientBase, Pool, PoolConfig } from 'pg'
import { isSluiceError } from './errors.ts'
import { Presence } from './presence.ts'
import { checkedVersion, migrate } from './schema.ts'

const BEGIN = {
  // Each statement sees the newest rows, so what follows a row lock is never stale.
  write: 'BEGIN ISOLATION LEVEL READ COMMITTED',
  read: 'BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY',
}

export type Mode = keyof typeof BEGIN
export type Work<T> = (client: ClientBase) => Promise<T>

/** A broken connection also fails its next query, which is where it gets reported. */
const ignore = (): void => {}

/** Connections to a store of the current version. */
export class Database {
  readonly presence: Presence
  readonly #pool: Pool
  readonly #place: string

  private constructor(pool: Pool, presence: Presence, place: string) {
    this.#pool = pool
    this.presence = presence
    this.#place = place
  }

  static async connect(url: string, place: string, leaseMs: number): Promise<Database> {
    const { Pool, TypeOverrides, types } = await import('pg')
    const bigintsAsNumbers = new TypeOverrides()
    bigintsAsNumbers.setTypeParser(types.builtins.INT8, Number)
    const newPool = (config: PoolConfig): Pool =>
      new Pool({
        connectionString: withLibpqModes(url),
        fallback_application_name: 'sluice',
        connectionTimeoutMillis: leaseMs,
        query_timeout: leaseMs,
        allowExitOnIdle: true,
        types: bigintsAsNumbers,
        ...config,
      })
        .on('error', ignore)
        .on('connect', (client) => client.on('error', ignore))

    const pool = newPool({ max: 4, onConnect: (client) => client.query(settings(leaseMs)) })
    const database = new Database(pool, new Presence(newPool({ max: 1, idleTimeoutMillis: 0 }), leaseMs), place)
    try {
      await database.#run('write', (client) => migrate(client, place))
    } catch (error) {
      await database.close()
      throw error
    }
    return database
  }

  get isClosed(): boolean {
    return this.#pool.ending
  }

  transaction<T>(mode: Mode, work: Work<T>): Promise<T> {
    return this.#run(mode, async (client) => {
      // A newer replica may have migrated the store since this one connected.
      await checkedVersion(client, this.#place)
      return work(client)
    })
  }

  async close(): Promise<void> {
    await Promise.all([this.#pool.end(), this.presence.close()])
  }

  async #run<T>(mode: Mode, work: Work<T>): Promise<T> {
    const client = await this.#pool.connect()
    let isReusable = false
    try {
      await client.query(BEGIN[mode])
      const result = await work(client)
      await client.query('COMMIT')
      isReusable = true
      return result
    } catch (error) {
      // After any other error the connection may be dead, and dropping it rolls back too.
      if (isSluiceError(error)) isReusable = await client.query('ROLLBACK').then(Boolean, () => false)
      throw error
    } finally {
      client.release(!isReusable)
    }
  }
}

/** The driver takes these two modes for `verify-full`, unless it is told to read them as libpq does. */
function withLibpqModes(url: string): string {
  const isMisread =
    /[?&]sslmode=require(&|$)/.test(url) || (/[?&]sslmode=verify-ca/.test(url) && /[?&]sslrootcert=/.test(url))
  return isMisread && !/[?&]uselibpqcompat=/.test(url) ? `${url}&uselibpqcompat=true` : url
}

/** A replica that is cut off in a transaction must not keep its row locked, and a commit must be on disk. */
function settings(leaseMs: number): string {
  const probeSeconds = Math.ceil(leaseMs / 4000)
  return `SET statement_timeout = ${leaseMs}; SET idle_in_transaction_session_timeout = ${leaseMs};
          SET tcp_keepalives_idle = ${probeSeconds}; SET tcp_keepalives_interval = ${probeSeconds};
          SET tcp_keepalives_count = 3; SET tcp_user_timeout = ${leaseMs};
          SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`
}
