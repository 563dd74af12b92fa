import type { EventLoopUtilization } from 'node:perf_hooks'
import { SluiceError } from '@sluice/core'
import { onAbort } from '@sluice/core/internal'
import type { Agent } from '@sluice/session'
import { accountIn } from '@sluice/session/internal'
import type { Context } from 'cordis'
import { z } from 'zod'

export const DEFAULT_MAX_RUNS = 64
/** Well within the minute after which many clients give up on a call. */
const DEFAULT_WAIT_MS = 20_000
/** A user's runs start this far apart, unless the last has ended. So a flood of short runs is served one at a time. */
const PACE_MS = 20
/** A longer line is a flood, if another user has been seen this lately. It keeps to the pace even then. */
const FLOOD = { length: 4, seenMs: 10_000 }
/** A flood also waits, for at most this long, while the event loop is this busy. */
const BUSY = { maxMs: 250, utilization: 0.5 }
/** A run that has waited this long for a person lends its slot to others. */
const LEND_AFTER_MS = 1000
/** Each request that waits for a run polls the store, so there is a limit to how many share its slot. */
const MAX_CALLS_PER_SLOT = 16
/** Refusals that come thick and fast are slowed, or a client that retries at once would keep the gateway busy. */
const REFUSAL_DELAY = { eachMs: 50, maxMs: 1000 }

export const QueueConfig = z.strictObject({
  /** How long a run may wait for a slot. With 0 it is refused at once. */
  queueWaitMs: z
    .int()
    .nonnegative()
    .max(2 ** 31 - 1)
    .optional(),
  /** How many runs may wait, over all users. */
  maxQueued: z.int().positive().optional(),
  maxQueuedPerUser: z.int().positive().optional(),
  /** It can only lower a user's share, which is half of the slots at most. */
  maxRunsPerUser: z.int().positive().optional(),
})

export const REFUSAL_REASONS = ['queue-full', 'waited-too-long', 'shutting-down'] as const
type Reason = (typeof REFUSAL_REASONS)[number]

interface Settings extends z.output<typeof QueueConfig> {
  maxRuns: number
  /** Without users, all clients are one account, which may use every slot. */
  hasUsers: boolean
}

/** A request for a run. `runId` is known once its work has begun. */
interface Call {
  readonly caller: Context
  readonly runId: string | undefined
}

/** One account's runs. */
interface Line {
  readonly account: string
  readonly slots: Set<Slot>
  readonly waiters: Waiter[]
  /** The run that has only just started, and holds back the next. */
  pacer?: { slot: Slot; timer: NodeJS.Timeout } | undefined
  refusing: number
}

/** Held by a run, and by the requests that wait for that run. */
interface Slot {
  readonly line: Line
  readonly calls: Set<Call>
  /** How many questions of its run wait for a person. */
  questions: number
}

interface Waiter {
  readonly call: Call
  readonly since: number
  end(error?: unknown): void
}

/** Shares a gateway's slots between its users. Runs that find none wait for a bounded time, and users take turns. */
export class RunQueue {
  readonly maxRuns: number
  observer: { started(waitedMs: number): void; refused(reason: Reason): void } | undefined
  readonly #hasUsers: boolean
  readonly #limits: Required<z.output<typeof QueueConfig>>
  /** The account whose turn is next comes first. */
  readonly #lines = new Map<string, Line>()
  readonly #slots = new Map<Context, Slot>()
  readonly #lent = new Set<Slot>()
  #running = 0
  #queued = 0
  #isClosed = false
  /** The latest request, and when one last followed another account's. */
  readonly #latest = { account: '', changedAt: Number.NEGATIVE_INFINITY }

