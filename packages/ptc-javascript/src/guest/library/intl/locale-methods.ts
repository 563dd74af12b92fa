import type { GuestEnvironment } from '../environment.ts'
import type { LocaleMethods } from '../manifest.ts'
import { toExactNumber, toLocales, toOptions } from './arguments.ts'
import { type Compare, withAsciiShortcut } from './collation.ts'
import { connect, type Remote } from './service.ts'

const MAX_COLLATORS = 8

export function comparerOf(remote: Remote): Compare {
  const options = remote('resolvedOptions') as unknown as Intl.ResolvedCollatorOptions
  return withAsciiShortcut(options, (left, right) => remote('compare', left, right) as number)
}

export function createLocaleMethods(ask: GuestEnvironment['ask']): LocaleMethods {
  const comparers = new Map<string, Compare>()
  const comparerFor = (locales: unknown, options: unknown): Compare => {
    const key = locales === undefined && options === undefined ? '' : choiceKey(locales, options)
    let compare = comparers.get(key)
    if (!compare) {
      if (comparers.size === MAX_COLLATORS) comparers.clear()
      compare = comparerOf(connect(ask, 'Collator', locales, options))
      comparers.set(key, compare)
    }
    return compare
  }

  const number =
    (type: NumberConstructor | BigIntConstructor): LocaleMethods[string] =>
    (value, locales, options) =>
      connect(
        ask,
        'NumberFormat',
        locales,
        options,
      )('format', toExactNumber(Reflect.apply(type.prototype.valueOf, value, [])))

  const date =
    (method: string): LocaleMethods[string] =>
    (value, locales, options) => {
      const time = Date.prototype.getTime.call(value)
      return Number.isNaN(time)
        ? 'Invalid Date'
        : ask('intl.date', method, time, toLocales(locales), toOptions(options))
    }

  const joining = new Set<unknown>()
  const list: LocaleMethods[string] = (items, locales, options) => {
    if (joining.has(items)) return ''
    joining.add(items)
    try {
      const show = (item?: { toLocaleString(...args: unknown[]): string }): unknown =>
        item?.toLocaleString(locales, options)
      return Array.from(items as undefined[], show).join(',')
    } finally {
      joining.delete(items)
    }
  }

  return {
    'Number.toLocaleString': number(Number),
    'BigInt.toLocaleString': number(BigInt),
    'Date.toLocaleString': date('toLocaleString'),
    'Date.toLocaleDateString': date('toLocaleDateString'),
    'Date.toLocaleTimeString': date('toLocaleTimeString'),
    'Array.toLocaleString': list,
    'TypedArray.toLocaleString': list,
    'String.localeCompare': (text, other, locales, options) => comparerFor(locales, options)(`${text}`, `${other}`),
    'String.toLocaleUpperCase': (text, locales) => ask('intl.upperCase', `${text}`, toLocales(locales)),
    'String.toLocaleLowerCase': (text, locales) => ask('intl.lowerCase', `${text}`, toLocales(locales)),
  }
}

/** A sort passes a new options object to each comparison, so this has to be quicker than JSON. */
function choiceKey(locales: unknown, options: unknown): string {
  let key = typeof locales === 'string' ? `\0${locales}` : toLocales(locales).join('\0')
  if (options === null) return `${key}\0null`
  for (const name in options as object) {
    const value = (options as Record<string, unknown>)[name]
    key += `\0${name}\0${typeof value}${String(value)}`
  }
  return key
}
