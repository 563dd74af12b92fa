import type { EngineKind } from './engine.ts'
import type { EnginePool, PooledEngine } from './pool.ts'
import type { RecordedStep } from './run-request.ts'
import type { Guest } from './supervised-run.ts'

const PARKED_MS = 30_000

interface Parked {
  guest: Guest
  expiry: NodeJS.Timeout
}

/**
 * The engines of runs that have just paused, so that a quick resume needs no replay. They cost nobody an engine:
 * a run that finds none free takes theirs.
 */
export class ParkedEngines {
  readonly #pool: EnginePool
  /** Oldest first. */
  readonly #parked = new Map<PooledEngine, Parked>()

  constructor(pool: EnginePool) {
    this.#pool = pool
  }

  park(pooled: PooledEngine, guest: Guest): void {
    if (this.#pool.isWanted) return this.#pool.release(pooled)
    this.#parked.set(pooled, { guest, expiry: setTimeout(() => this.#release(pooled), PARKED_MS).unref() })
  }

  /** The engine whose guest has taken exactly these steps. A guest is a function of its steps, so it is as good as a replay. */
  take(kind: EngineKind, steps: readonly RecordedStep[]): { pooled: PooledEngine; guest: Guest } | undefined {
    for (const [pooled, { guest, expiry }] of this.#parked) {
      const isSame =
        guest.inputs.length === steps.length && steps.every(({ input }, index) => input === guest.inputs[index])
      if (!isSame || pooled.isGone || pooled.key !== kind.key) continue
      clearTimeout(expiry)
      this.#parked.delete(pooled)
      return { pooled, guest }
    }
    return undefined
  }

  /** Takes an engine from the pool, and gives back parked ones rather than wait. */
  acquire(kind: EngineKind, signal: AbortSignal, account: string | undefined): PooledEngine | Promise<PooledEngine> {
    const [oldest] = this.#parked.keys()
    if (oldest && !this.#pool.hasIdle) this.#release(oldest)
    const acquired = this.#pool.acquire(kind, signal, account)
    if (acquired instanceof Promise) this.releaseAll()
    return acquired
  }

  releaseAll(): void {
    for (const pooled of this.#parked.keys()) this.#release(pooled)
  }

  #release(pooled: PooledEngine): void {
    clearTimeout(this.#parked.get(pooled)?.expiry)
    this.#parked.delete(pooled)
    this.#pool.release(pooled)
  }
}
