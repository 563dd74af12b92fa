import { construct, define, floor, global, imul, parseWhole, slice } from './intrinsics.ts'

/** Time stands still within a step, except that each reading adds this much, so a loop that watches the clock ends. */
const TICK_MS = 0.0005
const READINGS_PER_PAUSE = 2000

let time = 0
let origin = 0
let readings = 0
let pause: (until: number) => void

/** The run's clock. It depends on step input alone, so a replay reads the same times. */
export function now(): number {
  time += TICK_MS
  // Keeps this clock from running ahead of the real one.
  if (++readings % READINGS_PER_PAUSE === 0) pause(time)
  return time
}

export function advanceClock(to: number): void {
  if (to > time) time = to
  origin ||= time
}

let s0 = 0
let s1 = 0
let s2 = 0
let s3 = 0

export function seedRandom(hex: string): void {
  s0 = parseWhole(slice(hex, 0, 8), 16) | 0
  s1 = parseWhole(slice(hex, 8, 16), 16) | 0
  s2 = parseWhole(slice(hex, 16, 24), 16) | 0
  s3 = parseWhole(slice(hex, 24, 32), 16) | 0
}

/** Blackman and Vigna's xoshiro128**. */
export function randomUint32(): number {
  const scaled = imul(s1, 5)
  const result = imul((scaled << 7) | (scaled >>> 25), 9)
  const shifted = s1 << 9
  s2 ^= s0
  s3 ^= s1
  s1 ^= s2
  s0 ^= s3
  s2 ^= shifted
  s3 = (s3 << 11) | (s3 >>> 21)
  return result >>> 0
}

/** Points `Date`, `performance` and `Math.random` at the run's clock and seed. */
export function installClock(pauseUntil: (time: number) => void): void {
  pause = pauseUntil
  const NativeDate = Date
  const RunDate = function Date(...args: unknown[]): unknown {
    if (!new.target) return `${new NativeDate(now())}`
    return construct(NativeDate, args.length ? args : [now()], new.target)
  }
  RunDate.prototype = NativeDate.prototype
  define(NativeDate.prototype, 'constructor', RunDate)
  define(RunDate, 'now', () => floor(now()))
  define(RunDate, 'parse', NativeDate.parse)
  define(RunDate, 'UTC', NativeDate.UTC)
  define(global, 'Date', RunDate)
  define(global, 'performance', {
    now: () => now() - origin,
    get timeOrigin(): number {
      return origin
    },
  })
  define(Math, 'random', () => ((randomUint32() >>> 11) * 2 ** 32 + randomUint32()) / 2 ** 53)
}
