import { untilAborted } from '@sluice/core/internal'
import type { EngineKind } from './engine.ts'
import type { EnginePool, PooledEngine } from './pool.ts'

interface Keep {
  pooled: PooledEngine | undefined
  /** Settles when the runs that are ahead have ended. */
  turn: Promise<unknown>
  runs: number
  isReleased: boolean
}

type Use<T> = (pooled: PooledEngine, isStateLost: boolean) => Promise<T>

/** The engines that hold each owner's variables between `repl` runs. An owner's runs take turns. */
export class KeptEngines {
  readonly #pool: EnginePool
  /** Least recently used first. */
  readonly #keeps = new Map<object, Keep>()

  constructor(pool: EnginePool) {
    this.#pool = pool
  }

  async use<T>(owner: object, kind: EngineKind, signal: AbortSignal, use: Use<T>): Promise<T> {
    const keep = this.#keeps.get(owner) ?? { pooled: undefined, turn: Promise.resolve(), runs: 0, isReleased: false }
    this.#keeps.delete(owner)
    this.#keeps.set(owner, keep)
    const { turn } = keep
    const done = Promise.withResolvers<void>()
    keep.turn = turn.then(() => done.promise)
    keep.runs++
    try {
      await untilAborted(turn, signal)
      // Its variables go with it: an engine of another kind may be allowed more than this run is.
      if (keep.pooled && keep.pooled.key !== kind.key) this.#pool.discard(keep.pooled)
      const isStateLost = keep.pooled?.isGone === true
      if (!keep.pooled || isStateLost) keep.pooled = await this.acquire(kind, signal)
      return await use(keep.pooled, isStateLost)
    } finally {
      keep.runs--
      done.resolve()
      this.#giveBackIfReleased(keep)
      this.#feedStarved()
    }
  }

  /** Takes an engine from the pool. If owners hold them all, the one that was idle longest loses its state. */
  acquire(kind: EngineKind, signal: AbortSignal): PooledEngine | Promise<PooledEngine> {
    const acquired = this.#pool.acquire(kind, signal)
    this.#feedStarved()
    return acquired
  }

  release(owner: object): void {
    const keep = this.#keeps.get(owner)
    if (!keep) return
    this.#keeps.delete(owner)
    keep.isReleased = true
    this.#giveBackIfReleased(keep)
  }

  releaseAll(): void {
    for (const owner of this.#keeps.keys()) this.release(owner)
  }

  #giveBackIfReleased({ isReleased, runs, pooled }: Keep): void {
    if (isReleased && !runs && pooled) this.#pool.release(pooled)
  }

  #feedStarved(): void {
    for (const { runs, pooled } of this.#keeps.values()) {
      if (!this.#pool.isStarved) return
      if (!runs && pooled) this.#pool.discard(pooled)
    }
  }
}
