import type { ToolSchema } from '@sluice/core'

const MAX_SEGMENTS = 8

/** A name can be a tool, a namespace, or both. */
export interface Namespace {
  tool?: ToolSchema
  readonly children: Map<string, Namespace>
}

/** The keys that lead from `tools` to a tool. A name that makes no sensible path is one key. */
export function pathOf(name: string): string[] {
  const segments = name.split('.')
  return segments.length > MAX_SEGMENTS || segments.includes('') ? [name] : segments
}

/** By code unit, because a locale's order differs between machines. */
export function sortedByName(tools: readonly ToolSchema[]): ToolSchema[] {
  return tools.toSorted((a, b) => Number(a.name > b.name) - Number(a.name < b.name))
}

export function namespacesOf(tools: readonly ToolSchema[]): Namespace {
  const root: Namespace = { children: new Map() }
  for (const tool of sortedByName(tools)) {
    let namespace = root
    for (const key of pathOf(tool.name)) {
      const child = namespace.children.get(key) ?? { children: new Map() }
      namespace.children.set(key, child)
      namespace = child
    }
    namespace.tool = tool
  }
  return root
}
