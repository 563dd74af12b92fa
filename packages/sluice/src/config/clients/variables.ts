// Each client has its own variables. A dialect rewrites them as Sluice's, and leaves the values to be filled in when
// the server starts. So a copy of an entry holds no value from the environment, and messages can hide each one.

import { dirname } from 'node:path'
import type { JsonObject, JsonValue } from '@sluice/core'
import { isJsonObject } from '@sluice/core/internal'
import { builtInValue, replaceVariables } from '@sluice/upstream/internal'
import { readText } from '../document.ts'
import { resolvePath } from '../source.ts'
import type { Reading } from './client.ts'

/** The keys of an entry whose text may hold variables. */
const FIELDS = ['command', 'args', 'env', 'envFile', 'cwd', 'url', 'serverUrl', 'httpUrl', 'headers', 'oauth']

/** Where a piece of text stands. */
interface Spot {
  field: string
  /** The file of the entry. */
  file: string
  /** The text of a variable that the entry's `env` defines, other than the one being defined here. */
  own(name: string): string | undefined
  warn(problem: string): void
}

export type Dialect = (text: string, spot: Spot) => string

/** The entry, with `dialect` applied to each text. */
export function rewrite(entry: JsonObject, dialect: Dialect, file: string, warn: Spot['warn']): JsonObject {
  const env = isJsonObject(entry.env) ? entry.env : {}
  const rewriteField = (field: string, value: JsonValue): JsonValue => {
    const apply = (text: JsonValue, key?: string): JsonValue => {
      const own = (name: string): string | undefined =>
        Object.hasOwn(env, name) && !(field === 'env' && name === key) ? env[name]?.toString() : undefined
      return typeof text === 'string' ? dialect(text, { field, file, own, warn }) : text
    }
    if (Array.isArray(value)) return value.map((item) => apply(item))
    if (!isJsonObject(value)) return apply(value)
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, apply(item, key)]))
  }
  const fields = FIELDS.flatMap((field) =>
    entry[field] === undefined ? [] : [[field, rewriteField(field, entry[field])]],
  )
  return { ...entry, ...Object.fromEntries(fields) }
}

/** For a client that has no variables. */
export function literal(text: string): string {
  return text.replaceAll('${', '${dollar}{')
}

/** For a client that takes a leading `~` in an argument for the home folder. */
export function withHome(dialect: Dialect): Dialect {
  return (text, spot) => {
    const rewritten = dialect(text, spot)
    return spot.field === 'args' ? rewritten.replace(/^~(?=$|[/\\])/, '${userHome}') : rewritten
  }
}

const isSet = (name: string): boolean => Object.hasOwn(process.env, name)

/** A variable that the client takes as empty if it is not set. */
function orEmpty(name: string, { own, warn }: Spot): string {
  if (own(name) !== undefined) return `\${env:${name}}`
  if (!isSet(name)) warn(`the environment variable ${name} is not set, so it counts as empty.`)
  return `\${env:${name}:-}`
}

/** VS Code and its relatives have `${env:NAME}`. They pass `${NAME}` on, for a shell or the server to fill in. */
export const editorVariables: Dialect = (text, spot) =>
  replaceVariables(text, (variable) => {
    const { text: written, source, name, fallback } = variable
    if (fallback !== undefined || builtInValue(variable, '.') !== undefined) return written
    if (source) return source === 'env' ? orEmpty(name, spot) : written
    if (name === 'workspaceRoot') return '${workspaceFolder}'
    // The server would fill in the entry's value, so Sluice's own must not take its place.
    if (spot.own(name) !== undefined) return isSet(name) ? literal(written) : written
    if (isSet(name)) return written
    spot.warn(`the environment variable ${name} is not set, so ${written} is passed on as it is.`)
    return literal(written)
  })

/** `$NAME` counts too. One that is not set is empty in `env`, and stays as it is elsewhere. */
export const geminiVariables: Dialect = (text, spot) => {
  const isEnv = spot.field === 'env'
  const portable = isEnv && process.platform === 'win32' ? text.replace(/%(\w+)%/g, '${$1}') : text
  return portable.replace(/\$([A-Za-z_]\w*)|\$\{([A-Za-z_]\w*)\}|\$\{[^{}]*\}/g, (written, bare, braced) => {
    const name: string | undefined = bare ?? braced
    if (name === undefined) return written
    if (braced && builtInValue({ text: written, source: undefined, name, fallback: undefined }, '.')) return written
    if (isEnv || spot.own(name) !== undefined) return orEmpty(name, spot)
    if (bare) return `\${env:${name}:-${written}}`
    return editorVariables(written, spot)
  })
}

/** `{env:NAME}`, and `{file:PATH}` from the folder of the config. */
export const opencodeVariables: Dialect = (text, spot) =>
  text.replace(/\{(env|file):([^{}]+)\}|\$(?=\{)/g, (_, source, name) => {
    if (!source) return '${dollar}'
    return source === 'env' ? orEmpty(name, spot) : `\${file:${resolvePath(dirname(spot.file), name)}}`
  })

/** Fills in the variables that only the entry's `env` defines. */
export const ownVariables: Dialect = (text, { own }) =>
  replaceVariables(text, (variable) => {
    const { text: written, source = 'env', name, fallback } = variable
    const isMissing = source === 'env' && fallback === undefined && !isSet(name) && !builtInValue(variable, '.')
    return (isMissing ? own(name) : undefined) ?? written
  })

/** Fills in `${file:PATH}`. The path is absolute or starts with `~`, which tells it from a shell's `${file:0:3}`. */
export function fileContents(reading: Reading): Dialect {
  return (text) =>
    text.replace(/\$\{file:((?:[/~]|[A-Za-z]:[/\\])[^{}]*)\}/g, (_, path) => {
      const file = resolvePath('.', path)
      return literal(reading.take(file, () => readText(file)).trim())
    })
}
