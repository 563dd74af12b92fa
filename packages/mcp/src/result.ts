import { isDeepStrictEqual } from 'node:util'
import type { CallToolResult, ContentBlock as McpBlock } from '@modelcontextprotocol/client'
import type { ContentBlock, JsonObject, JsonValue } from '@sluice/core'
import { isJsonObject, stringifyJson } from '@sluice/core/internal'

/** The key under which a program finds whatever a result holds besides its value. */
const EXTRAS = '_content'

/** What a tool's declared output means for the values that a program gets. */
interface Output {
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
  const schema = declared && wrapped ? unwrapSchema(declared) : declared
  if (!schema) return { wrapped, admitsExtras: true }
  const hasOwnKey = isJsonObject(schema.properties) && EXTRAS in schema.properties
  if (schema.type !== 'object' || hasOwnKey || CLOSING_KEYWORDS.some((keyword) => keyword in schema)) {
    return { schema, wrapped, admitsExtras: false }
  }
  return { schema: admitExtras(schema), wrapped, admitsExtras: true }
}

function unwrapSchema({ properties, $schema, $defs, definitions }: JsonObject): JsonObject | undefined {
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

/** A text block is compared with this many of the value's fields, which keeps the work linear. */
const MAX_FIELDS_COMPARED = 32

interface Reading {
  /** What the program gets. */
  value: JsonValue
  /** What the model gets besides. */
  content: ContentBlock[]
}

export function readResult(result: CallToolResult, output: Output): Reading {
  const structured = result.structuredContent as JsonValue | undefined
  const value = structured === undefined ? valueOfTexts(textsOf(result)) : unwrap(structured, output)
  const extras =
    structured === undefined
      ? result.content.filter((block) => block.type !== 'text')
      : blocksThatAddTo(structured, result.content)
  const images = result.content.flatMap((block): ContentBlock[] =>
    block.type === 'image' ? [{ type: 'image', data: block.data, mimeType: block.mimeType }] : [],
  )
  if (!extras.length) return { value, content: images }

  const listed = extras.map(forProgram)
  const hasRoom = isJsonObject(value) && !(EXTRAS in value)
  if (hasRoom && output.admitsExtras) return { value: { ...value, [EXTRAS]: listed }, content: images }
  if (!output.schema) return { value: { value, [EXTRAS]: listed }, content: images }
  // The declared type leaves no place for them in the value.
  return { value, content: [...extras.flatMap(forModel), ...images] }
}

export function errorTextOf(result: CallToolResult): string {
  return textsOf(result).join('\n') || (result.structuredContent ? stringifyJson(result.structuredContent) : '')
}

function textsOf({ content }: CallToolResult): string[] {
  return content.flatMap((block) => (block.type === 'text' ? [block.text] : []))
}

function unwrap(structured: JsonValue, { wrapped }: Output): JsonValue {
  return wrapped && isJsonObject(structured) && structured.result !== undefined ? structured.result : structured
}

function valueOfTexts(texts: string[]): JsonValue {
  if (!texts.length) return null
  const parsed = texts.map(parseContainer)
  // Python servers send a list as one block for each item.
  if (parsed.every((item) => item !== undefined)) return parsed.length > 1 ? parsed : (parsed[0] as JsonValue)
  return texts.join('\n')
}

function parseContainer(text: string): JsonValue | undefined {
  return /^\s*[[{]/.test(text) ? parseJson(text) : undefined
}

function parseJson(text: string): JsonValue | undefined {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** Leaves out each block that only repeats the value, one of its fields, or its place in the value's list. */
function blocksThatAddTo(structured: JsonValue, blocks: McpBlock[]): McpBlock[] {
  const parts = [
    structured,
    ...(isJsonObject(structured) ? Object.values(structured).slice(0, MAX_FIELDS_COMPARED) : []),
  ]
  const list = parts.find((part) => Array.isArray(part))
  return blocks.filter((block, index) => {
    const known: unknown[] = list && index < list.length ? [...parts, list[index]] : parts
    if (block.type === 'text' && (known.includes(block.text) || !block.text.trim())) return false
    const said = block.type === 'text' ? parseJson(block.text) : block
    return !known.some((part) => isDeepStrictEqual(part, said))
  })
}

/** An image's bytes go to the model. In the value they would flood the output of a program that returns it. */
function forProgram(block: McpBlock): JsonValue {
  if (block.type !== 'image') return block as JsonValue
  return { type: 'image', mimeType: block.mimeType, bytes: Buffer.byteLength(block.data, 'base64') }
}

function forModel(block: McpBlock): ContentBlock[] {
  if (block.type === 'image') return []
  return [{ type: 'text', text: block.type === 'text' ? block.text : stringifyJson(block) }]
}
