import type { ContentBlock, JsonValue } from '@sluice/core'
import { formatJson, stringifyJson } from '@sluice/core/internal'

const INDENTED_LEVELS = 12

export function showJson(value: JsonValue): string {
  return formatJson(value, INDENTED_LEVELS)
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

/** Indents a result that is compact JSON, if that loses nothing: no digit of a long number, and no repeated key. */
export function showResult(content: readonly ContentBlock[]): string {
  const text = showContent(content)
  const value = parseOrKeep(text)
  return stringifyJson(value) === text ? showJson(value) : text
}

/** Images are left out: they go to the model whatever the program returns. */
export function textBytes(content: readonly ContentBlock[]): number {
  return content.reduce((sum, block) => sum + (block.type === 'text' ? Buffer.byteLength(block.text) : 0), 0)
}
