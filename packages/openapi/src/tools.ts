import type { JsonObject } from '@sluice/core'
import { defineTool, type Tool, type ToolContext } from '@sluice/tools'
import type { ToolSource, TransportContext } from '@sluice/tools/internal'
import { urlIdentity } from '@sluice/upstream/internal'
import type { Api, Route } from './api.ts'
import { Call, type Service } from './call.ts'
import { WITH_HEADERS } from './description/model.ts'
import { isJsonType } from './media-types.ts'
import { buildRequest, type Endpoint } from './request.ts'
import { readBody, readHeaders } from './response.ts'
import type { Secrets } from './target.ts'
import { argumentsOf, withDefinitions } from './tool-schemas.ts'

/** Does `work` with the credentials that this caller has for an endpoint. */
export type Access = <T>(
  endpoint: Endpoint,
  context: ToolContext,
  work: (endpoint: Endpoint, service: Service) => Promise<T>,
) => Promise<T>

/** One tool for each endpoint. Without `trustsMethods`, all of them are writes. */
export function toTools(name: string, api: Api, endpoints: Endpoint[], access: Access, trustsMethods: boolean): Tool[] {
  const { request, response } = api.description.definitions
  const takes = withDefinitions(
    endpoints.map((endpoint) => argumentsOf(endpoint, request)),
    request,
  )
  const gives = withDefinitions(
    // This names the type and checks nothing. Real responses so often differ from it that a check would only cost time.
    endpoints.map(({ operation }) => ({ 'x-expected': operation.result ?? {} })),
    response,
  )
  const sources = new Map<URL, ToolSource>()

  return endpoints.map((endpoint, index) => {
    const { operation, route } = endpoint
    const { id, method, summary, result, produces } = operation
    const declaresJson = result !== undefined && result.type !== 'string' && produces.some(isJsonType)
    const parameters = takes[index] as JsonObject
    if (!sources.has(route.server)) sources.set(route.server, sourceOf(name, route, api.target.secrets))

    return defineTool({
      name: `${name}.${id}`,
      description: summary,
      parameters,
      readOnly: trustsMethods && operation.isRead,
      // A POST may be a search.
      declaresWrite: /^(put|patch|delete)$/i.test(method),
      source: sources.get(route.server),
      ...(result && { output: { schema: gives[index] } }),
      execute: (args: JsonObject, context) =>
        access(endpoint, context, async (own, service) => {
          const { secrets } = service
          // The catalog also knows what a person has marked as read-only.
          const isRead = (context as TransportContext).toolSet?.catalog.entries.get(`${name}.${id}`)?.isWrite === false
          const sent = buildRequest(own, args, parameters, context.idempotencyKey)
          const answer = await new Call(service, { id, route: own.route, isRead, signal: context.signal }).send(sent)
          const { value, image } = readBody(answer, declaresJson, secrets)
          if (image) context.addContent(image)
          const body = method === 'HEAD' ? null : value
          return args[WITH_HEADERS] ? { status: answer.status, headers: readHeaders(answer, secrets), body } : body
        }),
    })
  })
}

/** A parameter from the config, such as an account, is part of what a run or a grant was meant for. */
function sourceOf(name: string, { server, parameters }: Route, secrets: Secrets): ToolSource {
  const fixed = [...parameters].filter(([key, value]) => !secrets.isParameter(key, value))
  const url = urlIdentity(server.origin + secrets.hide(server.pathname + server.search))
  return { name, identity: { url, ...(fixed.length > 0 && { parameters: Object.fromEntries(fixed) }) } }
}
