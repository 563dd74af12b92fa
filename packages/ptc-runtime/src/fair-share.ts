import { availableParallelism } from 'node:os'
import type { Engine } from './engine.ts'

// Counts what each account has of the processors and the engines, so that none gets them all.

export const PROCESSORS = availableParallelism()
/** At least two, so that one runaway does not hold up its user's other runs. */
const PER_ACCOUNT = Math.max(2, PROCESSORS >> 1)

/** Each account's engines that want a processor, in order. The first few have one, and the rest have a step to take. */
const lines = new Map<string, Map<Engine, (() => void) | undefined>>()

/** Calls `step` once the account's guests are at work on fewer than their share of this machine's processors. */
export function takeProcessor(account: string, engine: Engine, step: () => void): void {
  const line = lines.get(account) ?? new Map<Engine, (() => void) | undefined>()
  if (line.has(engine)) return
  const mustWait = line.size >= PER_ACCOUNT
  lines.set(account, line.set(engine, mustWait ? step : undefined))
  if (!mustWait) return step()
  // On a small machine even that share is most of it.
  for (const each of [engine, ...line.keys().take(PER_ACCOUNT)]) each.giveWay?.()
}

/** Ends an engine's step, or its wait for one. */
export function releaseProcessor(account: string, engine: Engine): void {
  const line = lines.get(account)
  if (!line?.delete(engine)) return
  if (!line.size) lines.delete(account)
  for (const [next, step] of line.entries().take(PER_ACCOUNT)) {
    line.set(next, undefined)
    if (step) setImmediate(step)
  }
}

/** Whether some of an account's steps wait for a processor. */
export function lacksProcessors(account: string | undefined): boolean {
  return account !== undefined && (lines.get(account)?.size ?? 0) > PER_ACCOUNT
}

/** The engines that are in use, and how many of them each account has. */
export class Holders<Held> {
  readonly #accounts = new Map<Held, string | undefined>()
  readonly #counts = new Map<string | undefined, number>()

  get size(): number {
    return this.#accounts.size
  }

  countOf(account: string | undefined): number {
    return this.#counts.get(account) ?? 0
  }

  add(engine: Held, account: string | undefined): void {
    this.#accounts.set(engine, account)
    if (account !== undefined) this.#counts.set(account, this.countOf(account) + 1)
  }

  delete(engine: Held): void {
    const account = this.#accounts.get(engine)
    this.#accounts.delete(engine)
    if (this.countOf(account) > 1) this.#counts.set(account, this.countOf(account) - 1)
    else this.#counts.delete(account)
  }
}
