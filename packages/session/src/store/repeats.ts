import type { JsonValue } from '@sluice/core'
import type { SessionEvent } from '../events.ts'

// A large value often stands in several events of a log. The later ones are stored as references to the first.

/** Keys that lead from an event's `data` to a value. */
export type Path = readonly (string | number)[]

/** A value in an earlier event: as it is, as its JSON text, or as what that text stands for. */
export type Reference = readonly [seq: number, path: Path, form?: 'stringified' | 'parsed']

/** The value at `path` is that of one reference, or else the text that all the parts make together. */
export type Repeat = readonly [path: Path, ...parts: (string | Reference)[]]

const repeats = new WeakMap<SessionEvent, Repeat[]>()

/** Call it as the event is appended. Whoever reads the event gets it whole, from any store. */
export function markRepeat(event: SessionEvent, repeat: Repeat): void {
  repeats.set(event, [...(repeats.get(event) ?? []), repeat])
}

/** What to store of an event: its data, and then any values that were taken out of that. */
export function withoutRepeats(event: SessionEvent): [data: unknown, ...Repeat[]] {
  const marked = repeats.get(event)
  return marked
    ? [marked.reduce<unknown>((data, [path]) => replaced(data, path, 0), event.data), ...marked]
    : [event.data]
}

export function withRepeats(stored: unknown, marked: Repeat[], earlier: readonly SessionEvent[]): unknown {
  const resolve = ([seq, path, form]: Reference): unknown => {
    const value = path.reduce<unknown>((parent, key) => (parent as Record<string, unknown>)[key], earlier[seq]?.data)
    return form === 'parsed' ? JSON.parse(value as string) : form ? JSON.stringify(value) : value
  }
  return marked.reduce((data, [path, ...parts]) => {
    const values = parts.map((part) => (typeof part === 'string' ? part : resolve(part)))
    // Unlike `join`, this does not copy the parts.
    return replaced(
      data,
      path,
      values.reduce((text, part) => `${text}${part}`),
    )
  }, stored)
}

function replaced(parent: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value
  const child = replaced((parent as Record<string, JsonValue>)[key], rest, value)
  return Array.isArray(parent) ? parent.with(key as number, child) : { ...(parent as object), [key]: child }
}
