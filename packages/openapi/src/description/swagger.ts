import { upgradeFromTwoToThree } from '@scalar/openapi-upgrader/2.0-to-3.0'
import type { JsonObject, JsonValue } from '@sluice/core'
import { listOf, objectOf, textOf } from './documents.ts'

// The upgrader gets one operation at a time, with its references followed. So a bad one cannot take the others with it,
// and it does not matter which file a parameter is in.

const SEPARATORS: Record<string, string> = { ssv: ' ', tsv: '\t', pipes: '|' }

/** The `servers` and `components` of a Swagger 2.0 description, as OpenAPI 3 has them. */
export function upgradeRoot({ host, basePath, schemes, securityDefinitions }: JsonObject): JsonObject {
  const offered = listOf(schemes)
  const upgraded = upgrade({
    host: textOf(host),
    basePath: textOf(basePath),
    schemes: offered.includes('http') && !offered.includes('https') ? ['http'] : ['https'],
    securityDefinitions: objectOf(securityDefinitions),
  })
  // With no scheme named, it is the one by which the description was fetched.
  return host && !offered.length ? { ...upgraded, servers: [{ url: `//${host}${textOf(basePath)}` }] } : upgraded
}

/** `operation` has all its parameters, and neither they nor its responses are references. */
export function upgradeOperation(root: JsonObject, method: string, operation: JsonObject): JsonObject {
  const mediaTypes = (key: string): JsonValue[] =>
    [listOf(operation[key]), listOf(root[key])].find((list) => list.length) ?? ['application/json']
  const given = listOf(operation.parameters).map(objectOf)
  const hasFile = given.some(({ type }) => type === 'file')
  const parameters = given.map((parameter) => ({
    ...parameter,
    ...(parameter.type === 'array' && { collectionFormat: parameter.collectionFormat ?? 'csv' }),
    ...(parameter.in !== 'formData' && { 'x-separator': SEPARATORS[textOf(parameter.collectionFormat)] ?? null }),
    // A GET has no body, so its form goes where a browser would put it.
    ...(parameter.in === 'formData' && method === 'get' && { in: 'query' }),
  }))
  const consumes = given.some((parameter) => parameter.in === 'formData')
    ? [
        hasFile || `${mediaTypes('consumes')}` === 'multipart/form-data'
          ? 'multipart/form-data'
          : 'application/x-www-form-urlencoded',
      ]
    : mediaTypes('consumes')
  const responses = Object.entries(objectOf(operation.responses)).map(([status, response]) => {
    const { schema } = objectOf(response)
    return [status, schema ? { schema } : {}]
  })
  const whole = {
    ...operation,
    parameters,
    consumes,
    produces: mediaTypes('produces'),
    responses: Object.fromEntries(responses),
  }
  const { paths } = upgrade({ paths: { '/': { [method]: whole } } })
  return objectOf(objectOf(objectOf(paths)['/'])[method])
}

function upgrade(part: JsonObject): JsonObject {
  return upgradeFromTwoToThree({ ...part, swagger: '2.0' }) as JsonObject
}
