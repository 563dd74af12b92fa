import { existsSync } from 'node:fs'
import { isAbsolute } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import type { JsonValue } from '@sluice/core'
import { stringifyJson } from '@sluice/core/internal'

const SECRET_NAME = /key|token|secret|pass|auth|credential/i
/** Hiding a value such as `1` or `true` would only garble messages, unless its name says that it is secret. */
const MIN_SECRET_LENGTH = 6
const URL_PASSWORD = /(:\/\/[^\s:/@]{0,256}:)[^\s/@]{1,512}@/g

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name)
}

/** Keeps one server's secrets out of messages. Each is shown as its name: `[API_KEY]`. */
export class Redactor {
  readonly #names = new Map<string, string>()
  #pattern: RegExp | undefined

  add(name: string, value: string): void {
    if (value.length < (isSecretName(name) ? 3 : MIN_SECRET_LENGTH) || this.#names.has(value)) return
    if (isAbsolute(value) && existsSync(value)) return
    const spellings = [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value.toWellFormed())]
    for (const spelling of spellings) this.#names.set(spelling, name)
    this.#pattern = undefined
  }

  /** Hides only the values that were added. */
  redactKnown(text: string): string {
    return this.#names.size ? text.replace(this.#secrets(), (secret) => `[${this.#names.get(secret)}]`) : text
  }

  redact(text: string): string {
    return this.redactKnown(text).replace(URL_PASSWORD, '$1[password]@')
  }

  /** The same for each string in a value. */
  redactJson(value: JsonValue): JsonValue {
    return JSON.parse(stringifyJson(value), (_, item) => (typeof item === 'string' ? this.redact(item) : item))
  }

  /** Also makes the text safe to print on a terminal. */
  printable(text: string): string {
    const plain = this.redact(stripVTControlCharacters(text))
    return plain.replace(/\r\n?/g, '\n').replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, '\uFFFD')
  }

  #secrets(): RegExp {
    const longestFirst = [...this.#names.keys()].sort((a, b) => b.length - a.length)
    return (this.#pattern ??= new RegExp(longestFirst.map((secret) => RegExp.escape(secret)).join('|'), 'g'))
  }
}
