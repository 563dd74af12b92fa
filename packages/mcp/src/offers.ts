import type { Tool } from '@sluice/tools'
import { toolFilter } from '@sluice/upstream/internal'
import type { Catalog, ListedTool, Offer } from './catalog.ts'
import { resourceTools } from './resources.ts'
import { type Mounted, toTool } from './tool.ts'

/** The tools that a server's list makes, less those that its entry leaves out. */
export function offersOf(mounted: Mounted, catalog: Catalog, register: (tool: Tool) => () => unknown): Offer[] {
  const forModels = (): ListedTool[] => [...catalog.tools.values()].filter(({ isAppOnly }) => !isAppOnly)
  const own = forModels().map((listed): Offer => {
    return { name: listed.name, version: listed, register: () => register(toTool(listed, mounted)) }
  })
  const added = Object.entries(catalog.listing?.hasResources ? resourceTools(mounted, forModels) : {})
    .filter(([name]) => !catalog.tools.has(name))
    .map(([name, tool]): Offer => ({ name, version: null, register: () => register(tool) }))
  const isOffered = toolFilter(mounted.server)
  return [...own, ...added].filter(({ name }) => isOffered(name))
}
