import { availableParallelism } from 'node:os'
import { onAbort } from '@sluice/core/internal'
import type { Engine, EngineEvents, EngineExit, EngineKind } from './engine.ts'
import { Holders, lacksProcessors } from './fair-share.ts'
import { Growth } from './growth.ts'

/** Up to this many engines of a kind start as soon as they are wanted. */
const ALWAYS_ALLOWED = 4
/** How long an engine beyond the warm ones may sit unused. */
const IDLE_MS = 30_000
/** Unused engines are kept for this many kinds, the latest. */
const MAX_IDLE_KINDS = 4
/** How long an account that holds several engines waits for the pool to grow, before it takes the spare. */
const SPARE_MS = 1000

/** An engine of the pool. Whoever holds it sets `listener`, to hear from it. */
export interface PooledEngine {
  readonly engine: Engine
  readonly key: string
  listener: Omit<EngineEvents, 'ready'> | undefined
  isGone: boolean
}

interface Claim {
  kind: EngineKind
  /** Without one, nothing is held back for others. */
  account: string | undefined
  /** When it was made, or when its account last got an engine. */
  since: number
}

interface Waiter extends Claim {
  resolve(pooled: PooledEngine): void
  reject(error: unknown): void
}

/** Gives each run an engine of its own, so that no run can slow or break another. Accounts are served in turn. */
export class EnginePool {
  readonly #size: { warm: number; max: number }
  readonly #all = new Set<PooledEngine>()
  /** Those that will report `ready`, and whether that will be for the first time. */
  readonly #coming = new Map<PooledEngine, { isNew: boolean }>()
  /** Used last in, first out: the newest has the warmest compiled code, and the oldest can expire. */
  readonly #idle: { pooled: PooledEngine; since: number }[] = []
  readonly #waiters = new Set<Waiter>()
  readonly #holders = new Holders<PooledEngine>()
  readonly #dying = new Set<Promise<void>>()
  readonly #growth = new Growth(() => this.#grow())
  /** The kind to keep warm. */
  #latest: EngineKind | undefined
  #expiry: NodeJS.Timeout | undefined
  #isClosed = false

  constructor(size: { warm: number; max: number }) {
    this.#size = size
  }

  /** Whether someone waits for an engine that only a holder can free. */
  get isStarved(): boolean {
    return this.#all.size >= this.#size.max && !this.#idle.length && this.#firstUnserved() !== undefined
  }

  get hasIdle(): boolean {
    return this.#idle.length > 0
  }

  /** Whether an engine should come back at once: someone waits for one, or the pool is closing. */
  get isWanted(): boolean {
    return this.#waiters.size > 0 || this.#isClosed
  }

