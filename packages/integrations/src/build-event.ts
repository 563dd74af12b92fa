import { type Envelope, type Fields, SCHEMA, type TraceEvent } from './events.ts'
import { fail, type Warn } from './failures.ts'
import { Payload } from './payload.ts'

/** What a framework says beyond the schema. */
export type Extras = Record<string, unknown>

const UNPREFIXED: readonly string[] = ['duration_ms', 'request_id', 'usage']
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
  { fieldLimit, warn }: { fieldLimit?: number | undefined; warn?: Warn | undefined },
): TraceEvent {
  const event = envelope as Envelope & Record<string, unknown>
  const declared: readonly string[] = SCHEMA[envelope.type]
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
    if (UNPREFIXED.includes(name)) add(name, value)
    else if (declared.includes(name) || name in envelope || name === 'truncated') {
      fail(`The extra ${name} would shadow a field of ${envelope.type}, and is left out. Rename it.`, warn)
    } else add(name.startsWith('fw_') ? name : `fw_${name}`, value)
  }
  if (event.duration_ms !== undefined) event.duration_ms = Math.max(0, Math.round(Number(event.duration_ms))) || 0

  if (payload.isTruncated) event.fw_truncated = true
  if (extras || payload.sizeBound + OVERHEAD > payload.eventLimit) shed(event, added, payload.eventLimit)
  return event as TraceEvent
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
