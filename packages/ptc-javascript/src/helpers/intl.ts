import { allowList, type Helper, type Input, list, number, text } from './input.ts'
import { name, options, serviceNamed } from './intl-services.ts'

const MAX_LOCALES = 64
const MAX_FORMATTERS = 128

const tags = (input: Input): string[] => list(input, MAX_LOCALES).map(name)

const dateMethod = allowList('date method', {
  toLocaleString: Date.prototype.toLocaleString,
  toLocaleDateString: Date.prototype.toLocaleDateString,
  toLocaleTimeString: Date.prototype.toLocaleTimeString,
})

const localeField = allowList<(locale: Intl.Locale) => unknown>('locale field', {
  baseName: (locale) => locale.baseName,
  language: (locale) => locale.language,
  script: (locale) => locale.script,
  region: (locale) => locale.region,
  calendar: (locale) => locale.calendar,
  caseFirst: (locale) => locale.caseFirst,
  collation: (locale) => locale.collation,
  firstDayOfWeek: (locale) => Reflect.get(locale, 'firstDayOfWeek'),
  hourCycle: (locale) => locale.hourCycle,
  numberingSystem: (locale) => locale.numberingSystem,
  numeric: (locale) => locale.numeric,
  calendars: (locale) => locale.getCalendars(),
  collations: (locale) => locale.getCollations(),
  hourCycles: (locale) => locale.getHourCycles(),
  numberingSystems: (locale) => locale.getNumberingSystems(),
  textInfo: (locale) => locale.getTextInfo(),
  timeZones: (locale) => locale.getTimeZones(),
  weekInfo: (locale) => locale.getWeekInfo(),
})

export function createIntlHelpers(defaultLocale?: string): Record<string, Helper> {
  /** A given default comes last, so that an unknown locale falls back to it and not to this process's. */
  const locales = (input: Input): string[] => tags(input).concat(defaultLocale ?? [])
  /** Formatters are slow to make and never change, so a run cannot tell whether an earlier one made them. */
  const formatters = new Map<string, (method: Input) => Helper>()

  return {
    'intl.call': (serviceName, requested, chosen, method, first, second) => {
      const service = serviceNamed(serviceName)
      const choice = [locales(requested), options(chosen)] as const
      const key = JSON.stringify([serviceName, choice])
      let formatter = formatters.get(key)
      if (!formatter) {
        formatter = service.create(...choice)
        if (formatters.size === MAX_FORMATTERS) formatters.clear()
        formatters.set(key, formatter)
      }
      return formatter(method)(first, second)
    },
    'intl.supportedLocales': (serviceName, requested, chosen) =>
      serviceNamed(serviceName).supportedLocales(tags(requested), options(chosen)),
    'intl.canonicalLocales': (requested) => Intl.getCanonicalLocales(tags(requested)),
    'intl.supportedValues': (key) => Intl.supportedValuesOf(name(key) as 'calendar'),
    'intl.date': (method, time, requested, chosen) =>
      dateMethod(method).call(new Date(number(time)), locales(requested), options(chosen)),
    'intl.upperCase': (source, requested) => text(source).toLocaleUpperCase(locales(requested)),
    'intl.lowerCase': (source, requested) => text(source).toLocaleLowerCase(locales(requested)),
    'intl.locale': (tag, chosen) => new Intl.Locale(name(tag), options(chosen)).toString(),
    'intl.localeField': (tag, field) => localeField(field)(new Intl.Locale(name(tag))),
    'intl.maximize': (tag) => new Intl.Locale(name(tag)).maximize().toString(),
    'intl.minimize': (tag) => new Intl.Locale(name(tag)).minimize().toString(),
  }
}
