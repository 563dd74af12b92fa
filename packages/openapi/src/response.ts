import { isUtf8 } from 'node:buffer'
import type { ContentBlock, JsonObject, JsonValue } from '@sluice/core'
import { isJsonObject, stringifyJson } from '@sluice/core/internal'
import { parseJson } from '@sluice/upstream/internal'
import { essenceOf, isJsonType, isTextType } from './media-types.ts'
import type { Secrets } from './target.ts'

/** Model APIs refuse the whole request for an image of any other type. */
const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp']

/** A response that has been read to its end. */
export interface Answer {
  status: number
  statusText: string
  headers: Headers
  url: URL
  bytes: Buffer
}

export interface Reading {
  value: JsonValue
  /** What the model gets besides. */
  image?: ContentBlock
}

/** `declaresJson` is whether the description promises JSON, which some servers send under another type. */
export function readBody({ status, headers, url, bytes }: Answer, declaresJson: boolean, secrets: Secrets): Reading {
  const mediaType = headers.get('content-type') ?? ''
  const mimeType = essenceOf(mediaType).replace('/jpg', '/jpeg')
  if (!bytes.length) return { value: status === 200 && !declaresJson && isTextType(mimeType) ? '' : null }

  const isUnlabelled = !mimeType || (declaresJson && mimeType === 'application/octet-stream')
  if (isJsonType(mimeType) || isTextType(mimeType) || (isUnlabelled && isUtf8(bytes))) {
    const text = decode(bytes, mediaType)
    const mayBeJson = isJsonType(mimeType) || ((declaresJson || !mimeType) && /^\s*[[{]/.test(text))
    return { value: withoutSecrets(mayBeJson ? parseOrKeep(text) : text, secrets) }
  }

  const data = Buffer.from(secrets.hide(bytes.toString('latin1')), 'latin1').toString('base64')
  const listed = (block: JsonObject): JsonValue => ({ value: null, _content: [block] })
  if (IMAGE_TYPES.includes(mimeType)) {
    return { value: listed({ type: 'image', mimeType, bytes: bytes.length }), image: { type: 'image', mimeType, data } }
  }
  if (mimeType.startsWith('audio/')) return { value: listed({ type: 'audio', mimeType, data }) }
  const resource = {
    uri: secrets.hide(url.origin + url.pathname),
    mimeType: mimeType || 'application/octet-stream',
    blob: data,
  }
  return { value: listed({ type: 'resource', resource }) }
}

/** By lower-case name. A cookie that the API sets is a credential, and is left out. */
export function readHeaders({ headers }: Answer, secrets: Secrets): JsonObject {
  const shown = [...headers].filter(([name]) => name !== 'set-cookie')
  return Object.fromEntries(shown.map(([name, value]) => [name, secrets.hide(value)]))
}

function decode(bytes: Buffer, mediaType: string): string {
  try {
    return new TextDecoder(/charset="?([\w-]+)/i.exec(mediaType)?.[1]).decode(bytes)
  } catch {
    // The server named a charset that does not exist.
    return bytes.toString()
  }
}

function parseOrKeep(text: string): JsonValue {
  try {
    return parseJson(text)
  } catch {
    return text
  }
}

/** An API may echo what it was sent. The value is searched, and not the text, where JSON may spell a secret in many ways. */
function withoutSecrets(value: JsonValue, secrets: Secrets): JsonValue {
  const json = stringifyJson(value)
  if (!secrets.areIn(json)) return value
  return JSON.parse(json, (_, item: unknown) => {
    if (isJsonObject(item))
      return Object.fromEntries(Object.entries(item).map(([key, field]) => [secrets.hide(key), field]))
    return typeof item !== 'object' && secrets.areIn(String(item)) ? secrets.hide(String(item)) : item
  })
}
