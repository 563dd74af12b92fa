import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf, untilAborted } from '@sluice/core/internal'
import type { Context } from 'cordis'

const TIMEOUT_MS = 2000
/** Anyone may ask, so however many do, the store is tried no more often than this. */
const INTERVAL_MS = 250
const KEY = 'health'
const KEPT_MS = 60_000

/** Finds out whether the store works. Those who ask at the same time share one try. */
export class StoreHealth {
  readonly #ctx: Context
  #probe: Promise<boolean> | undefined
  #probedAt = Number.NEGATIVE_INFINITY
  #wasUp = true

  constructor(ctx: Context) {
    this.#ctx = ctx
  }

  isUp(): Promise<boolean> {
    return (this.#probe ??= this.#try())
  }

  /** A try that hangs has failed. The next begins only once it has ended, so that they cannot pile up. */
  async #try(): Promise<boolean> {
    await sleep(Math.max(0, this.#probedAt + INTERVAL_MS - performance.now()))
    const { sessions } = this.#ctx
    // Only a write finds a full disk, or a standby that has taken the primary's place.
    const work = sessions.read(KEY).then(() => sessions.records.put(KEY, null, Date.now() + KEPT_MS))
    void Promise.allSettled([work]).then(() => {
      this.#probedAt = performance.now()
      this.#probe = undefined
    })
    const timeout = AbortSignal.timeout(TIMEOUT_MS)
    const problem = await untilAborted(work, timeout).catch((error: unknown) =>
      timeout.aborted ? `The store did not answer within ${TIMEOUT_MS} ms.` : messageOf(error),
    )
    const isUp = typeof problem !== 'string'
    if (isUp !== this.#wasUp)
      this.#ctx.logger.warn('%s', isUp ? 'The store works again.' : `/healthz fails. ${problem}`)
    return (this.#wasUp = isUp)
  }
}
