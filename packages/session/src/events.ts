import type { AssistantMessage, ContentBlock, ErrorInfo, JsonValue, UserMessage } from '@sluice/core'

/** The data of each event type. A package adds its own by declaration merging. */
export interface SessionEvents {
  'user/message': UserMessage
  'assistant/message': AssistantMessage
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
