import type { JsonObject, JsonValue } from '@sluice/core'
import { isJsonObject, messageOf } from '@sluice/core/internal'
import { type Documents, listOf, objectOf, proseOf } from './documents.ts'
import { type Definition, namesIn, type Side } from './model.ts'

const TYPES = ['null', 'boolean', 'integer', 'number', 'string', 'array', 'object']
const BOUNDS = ['minimum', 'maximum', 'minLength', 'maxLength', 'minItems', 'maxItems']
const CHOICES = ['anyOf', 'oneOf']
export const COMBINATIONS = ['allOf', ...CHOICES]
const PREFIX = '#/$defs/'

/** What a program gives for a file. */
export const FILE: JsonObject = {
  anyOf: [
    { type: 'string' },
    {
      type: 'object',
      properties: Object.fromEntries(
        ['text', 'base64', 'filename', 'mimeType'].map((key) => [key, { type: 'string' }]),
      ),
      additionalProperties: false,
    },
  ],
}

/**
 * Rewrites the schemas of any OpenAPI version as JSON Schema, for one side of a call. It keeps what makes a type, and for
 * a request also its plain bounds. The API checks the rest itself, so nothing here may refuse what the API would take.
 */
export class Schemas {
  readonly #documents: Documents
  readonly #side: Side
  readonly #names = new Map<JsonObject, string>()
  readonly #taken = new Set<string>(['__proto__'])

  constructor(documents: Documents, side: Side) {
    this.#documents = documents
    this.#side = side
  }

