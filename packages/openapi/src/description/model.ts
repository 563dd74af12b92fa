import type { JsonObject } from '@sluice/core'

// What Sluice keeps of a description. It is plain JSON and owes nothing to the config, so it can be cached.

/** Raise it with any change to these types or to how they are filled in. Older caches are then ignored. */
export const MODEL_VERSION = 1

export interface Description {
  server?: Server
  operations: Operation[]
  /** The schemas that operations refer to as `#/$defs/NAME`. */
  definitions: Record<Side, Record<string, Definition>>
  schemes: Record<string, Scheme>
  /** Each operation that was left out, with the reason. */
  leftOut: { id: string; reason: string }[]
  /** Faults that only cost a type. */
  flaws: string[]
}

/** A schema reads differently on each side: a request has no `readOnly` fields, and a response no `writeOnly` ones. */
export type Side = 'request' | 'response'

export interface Definition {
  schema: JsonObject
  /** The definitions that it refers to. */
  uses: string[]
  /** Its length as JSON. */
  size: number
}

export interface Server {
  /** It may be relative, and may have `{variables}`. */
  url: string
  defaults: Record<string, string>
}

export interface Operation {
  id: string
  method: string
  path: string
  summary: string
  /** Whether its method is GET or HEAD, and its name does not say that it writes. */
  isRead: boolean
  server?: Server
  parameters: Parameter[]
  body?: Body
  /** The media types that it answers with, the preferred one first. */
  produces: string[]
  result?: JsonObject
  /** The ways to authenticate, each a list of schemes that go together. Absent if the description does not say. */
  security?: string[][]
}

export type Place = 'path' | 'query' | 'header' | 'cookie'

export interface Serialization {
  style: string
  explode: boolean
  allowReserved?: boolean
  /** Swagger 2.0 has separators for which there is no style. */
  separator?: string
}

export interface Parameter extends Serialization {
  name: string
  in: Place
  /** The argument that holds it. This is its name, unless that is taken. */
  field: string
  required: boolean
  schema: JsonObject
  /** It is sent as JSON text. */
  isJson?: boolean
}

export interface Body {
  kind: 'json' | 'form' | 'multipart' | 'text' | 'binary'
  mediaType: string
  required: boolean
  schema: JsonObject
  /** How each field of a form is sent. */
  fields: Record<string, FormField>
}

export interface FormField {
  isFile?: boolean
  contentType?: string
  serialization?: Serialization
}

export type Scheme =
  | { kind: 'key'; in: Place; name: string }
  | { kind: 'http'; prefix: string }
  | { kind: 'oauth'; signIn?: { authorizationUrl: string; tokenUrl: string }; tokenUrl?: string; discoveryUrl?: string }

/** The argument, which every tool has, that asks for `{ status, headers, body }`. */
export const WITH_HEADERS = 'withHeaders'

/** The definitions that a converted schema refers to, given its JSON. */
export function namesIn(json: string): string[] {
  return [...new Set(Array.from(json.matchAll(/"\$ref":"#\/\$defs\/([\w.-]+)"/g), ([, name]) => name as string))]
}
