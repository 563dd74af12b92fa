import type { DatabaseSync, DatabaseSyncOptions } from 'node:sqlite'
import type { SluiceError } from '@sluice/core'
import { codeOf, messageOf } from '@sluice/core/internal'
import { storeFailed } from '../store/errors.ts'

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

export function notAStore(file: string, options?: ErrorOptions): SluiceError {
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