  /** Throws if the schema itself has a reference that leads nowhere. */
  convert(schema: JsonValue | undefined, omitted: ReadonlySet<string> = new Set()): JsonObject {
    if (!isJsonObject(schema)) return {}
    const description = this.#side === 'request' ? proseOf(schema.description) : firstSentence(schema.description)
    const notes: JsonObject = {
      ...(description && { description }),
      ...(schema.deprecated === true && { deprecated: true }),
    }
    if (this.#side === 'request' && isFile(schema)) return { ...FILE, ...notes }
    const converted = { ...this.#values(schema), ...this.#structure(schema, omitted) }
    const isNullable = schema.nullable === true || schema['x-nullable'] === true
    return { ...(isNullable ? orNull(converted) : converted), ...notes }
  }

  /** Every schema that `convert` has referred to. One that cannot be read takes any value, and `onFlaw` is told why. */
  definitions(onFlaw: (flaw: string) => void): Record<string, Definition> {
    const definitions: Record<string, Definition> = {}
    // Converting one may name more, which this loop then reaches.
    for (const [target, name] of this.#names) {
      let schema: JsonObject = {}
      try {
        schema = this.convert(target)
      } catch (error) {
        onFlaw(`${name} (${messageOf(error)})`)
      }
      const json = JSON.stringify(schema)
      definitions[name] = { schema, uses: namesIn(json), size: json.length }
    }
    return definitions
  }

  /** The schema, and all that it leads to through `$ref` and these keywords. */
  parts(schema: JsonValue | undefined, keywords = ['allOf']): JsonObject[] {
    const parts = new Set([objectOf(schema)])
    for (const part of parts) {
      const target = typeof part.$ref === 'string' ? this.#tryTarget(part.$ref) : null
      for (const next of [target, ...keywords.flatMap((key) => listOf(part[key]))])
        if (isJsonObject(next)) parts.add(next)
    }
    return [...parts]
  }

  #tryTarget(reference: string): JsonValue {
    try {
      return this.#documents.target(reference)
    } catch {
      // `convert` reports it.
      return null
    }
  }

  #values(schema: JsonObject): JsonObject {
    const result: JsonObject = {}
    const types = [schema.type ?? []].flat().map(String)
    if (types.length && types.every((type) => TYPES.includes(type))) {
      result.type = types.length > 1 ? types : (types[0] as string)
    }
    const choices = schema.const === undefined ? listOf(schema.enum) : [schema.const]
    // In YAML, `enum: [1, true]` is easily written for a list of strings.
    const spelled = choices.map((choice) => (schema.type === 'string' && choice !== null ? String(choice) : choice))
    if (spelled.length) result.enum = [...new Set(spelled)]
    if (this.#side === 'response') return result

    for (const key of BOUNDS) if (Number.isFinite(schema[key])) result[key] = schema[key] as number
    for (const [key, bound] of Object.entries({ exclusiveMinimum: 'minimum', exclusiveMaximum: 'maximum' })) {
      // Before 3.1, it is a flag on the other keyword.
      const limit = schema[key] === true ? result[bound] : schema[key]
      if (schema[key] === true) delete result[bound]
      if (Number.isFinite(limit)) result[key] = limit as number
    }
    for (const key of ['format', 'pattern']) if (typeof schema[key] === 'string') result[key] = schema[key]
    if (schema.default !== undefined) result.default = schema.default
    return result
  }

  #structure(schema: JsonObject, inherited: ReadonlySet<string>): JsonObject {
    const result: JsonObject = {}
    const { $ref, properties, additionalProperties: others, items } = schema
    if (typeof $ref === 'string' && !this.parts(this.#documents.target($ref), []).includes(schema)) {
      result.$ref = PREFIX + this.#nameOf($ref)
    }

    const omitted = properties || schema.allOf ? this.#omittedFields(schema).union(inherited) : inherited
    if (isJsonObject(properties)) {
      const kept = Object.entries(properties).filter(([name]) => !omitted.has(name))
      result.properties = Object.fromEntries(kept.map(([name, field]) => [name, this.convert(field)]))
    }
    const required = listOf(schema.required).filter((name) => typeof name === 'string' && !omitted.has(name))
    if (required.length) result.required = [...new Set(required)]
    const rest = [others, ...Object.values(objectOf(schema.patternProperties))].filter((part) => part)
    if (rest.length) result.additionalProperties = anyOf(rest.map((part) => this.convert(part)))
    // A response may hold more than its description says.
    else if (others === false && this.#side === 'request') result.additionalProperties = false

    const leading = listOf(schema.prefixItems).map((item) => this.convert(item))
    if (leading.length) result.prefixItems = leading
    // Some descriptions list the kinds of item here.
    if (items) result.items = anyOf([items].flat().map((item) => this.convert(item)))

    // A part that leads straight back to this schema would make a check go round for ever.
    const convertEach = (list: JsonValue | undefined): JsonObject[] =>
      listOf(list).flatMap((part) => (this.parts(part, CHOICES).includes(schema) ? [] : [this.convert(part, omitted)]))
    // It is usual for a base type to list the types that extend it. Those then take only its fields.
    const bases = listOf(schema.allOf).flatMap((part): JsonValue[] =>
      this.parts(part, COMBINATIONS).includes(schema)
        ? this.parts(part).flatMap(({ properties = null, required = null }) =>
            properties ? [{ properties, required }] : [],
          )
        : [part],
    )
    // Real alternatives often overlap, which `oneOf` would refuse.
    const [choices, more] = [convertEach(schema.oneOf), convertEach(schema.anyOf)].filter((list) => list.length)
    const all = [...convertEach(bases), ...(more ? [{ anyOf: more }] : [])]
    if (choices) result.anyOf = choices
    if (all.length) result.allOf = all
    return result
  }

  /** One part of an `allOf` may require a field that another marks. */
  #omittedFields(schema: JsonObject): Set<string> {
    const mark = this.#side === 'request' ? 'readOnly' : 'writeOnly'
    const isMarked = (field: JsonValue): boolean => this.parts(field).some((part) => part[mark] === true)
    const fields = this.parts(schema).flatMap(({ properties }) => Object.entries(objectOf(properties)))
    return new Set(fields.flatMap(([name, field]) => (isMarked(field) ? name : [])))
  }

  #nameOf(reference: string): string {
    const target = objectOf(this.#documents.target(reference))
    const known = this.#names.get(target)
    if (known) return known
    const last = reference
      .replace(/(\.\w+)?(\?[^#]*)?#$/, '')
      .split(/[/#]/)
      .at(-1) as string
    const base = last.replace(/[^\w.-]+/g, '_').slice(-100) || 'Schema'
    let name = base
    for (let count = this.#taken.size; this.#taken.has(name); count++) name = `${base}_${count}`
    this.#taken.add(name)
    this.#names.set(target, name)
    return name
  }
}

export function isFile({ type, format, contentMediaType, contentEncoding }: JsonObject): boolean {
  const isBytes = typeof contentMediaType === 'string' && !contentEncoding && !/json|^text\//.test(contentMediaType)
  return type === 'file' || format === 'binary' || isBytes
}

export function anyOf(schemas: JsonObject[]): JsonObject {
  const distinct =
    schemas.length > 1 ? [...new Map(schemas.map((one) => [JSON.stringify(one), one])).values()] : schemas
  return distinct.length > 1 ? { anyOf: distinct } : (distinct[0] ?? {})
}

function orNull(schema: JsonObject): JsonObject {
  if (schema.$ref || schema.allOf || schema.anyOf) return { anyOf: [schema, { type: 'null' }] }
  return {
    ...schema,
    ...(schema.type && { type: [...new Set([schema.type, 'null'].flat())] }),
    ...(schema.enum && { enum: [...new Set([...listOf(schema.enum), null])] }),
  }
}

/** A result's schema is repeated in every tool that returns it, so its notes are kept short. */
function firstSentence(description: JsonValue | undefined): string {
  return /^.{1,120}?(?:\.(?=\s|$)|$)/m.exec(proseOf(description).split('\n', 1)[0] as string)?.[0] ?? ''
}
