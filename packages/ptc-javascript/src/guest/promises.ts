import {
  apply,
  construct,
  create,
  define,
  defineProperty,
  getProperty,
  global,
  isArray,
  NativePromise,
  NativeProxy,
  promiseThen,
  setPrototypeOf,
} from './intrinsics.ts'

// Neither engine reports unhandled rejections, so the guest tracks them. Every promise is watched as it is made:
// here for `then`, the constructor and its statics, and by the prepared source for async functions.

const HANDLED = Symbol('handled')
const ITERATOR = Symbol.iterator
const { set: setProperty } = Reflect

type Tracked = Promise<unknown> & { [HANDLED]?: boolean }

let rejections: { promise: Tracked; reason: unknown }[] = []
let isWatching = false
/** `Promise.all` and its like handle every rejection, so the promises of their own `then` calls need no watching. */
let isCombining = false

function noteRejection(promise: Tracked, reason: unknown): void {
  if (!promise[HANDLED]) rejections[rejections.length] = { promise, reason }
}

export function watch<T>(promise: Promise<T>): Promise<T> {
  // A subclass makes another promise for the `then` below, and that one must not be watched in turn.
  if (isWatching) return promise
  isWatching = true
  try {
    promiseThen(promise, undefined, (reason) => noteRejection(promise, reason))
  } finally {
    isWatching = false
  }
  return promise
}

/** The earliest rejection that nothing has handled so far. */
export function firstUnhandled(): { reason: unknown } | undefined {
  for (let i = 0; i < rejections.length; i++) if (!rejections[i]?.promise[HANDLED]) return rejections[i]
  return undefined
}

export function forgetRejections(): void {
  rejections = []
}

interface PromiseEvents {
  /** A property was read from a promise as if it had been awaited. */
  onMisuse(key: string): void
  /** This many promises are about to be combined. */
  onCombine(count: number): void
}

export function installPromiseTracking({ onMisuse, onCombine }: PromiseEvents): void {
  const { prototype } = NativePromise
  const markHandled = (promise: unknown): void => {
    if (!isWatching && promise !== prototype) setProperty(promise as object, HANDLED, true)
  }

  // `await` bypasses `then`, but it does read `constructor`.
  defineProperty(prototype, 'constructor', {
    get(): unknown {
      markHandled(this)
      return NativePromise
    },
    set(value: unknown): void {
      define(this, 'constructor', value)
    },
  })
  // Found here, so that marking a promise never reaches the proxy below.
  define(prototype, HANDLED, false)
  define(prototype, 'then', function then(this: unknown, onValue: undefined, onError: undefined) {
    // The native `then` reads `constructor`, which marks the promise.
    if (isCombining) return promiseThen(this, onValue, onError)
    markHandled(this)
    return watch(promiseThen(this, onValue, onError))
  })

  const WatchedPromise = function Promise(executor: unknown): unknown {
    return watch(construct(NativePromise, [executor], new.target) as Promise<unknown>)
  }
  WatchedPromise.prototype = prototype
  setPrototypeOf(WatchedPromise, NativePromise)
  for (const name of ['all', 'allSettled', 'any', 'race']) {
    const method = getProperty(NativePromise, name)
    define(WatchedPromise, name, function (this: unknown, promises: unknown) {
      if (isArray(promises)) onCombine(promises.length)
      const wasCombining = isCombining
      // The program's own code goes unwatched in here. An array runs none, short of a getter or a custom iterator.
      isCombining = this === WatchedPromise && isArray(promises)
      try {
        return watch(apply(method, this === WatchedPromise ? NativePromise : this, [promises]) as Promise<unknown>)
      } finally {
        isCombining = wasCombining
      }
    })
  }
  for (const name of ['reject', 'resolve', 'try', 'withResolvers']) {
    const method = getProperty(NativePromise, name)
    define(WatchedPromise, name, function (this: unknown, ...args: unknown[]) {
      const result = apply(method, this === WatchedPromise ? NativePromise : this, args) as PromiseWithResolvers<void>
      watch(name === 'withResolvers' ? result.promise : (result as unknown as Promise<void>))
      return result
    })
  }
  define(global, 'Promise', WatchedPromise)

  const missing: ProxyHandler<object> = create(null)
  missing.get = (target, key, receiver) => {
    const isMisuse = key === ITERATOR || (typeof key === 'string' && key !== 'toJSON' && !(key in target))
    if (isMisuse) onMisuse(typeof key === 'string' ? key : '')
    return getProperty(target, key, receiver)
  }
  setPrototypeOf(prototype, new NativeProxy({}, missing))
}
