import { fitText } from '@sluice/core/internal'
import { defineTool, type Tool } from '@sluice/tools'
import { describeUnavailable, type TransportContext } from '@sluice/tools/internal'
import { z } from 'zod'
import type { ToolListing } from './discovery.ts'

export const SEARCH_TOOLS = 'search_tools'

const MAX_RESULTS = 50
const MAX_QUERIES = 20
const NOTE_BYTES = 48
const DESCRIPTION_BYTES = 1500
const ABRIDGED = 'Some types are shortened. For all of a tool, search for its name with limit 1.'

const Parameters = z.object({
  query: z
    .union([z.string(), z.array(z.string()).min(1).max(MAX_QUERIES)])
    .describe("What you want to do, or a tool's name. A list finds all that a task needs at once."),
  limit: z.number().min(1).optional().describe('For each query. Default 5.'),
})

/** A model that has several is apt to call them `queries`. */
function withQuery(args: unknown): unknown {
  const { queries, query = queries, ...rest } = args as Record<string, unknown>
  return { ...rest, query }
}

export function createSearchTool(
  outputBytes: number,
  search: (query: string, limit: number | undefined, context: TransportContext) => Promise<ToolListing[]>,
): Tool {
  return defineTool({
    name: SEARCH_TOOLS,
    description: 'Finds the tools that programs can call. Returns the exact call path and the types of each match.',
    parameters: z.preprocess(withQuery, Parameters),
    readOnly: true,
    output: { render: (_, found: ToolListing[]) => describeListings(found, outputBytes) },
    async execute({ query, limit }, context) {
      const transport = context as TransportContext
      for (const text of describeUnavailable(transport.toolSet.catalog)) context.addContent({ type: 'text', text })
      const most = limit && Math.min(Math.floor(limit), MAX_RESULTS)
      return inTurns(await Promise.all([query].flat().map((text) => search(text, most, transport))))
    },
  })
}

/** The best match of each query, then the second best, so that a cut for size leaves every query some. */
function inTurns(answers: ToolListing[][]): ToolListing[] {
  const ranked = answers.flatMap((listings) => listings.map((listing, rank) => ({ listing, rank })))
  const byName = new Map<string, ToolListing>()
  for (const { listing } of ranked.sort((a, b) => a.rank - b.rank)) {
    if (!byName.has(listing.name)) byName.set(listing.name, listing)
  }
  // A server's instructions come once, however many queries led to it.
  const shown = new Set<string>()
  return [...byName.values()].map(({ instructions, ...listing }) => {
    const isNew = instructions !== undefined && !shown.has(instructions) && shown.add(instructions)
    return isNew ? { ...listing, instructions } : listing
  })
}

/** Whole matches only, so that no type is cut in half. The best one is always given. */
function describeListings(found: ToolListing[], maxBytes: number): string {
  if (!found.length) return 'No tool matches. Try other words, or the name of a server.'
  const parts: string[] = []
  const budget = maxBytes - NOTE_BYTES - (found.some(({ abridged }) => abridged) ? ABRIDGED.length + 2 : 0)
  let room = budget
  for (const { description, signature, readOnly, instructions } of found) {
    const first = instructions ? `${fitText(instructions, budget >> 1)}\n\n` : ''
    const part = `${first}${signature}\n${readOnly ? '(read-only) ' : ''}${fitText(description.trim(), DESCRIPTION_BYTES)}`
    room -= Buffer.byteLength(part) + 2
    if (room < 0 && parts.length) break
    parts.push(fitText(part.trim(), budget))
  }
  if (parts.length < found.length) parts.push(`${found.length - parts.length} more matches were left out for size.`)
  if (found.some(({ abridged }) => abridged)) parts.push(ABRIDGED)
  return parts.join('\n\n')
}
