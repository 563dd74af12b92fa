export type { SessionEvent, SessionEvents, SessionEventType } from './events.ts'
export { type Agent, Session, type SessionHeader } from './session.ts'
export { Sessions, Sessions as default } from './sessions.ts'
