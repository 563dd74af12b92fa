import { availableParallelism } from 'node:os'

export const PROCESSORS = availableParallelism()
/** At least two, so that one runaway does not hold up its user's other runs. */
const PER_ACCOUNT = Math.max(2, PROCESSORS >> 1)

/** Each account's runs that want a processor, in order. The first few have one, and the rest have a step to take. */
const lines = new Map<string, Map<object, (() => void) | undefined>>()

/** Calls `step` once the account's guests are at work on fewer than their share of this machine's processors. */
export function takeProcessor(account: string, run: object, step: () => void): void {
  const line = lines.get(account) ?? new Map()
  if (line.has(run)) return
  const mustWait = line.size >= PER_ACCOUNT
  lines.set(account, line.set(run, mustWait ? step : undefined))
  if (!mustWait) step()
}

/** Ends a run's step, or its wait for one. */
export function releaseProcessor(account: string, run: object): void {
  const line = lines.get(account)
  if (!line?.delete(run)) return
  if (!line.size) lines.delete(account)
  for (const [next, step] of line.entries().take(PER_ACCOUNT)) {
    line.set(next, undefined)
    if (step) setImmediate(step)
  }
}
