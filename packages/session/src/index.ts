export type { Reply, ReplyBlock, SessionEvent, SessionEvents, SessionEventType } from './events.ts'
export { MemoryStore } from './memory-store.ts'
export { type Agent, Session, type SessionMessage } from './session.ts'
export { Sessions, Sessions as default } from './sessions.ts'
export { SqliteStore } from './sqlite/sqlite-store.ts'
export type {
  ListOptions,
  PruneOptions,
  SessionHeader,
  SessionOptions,
  SessionStore,
  SessionSummary,
  StoredSession,
} from './store/store.ts'
export type { User, UserInput } from './user.ts'
