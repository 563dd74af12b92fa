import { crc32 } from 'node:zlib'
import { SluiceError } from '@sluice/core'
import { messageOf, stringifyJson } from '@sluice/core/internal'
import type { SessionEvent } from '../events.ts'
import { withoutRepeats, withRepeats } from './repeats.ts'
import { type SessionSummary, sessionDamaged } from './store.ts'

/** A chunk ends with the event that takes it past this size, so a long log never has to fit in one string. */
const CHUNK_CHARS = 1 << 20

/** Consecutive events in one row, which costs a fraction of a row for each. */
export interface Chunk {
  firstSeq: number
  /** A JSON array of `[time, type, data, ...repeats]`. JSON escapes NUL and lone surrogates, so any database keeps it. */
  json: string
  /** The CRC-32 of `json`. */
  checksum: number
}

/** The columns that every database keeps for a session. */
export interface SessionRow {
  id: string
  /** As JSON. */
  header: string
  status: string
  updatedAt: number
  eventCount: number
}

export function encodeEvents(events: readonly SessionEvent[]): Chunk[] {
  return Array.from(chunksOf(events), ({ firstSeq, json, checksum }) => ({ firstSeq, json, checksum }))
}

/** Encodes each chunk only when it is asked for, so that a large batch can be written a piece at a time. */
export function* chunksOf(events: readonly SessionEvent[]): Generator<Chunk & { isLast: boolean }> {
  let entries: string[] = []
  let chars = 0
  for (const event of events) {
    const entry = encodeEvent(event)
    entries.push(entry)
    chars += entry.length
    const isLast = event === events.at(-1)
    if (chars < CHUNK_CHARS && !isLast) continue
    const json = `[${entries.join(',')}]`
    yield { firstSeq: event.seq + 1 - entries.length, json, checksum: crc32(json), isLast }
    entries = []
    chars = 0
  }
}

function encodeEvent(event: SessionEvent): string {
  const { seq, time, type } = event
  try {
    return stringifyJson([time, type, ...withoutRepeats(event)])
  } catch (cause) {
    const message = `Event ${seq} (${type}) cannot be stored: ${messageOf(cause)}. The data of an event must be JSON.`
    throw new SluiceError(message, 'INVALID_EVENT', { cause })
  }
}

/** Gives the whole log or throws. Replaying a part of it could repeat a write. */
export function decodeEvents({ id, eventCount }: SessionRow, chunks: Iterable<Chunk>): SessionEvent[] {
  const events: SessionEvent[] = []
  for (const { firstSeq, json, checksum } of chunks) {
    if (firstSeq !== events.length || checksum !== crc32(json)) throw sessionDamaged(id)
    for (const [time, type, stored, ...repeats] of JSON.parse(json)) {
      const data = repeats.length ? withRepeats(stored, repeats, events) : stored
      events.push(Object.freeze({ seq: events.length, time, type, data }))
    }
  }
  if (events.length !== eventCount) throw sessionDamaged(id)
  return events
}

export function decodeSummary({ id, header, status, updatedAt }: SessionRow, isHeld: boolean): SessionSummary {
  try {
    return { ...JSON.parse(header), status, updatedAt, isHeld }
  } catch {
    throw sessionDamaged(id)
  }
}
