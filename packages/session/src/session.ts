import type { ToolMessage, UserMessage } from '@sluice/core'
import { messageOf } from '@sluice/core/internal'
import type { Context } from 'cordis'
import type { Reply, SessionEvent, SessionEvents, SessionEventType } from './events.ts'
import { checkName, INITIAL_STATUS, type SessionHeader } from './header.ts'
import type { Writer } from './writer.ts'

/** Whoever calls tools. It is also the key of its own scope. */
export interface Agent {
  readonly id: string
  readonly ctx: Context
  readonly session: Session
}

export type SessionMessage = UserMessage | Reply | ToolMessage

/** An append-only log. Everything else about a session, its messages included, is derived from the events. */
export class Session {
  readonly header: SessionHeader
  readonly #events: SessionEvent[]
  readonly #subscribers = new Set<(event: SessionEvent) => void>()
  readonly #writer: Writer | undefined
  #status: string

  /** Pass the events of an earlier session to rebuild it. Only sessions from `ctx.sessions` are stored. */
  constructor(header: SessionHeader, events: readonly SessionEvent[] = [], writer?: Writer) {
    this.header = Object.freeze({ ...header })
    this.#events = [...events]
    this.#writer = writer
    this.#status = writer?.status ?? INITIAL_STATUS
  }

  get status(): string {
    return this.#status
  }

  /** `data` must be JSON, and belongs to the log from now on. */
  append<Type extends SessionEventType>(type: Type, data: SessionEvents[Type]): void {
    const event = Object.freeze({ seq: this.#events.length, time: Date.now(), type, data }) as SessionEvent
    this.#events.push(event)
    this.#writer?.append(event)
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(event)
      } catch (error) {
        // Whoever appends may be halfway through a call, and must not be stopped by an onlooker.
        process.emitWarning(`A subscriber of session ${this.header.id} failed: ${messageOf(error)}`)
      }
    }
  }

  /** Is stored in one transaction with the events before it that are not stored yet. */
  setStatus(status: string): void {
    checkName('status', status)
    this.#status = status
    this.#writer?.setStatus(status)
  }

  /** Resolves once everything so far is durable, and only if this process still holds the session. */
  flush(): Promise<void> {
    return this.#writer?.flush() ?? Promise.resolve()
  }

  /** Flushes and lets go of the session, in one transaction. Later events are not stored. */
  close(): Promise<void> {
    return this.#writer?.close() ?? Promise.resolve()
  }

  /** Hears each later event as it is appended. Returns the function that stops it. */
  subscribe(subscriber: (event: SessionEvent) => void): () => void {
    this.#subscribers.add(subscriber)
    return () => this.#subscribers.delete(subscriber)
  }

  snapshotEvents(): SessionEvent[] {
    return [...this.#events]
  }

  /** The conversation as a model sees it. A result is part of it only if the model made the call. */
  deriveMessages(): SessionMessage[] {
    const messages: SessionMessage[] = []
    const unanswered = new Set<string>()
    for (const { type, data } of this.#events) {
      if (type === 'user/message') messages.push(data)
      if (type === 'assistant/message') {
        messages.push(data)
        for (const block of data.content) if (block.type === 'tool-call') unanswered.add(block.id)
      }
      if (type === 'tool/result' && unanswered.delete(data.callId)) {
        messages.push({ role: 'tool', callId: data.callId, content: data.content, isError: data.isError })
      }
    }
    return messages
  }
}
