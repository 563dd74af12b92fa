import { chmodSync, existsSync, statSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import type { DatabaseSync, DatabaseSyncOptions, SQLInputValue, StatementSync } from 'node:sqlite'
import type { SluiceError } from '@sluice/core'
import { codeOf, ensurePrivateFolder, messageOf } from '@sluice/core/internal'
import { newerStore, storeFailed } from '../store/store.ts'

/** Primary result codes, from https://sqlite.org/rescode.html. */
const SQLITE = { BUSY: 5, READONLY: 8, CORRUPT: 11, FULL: 13, PROTOCOL: 15, NOTADB: 26 }

/** Loads SQLite only now, so that a process with another store never does. */
export function openDatabase(file: string, options: DatabaseSyncOptions = {}): DatabaseSync {
  return new (process.getBuiltinModule('node:sqlite').DatabaseSync)(file, options)
}

function resultCodeOf(error: unknown): number {
  return ((error as { errcode?: number }).errcode ?? 0) & 0xff
}

/** Whether another connection has the lock. */
export function isBusy(error: unknown): boolean {
  return [SQLITE.BUSY, SQLITE.PROTOCOL].includes(resultCodeOf(error))
}

function notAStore(file: string, options?: ErrorOptions): SluiceError {
  return storeFailed(
    file,
    'is damaged, or is not a Sluice store',
    'Restore it from a backup, or move it away to start an empty store.',
    options,
  )
}

/** Says what an error of SQLite or of the file system means for the store, and what to do. */
export function explain(file: string, cause: unknown): unknown {
  if ((cause as Error).name === 'SluiceError') return cause
  const failed = (problem: string, remedy: string): SluiceError =>
    storeFailed(file, `${problem} (${messageOf(cause)})`, remedy, { cause })
  const result = resultCodeOf(cause)
  if (result === SQLITE.CORRUPT || result === SQLITE.NOTADB) return notAStore(file, { cause })
  if (result === SQLITE.FULL || codeOf(cause) === 'ENOSPC') return failed('is on a full disk', 'Free some space.')
  if (result === SQLITE.READONLY) return failed('is read-only', 'Make the file and its folder writable.')
  if (isBusy(cause)) return failed('stays locked by another process', 'Let that process continue, or end it.')
  return failed(
    'cannot be used',
    'Check that the disk has space, and that this user may write the file and its folder.',
  )
}

/** "Slce", in the file's header. */
const APPLICATION_ID = 0x536c6365

/** Entry N takes a store from version N to N + 1. Add to the end, and never change one that has been released. */
const MIGRATIONS = [
  `CREATE TABLE sessions (
     key INTEGER PRIMARY KEY,
     id TEXT NOT NULL UNIQUE,
     kind TEXT,
     status TEXT NOT NULL,
     created_at INTEGER NOT NULL,
     updated_at INTEGER NOT NULL,
     event_count INTEGER NOT NULL,
     token TEXT NOT NULL,
     holder TEXT,
     holder_name TEXT,
     header TEXT NOT NULL
   ) STRICT;
   CREATE INDEX sessions_by_age ON sessions (created_at);
   CREATE INDEX sessions_by_kind ON sessions (kind, created_at);
   CREATE INDEX sessions_by_status ON sessions (status, created_at);
   CREATE INDEX sessions_by_kind_and_status ON sessions (kind, status, created_at);
   CREATE TABLE chunks (
     session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
     first_seq INTEGER NOT NULL,
     checksum INTEGER NOT NULL,
     json TEXT NOT NULL,
     PRIMARY KEY (session, first_seq)
   ) STRICT;`,
  `CREATE TABLE records (key TEXT PRIMARY KEY, json TEXT NOT NULL, expires_at INTEGER) STRICT, WITHOUT ROWID;
   CREATE INDEX records_by_expiry ON records (expires_at) WHERE expires_at IS NOT NULL;
   ALTER TABLE sessions ADD COLUMN user_id TEXT;
   CREATE INDEX sessions_by_user ON sessions (user_id, created_at) WHERE user_id IS NOT NULL;`,
]

const VERSION = MIGRATIONS.length

/** 0 for an empty database. Throws for one that is another program's, or newer than this code. */
function checkedVersion(database: DatabaseSync, file: string): number {
  const { application, version, tables } = database
    .prepare(`SELECT application_id AS application, user_version AS version, (SELECT count(*) FROM sqlite_schema) AS tables
              FROM pragma_application_id, pragma_user_version`)
    .get() as { application: number; version: number; tables: number }
  if (application === 0 && version === 0 && tables === 0) return 0
  if (application !== APPLICATION_ID || version < 1) throw notAStore(file)
  if (version > VERSION) throw newerStore(file, version, VERSION)
  return version
}

function migrate(database: DatabaseSync, file: string): void {
  database.exec('BEGIN IMMEDIATE')
  // Read again under the lock, as another process may have got here first.
  for (const migration of MIGRATIONS.slice(checkedVersion(database, file))) database.exec(migration)
  database.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${VERSION}; COMMIT`)
}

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
