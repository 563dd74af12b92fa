import type { JsonObject, JsonValue } from '@sluice/core'
import { stringifyJson } from '@sluice/core/internal'

/** A longer default or pattern costs more tokens than it is worth, and a cut one would mislead. */
const MAX_FACT_CHARS = 200

const LABELS = Object.entries({
  format: 'format',
  pattern: 'pattern',
  minimum: '>=',
  exclusiveMinimum: '>',
  maximum: '<=',
  exclusiveMaximum: '<',
  multipleOf: 'multiple of',
  minLength: 'min length',
  maxLength: 'max length',
  minItems: 'min items',
  maxItems: 'max items',
})

/** What a reader should know about a schema and a type cannot say: `Page size (integer, <= 100, default 30)`. */
export function noteOf(schema: JsonObject): string {
  const facts = [
    schema.deprecated === true && 'deprecated',
    [schema.type].flat().includes('integer') && 'integer',
    ...LABELS.map(([keyword, label]) => isTelling(keyword, schema) && `${label} ${schema[keyword]}`),
    schema.uniqueItems === true && 'unique',
    schema.default !== undefined && `default ${stringifyJson(schema.default)}`,
  ].filter((fact) => fact && fact.length <= MAX_FACT_CHARS)
  // Generators title every field with its own name. Only a constant's title adds something.
  const prose = textOf(schema.description) || ('const' in schema ? textOf(schema.title) : '')
  if (facts.length === 0) return prose
  return prose ? `${prose} (${facts.join(', ')})` : facts.join(', ')
}

function textOf(value: JsonValue | undefined): string {
  return typeof value === 'string' ? value.trim() : ''
}

function isTelling(keyword: string, schema: JsonObject): boolean {
  const value = schema[keyword]
  // zod spells out each format as a pattern, and bounds each integer by the safe range.
  if (typeof value === 'string') return keyword !== 'pattern' || schema.format === undefined
  return typeof value === 'number' && Math.abs(value) < Number.MAX_SAFE_INTEGER
}
