import { fitText } from '@sluice/core/internal'
import { defineTool, type Tool } from '@sluice/tools'
import { describeUnavailable, type TransportContext } from '@sluice/tools/internal'
import { z } from 'zod'
import type { ToolListing } from './discovery.ts'

export const SEARCH_TOOLS = 'search_tools'

const MAX_RESULTS = 50
const NOTE_BYTES = 48
const DESCRIPTION_BYTES = 1500

export function createSearchTool(
  outputBytes: number,
  search: (query: string, limit: number | undefined, context: TransportContext) => Promise<ToolListing[]>,
): Tool {
  return defineTool({
    name: SEARCH_TOOLS,
    description: 'Finds the tools that programs can call. Returns the exact call path and the types of each match.',
    parameters: z.object({
      query: z.string().describe("What you want to do, or a tool's name."),
      limit: z.number().min(1).optional().describe('Default 5.'),
    }),
    readOnly: true,
    output: { render: (_, found: ToolListing[]) => describeListings(found, outputBytes) },
    execute({ query, limit }, context) {
      const transport = context as TransportContext
      for (const text of describeUnavailable(transport.toolSet.catalog)) context.addContent({ type: 'text', text })
      return search(query, limit && Math.min(Math.floor(limit), MAX_RESULTS), transport)
    },
  })
}

/** Whole matches only, so that no type is cut in half. The best one is always given. */
function describeListings(found: ToolListing[], maxBytes: number): string {
  if (!found.length) return 'No tool matches. Try other words, or the name of a server.'
  const parts: string[] = []
  const budget = maxBytes - NOTE_BYTES
  let room = budget
  for (const { description, signature, readOnly, instructions } of found) {
    const first = instructions ? `${fitText(instructions, budget >> 1)}\n\n` : ''
    const part = `${first}${signature}\n${readOnly ? '(read-only) ' : ''}${fitText(description.trim(), DESCRIPTION_BYTES)}`
    room -= Buffer.byteLength(part) + 2
    if (room < 0 && parts.length) break
    parts.push(fitText(part.trim(), budget))
  }
  if (parts.length < found.length) parts.push(`${found.length - parts.length} more matches were left out for size.`)
  return parts.join('\n\n')
}
