import type { Fields } from './events.ts'
import { isAbort, messageOf } from './failures.ts'

/** How a span ends when its work throws. */
export function endingOf(error: unknown): Fields {
  return { status: isAbort(error) ? 'cancelled' : 'failed', error: messageOf(error) }
}

/** Some frameworks give arguments only as JSON text. */
export function parsedIfJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return text
  }
}
