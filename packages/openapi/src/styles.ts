import type { JsonValue } from '@sluice/core'
import { isJsonObject, stringifyJson } from '@sluice/core/internal'
import type { Serialization } from './description/model.ts'

// OpenAPI's parameter styles, most of which are those of RFC 6570.

export type Pair = [name: string, value: string]
type Encode = (text: string) => string

const SEPARATORS: Record<string, string> = { spaceDelimited: ' ', pipeDelimited: '|' }
/** What `allowReserved` lets through: `: / ? @ ! $ ' ( ) * , [ ]`. The rest could end the value or start another. */
const HARMLESS_RESERVED = /%(3A|2F|3F|40|21|24|27|28|29|2A|2C|5B|5D)/g

/** Leaves only the unreserved characters of RFC 3986. */
export function percentEncode(text: string): string {
  return encodeURIComponent(text.toWellFormed()).replace(
    /[!'()*]/g,
    (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`,
  )
}

/** No style covers a list or an object inside another, so that is written as JSON. */
export function textOf(value: JsonValue): string {
  return typeof value === 'object' ? (value === null ? '' : stringifyJson(value)) : String(value)
}

/** For a path or a header: `simple`, `label` and `matrix`. */
export function serializeText(
  name: string,
  value: JsonValue,
  how: Serialization,
  encode: Encode = percentEncode,
): string {
  if (how.style === 'matrix') {
    return serializePairs(name, value, how)
      .map(([key, text]) => (text ? `;${key}=${text}` : `;${key}`))
      .join('')
  }
  const prefix = how.style === 'label' ? '.' : ''
  if (!how.explode) return prefix + joined(value, how, encode)
  const items = isJsonObject(value)
    ? Object.entries(value).map(([key, field]) => `${encode(key)}=${encode(textOf(field))}`)
    : itemsOf(value).map(encode)
  return prefix + items.join(prefix || ',')
}

/** For a query, a cookie or a form: `form`, `spaceDelimited`, `pipeDelimited` and `deepObject`. */
export function serializePairs(
  name: string,
  value: JsonValue,
  how: Serialization,
  encode: Encode = percentEncode,
): Pair[] {
  const encodeValue: Encode = how.allowReserved
    ? (text) => encode(text).replace(HARMLESS_RESERVED, decodeURIComponent)
    : encode
  if (how.style !== 'deepObject' && !how.explode) return [[encode(name), joined(value, how, encodeValue)]]
  const fields: [string, JsonValue][] =
    how.style === 'deepObject' ? bracketed(name, value) : isJsonObject(value) ? Object.entries(value) : [[name, value]]
  return fields.flatMap(([key, field]) =>
    [field].flat().flatMap((item): Pair[] => (item === null ? [] : [[encode(key), encodeValue(textOf(item))]])),
  )
}

function itemsOf(value: JsonValue): string[] {
  return (isJsonObject(value) ? Object.entries(value).flat() : Array.isArray(value) ? value : [value]).map(textOf)
}

function joined(value: JsonValue, { style, separator = SEPARATORS[style] }: Serialization, encode: Encode): string {
  return itemsOf(value)
    .map(encode)
    .join(separator ? encode(separator) : ',')
}

/** OpenAPI defines one level. Deeper ones follow the convention of the APIs that use this style: `items[0][price]`. */
function bracketed(name: string, value: JsonValue): [string, JsonValue][] {
  if (typeof value !== 'object' || value === null) return [[name, value]]
  return Object.entries(value).flatMap(([key, field]) => bracketed(`${name}[${key}]`, field))
}

export function joinPairs(pairs: readonly Pair[], separator = '&'): string {
  return pairs.map((pair) => pair.join('=')).join(separator)
}
