import { AsyncLocalStorage } from 'node:async_hooks'
import { randomBytes } from 'node:crypto'
import type { TraceEvent } from './events.ts'

/** A place in a trace. A bare session is one too, without an agent or a span. */
export interface Place {
  readonly sessionId: string
  readonly traceId: string
  /** It rises with each new place, so of several around one call the highest is the innermost. */
  readonly order: number
  readonly opening?: TraceEvent | undefined
  /** @internal */
  readonly userId?: string | undefined
  /** @internal No input or output is recorded here or below, whichever framework runs there. */
  readonly hidesContent?: boolean | undefined
}

/** The user's own `agent()` or `session()` scope. */
export const scope = new AsyncLocalStorage<Place | undefined>()

/** Each adapter that can tell which of its framework's runs the current call is part of. */
export const locators = new Set<() => Place | undefined>()

/** The installed adapters that capture no content. */
export const hidingAdapters = new Set<object>()

/** The innermost place around the current call, in whichever framework. */
export function surroundingPlace(): Place | undefined {
  let innermost = scope.getStore()
  for (const locate of locators) {
    const place = locate()
    if (place && place.order > (innermost?.order ?? 0)) innermost = place
  }
  return innermost
}

let count = 0
export const nextOrder = (): number => ++count

export const newTraceId = (): string => randomBytes(16).toString('hex')

let spanIds = ''

/** Random bytes are drawn in bulk, because one draw costs as much as a whole event. */
export function newSpanId(): string {
  spanIds ||= randomBytes(2048).toString('hex')
  const id = spanIds.slice(0, 16)
  spanIds = spanIds.slice(16)
  return id
}
