import type { AssistantMessage, ContentBlock, ErrorInfo, JsonObject, JsonValue, UserMessage } from '@sluice/core'
import type { User } from './user.ts'

export type ReplyBlock = (AssistantMessage['content'][number] | { type: 'reasoning'; text: string }) & {
  /** What the provider wants back with this block, such as the signature of reasoning. */
  providerMetadata?: Record<string, JsonObject>
}

/** An assistant message, with all that is needed to send it to its model again. */
export interface Reply {
  role: 'assistant'
  content: ReplyBlock[]
  /** Who wrote it. Its reasoning and metadata mean nothing to another model. */
  model?: string
}

/** The data of each event type. A package adds its own by declaration merging. */
export interface SessionEvents {
  /** The first event of a session that has a user. */
  'session/user': { user: User }
  'user/message': UserMessage
  'assistant/message': Reply
  /** A call made by a model, a client or the library. Calls from inside a program have their own events. */
  'tool/call': { callId: string; name: string; arguments: string }
  'tool/result': { callId: string; isError: boolean; content: ContentBlock[]; error?: ErrorInfo; meta?: JsonValue }
}

export type SessionEventType = keyof SessionEvents

export type SessionEvent<Type extends SessionEventType = SessionEventType> = {
  [T in Type]: {
    /** The position in the session, from 0. */
    readonly seq: number
    /** Milliseconds since 1970. */
    readonly time: number
    readonly type: T
    readonly data: SessionEvents[T]
  }
}[Type]
