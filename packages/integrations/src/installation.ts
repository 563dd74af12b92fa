import { guard, incompatible, messageOf, warn } from './failures.ts'
import { hidingAdapters, locators } from './surroundings.ts'
import type { RunTracker } from './tracker.ts'

/** What an adapter is given. Everything that it installs through this ends when the adapter is removed. */
export class Installation {
  readonly tracker: RunTracker
  readonly #name: string
  readonly #undo: (() => void)[] = []
  #isRemoved = false

  constructor(name: string, tracker: RunTracker) {
    this.#name = name
    this.tracker = tracker
  }

  /** Makes a hook that cannot break its caller, and goes quiet on removal. */
  hook<Args extends unknown[], Result>(
    name: string,
    hook: (...args: Args) => Result,
  ): (...args: Args) => Result | undefined {
    return guard(`${this.#name} ${name}`, (...args: Args) => (this.#isRemoved ? undefined : hook(...args)))
  }

  hooks<Hooks extends object>(hooks: Hooks): Hooks {
    return Object.fromEntries(Object.entries(hooks).map(([name, hook]) => [name, this.hook(name, hook)])) as Hooks
  }

  /** Whether the framework has a function that one hook needs. */
  probe(name: string, feature: unknown): boolean {
    if (typeof feature === 'function') return true
    incompatible(`This version of ${this.#name} has no ${name}, so what needs it is not traced.`)
    return false
  }

  /** `currentKey` gives the run that the caller is part of, so that other frameworks can nest under it. */
  locate(currentKey: () => string | undefined): void {
    const locator = this.hook('locate', () => this.tracker.placeOf(currentKey()))
    locators.add(locator)
    this.onRemove(() => locators.delete(locator))
  }

  hideContent(): void {
    hidingAdapters.add(this)
    this.onRemove(() => hidingAdapters.delete(this))
  }

  onRemove(undo: () => void): void {
    this.#undo.push(undo)
  }

  remove(): void {
    this.#isRemoved = true
    for (const undo of [...this.#undo.splice(0).reverse(), () => this.tracker.closeOpenAgents()]) {
      try {
        undo()
      } catch (error) {
        warn(`The ${this.#name} adapter was not removed cleanly: ${messageOf(error)}`)
      }
    }
  }
}
