import { define, deleteProperty, global } from './intrinsics.ts'

/** They escape the memory limit, block the thread, or run code at times that step input does not decide. */
const REMOVED_GLOBALS = ['WebAssembly', 'SharedArrayBuffer', 'Atomics', 'FinalizationRegistry']

/** Gives both engines the same language. */
export function levelBuiltIns(): void {
  for (const name of REMOVED_GLOBALS) deleteProperty(global, name)
  // QuickJS builds template literals with whatever `concat` is, and the bridge writes its messages with them.
  Object.defineProperty(String.prototype, 'concat', { writable: false, configurable: false })
  if (!('captureStackTrace' in Error)) define(Error, 'captureStackTrace', () => {})
  if (!('fromAsync' in Array)) define(Array, 'fromAsync', fromAsync)
}

async function fromAsync(
  source: AsyncIterable<unknown> | Iterable<unknown> | ArrayLike<unknown>,
  map?: (item: unknown, index: number) => unknown,
): Promise<unknown[]> {
  const items: unknown[] = []
  const iterable = Symbol.asyncIterator in Object(source) || Symbol.iterator in Object(source)
  for await (const item of iterable ? (source as AsyncIterable<unknown>) : Array.from(source as ArrayLike<unknown>)) {
    items.push(map ? await map(item, items.length) : item)
  }
  return items
}
