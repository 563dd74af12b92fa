import { describeArguments } from '@sluice/approval/internal'
import type { ContentBlock, JsonValue } from '@sluice/core'
import { formatJson, stringifyJson } from '@sluice/core/internal'

const INDENTED_LEVELS = 12
const IMAGE_TYPE = /^image\/(png|jpeg|gif|webp|avif|svg\+xml)$/
const ESCAPED_LINE_BREAK = /(?<!\\)(\\\\)*\\n/

/** As JSON, unless that would turn a text of several lines into one. */
export function showValue(value: JsonValue): string {
  const json = formatJson(value, INDENTED_LEVELS)
  if (!ESCAPED_LINE_BREAK.test(json)) return json
  return typeof value === 'string' ? value : showFields(value)
}

/** A line for each field, with real line breaks in its text. */
export function showFields(value: JsonValue): string {
  return describeArguments(value).join('\n')
}

/** Models do not always write JSON where they should. */
export function parseOrKeep(text: string): JsonValue {
  try {
    return JSON.parse(text) as JsonValue
  } catch {
    return text
  }
}

export function showContent(content: readonly ContentBlock[]): string {
  return content.map((block) => (block.type === 'text' ? block.text : `[An image: ${block.mimeType}]`)).join('\n')
}

/** A browser runs no script in an image, so SVG is safe too. */
export function imagesIn(content: readonly ContentBlock[]): string[] {
  return content.flatMap((block) =>
    block.type === 'image' && IMAGE_TYPE.test(block.mimeType) ? `data:${block.mimeType};base64,${block.data}` : [],
  )
}

/** Indents a result that is compact JSON, if that loses nothing: no digit of a long number, and no repeated key. */
export function showResult(content: readonly ContentBlock[]): string {
  const text = showContent(content)
  const value = parseOrKeep(text)
  return stringifyJson(value) === text ? showValue(value) : text
}

/** Images are left out: they go to the model whatever the program returns. */
export function textBytes(content: readonly ContentBlock[]): number {
  return content.reduce((sum, block) => sum + (block.type === 'text' ? Buffer.byteLength(block.text) : 0), 0)
}
