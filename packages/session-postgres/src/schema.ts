import { newerStore } from '@sluice/session/store'
import type { ClientBase } from 'pg'

/** "Slce" and 0. Locks with two keys never collide with those of holders, which have one. */
const MIGRATION_LOCK = `${0x536c6365}, 0`

/** Entry N takes a store from version N to N + 1. Add to the end, and never change one that has been released. */
const MIGRATIONS = [
  `CREATE TABLE sluice_version (version integer NOT NULL);
   INSERT INTO sluice_version VALUES (0);
   CREATE TABLE sluice_sessions (
     key bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
     id text NOT NULL UNIQUE,
     kind text,
     status text NOT NULL,
     created_at bigint NOT NULL,
     updated_at bigint NOT NULL,
     event_count integer NOT NULL,
     token uuid NOT NULL,
     holder bigint,
     holder_name text,
     header text NOT NULL
   );
   CREATE INDEX ON sluice_sessions (created_at, key);
   CREATE INDEX ON sluice_sessions (kind, created_at, key);
   CREATE INDEX ON sluice_sessions (status, created_at, key);
   CREATE INDEX ON sluice_sessions (kind, status, created_at, key);
   CREATE TABLE sluice_chunks (
     session bigint NOT NULL REFERENCES sluice_sessions ON DELETE CASCADE,
     first_seq integer NOT NULL,
     checksum bigint NOT NULL,
     json text NOT NULL,
     PRIMARY KEY (session, first_seq)
   );`,
  `CREATE TABLE sluice_records (key text COLLATE "C" PRIMARY KEY, json text NOT NULL, expires_at bigint);
   CREATE INDEX ON sluice_records (expires_at) WHERE expires_at IS NOT NULL;
   ALTER TABLE sluice_sessions ADD COLUMN user_id text;
   CREATE INDEX ON sluice_sessions (user_id, created_at, key) WHERE user_id IS NOT NULL;`,
]

/** Throws for a store that is newer than this code. */
export async function checkedVersion(client: ClientBase, place: string): Promise<number> {
  const { rows } = await client.query<{ version: number }>('SELECT version FROM sluice_version')
  const version = rows[0]?.version ?? 0
  if (version > MIGRATIONS.length) throw newerStore(place, version, MIGRATIONS.length)
  return version
}

/** Runs in a transaction. Of replicas that start together, one migrates while the others wait. */
export async function migrate(client: ClientBase, place: string): Promise<void> {
  await client.query(`SELECT pg_advisory_xact_lock(${MIGRATION_LOCK})`)
  const { rowCount } = await client.query(
    `SELECT FROM pg_tables WHERE tablename = 'sluice_version' AND schemaname = ANY (current_schemas(false))`,
  )
  const version = rowCount ? await checkedVersion(client, place) : 0
  if (version === MIGRATIONS.length) return
  for (const migration of MIGRATIONS.slice(version)) await client.query(migration)
  await client.query('UPDATE sluice_version SET version = $1', [MIGRATIONS.length])
}
