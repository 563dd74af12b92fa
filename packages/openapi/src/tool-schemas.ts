import type { JsonObject } from '@sluice/core'
import { isJsonObject, shareJson } from '@sluice/core/internal'
import { type Definition, namesIn, WITH_HEADERS } from './description/model.ts'
import { askedParameters, type Endpoint, suppliedFields } from './request.ts'

/** How much JSON of shared definitions the results of one API may carry in all, and so may its arguments. */
const MAX_CHARS = 16_000_000

type Definitions = Record<string, Definition>

/** The registry takes a snapshot of every schema. All tools share these. */
const snapshots = new WeakMap<Definition, JsonObject>()

/** What a program gives to an operation. */
export function argumentsOf(endpoint: Endpoint, definitions: Definitions): JsonObject {
  const fields = askedParameters(endpoint).map(({ field, required, schema }) => ({ field, required, schema }))
  const { body } = endpoint.operation
  if (body) {
    const supplied = Object.keys(suppliedFields(endpoint))
    const schema = supplied.length ? without(supplied, body.schema, definitions) : body.schema
    fields.push({ field: 'body', schema, required: body.required && !(supplied.length && !schema.required) })
  }
  const required = fields.flatMap((one) => (one.required ? one.field : []))
  const properties = Object.fromEntries(fields.map(({ field, schema }) => [field, schema]))
  properties[WITH_HEADERS] = { type: 'boolean', description: 'Return { status, headers, body }' }
  // The SDK knows by `x-http` to type that argument, and to shorten the tool in a search.
  return {
    'x-http': true,
    type: 'object',
    properties,
    ...(required.length > 0 && { required }),
    additionalProperties: false,
  }
}

/** The schema of a form, less some fields. */
function without(names: string[], schema: JsonObject, definitions: Definitions, depth = 0): JsonObject {
  const { $ref, required, ...own } = schema
  const inner = (part: unknown): JsonObject =>
    isJsonObject(part) && depth < 4 ? without(names, part, definitions, depth + 1) : {}
  if (typeof $ref === 'string') return { ...inner(definitions[$ref.split('/').at(-1) as string]?.schema), ...own }
  for (const key of ['allOf', 'anyOf']) if (Array.isArray(own[key])) own[key] = own[key].map(inner)
  if (isJsonObject(own.properties)) {
    own.properties = Object.fromEntries(Object.entries(own.properties).filter(([name]) => !names.includes(name)))
  }
  const left = Array.isArray(required) ? required.filter((name) => !names.includes(name as string)) : []
  return left.length ? { ...own, required: left } : own
}

/**
 * Each schema with the definitions that it needs. In some APIs every type leads to all the others, and each tool would
 * carry the whole description. Each then gets an equal share, nearest definitions first, and the rest take any value.
 */
export function withDefinitions(schemas: JsonObject[], definitions: Definitions): JsonObject[] {
  const uses = schemas.map((schema) => namesIn(JSON.stringify(schema)))
  let room = MAX_CHARS
  const whole = uses.map((names) => {
    const gathered = gather(names, definitions, room)
    room -= gathered.size
    return gathered
  })
  const chosen = room > 0 ? whole : uses.map((names) => gather(names, definitions, MAX_CHARS / schemas.length))
  return schemas.map((schema, index) =>
    uses[index]?.length ? { ...schema, $defs: chosen[index]?.$defs ?? {} } : schema,
  )
}

function gather(first: string[], definitions: Definitions, maxChars: number): { $defs: JsonObject; size: number } {
  const names = new Set(first)
  const $defs: JsonObject = {}
  let size = 0
  for (const name of names) {
    const definition = size < maxChars ? definitions[name] : undefined
    if (definition && !snapshots.has(definition)) snapshots.set(definition, shareJson(definition.schema))
    $defs[name] = (definition && snapshots.get(definition)) ?? {}
    for (const used of definition?.uses ?? []) names.add(used)
    size += definition?.size ?? 0
  }
  return { $defs, size }
}
