import type { JsonObject, JsonValue } from '@sluice/core'
import { isJsonObject, messageOf, stringifyJson } from '@sluice/core/internal'
import { components } from './components.ts'
import { TypeNames } from './names.ts'
import { noteOf } from './notes.ts'
import { descend, evaluate, type Recursion } from './recursion.ts'
import { type References, referenceOf, resolveReferences } from './references.ts'
import {
  ANY,
  ANY_OBJECT,
  BOOLEAN,
  createType,
  type Field,
  intersection,
  NEVER,
  NULL,
  NUMBER,
  referencesOf,
  STRING,
  type Type,
  UNKNOWN,
  union,
  withNote,
} from './type.ts'

export interface SchemaModel {
  readonly root: Type
  /** The types that references name. Only those in use. */
  readonly definitions: ReadonlyMap<string, Type>
  /** The first thing that was not understood. Such parts are read as `any`. */
  readonly problem?: string
}

const SCALARS = new Map<JsonValue, Type>(
  Object.entries({ null: NULL, boolean: BOOLEAN, integer: NUMBER, number: NUMBER, string: STRING }),
)
const OBJECT_KEYWORDS = ['properties', 'required', 'additionalProperties', 'patternProperties']

/** Whether an object whose schema does not mention other fields is taken to allow them. */
type IsOpen = (schema: JsonObject) => boolean

const listsNoFields: IsOpen = ({ properties, patternProperties }) =>
  properties === undefined && !Object.keys(patternProperties ?? {}).length

/**
 * Reads JSON Schema, draft-07 to 2020-12. Never throws. Each part is read once, so time is linear.
 * Keywords that only narrow, such as `not` and `if`, are left to validation. `rootName` names a recursive root.
 */
export function readSchema(schema: JsonValue, rootName: string, isOpen: IsOpen = listsNoFields): SchemaModel {
  try {
    return new SchemaReader(resolveReferences(schema), rootName, isOpen).model(schema)
  } catch (error) {
    return { root: ANY, definitions: new Map(), problem: messageOf(error) }
  }
}

class SchemaReader {
  readonly #references: References
  readonly #rootName: string
  readonly #isOpen: IsOpen
  readonly #names = new TypeNames()
  readonly #named = new Map<JsonObject, string>()
  #problem: string | undefined

  constructor(references: References, rootName: string, isOpen: IsOpen) {
    this.#isOpen = isOpen
    this.#references = references
    this.#rootName = rootName
  }

