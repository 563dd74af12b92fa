import { type Envelope, type Fields, SCHEMA, type TraceEvent } from './events.ts'
import { Payload } from './payload.ts'

/** What a framework says beyond the schema. */
export type Extras = Record<string, unknown>

export const NOT_CAPTURED = '[not captured]'

const UNPREFIXED: readonly string[] = ['duration_ms', 'request_id', 'usage']
const TRUNCATED = 'fw_truncated'
/** Extras that hold one of Sluice's own words or ids. */
const LABELS: readonly string[] = ['fw_outcome', 'fw_turn']
/** Room for the envelope and the names of the declared fields. */
const OVERHEAD = 2048

interface Content {
  fields: Fields
  /** The event that opened the span, which a closing event repeats its names from. */
  opening?: Fields | undefined
  extras?: Extras | undefined
}

/** Completes `envelope` in place: the fields that its type declares, then the extras, all within the limits. */
export function buildEvent(
  envelope: Envelope,
  { fields, opening, extras }: Content,
  fieldLimit: number | undefined,
): TraceEvent {
  const event = envelope as Envelope & Record<string, unknown>
  const payload = new Payload(fieldLimit)
  const added: string[] = []
  const add = (name: string, value: unknown): void => {
    event[name] = payload.convert(value)
    added.push(name)
  }

  for (const name of SCHEMA[envelope.type]) {
    const value = fields[name] === undefined ? opening?.[name] : fields[name]
    if (value !== undefined) add(name, value)
  }
  for (const name in extras) {
    const value = extras[name]
    if (value === null || value === undefined) continue
    const staysAtTop = UNPREFIXED.includes(name) && (!(name in event) || fields[name as keyof Fields] === value)
    let key = staysAtTop || name.startsWith('fw_') ? name : `fw_${name}`
    while (!staysAtTop && (key in event || key === TRUNCATED)) key = `fw_${key}`
    add(key, value)
  }
  if (event.duration_ms !== undefined) event.duration_ms = Math.max(0, Math.round(Number(event.duration_ms))) || 0

  if (payload.isTruncated) event.fw_truncated = true
  if (extras || payload.sizeBound + OVERHEAD > payload.eventLimit) shed(event, added, payload.eventLimit)
  return event as TraceEvent
}

/** An error's text or an extra may quote an argument, so they go too. Counts and flags stay. */
export function withoutContent({ input: _input, output: _output, ...event }: TraceEvent): TraceEvent {
  if (event.error !== undefined) event.error = NOT_CAPTURED
  const isContent = ([name, value]: [string, unknown]): boolean =>
    name.startsWith('fw_') && !LABELS.includes(name) && typeof value !== 'boolean' && typeof value !== 'number'
  return Object.fromEntries(Object.entries(event).filter((field) => !isContent(field))) as unknown as TraceEvent
}

function shed(event: Record<string, unknown>, names: string[], limit: number): void {
  if (JSON.stringify(event).length <= limit) return
  event.fw_truncated = true
  let size = JSON.stringify(event).length
  const sizes = names.map((name) => ({ name, size: JSON.stringify({ [name]: event[name] }).length - 1 }))
  for (const field of sizes.sort((a, b) => b.size - a.size)) {
    if (size <= limit) return
    delete event[field.name]
    size -= field.size
  }
}
