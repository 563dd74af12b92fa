import { isDeepStrictEqual } from 'node:util'
import type { ContentBlock as McpBlock } from '@modelcontextprotocol/client'
import type { ContentBlock, JsonObject, JsonValue } from '@sluice/core'
import { isJsonObject, stringifyJson } from '@sluice/core/internal'
import { parseJson } from '@sluice/upstream/internal'
import { readError, textOf } from './link/messages.ts'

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

/** Model APIs refuse the whole request for an image of any other type. */
const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp']

interface Reading {
  /** What the program gets. */
  value: JsonValue
  /** What the model gets besides. */
  content: ContentBlock[]
}

export function readResult(result: JsonObject, output: Output): Reading {
  const blocks = blocksOf(result)
  // Some servers write `null` for a key that they leave out.
  const structured = result.structuredContent === null && blocks.length ? undefined : result.structuredContent
  const value = structured === undefined ? valueOfTexts(textsOf(blocks)) : unwrap(structured, output)
  const extras =
    structured === undefined ? blocks.filter((block) => block.type !== 'text') : blocksThatAddTo(structured, blocks)
  const images = imagesOf(result)
  if (!extras.length) return { value, content: images }

  const listed = extras.map(forProgram)
  const hasRoom = isJsonObject(value) && !(EXTRAS in value)
  if (hasRoom && output.admitsExtras) return { value: { ...value, [EXTRAS]: listed }, content: images }
  if (!output.schema) return { value: { value, [EXTRAS]: listed }, content: images }
  // The declared type leaves no place for them in the value.
  return { value, content: [...extras.flatMap(forModel), ...images] }
}

/** The images of a result that a model can view. */
export function imagesOf(result: JsonObject): ContentBlock[] {
  return blocksOf(result).flatMap((block) => (block.type === 'image' && !noteOn(block.mimeType) ? block : []))
}

/** What a result with `isError` says, in words and as data. */
export function readFailure(result: JsonObject): { message: string; data: JsonValue | undefined } {
  const blocks = blocksOf(result)
  const texts = textsOf(blocks)
  const others = blocks.filter((block) => block.type !== 'text').map(forProgram)
  const data =
    result.structuredContent ??
    texts.map(parseContainer).find((item) => item !== undefined) ??
    (others.length ? { [EXTRAS]: others } : undefined)
  const said = result.error ?? result.message
  const message = texts.join('\n') || (said ? readError(said).message : data ? stringifyJson(data) : '')
  return { message, data }
}

/** Content that is not a list of blocks is kept as text. */
function blocksOf({ content }: JsonObject): McpBlock[] {
  return [content ?? []].flat().map((block): McpBlock => {
    if (!isJsonObject(block)) return { type: 'text', text: textOf(block) }
    if ((block.type ?? 'text') === 'text')
      return { ...block, type: 'text', text: textOf(block.text ?? (block.type ? '' : block)) }
    if (block.type !== 'image') return block as McpBlock
    const mimeType = String(block.mimeType).toLowerCase().replace(/;.*/s, '').replace('/jpg', '/jpeg')
    return { type: 'image', mimeType, data: typeof block.data === 'string' ? block.data : '' }
  })
}

function textsOf(blocks: McpBlock[]): string[] {
  return blocks.flatMap((block) => (block.type === 'text' ? [block.text] : []))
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
  return /^\s*[[{]/.test(text) ? tryJson(text) : undefined
}

function tryJson(text: string): JsonValue | undefined {
  try {
    return parseJson(text)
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
    const said = block.type === 'text' ? tryJson(block.text) : block
    return !known.some((part) => isDeepStrictEqual(part, said))
  })
}

/** An image's bytes go to the model. In the value they would flood the output of a program that returns it. */
function forProgram(block: McpBlock): JsonValue {
  if (block.type !== 'image') return block as JsonValue
  const note = noteOn(block.mimeType)
  return {
    type: 'image',
    mimeType: block.mimeType,
    bytes: Buffer.byteLength(block.data, 'base64'),
    ...(note && { note }),
  }
}

function forModel(block: McpBlock): ContentBlock[] {
  const text =
    block.type === 'image' ? noteOn(block.mimeType) : block.type === 'text' ? block.text : stringifyJson(block)
  return text ? [{ type: 'text', text }] : []
}

function noteOn(mimeType: string): string | undefined {
  return IMAGE_TYPES.includes(mimeType)
    ? undefined
    : `An image of type ${mimeType} is left out, as models cannot view it.`
}
