import { now } from './clock.ts'
import { apply, define, global, NativePromise, NativeTypeError, promiseThen, table } from './intrinsics.ts'

interface Timer {
  id: number
  due: number
  interval: number | undefined
  callback: (...args: unknown[]) => unknown
  args: unknown[]
}

/** A binary heap, earliest first. A cancelled timer stays in it until it reaches the top. */
let heap: Timer[] = []
let live = table<Timer>()
let lastId = 0
let onError: (error: unknown) => void

const isEarlier = (a: Timer, b: Timer): boolean => a.due < b.due || (a.due === b.due && a.id < b.id)

function insert(timer: Timer): void {
  let index = heap.length
  for (let parent = (index - 1) >> 1; index && isEarlier(timer, heap[parent] as Timer); parent = (index - 1) >> 1) {
    heap[index] = heap[parent] as Timer
    index = parent
  }
  heap[index] = timer
}

function removeEarliest(): void {
  const size = heap.length - 1
  const last = heap[size] as Timer
  let index = 0
  for (let child = 1; child < size; child = index * 2 + 1) {
    if (child + 1 < size && isEarlier(heap[child + 1] as Timer, heap[child] as Timer)) child++
    if (!isEarlier(heap[child] as Timer, last)) break
    heap[index] = heap[child] as Timer
    index = child
  }
  heap[index] = last
  heap.length = size
}

function earliest(): Timer | undefined {
  while (heap.length && !live[(heap[0] as Timer).id]) removeEarliest()
  return heap.length ? heap[0] : undefined
}

function schedule(callback: unknown, delay: unknown, args: unknown[], repeats: boolean): number {
  if (typeof callback !== 'function') throw new NativeTypeError('A timer needs a function to call.')
  // At most what a host timer takes, which also keeps Infinity out of the protocol.
  const wait = +(delay as number) > 0 ? (+(delay as number) < 2 ** 31 ? +(delay as number) : 2 ** 31) : 0
  const interval = repeats ? wait || 1 : undefined
  const timer = { id: ++lastId, due: now() + wait, interval, callback: callback as Timer['callback'], args }
  live[timer.id] = timer
  insert(timer)
  return timer.id
}

function guarded(callback: Timer['callback'], args: unknown[]): void {
  try {
    apply(callback, undefined, args)
  } catch (error) {
    onError(error)
  }
}

export function nextTimerDue(): number | undefined {
  return heap.length ? earliest()?.due : undefined
}

/** Fires one timer at most, because the jobs that it queues must run before the next one. */
export function fireDueTimer(): void {
  const timer = heap.length && earliest()
  if (!timer) return
  const time = now()
  if (timer.due > time) return
  removeEarliest()
  if (timer.interval === undefined) {
    delete live[timer.id]
  } else {
    timer.due = time + timer.interval
    insert(timer)
  }
  guarded(timer.callback, timer.args)
}

export function postponeTimers(ms: number): void {
  for (let i = 0; i < heap.length; i++) (heap[i] as Timer).due += ms
}

export function clearTimers(): void {
  heap = []
  live = table()
}

export function installTimers(onUncaught: (error: unknown) => void): void {
  onError = onUncaught
  const resolved = NativePromise.resolve()
  const clear = (id: number): void => void delete live[id]
  define(global, 'setTimeout', (fn: unknown, ms: unknown, ...args: unknown[]) => schedule(fn, ms, args, false))
  define(global, 'setInterval', (fn: unknown, ms: unknown, ...args: unknown[]) => schedule(fn, ms, args, true))
  define(global, 'setImmediate', (fn: unknown, ...args: unknown[]) => schedule(fn, 0, args, false))
  define(global, 'clearTimeout', clear)
  define(global, 'clearInterval', clear)
  define(global, 'clearImmediate', clear)
  define(global, 'queueMicrotask', (callback: Timer['callback']) => {
    promiseThen(resolved, () => guarded(callback, []), undefined)
  })
}
