import type { JsonValue } from '@sluice/core'
import { fitText, stringifyJson } from '@sluice/core/internal'

const MAX_DEPTH = 32
/** Keys say what the data is, so an object keeps this many times more entries than an array. */
const KEYS_PER_ITEM = 8
const CHARS_PER_ITEM = 40

/**
 * Compact JSON text of at most `maxBytes`. It is cut by structure, so it stays valid, and each cut says what is missing.
 * If anything is cut, the first cut ends in `advice`.
 */
export function fitJson(value: JsonValue, maxBytes: number, advice?: string): string {
  const fits = (text: string): boolean => text.length <= maxBytes && Buffer.byteLength(text) <= maxBytes
  const compact = stringifyJson(value)
  if (fits(compact)) return compact
  const ending = advice ? `. ${advice}` : ''

  // The most items that every array can keep.
  let best = JSON.stringify(`… ${Buffer.byteLength(compact)} bytes left out${ending}`)
  for (let low = 0, high = maxBytes; low <= high; ) {
    const items = (low + high) >> 1
    const pruned = prune(value, items, maxBytes, ending)
    const text = pruned === undefined ? undefined : stringifyJson(pruned)
    if (text !== undefined && fits(text)) [best, low] = [text, items + 1]
    else high = items - 1
  }
  return best
}

/** Gives up, with `undefined`, as soon as the copy is sure to pass `budget`. So its cost does not grow with the data. */
function prune(root: JsonValue, items: number, budget: number, ending: string): JsonValue | undefined {
  let room = budget
  let cuts = 0
  const mark = (note: string): string => (cuts++ ? note : note + ending)
  const cutText = (text: string): string => {
    const kept = fitText(text, (items + 2) * CHARS_PER_ITEM)
    room -= kept.length
    return kept === text ? text : mark(kept)
  }
  const cut = (value: JsonValue, depth: number): JsonValue => {
    if (--room < 0) return null
    if (typeof value === 'string') return cutText(value)
    if (typeof value !== 'object' || value === null) return value
    if (depth > Math.min(MAX_DEPTH, items + 2)) return mark('… deeper levels left out')
    if (Array.isArray(value)) {
      const kept = value.slice(0, items).map((item) => cut(item, depth + 1))
      return value.length > items ? [...kept, mark(`… ${value.length - items} more items left out`)] : kept
    }
    const keys = Object.keys(value)
    const kept = keys
      .slice(0, (items + 1) * KEYS_PER_ITEM)
      .map((key) => [cutText(key), cut(value[key] ?? null, depth + 1)])
    if (keys.length > kept.length) kept.push(['…', mark(`${keys.length - kept.length} more keys left out`)])
    return Object.fromEntries(kept)
  }
  const pruned = cut(root, 0)
  return room < 0 ? undefined : pruned
}