  /** Rejects with the signal's reason, or with why an engine would not start. */
  acquire(kind: EngineKind, signal?: AbortSignal, account?: string): PooledEngine | Promise<PooledEngine> {
    this.#latest = kind
    const claim = { kind, account, since: performance.now() }
    const idle = this.#takeIdle(claim)
    if (idle) return idle
    const { promise, resolve, reject } = Promise.withResolvers<PooledEngine>()
    const waiter = { ...claim, resolve, reject }
    this.#waiters.add(waiter)
    const stop = signal && onAbort(signal, () => this.#waiters.delete(waiter) && waiter.reject(signal.reason))
    this.#grow()
    return promise.finally(stop)
  }

  /** Takes back an engine that is between steps. */
  release(pooled: PooledEngine): void {
    pooled.listener = undefined
    this.#holders.delete(pooled)
    const isSurplus = this.#growth.isSurplus() && this.#isPastFirstFew(pooled.key, 1)
    if (pooled.isGone || pooled.engine.isWorn || isSurplus) return this.discard(pooled)
    // In a full pool, engines of one kind must not go round for ever while another kind waits.
    const isInTheWay = this.isStarved && this.#firstUnserved()?.kind.key !== pooled.key
    if (isInTheWay || (this.#isClosed && !this.#waiters.size)) return this.discard(pooled)
    pooled.engine.reset()
    if (pooled.engine.confirmsReset) this.#coming.set(pooled, { isNew: false })
    else this.#offer(pooled)
    // Each account's share has grown.
    if (this.#waiters.size) this.#grow()
  }

  /** Kills an engine, and starts another if one is needed. */
  discard(pooled: PooledEngine): void {
    this.#remove(pooled)
    this.#grow()
  }

  /** Ends unused engines now, and the others as they come back. Whoever already waits is still served. */
  async close(): Promise<void> {
    this.#isClosed = true
    clearTimeout(this.#expiry)
    for (const { pooled } of this.#idle.splice(0)) this.#remove(pooled)
    if (!this.#waiters.size) for (const pooled of this.#coming.keys()) this.#remove(pooled)
    await Promise.all(this.#dying)
  }

  #offer(pooled: PooledEngine): void {
    this.#idle.push({ pooled, since: performance.now() })
    this.#serveWaiters()
    if (this.#isClosed) for (const unused of this.#idle.splice(0)) this.#remove(unused.pooled)
    this.#dropOldKinds()
    this.#scheduleExpiry()
  }

  #serveWaiters(): void {
    for (const waiter of this.#waiters) {
      if (!this.#idle.length) return
      const pooled = this.#takeIdle(waiter)
      if (!pooled) continue
      this.#waiters.delete(waiter)
      waiter.resolve(pooled)
      if (waiter.account !== undefined) this.#sendToBack(waiter.account)
    }
  }

  #sendToBack(account: string): void {
    const since = performance.now()
    for (const waiter of [...this.#waiters].filter((each) => each.account === account)) {
      this.#waiters.delete(waiter)
      this.#waiters.add(Object.assign(waiter, { since }))
    }
  }

  #takeIdle(claim: Claim): PooledEngine | undefined {
    const isOfKind = ({ pooled }: { pooled: PooledEngine }): boolean => pooled.key === claim.kind.key
    const index = this.#idle.findLastIndex(isOfKind)
    if (index < 0 || !this.#isWithinShare(claim)) return undefined
    if (this.#leavesSpare(claim) && this.#idle.findIndex(isOfKind) === index) return undefined
    const pooled = this.#idle.splice(index, 1)[0]?.pooled as PooledEngine
    this.#holders.add(pooled, claim.account)
    return pooled
  }

  /** An account gets another engine only while it holds fewer than are left, so it never holds them all. */
  #isWithinShare({ account }: Claim): boolean {
    // Another engine would only stand in line for a processor.
    if (lacksProcessors(account)) return false
    const held = this.#holders.countOf(account)
    return !held || held < this.#size.max - this.#holders.size
  }

  /** An engine takes long to start. That wait goes to the account that needs many, and not to the next one to come. */
  #leavesSpare(claim: Claim): boolean {
    if (!this.#holdsSeveral(claim) || this.#all.size >= this.#size.max || this.#isClosed) return false
    return this.#coming.size > 0 || performance.now() - claim.since < SPARE_MS
  }

  #holdsSeveral({ account }: Claim): boolean {
    return this.#holders.countOf(account) >= ALWAYS_ALLOWED - 1
  }

  #dropOldKinds(): void {
    if (this.#idle.length <= MAX_IDLE_KINDS) return
    const kept = new Set<string>()
    for (const { pooled } of this.#idle.toReversed()) {
      if (kept.size < MAX_IDLE_KINDS) kept.add(pooled.key)
      if (!kept.has(pooled.key)) this.#remove(pooled)
    }
  }

  /** The waiter who has waited longest, of those for whom no engine is on its way. */
  #firstUnserved(): Waiter | undefined {
    const keys = Array.from(this.#coming.keys(), ({ key }) => key)
    for (const waiter of this.#waiters) {
      if (!this.#isWithinShare(waiter)) continue
      const index = keys.indexOf(waiter.kind.key)
      if (index < 0) return waiter
      keys.splice(index, 1)
    }
    return undefined
  }

  /** Whether a kind has all the engines that need no reason, and `spare` more. */
  #isPastFirstFew(kindKey: string, spare: number): boolean {
    const count = this.#all.values().reduce((sum, { key }) => sum + Number(key === kindKey), 0)
    return count >= Math.max(this.#size.warm, ALWAYS_ALLOWED) + spare
  }

  /** Only a few start at once: in a burst of short runs, a finished engine is free sooner than a new one. */
  #grow(): void {
    const { warm, max } = this.#size
    this.#serveWaiters()
    while (this.#coming.size < availableParallelism()) {
      const waiter = this.#firstUnserved()
      // To start an engine keeps a processor busy, so one account must not do that on all of them.
      if (waiter && this.#holdsSeveral(waiter) && 2 * this.#coming.size >= availableParallelism()) return
      const kind = waiter?.kind ?? (!this.#isClosed && this.#all.size < warm ? this.#latest : undefined)
      if (!kind && this.#waiters.values().some(({ account }) => lacksProcessors(account))) this.#growth.retryLater()
      if (!kind) return
      const isFull = this.#all.size >= max && !this.#idle.length
      if (isFull || (this.#isPastFirstFew(kind.key, 0) && !this.#growth.isAllowed())) return
      // Any that is idle is of another kind, or the waiter would have it.
      if (this.#all.size >= max && this.#idle[0]) this.#remove(this.#idle[0].pooled)
      try {
        this.#add(kind)
      } catch (error) {
        this.#refuse(kind.key, error)
      }
    }
  }

  #add(kind: EngineKind): void {
    const pooled: PooledEngine = {
      key: kind.key,
      listener: undefined,
      isGone: false,
      engine: kind.start({
        ready: () => {
          if (!this.#coming.delete(pooled)) return
          this.#offer(pooled)
          this.#grow()
        },
        log: (text) => pooled.listener?.log(text),
        output: (text) => pooled.listener?.output(text),
        exit: (exit) => this.#lose(pooled, exit),
      }),
    }
    this.#all.add(pooled)
    this.#coming.set(pooled, { isNew: true })
  }

  #lose(pooled: PooledEngine, exit: EngineExit): void {
    if (pooled.isGone) return
    const { listener } = pooled
    const failedToStart = this.#coming.get(pooled)?.isNew
    this.#remove(pooled)
    listener?.exit(exit)
    if (failedToStart) this.#refuse(pooled.key, new Error(exit.detail))
    this.#grow()
  }

  /** The next engine of this kind would fail in the same way, so none is started until someone asks again. */
  #refuse(key: string, error: unknown): void {
    if (this.#latest?.key === key) this.#latest = undefined
    for (const waiter of this.#waiters)
      if (waiter.kind.key === key && this.#waiters.delete(waiter)) waiter.reject(error)
  }

  #remove(pooled: PooledEngine): void {
    if (pooled.isGone) return
    pooled.isGone = true
    pooled.listener = undefined
    this.#all.delete(pooled)
    this.#holders.delete(pooled)
    this.#coming.delete(pooled)
    const index = this.#idle.findIndex((idle) => idle.pooled === pooled)
    if (index >= 0) this.#idle.splice(index, 1)
    const death = pooled.engine.kill().finally(() => this.#dying.delete(death))
    this.#dying.add(death)
  }

  #scheduleExpiry(): void {
    if (this.#expiry || this.#idle.length <= this.#size.warm) return
    this.#expiry = setTimeout(() => {
      this.#expiry = undefined
      const spare = this.#idle.slice(0, -this.#size.warm || undefined)
      for (const { pooled, since } of spare) if (performance.now() - since >= IDLE_MS) this.#remove(pooled)
      this.#scheduleExpiry()
    }, IDLE_MS / 2).unref()
  }
}
