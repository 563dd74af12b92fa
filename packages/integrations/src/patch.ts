import { guard, warn } from './failures.ts'

/** Where a wrapper keeps the function that it wraps. */
export const ORIGINAL = Symbol.for('sluice.original')

export interface CallHooks<Args, State> {
  before?(args: Args): State
  after?(result: unknown, state: State | undefined): void
  onError?(error: unknown, state: State | undefined): void
}

/** Watches calls to `original`. Whatever the hooks do, the caller gets the same value or the same error. */
export function observe<Args extends unknown[], Result, State>(
  original: (...args: Args) => Result,
  hooks: CallHooks<Args, State>,
): (...args: Args) => Result {
  const before = guard(`before ${original.name}`, (args: Args) => hooks.before?.(args))
  const after = guard(`after ${original.name}`, (result: unknown, state?: State) => hooks.after?.(result, state))
  const onError = guard(`onError ${original.name}`, (error: unknown, state?: State) => hooks.onError?.(error, state))
  return disguise(original, function (this: unknown, ...args: Args): Result {
    const state = before(args)
    const succeeded = <Value>(value: Value): Value => {
      after(value, state)
      return value
    }
    const failed = (error: unknown): never => {
      onError(error, state)
      throw error
    }
    let result: Result
    try {
      result = original.apply(this, args)
    } catch (error) {
      return failed(error)
    }
    // A chained promise, because a handler on the original would hide a rejection that nobody else handles.
    return result instanceof Promise ? (result.then(succeeded, failed) as Result) : succeeded(result)
  })
}

/** Replaces a method. Returns the function that puts it back, unless somebody has patched on top by then. */
export function patch<Target extends object, Key extends keyof Target & string>(
  target: Target,
  key: Key,
  wrap: (original: Target[Key]) => Target[Key] & object,
): () => void {
  const own = Object.getOwnPropertyDescriptor(target, key)
  const wrapper = disguise(target[key], wrap(target[key]))
  Object.defineProperty(target, key, {
    value: wrapper,
    writable: true,
    configurable: true,
    enumerable: own?.enumerable,
  })
  return () => {
    if (target[key] !== wrapper) warn(`${key} was patched again by someone else, so Sluice's wrapper stays in place.`)
    else if (own) Object.defineProperty(target, key, own)
    else Reflect.deleteProperty(target, key)
  }
}

function disguise<Wrapper extends object>(original: unknown, wrapper: Wrapper): Wrapper {
  if (typeof original !== 'function') return wrapper
  return Object.defineProperties(wrapper, { name: { value: original.name }, [ORIGINAL]: { value: original } })
}
