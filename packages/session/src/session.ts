import type { Message } from '@sluice/core'
import type { Context } from 'cordis'
import type { SessionEvent, SessionEvents, SessionEventType } from './events.ts'

export interface SessionHeader {
  readonly id: string
  readonly createdAt: number
  /** The working directory of the programs that run in this session. */
  readonly cwd?: string
}

/** Whoever calls tools. It is also the key of its own scope. */
export interface Agent {
  readonly id: string
  readonly ctx: Context
  readonly session: Session
}

/** An append-only log. Everything else about a session, its messages included, is derived from the events. */
export class Session {
  readonly header: SessionHeader
  readonly #events: SessionEvent[]
  readonly #subscribers = new Set<(event: SessionEvent) => void>()

  /** Pass the events of an earlier session to rebuild it. */
  constructor(header: SessionHeader, events: readonly SessionEvent[] = []) {
    this.header = Object.freeze({ ...header })
    this.#events = [...events]
  }

  /** `data` must be JSON, and belongs to the log from now on. */
  append<Type extends SessionEventType>(type: Type, data: SessionEvents[Type]): void {
    const event = Object.freeze({ seq: this.#events.length, time: Date.now(), type, data }) as SessionEvent
    this.#events.push(event)
    for (const subscriber of this.#subscribers) subscriber(event)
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
  deriveMessages(): Message[] {
    const messages: Message[] = []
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
