import { SluiceError, type ToolMessage, type UserMessage } from '@sluice/core'
import { codeOf, messageOf } from '@sluice/core/internal'
import type { Context } from 'cordis'
import type { Reply, SessionEvent, SessionEvents, SessionEventType } from './events.ts'
import { type Hold, type SessionHeader, sessionClosed } from './store/store.ts'
import { checkUser, LOCAL, type User } from './user.ts'

/** Whoever calls tools. It is also the key of its own scope. */
export interface Agent {
  readonly id: string
  readonly ctx: Context
  readonly session: Session
}

export type SessionMessage = UserMessage | Reply | ToolMessage

export const INITIAL_STATUS = 'running'

/** Ids, kinds and statuses are database keys, so they are limited to text that every database keeps as it is. */
export function isName(text: string): boolean {
  return text.length > 0 && text.length <= 256 && text.isWellFormed() && !text.includes('\0')
}

export function checkName(what: string, text: string): void {
  if (isName(text)) return
  throw new SluiceError(`A session's ${what} must be 1 to 256 characters of valid text, without NUL.`, 'INVALID_INPUT')
}

export function userIn([first]: readonly SessionEvent[]): User {
  return first?.type === 'session/user' ? checkUser(first.data.user) : LOCAL
}

/** An append-only log. Everything else about a session, its messages included, is derived from the events. */
export class Session {
  readonly header: SessionHeader
  readonly #events: SessionEvent[]
  readonly #subscribers = new Set<(event: SessionEvent) => void>()
  readonly #writer: Writer | undefined
  #status: string
  #user: User | undefined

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

  /** Whom the session is for. If nobody was named, that is the local user. */
  get user(): User {
    return this.#user ?? (this.#events.length ? (this.#user = userIn(this.#events)) : LOCAL)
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
        // The caller may be halfway through a tool call, which a subscriber's error must not interrupt.
        process.emitWarning(`A subscriber of session ${this.header.id} failed: ${messageOf(error)}`)
      }
    }
  }

  /** The status is stored in the same transaction as any earlier events that are still unsaved. */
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

  /** Calls `subscriber` with each new event. Returns a function that unsubscribes. */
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

/** Long enough that a short run is one transaction. */
const BATCH_MS = 75
const RETRY_MS = 1000

const ignore = (): void => {}

/** Where a session stands when its writer starts. */
export interface WriterStart {
  id: string
  status: string
  updatedAt: number
  eventCount: number
}

export interface WriterOwner {
  /** The writer has released its session, or lost it. */
  onEnd(writer: Writer): void
  /** A write that nobody waits for has failed. */
  onBackgroundFailure(error: unknown): void
}

/** Saves one session to its store, a batch at a time. Events leave the queue only once the store has confirmed them. */
export class Writer {
  readonly id: string
  readonly #owner: WriterOwner
  /** Gone once the session is released or lost. */
  #hold: Hold | undefined
  #unstored: SessionEvent[] = []
  #storedCount: number
  #storedStatus: string
  #status: string
  #updatedAt: number
  #isClosing = false
  #isFailing = false
  /** Why nothing more can be stored. */
  #refusal: unknown
  /** Set for as long as something waits to be written. */
  #timer: NodeJS.Timeout | undefined
  /** The write that has not started yet. Everyone who asks in the meantime shares it. */
  #nextWrite: Promise<void> | undefined
  #lastWrite = Promise.resolve()

  constructor(hold: Hold, { id, status, updatedAt, eventCount }: WriterStart, owner: WriterOwner) {
    this.id = id
    this.#hold = hold
    this.#owner = owner
    this.#storedCount = eventCount
    this.#status = this.#storedStatus = status
    this.#updatedAt = updatedAt
  }

  get status(): string {
    return this.#status
  }

  append(event: SessionEvent): void {
    if (this.#isClosing) return
    this.#unstored.push(event)
    this.#updatedAt = event.time
    this.writeSoon()
  }

  setStatus(status: string): void {
    if (this.#isClosing) return
    this.#status = status
    this.#updatedAt = Date.now()
    this.writeSoon()
  }

  writeSoon(): void {
    this.#timer ??= setTimeout(() => this.settle(), BATCH_MS)
  }

  /** Always goes to the store, even with nothing to write: only the store knows who holds the session. */
  flush(): Promise<void> {
    return this.#isClosing ? Promise.reject(this.#refusal ?? sessionClosed(this.id)) : this.#write()
  }

  close(): Promise<void> {
    this.#isClosing = true
    return this.#write()
  }

  /** Writes what is waiting, if anything. Never rejects. */
  settle(): Promise<void> {
    if (!this.#timer) return this.#lastWrite
    const wasFailing = this.#isFailing
    return this.#write().catch((error) => {
      if (!wasFailing) this.#owner.onBackgroundFailure(error)
    })
  }

  /** Stops without another write. With a reason, `close` rejects too. */
  end(refusal?: unknown): void {
    this.#refusal ??= refusal
    this.#isClosing = true
    this.#hold = undefined
    this.#unstored = []
    this.#clearTimer()
    this.#owner.onEnd(this)
  }

  #write(): Promise<void> {
    if (!this.#nextWrite) {
      this.#nextWrite = this.#lastWrite.then(() => this.#writeBatch())
      this.#lastWrite = this.#nextWrite.catch(ignore)
    }
    return this.#nextWrite
  }

  async #writeBatch(): Promise<void> {
    this.#nextWrite = undefined
    this.#clearTimer()
    const events = this.#unstored
    const status = this.#status
    const isLast = this.#isClosing
    this.#unstored = []
    try {
      await this.#hold?.write({ firstSeq: this.#storedCount, events, status, updatedAt: this.#updatedAt, isLast })
    } catch (error) {
      this.#recover(error, events)
      throw error
    }
    this.#storedCount += events.length
    this.#storedStatus = status
    this.#isFailing = false
    if (isLast) this.end()
    if (this.#refusal) throw this.#refusal
  }

  #recover(error: unknown, events: SessionEvent[]): void {
    this.#isFailing = true
    const code = codeOf(error)
    if (code === 'SESSION_LOST' || code === 'SESSION_EXISTS') return this.end(error)
    this.#clearTimer()
    if (code === 'INVALID_EVENT') {
      // No retry can store it, and skipping it would leave a gap. The log ends where it stands, as after a crash.
      this.#refusal = error
      this.#isClosing = true
      this.#unstored = []
      this.#status = this.#storedStatus
      return this.writeSoon()
    }
    // Also after a failed close, or a live process would hold the session for good.
    this.#unstored = events.concat(this.#unstored)
    this.#timer = setTimeout(() => this.settle(), RETRY_MS).unref()
  }

  #clearTimer(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
  }
}
