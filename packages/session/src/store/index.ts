// What it takes to write a store.
export {
  describeThisProcess,
  newerStore,
  sessionExists,
  sessionHeld,
  sessionLost,
  sessionNotFound,
  storeFailed,
} from './errors.ts'
export { type Chunk, decodeEvents, decodeSummary, encodeEvents, type SessionRow } from './format.ts'
export type { Batch, HeldSession, Hold, ListQuery, PruneQuery, SessionStore, StoredSession } from './store.ts'
