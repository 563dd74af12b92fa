// What it takes to write a store.

export { type Chunk, decodeEvents, decodeSummary, encodeEvents, type SessionRow } from './format.ts'
export {
  type Batch,
  describeThisProcess,
  type HeldSession,
  type Hold,
  type ListQuery,
  newerStore,
  type PruneQuery,
  type Records,
  type SessionStore,
  type StoredSession,
  sessionExists,
  sessionHeld,
  sessionLost,
  sessionNotFound,
  storeFailed,
} from './store.ts'
