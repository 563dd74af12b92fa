/** How many users a cache holds. What it had for another is read or worked out again when they return. */
export const KEPT_USERS = 2000

/** A cache that forgets what was used longest ago. */
export class Recent<Key, Value> {
  readonly #values = new Map<Key, Value>()
  readonly #limit: number
  readonly #onForget: ((value: Value) => void) | undefined

  constructor(limit: number, onForget?: (value: Value) => void) {
    this.#limit = limit
    this.#onForget = onForget
  }

  /** The value for a key, which `create` makes if there is none. */
  obtain(key: Key, create: () => Value): Value {
    const value = this.#values.get(key) ?? create()
    this.#values.delete(key)
    this.#values.set(key, value)
    for (const [oldestKey, oldest] of this.#values) {
      if (this.#values.size <= this.#limit) break
      this.#values.delete(oldestKey)
      this.#onForget?.(oldest)
    }
    return value
  }

  values(): Iterable<Value> {
    return this.#values.values()
  }
}
