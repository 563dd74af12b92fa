import type { GuestEnvironment } from './environment.ts'

/** Each file in `modules/`, with the globals that it exports. */
export const LIBRARY_GLOBALS: Record<string, string[]> = {
  abort: ['AbortController', 'AbortSignal'],
  buffer: ['Buffer'],
  clone: ['structuredClone'],
  console: ['console'],
  crypto: ['crypto'],
  encoding: ['TextEncoder', 'TextDecoder', 'atob', 'btoa'],
  intl: ['Intl'],
  url: ['URL', 'URLSearchParams'],
}

/** What the intl module exports as `localeMethods`, keyed like `Date.toLocaleString`. */
export type LocaleMethods = Record<string, (receiver: unknown, ...args: unknown[]) => unknown>

/** Makes locale methods correct where the engine has no `Intl`, and keeps a native `Intl` off the real clock. */
export function installLocaleMethods(load: GuestEnvironment['load'], hasNativeIntl: boolean): void {
  if (hasNativeIntl) return formatWithRunClock()
  let methods: LocaleMethods | undefined
  const replace = (owner: { name: string; prototype: object }, ...names: string[]): void => {
    for (const name of names) {
      const key = `${owner.name}.${name}`
      const value = function (this: unknown, first: unknown, second: unknown, third: unknown): unknown {
        methods ??= load('intl').localeMethods as LocaleMethods
        return methods[key]?.(this, first, second, third)
      }
      Object.defineProperty(owner.prototype, name, { value, writable: true, configurable: true })
    }
  }
  for (const owner of [Number, BigInt, Array, Object.getPrototypeOf(Int8Array)]) replace(owner, 'toLocaleString')
  replace({ name: 'Date', prototype: Date.prototype }, 'toLocaleString', 'toLocaleDateString', 'toLocaleTimeString')
  replace(String, 'localeCompare', 'toLocaleUpperCase', 'toLocaleLowerCase')
}

function formatWithRunClock(): void {
  const { prototype } = Intl.DateTimeFormat
  // Bound now, so that a program that patches `call` or `Reflect` is never handed the originals.
  const uncurry = (method: unknown): ((...args: unknown[]) => unknown) => Function.prototype.call.bind(method as never)
  const getFormat = uncurry(Object.getOwnPropertyDescriptor(prototype, 'format')?.get)
  const formatToParts = uncurry(prototype.formatToParts)
  const orNow = (date: unknown): unknown => (date === undefined ? +Date.now() : date)
  Object.defineProperties(prototype, {
    format: {
      get(): unknown {
        const format = getFormat(this) as (date: unknown) => string
        return (date: unknown) => format(orNow(date))
      },
    },
    formatToParts: {
      value(date: unknown): unknown {
        return formatToParts(this, orNow(date))
      },
    },
  })
}
