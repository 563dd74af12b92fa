import type { Agent } from '@sluice/session'
import type { ToolSet } from '@sluice/tools'

/** One `tools.execute`: the calls of a model's response, or a program with all that it calls. */
interface Step {
  readonly epoch: number
  readonly agent: Agent | undefined
  readonly callIds: readonly string[]
  readonly toolSet: ToolSet
  readonly ended: Promise<unknown>
}

/** Knows the steps under way, and which version of the composition each began on. */
export class Steps {
  /** Goes up whenever the composition is about to change. */
  epoch = 0
  readonly #underWay = new Set<Step>()
  readonly #cleanups = new Set<Promise<void>>()

  get isIdle(): boolean {
    return this.#underWay.size === 0
  }

  async track<T>(about: Omit<Step, 'epoch' | 'ended'>, work: () => Promise<T>): Promise<T> {
    const { promise: ended, resolve } = Promise.withResolvers<void>()
    const step = { ...about, epoch: this.epoch, ended }
    this.#underWay.add(step)
    try {
      return await work()
    } finally {
      this.#underWay.delete(step)
      resolve()
    }
  }

  epochOf({ agent, rootCallId }: { agent?: Agent; rootCallId: string }): number {
    const isItsStep = (step: Step): boolean => (!agent || step.agent === agent) && step.callIds.includes(rootCallId)
    return (this.#underWay.values().find(isItsStep) ?? this).epoch
  }

  /** Whether a step of this scope is under way that began before the last change. */
  isOutdated(scope: ToolSet['scope']): boolean {
    return this.#underWay.values().some((step) => step.toolSet.scope === scope && step.epoch < this.epoch)
  }

  /** Resolves when those that are under way now have ended, and what was kept for them is gone. */
  async ended(): Promise<void> {
    await Promise.all([...this.#underWay.values().map((step) => step.ended), ...this.#cleanups])
  }

  /** Cleans up when those that are under way now have ended. */
  afterThem(cleanUp: () => Promise<void>): void {
    const cleanup = this.ended()
      .then(cleanUp)
      .finally(() => this.#cleanups.delete(cleanup))
    this.#cleanups.add(cleanup)
  }

  /** The gate refuses a tool that was removed. Those that `remove` takes away stay callable for the steps that have them. */
  sparing(remove: () => void): void {
    const catalogs = new Set(this.#underWay.values().map((step) => step.toolSet.catalog))
    const held = [...catalogs].flatMap(({ entries }) => [...entries.values()].filter((entry) => !entry.removed))
    remove()
    for (const entry of held) entry.removed = false
  }
}
