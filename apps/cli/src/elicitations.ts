import type { ElicitationReply, ElicitationRequest } from '@sluice/approval'
import type { JsonObject, JsonValue } from '@sluice/core'
import { isJsonObject, printable } from '@sluice/core/internal'
import type { Context } from 'sluice'
import { askLine } from './prompt.ts'
import { oneLine, printNote } from './terminal.ts'

const CANCEL: ElicitationReply = { action: 'cancel' }

/** Puts a server's questions to the person at the terminal, one at a time. */
export function answerElicitations(ctx: Context): void {
  let last: Promise<unknown> = Promise.resolve()
  ctx.on('approval/elicit', (request) => {
    const reply = last.then(() => (request.signal.aborted ? undefined : ask(request)))
    last = reply.catch(() => {})
    return reply
  })
}

async function ask(request: ElicitationRequest): Promise<ElicitationReply> {
  const { signal } = request
  printNote(`\nThe server of ${oneLine(request.name, 200)} asks:`, 'yellow')
  printNote(request.message, 'reset')
  if (request.mode === 'url') printNote(new URL(request.url).href, 'reset')
  const go = await askLine(
    request.mode === 'url' ? 'Have you finished on that page? [y/N] ' : 'Answer it? [y/N] ',
    signal,
  )
  if (go === undefined) return CANCEL
  if (!/^y(es)?$/i.test(go.trim())) return { action: 'decline' }
  if (request.mode === 'url') return { action: 'accept' }

  const { properties, required } = request.requestedSchema
  const fields: [string, JsonValue][] = []
  for (const [name, field] of Object.entries(isJsonObject(properties) ? properties : {})) {
    const isRequired = Array.isArray(required) && required.includes(name)
    const value = await askField(name, isJsonObject(field) ? field : {}, isRequired, signal)
    if (value === undefined) return CANCEL
    if (value !== null) fields.push([name, value])
  }
  return { action: 'accept', content: Object.fromEntries(fields) }
}

/** Asks until the answer fits. Gives `null` for a field that is left out. */
async function askField(
  name: string,
  field: JsonObject,
  isRequired: boolean,
  signal: AbortSignal,
): Promise<JsonValue | undefined> {
  const { title = name, description, type, default: usual } = field
  const choices = choicesOf(isJsonObject(field.items) ? field.items : field)
  const kind = choices.length ? choices.join(', ') : type === 'boolean' ? 'y or n' : String(type ?? 'string')
  const notes = [kind, type === 'array' && 'any number, with commas', usual !== undefined && `default ${usual}`]
  if (description) printNote(String(description))
  for (;;) {
    const line = await askLine(printable(`${title} (${notes.filter(Boolean).join('; ')}): `), signal)
    if (line === undefined) return undefined
    if (!line.trim() && (usual !== undefined || !isRequired)) return usual ?? null
    const value = line.trim() ? readField(line.trim(), type, choices) : undefined
    if (value !== undefined) return value
    printNote(`Expected: ${kind}.`, 'yellow')
  }
}

function choicesOf({ enum: plain, oneOf, anyOf }: JsonObject): JsonValue[] {
  return [plain ?? oneOf ?? anyOf ?? []].flat().map((each) => (isJsonObject(each) ? (each.const ?? null) : each))
}

function readField(text: string, type: JsonValue | undefined, choices: JsonValue[]): JsonValue | undefined {
  if (type === 'boolean') return /^(y|yes|true)$/i.test(text) || (/^(n|no|false)$/i.test(text) ? false : undefined)
  if (type === 'integer') return Number.isSafeInteger(Number(text)) ? Number(text) : undefined
  if (type === 'number') return Number.isFinite(Number(text)) ? Number(text) : undefined
  const picked = type === 'array' ? text.split(/\s*,\s*/) : [text]
  if (choices.length && !picked.every((each) => choices.includes(each))) return undefined
  return type === 'array' ? picked : text
}
