import type { JsonValue } from '@sluice/core'
import { defineMembers, type GuestEnvironment, isRecord } from '../environment.ts'
import { toOptions } from './arguments.ts'

const FIELDS = [
  'baseName',
  'language',
  'script',
  'region',
  'calendar',
  'caseFirst',
  'collation',
  'firstDayOfWeek',
  'hourCycle',
  'numberingSystem',
  'numeric',
]
const DETAILS = ['Calendars', 'Collations', 'HourCycles', 'NumberingSystems', 'TextInfo', 'TimeZones', 'WeekInfo']

export function defineLocale(ask: GuestEnvironment['ask']): unknown {
  class Locale {
    #tag: string

    static {
      const reader = (name: string): (() => JsonValue | undefined) =>
        function (this: Locale) {
          return ask('intl.localeField', this.#tag, name) ?? undefined
        }
      const addGetter = (name: string, get: () => unknown): unknown =>
        Object.defineProperty(Locale.prototype, name, { get, configurable: true })
      for (const name of FIELDS) addGetter(name, reader(name))
      for (const detail of DETAILS) {
        const name = detail.charAt(0).toLowerCase() + detail.slice(1)
        addGetter(name, reader(name))
        defineMembers(Locale.prototype, { [`get${detail}`]: reader(name) })
      }
      defineMembers(Locale.prototype, { [Symbol.toStringTag]: 'Intl.Locale' })
    }

    constructor(tag: unknown, options?: unknown) {
      if (typeof tag !== 'string' && !isRecord(tag)) throw new TypeError("Intl.Locale takes a tag such as 'en-US'")
      this.#tag = ask('intl.locale', `${tag}`, toOptions(options)) as string
    }

    maximize(): Locale {
      return new Locale(ask('intl.maximize', this.#tag))
    }

    minimize(): Locale {
      return new Locale(ask('intl.minimize', this.#tag))
    }

    toString(): string {
      return this.#tag
    }
  }
  return Locale
}
