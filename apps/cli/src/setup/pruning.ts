import { setTimeout as sleep } from 'node:timers/promises'
import { ageMs, messageOf } from '@sluice/core/internal'
import type { Context, SluiceConfig } from 'sluice'
import { printNote } from '../terminal.ts'

/** The longest delay that a timer takes, which is nearly 25 days. */
const MAX_TIMER_MS = 2 ** 31 - 1

/** Prunes now, and again after each pause, until `signal` aborts. Replicas may do so at the same time. */
export async function pruneRegularly(
  { runs }: Context,
  { olderThan, every = '1h', keepAudit = true }: NonNullable<SluiceConfig['prune']>,
  signal: AbortSignal,
): Promise<void> {
  const pauseMs = Math.min(ageMs(every), MAX_TIMER_MS)
  while (!signal.aborted) {
    try {
      const removed = await runs.prune({ olderThanMs: ageMs(olderThan), keepAudit })
      if (removed) printNote(`sluice: runs and conversations removed for being older than ${olderThan}: ${removed}`)
    } catch (error) {
      if (!signal.aborted)
        printNote(`sluice: pruning failed, and is tried again in ${every}. ${messageOf(error)}`, 'yellow')
    }
    await sleep(pauseMs, undefined, { signal, ref: false }).catch(() => {})
  }
}
