import { unescape as decodePercent } from 'node:querystring'
import type { JsonObject, JsonValue } from '@sluice/core'
import { stringifyJson } from '@sluice/core/internal'
import { isHeader, withIntegers } from '@sluice/upstream/internal'
import { isSame, type Route } from './api.ts'
import { badArgument, encodeBody } from './body.ts'
import type { Operation, Parameter } from './description/model.ts'
import { joinPairs, type Pair, percentEncode, serializePairs, serializeText } from './styles.ts'

export interface ApiRequest {
  method: string
  url: URL
  headers: Headers
  body?: Buffer | undefined
}

/** An operation as it is configured. */
export interface Endpoint {
  operation: Operation
  route: Route
}

function isIdempotencyKey({ name, in: place }: Parameter): boolean {
  return place === 'header' && /^(x-)?idempotency-key$/i.test(name)
}

/** The parameters that are left for a program to give. */
export function askedParameters({ operation, route }: Endpoint): Parameter[] {
  return operation.parameters.filter(
    (parameter) =>
      !isIdempotencyKey(parameter) &&
      !route.parameters.has(parameter.field) &&
      !route.supplied.some((one) => isSame(one, parameter)),
  )
}

/** The fields of a form that come from the config. */
export function suppliedFields({ operation: { body }, route }: Endpoint): JsonObject {
  return Object.fromEntries([...route.parameters].filter(([name]) => body && Object.hasOwn(body.fields, name)))
}

/** `schema` is that of `args`. Throws `INVALID_ARGS` for an argument that would be more than text in its place. */
export function buildRequest(
  endpoint: Endpoint,
  args: JsonObject,
  schema: JsonObject,
  idempotencyKey?: string,
): ApiRequest {
  const { operation, route } = endpoint
  const exact = withIntegers(args, schema) as JsonObject
  const headers = new Headers({
    accept: [...operation.produces, operation.produces.length ? '*/*;q=0.1' : '*/*'].join(', '),
  })
  const segments = new Map<string, string>()
  const pairs = { query: [] as Pair[], cookie: [] as Pair[] }
  const fixed = operation.parameters.filter(({ field }) => route.parameters.has(field))

  for (const parameter of operation.parameters) {
    const { name, field, in: place } = parameter
    const argument = Object.hasOwn(args, field)
      ? parameter.isJson
        ? stringifyJson(exact[field])
        : args[field]
      : undefined
    const value = route.parameters.get(field) ?? (isIdempotencyKey(parameter) ? idempotencyKey : argument)
    if (value === undefined || value === null || route.supplied.some((one) => isSame(one, parameter))) continue
    if (place === 'path') segments.set(name, serializeText(name, value, parameter))
    else if (place === 'header') headers.set(name, headerValue(parameter, value))
    else {
      const own = serializePairs(name, value, parameter)
      // The keys of an exploded object become names, and `key[]` is `key` to many servers.
      const names = own.map(([key]) => decodePercent(key)).flatMap((key) => [key, key.split('[')[0] as string])
      const taken = [...route.supplied, ...fixed].find(
        (one) => one !== parameter && one.in === place && names.includes(one.name) && !name.startsWith(`${one.name}[`),
      )
      if (taken) throw badArgument(`${field} cannot set ${taken.name}, which comes from the config.`)
      pairs[place] = pairs[place].concat(own)
    }
  }

  const fields = suppliedFields(endpoint)
  const given =
    operation.body?.kind === 'json' ? exact.body : (args.body ?? (Object.keys(fields).length ? {} : undefined))
  const payload = operation.body && given !== undefined ? encodeBody(operation.body, given, fields) : undefined
  if (payload) headers.set('content-type', payload.mediaType)
  for (const { in: place, name, value } of route.supplied) {
    if (place === 'query') pairs.query.push([percentEncode(name), percentEncode(value)])
    else if (place === 'cookie') pairs.cookie.push([name, value])
    // A multipart body is unreadable without its own boundary.
    else if (name.toLowerCase() !== 'content-type' || operation.body?.kind !== 'multipart') headers.set(name, value)
  }
  if (pairs.cookie.length) headers.set('cookie', joinPairs(pairs.cookie, '; '))
  return { method: operation.method, url: urlOf(endpoint, segments, pairs.query), headers, body: payload?.bytes }
}

function headerValue(parameter: Parameter, value: JsonValue): string {
  const text = serializeText(parameter.name, value, parameter, (plain) => plain)
  if (isHeader(parameter.name, text)) return text
  throw badArgument(
    `${parameter.field} goes in a header, so it cannot hold a line break or a character beyond Latin-1.`,
  )
}

function urlOf({ operation, route }: Endpoint, values: Map<string, string>, query: Pair[]): URL {
  const fill = (template: string): string =>
    template.replace(/\{([^{}]+)\}/g, (_, name: string) => values.get(name) ?? '')
  // Descriptions add a query or a fragment to tell apart operations that share a path.
  const [, path = '', fixedQuery = ''] = /^([^?#]*)\??([^#]*)/.exec(operation.path) ?? []
  const segments = path.split('/').map((template) => {
    const segment = fill(template)
    // Some servers and proxies decode a slash before they resolve the dots around it.
    const steps = decodePercent(segment).split(/[/\\]/)
    if (template.includes('{') && (segment === '' || segment === '.' || steps.includes('..'))) {
      throw badArgument(`${template} is one segment of a path, so it cannot be empty, "." or "..".`)
    }
    return segment
  })
  const url = new URL(route.server)
  url.pathname = url.pathname.replace(/\/$/, '') + segments.join('/')
  url.search = [fill(fixedQuery), joinPairs(query)].filter(Boolean).join('&')
  return url
}
