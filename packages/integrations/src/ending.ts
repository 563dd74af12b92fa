import type { Fields } from './events.ts'
import { messageOf } from './failures.ts'

/** How a span ends when its work throws. */
export function endingOf(error: unknown): Fields {
  const isAbort = (error as { name?: unknown } | null | undefined)?.name === 'AbortError'
  return { status: isAbort ? 'cancelled' : 'failed', error: messageOf(error) }
}

/** Some frameworks give arguments only as JSON text. */
export function parsedIfJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return text
  }
}
