import { defineMembers, type LibraryModule } from '../environment.ts'
import {
  type Convert,
  required,
  toExactNumber,
  toList,
  toLocales,
  toNumber,
  toOptions,
  toText,
} from '../intl/arguments.ts'
import { defineLocale } from '../intl/locale.ts'
import { comparerOf, createLocaleMethods } from '../intl/locale-methods.ts'
import { type Boundaries, createSegments } from '../intl/segments.ts'
import { defineService, forward, type Method } from '../intl/service.ts'

const formats = (...converters: Convert[]): Record<string, Method> => ({
  format: forward(...converters),
  formatToParts: forward(...converters),
})

const ranges = (convert: Convert): Record<string, Method> => ({
  formatRange: forward(required(convert), required(convert)),
  formatRangeToParts: forward(required(convert), required(convert)),
})

const compare: Method = (remote) => {
  const compareText = comparerOf(remote)
  return (left, right) => compareText(`${left}`, `${right}`)
}

const segment: Method = (remote) => (value) => {
  const input = toText(value)
  return createSegments(input, remote('segment', input) as Boundaries)
}

const intlModule: LibraryModule = ({ ask, now }) => {
  const toTime: Convert = (date) => toNumber(date === undefined ? now() : date)
  const selectRange = forward(required(toNumber), required(toNumber))
  const services: Record<string, [methods: Record<string, Method>, boundMethod?: string]> = {
    Collator: [{ compare }, 'compare'],
    DateTimeFormat: [{ ...formats(toTime), ...ranges(toNumber) }, 'format'],
    NumberFormat: [{ ...formats(toExactNumber), ...ranges(toExactNumber) }, 'format'],
    DisplayNames: [{ of: forward(toText) }],
    DurationFormat: [formats(toOptions)],
    ListFormat: [formats(toList)],
    PluralRules: [{ select: forward(toNumber), selectRange }],
    RelativeTimeFormat: [formats(toNumber, toText)],
    Segmenter: [{ segment }],
  }
  const members: Record<PropertyKey, unknown> = {
    Locale: defineLocale(ask),
    getCanonicalLocales: (locales: unknown) => ask('intl.canonicalLocales', toLocales(locales)),
    supportedValuesOf: (key: unknown) => ask('intl.supportedValues', toText(key)),
    [Symbol.toStringTag]: 'Intl',
  }
  for (const [name, definition] of Object.entries(services)) members[name] = defineService(ask, name, ...definition)
  return { Intl: defineMembers({}, members), localeMethods: createLocaleMethods(ask) }
}

export default intlModule
