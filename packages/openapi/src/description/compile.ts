import type { JsonObject, JsonValue } from '@sluice/core'
import { isJsonObject, messageOf } from '@sluice/core/internal'
import { Documents, listOf, objectOf, proseOf, textOf } from './documents.ts'
import type { Description, Operation, Scheme, Server } from './model.ts'
import { derivedId, distinctIds, saysItWrites } from './names.ts'
import { OperationReader } from './operations.ts'
import type { Sources } from './sources.ts'
import { upgradeRoot } from './swagger.ts'

const METHODS = ['get', 'put', 'post', 'delete', 'options', 'head', 'patch', 'trace']
const MAX_OPERATIONS = 50_000
const MAX_SUMMARY_CHARS = 1400

/** An operation as it stands in the description. */
interface Entry {
  method: string
  path: string
  pathItem: JsonObject
  operation: JsonObject
  written: string
  derived: string
}

/** Reads a description from its files. Throws if it is none, or is over a limit. */
export async function compile(sources: Sources): Promise<Description> {
  const documents = await Documents.read(sources)
  const { root } = documents
  const version = textOf(root.openapi ?? root.swagger)
  if (!version) throw new Error('it has no "openapi" or "swagger" key at the top, so it is not an OpenAPI description')
  if (!(root.swagger ? /^2(\.0)?$/ : /^3(\.|$)/).test(version)) {
    throw new Error(`its version is ${version.slice(0, 20)}. Sluice reads Swagger 2.0, and OpenAPI 3.0 and 3.1`)
  }

  const leftOut: Description['leftOut'] = []
  const attempt = <T>(id: string, read: () => T[]): T[] => {
    try {
      return read()
    } catch (error) {
      leftOut.push({ id: id.slice(0, 200), reason: messageOf(error) })
      return []
    }
  }
  const entries = Object.entries(documents.object(root.paths ?? {}, '"paths"')).flatMap(([path, item]) =>
    attempt(path, () => {
      const pathItem = path.startsWith('x-') ? {} : documents.object(item ?? {}, 'it')
      return Object.keys(pathItem)
        .filter((key) => METHODS.includes(key))
        .flatMap((method) => {
          const derived = derivedId(method, path)
          return attempt(derived, (): Entry[] => {
            const operation = documents.object(pathItem[method], 'it')
            return [{ method, path, pathItem, operation, written: textOf(operation.operationId), derived }]
          })
        })
    }),
  )
  if (entries.length > MAX_OPERATIONS) throw new Error(`a description may have at most ${MAX_OPERATIONS} operations`)

  const reader = new OperationReader(documents)
  const operations = distinctIds(entries).flatMap((id, index) =>
    attempt(id, () => [readOperation(id, entries[index] as Entry, reader, root)]),
  )
  const flaws = new Set<string>()
  const onFlaw = (flaw: string): void => void flaws.add(flaw)
  const definitions = { request: reader.requests.definitions(onFlaw), response: reader.responses.definitions(onFlaw) }
  const { servers, components } = root.swagger ? upgradeRoot(root) : root
  const schemes = Object.entries(objectOf(objectOf(components).securitySchemes)).flatMap(([name, scheme]) =>
    attempt(`the security scheme ${name}`, () => schemeOf(documents.object(scheme, 'it')).map((read) => [name, read])),
  )
  return {
    server: serverOf(servers),
    operations,
    definitions,
    schemes: Object.fromEntries(schemes),
    leftOut,
    flaws: [...flaws],
  }
}

function readOperation(id: string, entry: Entry, reader: OperationReader, root: JsonObject): Operation {
  const { method, path, pathItem, operation, written } = entry
  if (!/^\P{Cc}{1,256}$/u.test(id)) throw new Error('its id is not 1 to 256 printable characters')
  if (!path.startsWith('/')) throw new Error('its path does not start with a slash')
  if (method === 'trace') throw new Error('TRACE would echo the credentials')
  const security = operation.security ?? root.security
  return {
    id,
    method: method.toUpperCase(),
    path,
    summary: summaryOf(entry),
    isRead: ['get', 'head'].includes(method) && !saysItWrites(written, path),
    server: serverOf(operation.servers) ?? serverOf(pathItem.servers),
    security: Array.isArray(security) ? security.map((way) => Object.keys(objectOf(way))) : undefined,
    ...reader.read(method, path, pathItem, operation),
  }
}

function summaryOf({ method, path, pathItem, operation }: Entry): string {
  const title = textOf(operation.summary ?? pathItem.summary)
  const details = proseOf(operation.description)
  const heading = `${operation.deprecated === true ? '(deprecated) ' : ''}${details.startsWith(title) ? '' : title}`
  const text = `${heading}\n${details}`.trim()
  const cut = text.length > MAX_SUMMARY_CHARS ? `${text.slice(0, MAX_SUMMARY_CHARS).toWellFormed()}…` : text
  return `${cut}\n${method.toUpperCase()} ${path}`.trim()
}

/** The first of a list, which is the usual one. */
function serverOf(servers: JsonValue | undefined): Server | undefined {
  const [first] = listOf(servers)
  if (!isJsonObject(first)) return undefined
  const variables = Object.entries(objectOf(first.variables)).map(([name, variable]) => {
    const { default: usual, enum: choices } = objectOf(variable)
    return [name, textOf(usual ?? listOf(choices)[0])]
  })
  return { url: textOf(first.url), defaults: Object.fromEntries(variables) }
}

function schemeOf({ type, in: place, name, scheme, flows, openIdConnectUrl }: JsonObject): Scheme[] {
  if (type === 'apiKey' && (place === 'header' || place === 'query' || place === 'cookie')) {
    return [{ kind: 'key', in: place, name: textOf(name) }]
  }
  if (type === 'http')
    return [
      {
        kind: 'http',
        prefix: textOf(scheme)
          .toLowerCase()
          .replace(/^./, (first) => first.toUpperCase()),
      },
    ]
  if (type === 'openIdConnect') return [{ kind: 'oauth', discoveryUrl: textOf(openIdConnectUrl) }]
  if (type !== 'oauth2') return []
  const { authorizationCode, clientCredentials } = objectOf(flows)
  const { authorizationUrl, tokenUrl } = objectOf(authorizationCode)
  const signIn = authorizationCode
    ? { authorizationUrl: textOf(authorizationUrl), tokenUrl: textOf(tokenUrl) }
    : undefined
  return [{ kind: 'oauth', signIn, tokenUrl: textOf(objectOf(clientCredentials).tokenUrl) || undefined }]
}
