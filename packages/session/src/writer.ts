import { codeOf } from '@sluice/core/internal'
import type { SessionEvent } from './events.ts'
import { sessionClosed } from './store/errors.ts'
import type { Hold } from './store/store.ts'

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
  /** The writer holds nothing any more. */
  onEnd(writer: Writer): void
  /** A write that nobody waits for has failed. */
  onBackgroundFailure(error: unknown): void
}

/** Carries one session to its store, a batch at a time. Events leave the queue only once the store has confirmed them. */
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
