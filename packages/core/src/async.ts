// Cancelling, queueing and chaining asynchronous work.

/** Calls `listener` when the signal aborts, or now if it has. Returns the function that stops listening. */
export function onAbort(signal: AbortSignal, listener: () => void): () => void {
  if (signal.aborted) listener()
  else signal.addEventListener('abort', listener, { once: true })
  return () => signal.removeEventListener('abort', listener)
}

/** Settles like `work`, or rejects with the signal's reason as soon as it aborts. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = onAbort(signal, () => reject(signal.reason))
    work.then(resolve, reject).finally(stop)
  })
}

/** First in, first out, in constant time. `Array#shift` copies a long array on every call. */
export class Queue<T> {
  #items: (T | undefined)[] = []
  #head = 0

  get size(): number {
    return this.#items.length - this.#head
  }

  push(item: T): void {
    this.#items.push(item)
  }

  *[Symbol.iterator](): Iterator<T> {
    yield* this.#items.slice(this.#head) as T[]
  }

  peek(): T | undefined {
    return this.#items[this.#head]
  }

  shift(): T | undefined {
    if (!this.size) return undefined
    const item = this.#items[this.#head]
    this.#items[this.#head++] = undefined
    if (this.#head > 64 && this.#head > this.size) {
      this.#items = this.#items.slice(this.#head)
      this.#head = 0
    }
    return item
  }
}

type Middleware<Args extends unknown[], Result> = (
  ...args: [...Args, next: () => Promise<Result>]
) => Result | Promise<Result>

/** Runs listeners as middleware around `innermost`. As in cordis, each may call `next` once. */
export function waterfall<Args extends unknown[], Result>(
  listeners: readonly Middleware<Args, Result>[],
  args: [...Args],
  innermost: () => Result | Promise<Result>,
): Promise<Result> {
  const run = async (index: number): Promise<Result> => {
    const listener = listeners[index]
    if (!listener) return innermost()
    let called = false
    return listener(...args, () => {
      if (called) throw new Error('next() was called twice. To retry, wrap the whole call.')
      called = true
      return run(index + 1)
    })
  }
  return run(0)
}
