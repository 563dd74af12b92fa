import { randomUUID } from 'node:crypto'
import { type JsonObject, type JsonValue, SluiceError } from '@sluice/core'
import { isJsonObject, stringifyJson } from '@sluice/core/internal'
import { isHeader } from '@sluice/upstream/internal'
import type { Body, FormField } from './description/model.ts'
import { joinPairs, type Pair, serializePairs, textOf } from './styles.ts'

export interface Payload {
  mediaType: string
  bytes: Buffer
}

interface Part extends Partial<Payload> {
  bytes: Buffer
  filename?: string
}

const REPEATED = { style: 'form', explode: true }

/** An argument that passed its schema, and still cannot be sent. */
export function badArgument(problem: string): SluiceError {
  return new SluiceError(problem, 'INVALID_ARGS')
}

/** `supplied` are the fields of a form that come from the config. For JSON, `value` may hold raw numbers. */
export function encodeBody({ kind, mediaType, fields }: Body, value: JsonValue, supplied: JsonObject): Payload {
  if (kind === 'json') return { mediaType, bytes: Buffer.from(stringifyJson(value)) }
  if (kind === 'text') return { mediaType, bytes: Buffer.from(textOf(value)) }
  if (kind === 'binary') return { mediaType, ...readFile(value, 'body') }
  if (!isJsonObject(value)) throw badArgument('body must be an object, with the fields of the form.')

  const entries = Object.entries({ ...value, ...supplied }).filter(([, field]) => field !== null)
  const settingsOf = (name: string): FormField => (Object.hasOwn(fields, name) && fields[name]) || {}
  const named =
    kind === 'form'
      ? entries.map(([name, field]) => [name, formPairs(name, field, settingsOf(name))] as const)
      : entries.map(([name, field]) => [name, partsOf(name, field, settingsOf(name))] as const)
  for (const [name, pieces] of named) {
    const taken = pieces.find(([key]) => key !== name && Object.hasOwn(supplied, key))
    if (taken) throw badArgument(`body.${name} cannot set ${taken[0]}, which comes from the config.`)
  }
  if (kind === 'multipart') return multipart(named.flatMap(([, parts]) => parts as [string, Part][]))
  return { mediaType, bytes: Buffer.from(joinPairs(named.flatMap(([, pairs]) => pairs as Pair[]))) }
}

/** With no style given, an object is sent as JSON. */
function formPairs(name: string, value: JsonValue, { serialization }: FormField): Pair[] {
  return serializePairs(name, serialization || !isJsonObject(value) ? value : textOf(value), serialization ?? REPEATED)
}

function partsOf(name: string, value: JsonValue, { isFile, contentType, serialization }: FormField): [string, Part][] {
  const items = [value].flat()
  if (isFile) {
    const usual = { filename: name, mediaType: contentType ?? 'application/octet-stream' }
    return items.map((item) => [name, { ...usual, ...readFile(item, `body.${name}`) }])
  }
  if (serialization) {
    return serializePairs(name, value, serialization, (text) => text).map(([key, text]) => [
      key,
      { bytes: Buffer.from(text) },
    ])
  }
  return items.map((item) => {
    const mediaType = contentType ?? (typeof item === 'object' ? 'application/json' : undefined)
    return [name, { mediaType, bytes: Buffer.from(textOf(item)) }]
  })
}

function readFile(value: JsonValue, argument: string): Part {
  if (!isJsonObject(value)) return { bytes: Buffer.from(textOf(value)) }
  const { text, base64, filename, mimeType } = value as Record<string, string | undefined>
  if ((text === undefined) === (base64 === undefined)) throw badArgument(`${argument} needs either text or base64.`)
  if (base64 && !/^[\w+/\s-]*=?=?\s*$/.test(base64)) throw badArgument(`${argument}.base64 is not base64.`)
  if (mimeType && !isHeader('content-type', mimeType)) throw badArgument(`${argument}.mimeType is not a media type.`)
  const bytes = text === undefined ? Buffer.from(base64 ?? '', 'base64') : Buffer.from(text)
  return { bytes, ...(filename && { filename }), ...(mimeType && { mediaType: mimeType }) }
}

/** `FormData` cannot give a part a type without making it a file, and it changes line ends. */
function multipart(parts: [string, Part][]): Payload {
  const boundary = `sluice-${randomUUID()}`
  const quote = (text: string): string => `"${text.replace(/["\\\r\n]/g, encodeURIComponent)}"`
  const chunks = parts.flatMap(([name, { filename, mediaType, bytes }]) => {
    const file = filename === undefined ? '' : `; filename=${quote(filename)}`
    const type = mediaType ? `Content-Type: ${mediaType}\r\n` : ''
    const head = `--${boundary}\r\nContent-Disposition: form-data; name=${quote(name)}${file}\r\n${type}\r\n`
    return [Buffer.from(head), bytes, Buffer.from('\r\n')]
  })
  const bytes = Buffer.concat([...chunks, Buffer.from(`--${boundary}--\r\n`)])
  return { mediaType: `multipart/form-data; boundary=${boundary}`, bytes }
}
