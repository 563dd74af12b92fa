import type { JsonObject } from '@sluice/core'
import { isJsonObject, stringifyJson } from '@sluice/core/internal'

/** The key under which a program finds whatever a result holds besides its value. */
export const EXTRAS = '_content'

/** What a tool's declared output means for the values that a program gets. */
export interface Output {
  /** The schema of those values. */
  schema?: JsonObject
  /** FastMCP sends a value that is not an object as `{ result }`. */
  wrapped: boolean
  /** Whether a value with `_content` still satisfies the schema. */
  admitsExtras: boolean
}

/** Keywords that can refuse an extra key from somewhere that the root cannot overrule. */
const CLOSING_KEYWORDS = [
  '$ref',
  'allOf',
  'anyOf',
  'oneOf',
  'if',
  'not',
  'const',
  'enum',
  'propertyNames',
  'maxProperties',
]

export function outputOf(declared: JsonObject | undefined): Output {
  const wrapped = declared?.['x-fastmcp-wrap-result'] === true
  const schema = declared && wrapped ? unwrap(declared) : declared
  if (!schema) return { wrapped, admitsExtras: true }
  const hasOwnKey = isJsonObject(schema.properties) && EXTRAS in schema.properties
  if (schema.type !== 'object' || hasOwnKey || CLOSING_KEYWORDS.some((keyword) => keyword in schema)) {
    return { schema, wrapped, admitsExtras: false }
  }
  return { schema: admitExtras(schema), wrapped, admitsExtras: true }
}

function unwrap({ properties, $schema, $defs, definitions }: JsonObject): JsonObject | undefined {
  const inner = isJsonObject(properties) ? properties.result : undefined
  if (!isJsonObject(inner)) return undefined
  const schema = { ...($schema && { $schema }), ...($defs && { $defs }), ...(definitions && { definitions }), ...inner }
  const pointsIntoWrapper = /"\$ref":"#(?!\/\$defs\/|\/definitions\/)/.test(stringifyJson(schema))
  return pointsIntoWrapper ? undefined : schema
}

/** Only a schema that restricts other keys needs to name this one. */
function admitExtras(schema: JsonObject): JsonObject {
  if ((schema.additionalProperties ?? schema.unevaluatedProperties ?? true) === true) return schema
  const properties = isJsonObject(schema.properties) ? schema.properties : {}
  return { ...schema, properties: { ...properties, [EXTRAS]: { type: 'array' } } }
}
