import type { ToolCall } from '@sluice/core'
import { isJsonObject } from '@sluice/core/internal'
import type { AgentConfig } from './config.ts'
import { CONTROL_TOOLS, UPDATE_PLAN } from './control-tools.ts'

export type BreakerCause = 'step-budget' | 'repeated-call' | 'plan-only' | 'denied'

export const BREAKER_REASONS: Record<BreakerCause, string> = {
  'step-budget': 'The turn has used up its steps.',
  'repeated-call': 'The same calls were made again and again.',
  'plan-only': 'The plan was updated again and again, and no work was done.',
  denied: 'A person denied a call, and stopped the turn.',
}

/** Notices that a turn is going nowhere. Once tripped, it stays so. */
export class Breaker {
  cause: BreakerCause | undefined
  readonly #config: AgentConfig
  readonly #seen = new Set<string>()
  #steps = 0
  #repeats = 0
  #planOnly = 0

  constructor(config: AgentConfig) {
    this.#config = config
  }

  /** Why the calls must not run, if so. One new call is progress, so a test may be run again after each edit. */
  reasonToRefuse(calls: readonly ToolCall[]): string | undefined {
    const seenBefore = this.#seen.size
    const work = calls.filter(({ name }) => !CONTROL_TOOLS.includes(name))
    for (const call of work) this.#seen.add(fingerprint(call))
    if (work.length) this.#repeats = this.#seen.size > seenBefore ? 0 : this.#repeats + 1
    if (this.#repeats >= this.#config.maxRepeats) this.cause ??= 'repeated-call'
    return this.cause && BREAKER_REASONS[this.cause]
  }

  /** Counts a step, given the tools that it called, directly or from a program. */
  record(called: ReadonlySet<string>): void {
    this.#planOnly = called.size === 1 && called.has(UPDATE_PLAN) ? this.#planOnly + 1 : 0
    if (this.#planOnly > this.#config.maxRepeats) this.cause ??= 'plan-only'
    if (++this.#steps >= this.#config.maxSteps) this.cause ??= 'step-budget'
  }
}

/** The whole call, whatever its spacing and the order of its keys. */
function fingerprint({ name, arguments: text }: ToolCall): string {
  const sortKeys = (_: string, value: unknown): unknown =>
    isJsonObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value
  try {
    return JSON.stringify([name, JSON.parse(text)], sortKeys)
  } catch {
    return `${name} ${text}`
  }
}
