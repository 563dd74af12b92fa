import { SluiceError } from '@sluice/core'
import { codeOf, messageOf } from '@sluice/core/internal'
import { storeFailed } from '@sluice/session/store'

const URL_PARTS = /^(postgres(?:ql)?:\/\/)(?:[^/?#]*@)?([^?#@]*)(?:\?[^#@]*)?$/

/** By the start of the SQLSTATE, from https://www.postgresql.org/docs/current/errcodes-appendix.html. */
const MEANINGS = [
  ['53100', 'is on a full disk', 'Free some space on the database server.'],
  ['25006', 'is read-only', 'Point `store` at a primary that takes writes.'],
  ['28', 'refused the login', 'Check the user and the password in the URL.'],
  ['3D000', 'does not exist', 'Create the database.'],
  ['42501', 'is not open to this user', 'Let the user create tables in its schema, and change them.'],
  ['42704', 'lacks a feature', 'Use PostgreSQL 14 or later.'],
  ['42', 'does not have the tables that Sluice expects', 'Restore them, or use a database of its own.'],
  ['XX', 'is damaged', 'Restore it from a backup.'],
] as const

const TLS_MEANINGS = [
  [/does not support SSL/, 'has no TLS', 'Switch it on in PostgreSQL, or write sslmode=disable in the URL.'],
  [
    /no encryption|SSL off/,
    'needs TLS',
    'Write sslmode=verify-full in the URL, or sslmode=require to trust any certificate.',
  ],
  [
    /certificate|cert's/i,
    'has a certificate that is not trusted',
    'Name its authority with sslrootcert=FILE in the URL, or write sslmode=require alone to encrypt without that check.',
  ],
] as const

/** The URL without its user, password and query, for messages. */
export function placeOf(url: string): string {
  // A stray separator in a password would make a piece of it the host or the database, which errors do name.
  const [, scheme, place] = url.match(URL_PARTS) ?? []
  if (scheme) return scheme + place
  const message =
    'The store URL must look like postgres://USER:PASSWORD@HOST:PORT/DATABASE. Percent-encode any of / ? # @ in a value.'
  throw new SluiceError(message, 'INVALID_INPUT')
}

export function isSluiceError(error: unknown): boolean {
  return (error as Error).name === 'SluiceError'
}

/** Says what an error of the driver means, and what to do. It is not attached, as it may carry the whole URL. */
export function explain(place: string, error: unknown): unknown {
  if (isSluiceError(error)) return error
  const code = codeOf(error) ?? ''
  const meaning =
    TLS_MEANINGS.find(([pattern]) => pattern.test(messageOf(error))) ??
    MEANINGS.find(([prefix]) => code.startsWith(prefix))
  const [, problem = 'cannot be reached', remedy = 'Check the URL, the network and that PostgreSQL is running.'] =
    meaning ?? []
  return storeFailed(place, `${problem} (${messageOf(error) || code})`, remedy)
}
