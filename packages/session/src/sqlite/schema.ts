import type { DatabaseSync } from 'node:sqlite'
import { newerStore } from '../store/errors.ts'
import { notAStore } from './driver.ts'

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
]

export const VERSION = MIGRATIONS.length

/** 0 for an empty database. Throws for one that is another program's, or newer than this code. */
export function checkedVersion(database: DatabaseSync, file: string): number {
  const { application, version, tables } = database
    .prepare(`SELECT application_id AS application, user_version AS version, (SELECT count(*) FROM sqlite_schema) AS tables
              FROM pragma_application_id, pragma_user_version`)
    .get() as { application: number; version: number; tables: number }
  if (application === 0 && version === 0 && tables === 0) return 0
  if (application !== APPLICATION_ID || version < 1) throw notAStore(file)
  if (version > VERSION) throw newerStore(file, version, VERSION)
  return version
}

export function migrate(database: DatabaseSync, file: string): void {
  database.exec('BEGIN IMMEDIATE')
  // Read again under the lock, as another process may have got here first.
  for (const migration of MIGRATIONS.slice(checkedVersion(database, file))) database.exec(migration)
  database.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${VERSION}; COMMIT`)
}
