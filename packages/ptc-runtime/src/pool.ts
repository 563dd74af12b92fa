import { availableParallelism } from 'node:os'
import { onAbort } from '@sluice/core'
import type { Engine, EngineEvents, EngineExit, StartEngine } from './engine.ts'

/** How long an engine beyond the warm ones may sit unused. */
const IDLE_MS = 30_000

/** An engine of the pool. Whoever holds it sets `listener`, to hear from it. */
export interface PooledEngine {
  readonly engine: Engine
  listener: Omit<EngineEvents, 'ready'> | undefined
  isGone: boolean
}

interface Waiter {
  resolve(pooled: PooledEngine): void
  reject(error: unknown): void
}

/** Gives each run an engine of its own, so that no run can slow or break another. */
export class EnginePool {
  readonly #start: StartEngine
  readonly #size: { warm: number; max: number }
  readonly #all = new Set<PooledEngine>()
  readonly #starting = new Set<PooledEngine>()
  /** Used last in, first out: the newest has the warmest compiled code, and the oldest can expire. */
  readonly #idle: { pooled: PooledEngine; since: number }[] = []
  readonly #waiters = new Set<Waiter>()
  readonly #dying = new Set<Promise<void>>()
  #expiry: NodeJS.Timeout | undefined
  #isClosed = false

  constructor(start: StartEngine, size: { warm: number; max: number }) {
    this.#start = start
    this.#size = size
  }

  /** Whether someone waits for an engine that only a holder can free. */
  get isStarved(): boolean {
    return this.#waiters.size > this.#starting.size && this.#all.size >= this.#size.max
  }

  /** Rejects with the signal's reason, or with why an engine would not start. */
  acquire(signal?: AbortSignal): PooledEngine | Promise<PooledEngine> {
    const idle = this.#idle.pop()
    if (idle) return idle.pooled
    const { promise, ...waiter } = Promise.withResolvers<PooledEngine>()
    this.#waiters.add(waiter)
    const stop = signal && onAbort(signal, () => this.#waiters.delete(waiter) && waiter.reject(signal.reason))
    this.#grow()
    return promise.finally(stop)
  }

  /** Takes back an engine that is between steps. */
  release(pooled: PooledEngine): void {
    pooled.listener = undefined
    if (pooled.isGone || pooled.engine.isWorn) return this.discard(pooled)
    pooled.engine.reset()
    this.#offer(pooled)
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
    if (!this.#waiters.size) for (const pooled of this.#starting) this.#remove(pooled)
    await Promise.all(this.#dying)
  }

  #offer(pooled: PooledEngine): void {
    const [waiter] = this.#waiters
    if (waiter) {
      this.#waiters.delete(waiter)
      waiter.resolve(pooled)
    } else if (this.#isClosed) {
      this.#remove(pooled)
    } else {
      this.#idle.push({ pooled, since: performance.now() })
      this.#scheduleExpiry()
    }
  }

  /** Only a few start at once: in a burst of short runs, a finished engine is free sooner than a new one. */
  #grow(): void {
    const { warm, max } = this.#size
    const isNeeded = (): boolean =>
      this.#waiters.size > this.#starting.size || (!this.#isClosed && this.#all.size < warm)
    while (isNeeded() && this.#all.size < max && this.#starting.size < availableParallelism()) this.#add()
  }

  #add(): void {
    const pooled: PooledEngine = {
      listener: undefined,
      isGone: false,
      engine: this.#start({
        ready: () => {
          if (!this.#starting.delete(pooled)) return
          this.#offer(pooled)
          this.#grow()
        },
        log: (text) => pooled.listener?.log(text),
        output: (text) => pooled.listener?.output(text),
        exit: (exit) => this.#lose(pooled, exit),
      }),
    }
    this.#all.add(pooled)
    this.#starting.add(pooled)
  }

  #lose(pooled: PooledEngine, exit: EngineExit): void {
    if (pooled.isGone) return
    const { listener } = pooled
    const failedToStart = this.#starting.has(pooled)
    this.#remove(pooled)
    listener?.exit(exit)
    if (!failedToStart) return this.#grow()
    // The next one would fail in the same way, so nothing is started until someone asks again.
    for (const waiter of this.#waiters) waiter.reject(new Error(exit.detail))
    this.#waiters.clear()
  }

  #remove(pooled: PooledEngine): void {
    if (pooled.isGone) return
    pooled.isGone = true
    pooled.listener = undefined
    this.#all.delete(pooled)
    this.#starting.delete(pooled)
    const index = this.#idle.findIndex((idle) => idle.pooled === pooled)
    if (index >= 0) this.#idle.splice(index, 1)
    const death = pooled.engine.kill().finally(() => this.#dying.delete(death))
    this.#dying.add(death)
  }

  #scheduleExpiry(): void {
    if (this.#expiry || this.#idle.length <= this.#size.warm) return
    this.#expiry = setTimeout(() => {
      this.#expiry = undefined
      const spare = this.#idle.slice(0, -this.#size.warm)
      for (const { pooled, since } of spare) if (performance.now() - since >= IDLE_MS) this.#remove(pooled)
      this.#scheduleExpiry()
    }, IDLE_MS / 2).unref()
  }
}
