import { messageOf } from '@sluice/core/internal'
import type { Composition } from '../compose/composition.ts'
import type { Plan } from '../compose/plan.ts'
import type { Steps } from './steps.ts'

/** Moves a composition to a new plan, or else back to the last one that worked. No step may begin meanwhile. */
export class Swapper {
  /** Why even the last good plan is not in place, if it is not. A guard may then be missing, so nothing may run. */
  breakage: string | undefined
  readonly #composition: Composition
  readonly #steps: Steps
  #good: Plan

  constructor(composition: Composition, plan: Plan, steps: Steps) {
    this.#composition = composition
    this.#good = plan
    this.#steps = steps
  }

  async swap(plan: Plan): Promise<void> {
    const mayOverlap = !this.#steps.isIdle
    this.#steps.epoch++
    try {
      await this.#composition.apply(plan)
      this.#good = plan
      this.breakage = undefined
    } catch (error) {
      this.breakage = await this.#composition.apply(this.#good).then(() => undefined, messageOf)
      if (this.breakage === undefined || !mayOverlap) throw error
      // Neither version starts, so the copy that still serves a step may hold what both need, such as a port.
      await this.#steps.ended()
      await this.swap(plan)
    }
  }
}
