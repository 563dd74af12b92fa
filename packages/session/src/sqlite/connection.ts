import { chmodSync, existsSync, statSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite'
import { codeOf, ensurePrivateFolder } from '@sluice/core/internal'
import { newerStore, storeFailed } from '../store/errors.ts'
import { notAStore, openDatabase } from './driver.ts'
import { checkedVersion, migrate, VERSION } from './schema.ts'

// In WAL mode only FULL syncs every commit, and on macOS only `fullfsync` reaches the disk.
const SETTINGS = `PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
                  PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = ${16 << 20}`

/** An open store file of the current version. Nothing here waits for a lock: it throws, and the caller tries again. */
export class Connection {
  readonly #file: string
  readonly #inode: bigint
  readonly #database: DatabaseSync
  readonly #statements = new Map<string, StatementSync>()

  constructor(file: string) {
    createIfMissing(file)
    const { ino, size } = statSync(file, { bigint: true })
    // SQLite takes a file of one byte for an empty one, and would write over it.
    if (size === 1n) throw notAStore(file)
    if (existsSync(`${file}-wal`)) checkWithoutWriting(file)
    this.#file = file
    this.#inode = ino
    this.#database = openDatabase(file)
    try {
      const version = checkedVersion(this.#database, file)
      if (version === 0) chmodSync(file, 0o600)
      this.#database.exec(SETTINGS)
      if (version < VERSION) migrate(this.#database, file)
    } catch (error) {
      this.close()
      throw error
    }
  }

  transaction<T>(mode: 'read' | 'write', work: () => T): T {
    this.run(mode === 'write' ? 'BEGIN IMMEDIATE' : 'BEGIN')
    try {
      this.#checkStillCurrent()
      const result = work()
      this.run('COMMIT')
      return result
    } finally {
      if (this.#database.isTransaction) this.run('ROLLBACK')
    }
  }

  run(sql: string, ...values: SQLInputValue[]): void {
    this.#prepare(sql).run(...values)
  }

  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.#prepare(sql).get(...values) as Row | undefined
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#prepare(sql).all(...values) as Row[]
  }

  close(): void {
    this.#database.close()
  }

  #prepare(sql: string): StatementSync {
    if (!this.#statements.has(sql)) this.#statements.set(sql, this.#database.prepare(sql))
    return this.#statements.get(sql) as StatementSync
  }

  /** A newer Sluice may have migrated the file since it was opened. And SQLite goes on writing to a deleted one. */
  #checkStillCurrent(): void {
    const version = this.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0
    if (version > VERSION) throw newerStore(this.#file, version, VERSION)
    if (statSync(this.#file, { bigint: true, throwIfNoEntry: false })?.ino === this.#inode) return
    throw storeFailed(this.#file, 'was removed or replaced while in use', 'Try again to use what is there now.')
  }
}

/** Never opens a file that exists: closing any descriptor of it would drop this process's SQLite locks on it. */
function createIfMissing(file: string): void {
  ensurePrivateFolder(dirname(file))
  try {
    writeFileSync(file, '', { flag: 'wx', mode: 0o600 })
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error
  }
}

/** A connection that may write folds a leftover log into the file as it closes, even into one that it refuses. */
function checkWithoutWriting(file: string): void {
  const database = openDatabase(file, { readOnly: true })
  try {
    checkedVersion(database, file)
  } finally {
    database.close()
  }
}
