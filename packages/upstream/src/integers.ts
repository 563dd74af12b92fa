import type { JsonObject, JsonValue } from '@sluice/core'
import { isJsonObject } from '@sluice/core/internal'

/** An integer of up to 15 digits always fits. */
const LONG_NUMBER = /(?:^|[\s:,[-])\d{16}/
const LONG_INTEGER = /^-?[1-9]\d{15,}$/

/** `JSON.parse`, except that an integer that a double would change becomes a string with all its digits. */
export function parseJson(text: string): JsonValue {
  if (!LONG_NUMBER.test(text)) return JSON.parse(text)
  return JSON.parse(text, (_, value: unknown, context?: { source?: string }) => {
    const source = typeof value === 'number' ? context?.source : undefined
    return source && LONG_INTEGER.test(source) && !fitsDouble(source) ? source : value
  })
}

function isLargeInteger(text: string): boolean {
  return LONG_INTEGER.test(text) && !Number.isSafeInteger(Number(text))
}

/** The double must have that value, and be written with those digits. */
function fitsDouble(digits: string): boolean {
  const value = Number(digits)
  return Number.isSafeInteger(value) || (String(value) === digits && BigInt(value) === BigInt(digits))
}

/** What `JSON.stringify` writes as that very number. */
function exactNumber(digits: string): JsonValue {
  return fitsDouble(digits) ? Number(digits) : (JSON as unknown as RawJson).rawJSON(digits)
}

interface RawJson {
  rawJSON(text: string): JsonValue
}

/**
 * The value with `convert` applied to each large integer that is written as a string where the schema takes a number and no string. By default
 * the result is for `JSON.stringify`, which writes every digit. A value without such strings is returned itself.
 */
export function withIntegers(
  value: JsonValue,
  schema: JsonObject,
  convert: (digits: string) => JsonValue = exactNumber,
): JsonValue {
  function visit(item: JsonValue, schemas: unknown[]): JsonValue {
    if (typeof item === 'string' ? !isLargeInteger(item) : typeof item !== 'object' || item === null) return item
    const branches = branchesOf(schemas, schema)
    if (!branches.length) return item
    if (typeof item === 'string') return wantsNumber(branches) ? convert(item) : item

    const isList = Array.isArray(item)
    let changed = false
    const entries = Object.entries(item as JsonObject).map(([key, field]): [string, JsonValue] => {
      const inner = branches.flatMap((branch) => (isList ? itemSchema(branch, Number(key)) : fieldSchemas(branch, key)))
      const converted = visit(field, inner)
      changed ||= converted !== field
      return [key, converted]
    })
    if (!changed) return item
    return isList ? entries.map(([, field]) => field) : Object.fromEntries(entries)
  }
  return holdsLargeInteger(value) ? visit(value, [schema]) : value
}

/** Nearly no value does, and this is much quicker than following its schema. */
function holdsLargeInteger(value: JsonValue): boolean {
  const pending = [value]
  for (let item = pending.pop(); item !== undefined; item = pending.pop()) {
    if (typeof item === 'string' && isLargeInteger(item)) return true
    if (typeof item === 'object' && item) for (const field of Object.values(item)) pending.push(field)
  }
  return false
}

/** The schemas, with all that they refer to or are combined from. */
function branchesOf(schemas: unknown[], root: JsonObject): JsonObject[] {
  const branches = new Set(schemas.filter(isJsonObject))
  for (const { $ref, allOf, anyOf, oneOf, then, else: otherwise } of branches) {
    const more = [typeof $ref === 'string' ? pointedAt($ref, root) : undefined, allOf, anyOf, oneOf, then, otherwise]
    for (const branch of more.flat()) if (isJsonObject(branch)) branches.add(branch)
  }
  return [...branches]
}

function pointedAt(reference: string, root: JsonObject): JsonValue | undefined {
  const [document, ...steps] = reference.split('/')
  let found: JsonValue | undefined = document === '#' ? root : undefined
  for (const step of steps) {
    const key = step.replaceAll('~1', '/').replaceAll('~0', '~')
    found = (found as JsonObject | null | undefined)?.[key]
  }
  return found
}

function wantsNumber(branches: JsonObject[]): boolean {
  const types = branches.flatMap(({ type, enum: choices, const: only }) => {
    const listed = [choices ?? only ?? []].flat()
    return type ?? listed.map((choice) => typeof choice)
  })
  return !types.includes('string') && (types.includes('integer') || types.includes('number'))
}

function itemSchema({ prefixItems, items, additionalItems }: JsonObject, index: number): unknown {
  if (Array.isArray(items)) return items[index] ?? additionalItems
  return (Array.isArray(prefixItems) ? prefixItems[index] : undefined) ?? items
}

/** Patterns come from the service and are not run here, so any of them may be the one that applies. */
function fieldSchemas({ properties, patternProperties, additionalProperties }: JsonObject, key: string): unknown[] {
  if (isJsonObject(properties) && Object.hasOwn(properties, key)) return [properties[key]]
  return [...(isJsonObject(patternProperties) ? Object.values(patternProperties) : []), additionalProperties]
}
