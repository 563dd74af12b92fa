import type { ToolSchema } from '@sluice/core'

const UNLISTED_TOOLS = '<unlisted-tools>'

/** Listed tools in their listed order, and the rest, by name, at the wildcard or else at the end. */
export function orderTools(tools: readonly ToolSchema[], order: readonly string[]): ToolSchema[] {
  const unlisted = tools.filter(({ name }) => !order.includes(name)).sort((a, b) => (a.name < b.name ? -1 : 1))
  return [...new Set([...order, UNLISTED_TOOLS])].flatMap((name) => {
    if (name === UNLISTED_TOOLS) return unlisted
    const tool = tools.find((candidate) => candidate.name === name)
    if (tool) return [tool]
    const shown = tools.map((candidate) => candidate.name).join(', ') || 'none'
    throw new Error(`toolOrder names ${name}, which the model is not shown. Remove it, or pick from: ${shown}.`)
  })
}
