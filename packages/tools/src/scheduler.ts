import { AsyncResource } from 'node:async_hooks'
import { onAbort, Queue } from '@sluice/core/internal'

/** One call, as the scheduler sees it. No method may throw or reject. */
export interface Job {
  /** Whether it may overlap with other such jobs. */
  isConcurrencySafe(): boolean
  /** Runs for one job at a time, in order. Resolves to whether the body should run. */
  prepare(): Promise<boolean>
  /** The only stage that overlaps. */
  execute(): Promise<void>
  /** Runs for one job at a time, in order. Most have nothing to wait for, and return no promise. */
  commit(): Promise<void> | undefined
  /** The job ignored an abort for too long. `finish` follows at once, while some stage is still pending. */
  abandon(): void
  /** Hands over the result, in order. Returns a promise while the job's log entry is still unwritten. */
  finish(): Promise<void> | undefined
  /** The job will never start. No other method is called. */
  drop(): void
}

export interface SchedulerOptions {
  /** How many bodies may overlap. */
  limit: number
  signal: AbortSignal
  /** How long a job may ignore the signal before it is abandoned. */
  graceMs: number
}

interface Slot {
  readonly job: Job
  readonly isExclusive: boolean
  isExecuted: boolean
}

/** Results wait in memory behind a slow call, so only this many times `limit` may be started and not committed. */
const READ_AHEAD = 4
const MIN_READ_AHEAD = 64

/** Orders calls: safe ones overlap, an exclusive one runs alone, and all of them prepare and commit in call order. */
export class Scheduler<J extends Job = Job> {
  readonly #options: SchedulerOptions
  readonly #caller = new AsyncResource('SluiceCalls')
  readonly #waiting = new Queue<J>()
  readonly #started = new Queue<Slot>()
  #executing = 0
  #unwritten = 0
  #isPreparing = false
  #isCommitting = false
  #stopListening: (() => void) | undefined
  #graceTimer: NodeJS.Timeout | undefined
  #onIdle: (() => void)[] = []

  constructor(options: SchedulerOptions) {
    this.#options = options
  }

  /** Whether any job is waiting or uncommitted. */
  get isBusy(): boolean {
    return this.#waiting.size + this.#started.size > 0
  }

  /** The jobs that have not started, in order. */
  get waiting(): Iterable<J> {
    return this.#waiting
  }

  submit(job: J): void {
    if (this.#options.signal.aborted) return job.drop()
    this.#stopListening ??= onAbort(this.#options.signal, () => this.asCaller(() => this.#abort()))
    this.#waiting.push(job)
    this.#advance()
  }

  /** Runs work in the async context of whoever made the calls. An abort or a server's message comes in another. */
  asCaller<T>(work: () => T): T {
    return this.#caller.runInAsyncScope(work)
  }

  /** Resolves when every job has ended and is logged. */
  async drain(): Promise<void> {
    if (this.isBusy || this.#unwritten) await new Promise<void>((resolve) => this.#onIdle.push(resolve))
    clearTimeout(this.#graceTimer)
    this.#stopListening?.()
    this.#stopListening = undefined
  }

  #advance(): void {
    while (!this.#isCommitting && this.#started.peek()?.isExecuted) this.#commitNext()
    if (!this.#isPreparing && this.#mayStartNext()) void this.#startNext()
    if (this.#onIdle.length && !this.isBusy && !this.#unwritten) for (const wake of this.#onIdle.splice(0)) wake()
  }

  #mayStartNext(): boolean {
    const { limit } = this.#options
    const job = this.#waiting.peek()
    // A job that has run and is not committed will soon have an unwritten entry too.
    const unwritten = this.#unwritten && this.#unwritten + this.#started.size - this.#executing
    if (!job || unwritten > limit) return false
    const oldest = this.#started.peek()
    if (!oldest) return true
    const hasRoom = this.#executing < limit && this.#started.size < Math.max(MIN_READ_AHEAD, limit * READ_AHEAD)
    return hasRoom && !oldest.isExclusive && job.isConcurrencySafe()
  }

  async #startNext(): Promise<void> {
    const job = this.#waiting.shift() as J
    const slot: Slot = { job, isExclusive: !job.isConcurrencySafe(), isExecuted: false }
    this.#started.push(slot)
    this.#executing++
    this.#isPreparing = true
    const body = (await job.prepare()) ? job.execute() : undefined
    this.#isPreparing = false
    if (body) {
      this.#advance()
      await body
    }
    this.#executing--
    slot.isExecuted = true
    this.#advance()
  }

  #commitNext(): void {
    const slot = this.#started.peek() as Slot
    const end = (): void => {
      if (this.#started.peek() === slot) this.#finishOldest()
      this.#isCommitting = false
    }
    this.#isCommitting = true
    const committing = slot.job.commit()
    if (!committing) return end()
    void committing.then(() => {
      end()
      this.#advance()
    })
  }

  #finishOldest(): void {
    const writing = this.#started.shift()?.job.finish()
    if (!writing) return
    this.#unwritten++
    void writing.then(() => {
      this.#unwritten--
      this.#advance()
    })
  }

  #abort(): void {
    while (this.#waiting.size) this.#waiting.shift()?.drop()
    if (this.#started.size) this.#graceTimer = setTimeout(() => this.#abandon(), this.#options.graceMs)
    this.#advance()
  }

  #abandon(): void {
    for (let slot = this.#started.peek(); slot; slot = this.#started.peek()) {
      slot.job.abandon()
      this.#finishOldest()
    }
    this.#advance()
  }
}
