import type { JsonObject, JsonValue } from '@sluice/core'
import { isJsonObject } from '@sluice/core/internal'
import { defineTool, type Tool, type ToolContext, type ToolSet } from '@sluice/tools'
import { allowsByName, holdsBack } from '@sluice/tools/internal'
import { toolFilter } from '@sluice/upstream/internal'
import type { ListedTool } from './catalog.ts'
import { imagesOf } from './result.ts'
import { readPages } from './server.ts'
import { type Mounted, send } from './tool.ts'

const METHOD_NOT_FOUND = -32_601
const TEXT = { type: 'string' }

const listOf = (key: string, optional: string[]): JsonObject => ({
  type: 'array',
  items: {
    type: 'object',
    properties: Object.fromEntries([key, ...optional].map((name) => [name, TEXT])),
    required: [key],
  },
})

const record = (properties: JsonObject): JsonObject => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
})

const added = new WeakSet<Tool>()

/** Whether it is one of the two reads, which are Sluice's and so do not count among a server's tools. */
export function isResourceRead(tool: Tool | undefined): boolean {
  return tool !== undefined && added.has(tool)
}

/** The two reads that a server with resources gains, by their own names. `siblings` gives all that it lists now. */
export function resourceTools(mounted: Mounted, siblings: () => ListedTool[]): Record<string, Tool> {
  const { server, source } = mounted

  /** Resources often hold what the tools give, so they must be no way around a config that limits the tools. */
  const shared = (own: string): Pick<Tool, 'name' | 'source' | 'readOnly' | 'needsApproval'> => ({
    name: `${source.name}.${own}`,
    source,
    readOnly: server.trustAnnotations,
    needsApproval(_, context) {
      const { toolSet } = context as typeof context & { toolSet: ToolSet }
      if (allowsByName(toolSet, `${source.name}.${own}`)) return false
      const isOffered = toolFilter(server)
      const isWanted = server.includeTools?.includes(own)
        ? toolFilter({ excludeTools: server.excludeTools })
        : isOffered
      const held = siblings().find(({ name }) =>
        isOffered(name) ? holdsBack(toolSet, `${source.name}.${name}`) : !isWanted(name),
      )
      return held ? `the config holds back ${source.name}.${held.name}, and a resource may give the same data` : false
    },
  })

  const list = (context: ToolContext, method: string, key: string): Promise<JsonValue[]> =>
    readPages(key, (params) => send(mounted, context, { method, params, isRead: true })).catch((error: unknown) => {
      // Many servers have only one of the two lists.
      if ((error as { rpcCode?: number }).rpcCode === METHOD_NOT_FOUND) return []
      throw error
    })

  const about = ['name', 'description', 'mimeType']
  const tools = {
    list_resources: defineTool({
      ...shared('list_resources'),
      description: `Lists the resources of ${source.name}, and the templates of further URIs.`,
      parameters: { type: 'object', properties: {} },
      output: { schema: record({ resources: listOf('uri', about), resourceTemplates: listOf('uriTemplate', about) }) },
      execute: async (_, context) => ({
        resources: await list(context, 'resources/list', 'resources'),
        resourceTemplates: await list(context, 'resources/templates/list', 'resourceTemplates'),
      }),
    }),
    read_resource: defineTool({
      ...shared('read_resource'),
      description: `Reads a resource of ${source.name}, or a resource link that one of its tools gave. A blob is base64.`,
      parameters: record({ uri: TEXT }),
      output: { schema: record({ contents: listOf('uri', ['mimeType', 'text', 'blob']) }) },
      async execute({ uri = '' }, context) {
        const result = await send(mounted, context, { method: 'resources/read', params: { uri }, isRead: true })
        const contents = [result.contents ?? []].flat().filter(isJsonObject)
        const blobs = contents.flatMap(({ blob, mimeType = '' }) =>
          blob ? { type: 'image', data: blob, mimeType } : [],
        )
        for (const image of imagesOf({ content: blobs })) context.addContent(image)
        return { contents }
      },
    }),
  }
  for (const tool of Object.values(tools)) added.add(tool)
  return tools
}