  model(schema: JsonValue): SchemaModel {
    const root = evaluate(this.#read(schema))
    const definitions = new Map<string, Type>()
    // Reading a definition may name more of them, which this loop then reaches.
    for (const [target, name] of this.#named) definitions.set(name, evaluate(this.#readKeywords(target)))

    const surface = (name: string): Set<string> => referencesOf(definitions.get(name) ?? ANY, 'surface')
    for (const group of components(definitions.keys(), surface)) {
      for (const name of group.filter((member) => group.length > 1 || surface(member).has(member))) {
        definitions.set(name, this.#giveUp(`${name} is defined as itself`))
      }
    }
    return { root, definitions, problem: this.#problem }
  }

  #giveUp(problem: string): Type {
    this.#problem ??= problem
    return ANY
  }

  *#read(schema: JsonValue | undefined): Recursion<Type> {
    if (schema === undefined || schema === true) return ANY
    if (schema === false) return NEVER
    if (!isJsonObject(schema)) return this.#giveUp(`${quote(schema)} is not a schema`)
    const hint = this.#references.names.get(schema)
    if (hint === undefined) return yield* descend(this.#readKeywords(schema))
    const name = this.#named.get(schema) ?? this.#names.claim(hint || this.#rootName)
    this.#named.set(schema, name)
    return createType({ kind: 'reference', name })
  }

  *#readEach(schemas: readonly JsonValue[]): Recursion<Type[]> {
    const types: Type[] = []
    for (const schema of schemas) types.push(yield* this.#read(schema))
    return types
  }

  *#readKeywords(schema: JsonObject): Recursion<Type> {
    const own = yield* this.#readOwnType(schema)
    const parts = [yield* this.#readReference(schema), ...(yield* this.#readEach(this.#list(schema, 'allOf')))]
    // The type of a value that is not held to it, such as the response of a REST API.
    if (schema['x-expected']) parts.push(yield* this.#read(schema['x-expected']))
    for (const keyword of ['anyOf', 'oneOf']) {
      const choices = this.#list(schema, keyword)
      if (choices.length > 0) parts.push(union(yield* this.#readEach(choices)))
    }
    const others = intersection(parts)
    // Beside a reference or a union, a bare `type: object` says nothing more.
    const type = own.digest === ANY_OBJECT.digest && others.kind !== 'any' ? others : intersection([own, others])
    return withNote(schema.nullable === true ? union([type, NULL]) : type, noteOf(schema))
  }

  *#readReference(schema: JsonObject): Recursion<Type> {
    const reference = referenceOf(schema)
    if (reference === undefined) return ANY
    const target = this.#references.targets.get(schema)
    if (isJsonObject(target) || typeof target === 'boolean') return yield* this.#read(target)
    return this.#giveUp(`$ref ${quote(reference)} points to no schema in the document`)
  }

  *#readOwnType(schema: JsonObject): Recursion<Type> {
    if (schema.const !== undefined) return literal(schema.const)
    const values = this.#list(schema, 'enum')
    if (values.length > 0) return union(values.map(literal))
    const types: Type[] = []
    for (const name of new Set(typeNamesOf(schema))) {
      if (name === 'object') types.push(yield* this.#readObject(schema))
      else if (name === 'array') types.push(yield* this.#readArray(schema))
      else types.push(SCALARS.get(name) ?? this.#giveUp(`${quote(name)} is not a JSON Schema type`))
    }
    return types.length > 0 ? union(types) : ANY
  }

  *#readObject(schema: JsonObject): Recursion<Type> {
    // Not checked as a list: some servers still write draft-03's `required: true`, which is harmless.
    const required = new Set(Array.isArray(schema.required) ? schema.required : [])
    const fields: Field[] = []
    for (const [name, property] of Object.entries(this.#map(schema, 'properties'))) {
      fields.push({ name, type: yield* this.#read(property), required: required.delete(name) })
    }
    const others = yield* this.#readEach(Object.values(this.#map(schema, 'patternProperties')))
    const additional = schema.additionalProperties ?? schema.unevaluatedProperties
    if (additional !== undefined) others.push(yield* this.#read(additional))
    else if (this.#isOpen(schema)) others.push(ANY)
    for (const name of required) if (typeof name === 'string') fields.push({ name, type: UNKNOWN, required: true })
    const rest = union(others)
    return createType({ kind: 'object', fields, rest: rest.kind === 'never' ? undefined : rest })
  }

  *#readArray(schema: JsonObject): Recursion<Type> {
    const { items, minItems, maxItems } = schema
    const [leading, trailing] = Array.isArray(items)
      ? [items, schema.additionalItems]
      : [this.#list(schema, 'prefixItems'), items ?? schema.unevaluatedItems]
    const rest = yield* this.#read(trailing)
    if (leading.length === 0) return createType({ kind: 'array', items: rest })
    const isClosed = rest.kind === 'never' || (typeof maxItems === 'number' && maxItems <= leading.length)
    return createType({
      kind: 'tuple',
      items: yield* this.#readEach(leading),
      required: typeof minItems === 'number' ? minItems : 0,
      rest: isClosed ? undefined : rest,
    })
  }

  #list(schema: JsonObject, keyword: string): JsonValue[] {
    const value = schema[keyword] ?? []
    if (Array.isArray(value)) return value
    this.#giveUp(`${keyword} is not an array`)
    return []
  }

  #map(schema: JsonObject, keyword: string): JsonObject {
    const value = schema[keyword] ?? {}
    if (isJsonObject(value)) return value
    this.#giveUp(`${keyword} is not an object`)
    return {}
  }
}

function typeNamesOf(schema: JsonObject): JsonValue[] {
  if (schema.type !== undefined) return [schema.type].flat()
  if ('items' in schema || 'prefixItems' in schema) return ['array']
  return OBJECT_KEYWORDS.some((keyword) => typeof schema[keyword] === 'object') ? ['object'] : []
}

function literal(value: JsonValue): Type {
  return value === null ? NULL : createType({ kind: 'literal', json: stringifyJson(value) })
}

function quote(value: JsonValue): string {
  return stringifyJson(value).slice(0, 100)
}
