import { isJsonObject } from '@sluice/core/internal/engine'
import { allowList, type Helper, type Input, list, number, text } from './input.ts'

export type Options = Record<string, string | number | boolean | null>

export interface Service {
  /** Makes a formatter, and gives the way to look up its methods. */
  create(locales: string[], options: Options): (method: Input) => Helper
  supportedLocales(locales: string[], options: Options): string[]
}

interface ServiceType<Instance> {
  new (locales: string[], options: never): Instance
  supportedLocalesOf(locales: string[], options: never): string[]
}

const MAX_NAME_LENGTH = 256
const MAX_OPTIONS = 64
const MAX_DIGITS = 10_000
const MAX_LIST_ITEMS = 10_000
const MAX_SEGMENTED_LENGTH = 2 ** 21

/** A locale tag, an option, a unit or a code. */
export const name = (input: Input): string => text(input, MAX_NAME_LENGTH)

export function options(input: Input): Options {
  if (!isJsonObject(input)) throw new TypeError(`Expected options, but got ${typeof input}`)
  const keys = list(Object.keys(input), MAX_OPTIONS).map(name)
  const checked = (value: Input): Options[string] =>
    value === null || typeof value === 'number' || typeof value === 'boolean' ? value : name(value)
  return Object.fromEntries(keys.map((key) => [key, checked(input[key])]))
}

function exact(input: Input): number | bigint {
  if (isJsonObject(input)) return BigInt(text(input.bigint, MAX_DIGITS))
  // A decimal string is formatted as it is, with every digit.
  return typeof input === 'number' ? input : (text(input, MAX_DIGITS) as unknown as number)
}

const items = (input: Input): string[] => list(input, MAX_LIST_ITEMS).map((item) => text(item))
const unit = (input: Input): Intl.RelativeTimeFormatUnit => name(input) as Intl.RelativeTimeFormatUnit

function boundaries(segmenter: Intl.Segmenter, input: Input): { starts: number[]; isWordLike: boolean[] } {
  const starts: number[] = []
  const isWordLike: boolean[] = []
  for (const segment of segmenter.segment(text(input, MAX_SEGMENTED_LENGTH))) {
    starts.push(segment.index)
    if (segment.isWordLike !== undefined) isWordLike.push(segment.isWordLike)
  }
  return { starts, isWordLike }
}

function service<Instance extends { resolvedOptions(): object }>(
  type: ServiceType<Instance>,
  methodsOf: (instance: Instance) => Record<string, Helper>,
): Service {
  return {
    create(locales, chosen) {
      const instance = new type(locales, chosen as never)
      const common = { check: () => null, resolvedOptions: () => instance.resolvedOptions() }
      return allowList<Helper>('method', { ...common, ...methodsOf(instance) })
    },
    supportedLocales: (locales, chosen) => type.supportedLocalesOf(locales, chosen as never),
  }
}

export const serviceNamed = allowList('Intl service', {
  Collator: service(Intl.Collator, (collator) => ({
    compare: (left, right) => collator.compare(text(left), text(right)),
  })),
  // `number` refuses a missing time, for which these would read the real clock.
  DateTimeFormat: service(Intl.DateTimeFormat, (formatter) => ({
    format: (time) => formatter.format(number(time)),
    formatToParts: (time) => formatter.formatToParts(number(time)),
    formatRange: (start, end) => formatter.formatRange(number(start), number(end)),
    formatRangeToParts: (start, end) => formatter.formatRangeToParts(number(start), number(end)),
  })),
  DisplayNames: service(Intl.DisplayNames, (names) => ({ of: (code) => names.of(name(code)) })),
  DurationFormat: service(Intl.DurationFormat, (formatter) => ({
    format: (duration) => formatter.format(options(duration)),
    formatToParts: (duration) => formatter.formatToParts(options(duration)),
  })),
  ListFormat: service(Intl.ListFormat, (formatter) => ({
    format: (input) => formatter.format(items(input)),
    formatToParts: (input) => formatter.formatToParts(items(input)),
  })),
  NumberFormat: service(Intl.NumberFormat, (formatter) => ({
    format: (value) => formatter.format(exact(value)),
    formatToParts: (value) => formatter.formatToParts(exact(value)),
    formatRange: (start, end) => formatter.formatRange(exact(start), exact(end)),
    formatRangeToParts: (start, end) => formatter.formatRangeToParts(exact(start), exact(end)),
  })),
  PluralRules: service(Intl.PluralRules, (rules) => ({
    select: (value) => rules.select(number(value)),
    selectRange: (start, end) => (rules as RangeRules).selectRange(number(start), number(end)),
  })),
  RelativeTimeFormat: service(Intl.RelativeTimeFormat, (formatter) => ({
    format: (value, input) => formatter.format(number(value), unit(input)),
    formatToParts: (value, input) => formatter.formatToParts(number(value), unit(input)),
  })),
  Segmenter: service(Intl.Segmenter, (segmenter) => ({ segment: (input) => boundaries(segmenter, input) })),
})

/** Node has `selectRange`, but TypeScript does not declare it. */
type RangeRules = Intl.PluralRules & { selectRange(start: number, end: number): string }