  constructor(ctx: Context, { maxRuns, hasUsers, ...given }: Settings) {
    const { maxQueued = Math.max(256, 8 * maxRuns) } = given
    this.maxRuns = maxRuns
    this.#hasUsers = hasUsers
    this.#limits = {
      // A gateway that has no users, and was given a limit, refuses at that limit unless it is told to queue.
      queueWaitMs: given.queueWaitMs ?? (hasUsers || maxRuns === DEFAULT_MAX_RUNS ? DEFAULT_WAIT_MS : 0),
      maxQueued,
      maxQueuedPerUser: given.maxQueuedPerUser ?? (hasUsers ? Math.max(32, 2 * maxRuns) : maxQueued),
      maxRunsPerUser: Math.min(given.maxRunsPerUser ?? maxRuns, hasUsers ? Math.ceil(maxRuns / 2) : maxRuns),
    }
    const options = { global: true, prepend: true }
    ctx.on('approval/request', ({ agent }, next) => this.#whileAsking(agent, next), options)
    ctx.on('approval/elicit', ({ agent }, next) => this.#whileAsking(agent, next), options)
  }

  get running(): number {
    return this.#running
  }

  get queued(): number {
    return this.#queued
  }

  get isClosed(): boolean {
    return this.#isClosed
  }

  /**
   * Resolves when the call has a slot, which it keeps until `leave`. To wait for a run under way takes no new one.
   * Rejects with the signal's reason, or with `BUSY` and a message that says when to try again.
   */
  async enter(call: Call, owner: string, runId: string | undefined, signal: AbortSignal): Promise<void> {
    if (this.#isClosed) throw this.#shuttingDown()
    const line = this.#lineOf(owner)
    this.#noteRequest(line)
    const joined = runId && line.slots.values().find(({ calls }) => calls.values().some((each) => each.runId === runId))
    if (joined && joined.calls.size < MAX_CALLS_PER_SLOT) return this.#hold(joined, call)
    if (!line.waiters.length && !line.pacer && this.#roomFor(line)) return this.#start(line, call, 0)
    if (this.#makeRoomInQueue(line)) return this.#wait(line, call, signal)

    const refusal = this.#refuse(line, 'queue-full')
    const delayMs = Math.min(++line.refusing * REFUSAL_DELAY.eachMs, REFUSAL_DELAY.maxMs)
    if (this.#hasUsers) await new Promise((resolve) => setTimeout(resolve, delayMs))
    line.refusing--
    this.#forgetIfIdle(line)
    throw refusal
  }

  leave(call: Call): void {
    const slot = this.#slots.get(call.caller)
    this.#slots.delete(call.caller)
    if (!slot?.calls.delete(call) || slot.calls.size) return
    const { line } = slot
    line.slots.delete(slot)
    this.#lent.delete(slot)
    this.#running--
    if (line.pacer?.slot === slot && !this.#isFlood(line)) this.#endPace(line)
    else this.#startWaiters()
    this.#forgetIfIdle(line)
  }

  /** Turns away those that wait, and all that come later. */
  close(): void {
    this.#isClosed = true
    for (const { waiters } of this.#lines.values()) while (waiters[0]) waiters[0].end(this.#shuttingDown())
  }

  #lineOf(owner: string): Line {
    const account = accountIn(owner)
    const known = this.#lines.get(account)
    if (known) return known
    const line: Line = { account, slots: new Set(), waiters: [], refusing: 0 }
    this.#lines.set(account, line)
    return line
  }

  #noteRequest({ account }: Line): void {
    if (this.#latest.account && this.#latest.account !== account) this.#latest.changedAt = performance.now()
    this.#latest.account = account
  }

  #forgetIfIdle({ account, slots, waiters, refusing }: Line): void {
    if (!slots.size && !waiters.length && !refusing) this.#lines.delete(account)
  }

  /** How many more slots a line may take now. A user gets another only while they hold fewer than are free. */
  #roomFor({ slots }: Line): number {
    const free = this.maxRuns - this.#running + Math.min(this.#lent.size, this.maxRuns)
    const room = this.#hasUsers ? Math.ceil((free - slots.size) / 2) : free
    return Math.max(0, Math.min(room, this.#limits.maxRunsPerUser - slots.size))
  }

  /** In a full queue, the last of the longest line gives way to a user with a shorter one. */
  #makeRoomInQueue(line: Line): boolean {
    const { waiters } = line
    const { queueWaitMs, maxQueued, maxQueuedPerUser } = this.#limits
    // Those that only wait for their user's pace do not count.
    const length = waiters.length - this.#roomFor(line)
    if (length < 0) return true
    if (length >= maxQueuedPerUser || !queueWaitMs) return false
    if (this.#queued < maxQueued) return true
    const longest = this.#lines.values().reduce((a, b) => (b.waiters.length > a.waiters.length ? b : a))
    if (longest.waiters.length <= waiters.length + 1) return false
    longest.waiters.at(-1)?.end(this.#refuse(longest, 'queue-full'))
    return true
  }

  #wait(line: Line, call: Call, signal: AbortSignal): Promise<void> {
    const { promise, resolve, reject } = Promise.withResolvers<void>()
    const end = (error?: unknown): void => {
      const index = line.waiters.indexOf(waiter)
      if (index < 0) return
      line.waiters.splice(index, 1)
      this.#queued--
      this.#forgetIfIdle(line)
      if (error === undefined) resolve()
      else reject(error)
    }
    const waiter = { call, since: performance.now(), end }
    line.waiters.push(waiter)
    this.#queued++
    const timer = setTimeout(() => {
      if (this.#roomFor(line)) this.#startWaiter(line, waiter)
      else end(this.#refuse(line, 'waited-too-long'))
    }, this.#limits.queueWaitMs)
    const stopListening = onAbort(signal, () => end(signal.reason))
    return promise.finally(() => {
      clearTimeout(timer)
      stopListening()
    })
  }

  /** A line that is served goes to the back, where this loop comes to it again. */
  #startWaiters(): void {
    for (const line of this.#lines.values()) {
      if (!this.#queued) return
      const [waiter] = line.waiters
      if (waiter && !line.pacer && this.#roomFor(line)) this.#startWaiter(line, waiter)
    }
  }

  #startWaiter(line: Line, { call, since, end }: Waiter): void {
    this.#start(line, call, performance.now() - since)
    end()
  }

  #start(line: Line, call: Call, waitedMs: number): void {
    const slot = { line, calls: new Set<Call>(), questions: 0 }
    line.slots.add(slot)
    this.#hold(slot, call)
    this.#running++
    this.#lines.delete(line.account)
    this.#lines.set(line.account, line)
    clearTimeout(line.pacer?.timer)
    if (this.#hasUsers) this.#pace(slot, performance.now(), performance.eventLoopUtilization())
    this.observer?.started(waitedMs)
  }

  #hold(slot: Slot, call: Call): void {
    slot.calls.add(call)
    this.#slots.set(call.caller, slot)
  }

  #isFlood({ waiters }: Line): boolean {
    return waiters.length > FLOOD.length && performance.now() - this.#latest.changedAt < FLOOD.seenMs
  }

  #pace(slot: Slot, since: number, before: EventLoopUtilization): void {
    const { line } = slot
    const timer = setTimeout(() => {
      const mayWait = this.#isFlood(line) && performance.now() - since < BUSY.maxMs
      if (mayWait && performance.eventLoopUtilization(before).utilization > BUSY.utilization)
        this.#pace(slot, since, before)
      else this.#endPace(line)
    }, PACE_MS)
    line.pacer = { slot, timer }
  }

  #endPace(line: Line): void {
    clearTimeout(line.pacer?.timer)
    line.pacer = undefined
    this.#startWaiters()
  }

  /** The run still counts towards its own user's share, and goes on at once when it has its answer. */
  async #whileAsking<T>(agent: Agent | undefined, ask: () => Promise<T>): Promise<T> {
    const slot = agent && this.#slots.get(agent.ctx)
    if (!slot) return ask()
    slot.questions++
    const timer = setTimeout(() => {
      if (slot.calls.size) this.#lent.add(slot)
      this.#startWaiters()
    }, LEND_AFTER_MS).unref()
    try {
      return await ask()
    } finally {
      clearTimeout(timer)
      if (!--slot.questions) this.#lent.delete(slot)
    }
  }

  /** The best guess at how long it will stay busy is how long the line's first run has waited. */
  #refuse({ slots, waiters: [first] }: Line, reason: Reason): SluiceError {
    this.observer?.refused(reason)
    const seconds = Math.max(1, Math.round(first ? (performance.now() - first.since) / 1000 : 0))
    const limit = `limit of ${this.maxRuns} runs at once`
    const cause =
      this.#hasUsers && slots.size
        ? `you have used your share of the gateway's ${limit}`
        : `the gateway is at its ${limit}`
    const waited = reason === 'waited-too-long' ? ', and no slot came free in time' : ''
    return new SluiceError(`${cause}${waited}. Try again in ${seconds} second${seconds > 1 ? 's' : ''}.`, 'BUSY')
  }

  #shuttingDown(): SluiceError {
    this.observer?.refused('shutting-down')
    return new SluiceError('the gateway is shutting down. Try again in a moment.', 'BUSY')
  }
}
