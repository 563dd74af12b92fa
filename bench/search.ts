// Recall and speed of tool search. Build first, then: node bench/search.ts DATA_FOLDER [--embeddings]
// The folder holds tools.json, `{ NAME: DESCRIPTION }`, and queries.json, `[{ query, tool }]`.
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { type SearchDocument, ToolSearch } from '../packages/tool-search/dist/index.js'
import * as embeddings from '../packages/tool-search-embeddings/dist/index.js'

const LARGE_CATALOG = 10_000
const TIMED_QUERIES = 500

const { positionals, values } = parseArgs({ allowPositionals: true, options: { embeddings: { type: 'boolean' } } })
const [folder] = positionals
if (!folder) {
  console.error('Usage: node bench/search.ts DATA_FOLDER [--embeddings]')
  process.exit(2)
}

const descriptions: Record<string, string> = JSON.parse(readFileSync(join(folder, 'tools.json'), 'utf8'))
const queries: { query: string; tool: string }[] = JSON.parse(readFileSync(join(folder, 'queries.json'), 'utf8'))
const tools = Object.entries(descriptions).map(([name, description]) => ({ id: name, name, description }))

const { Context } = createRequire(new URL('../packages/tool-search/', import.meta.url))('cordis')
const ctx = new Context()
// A warning means that a ranker dropped out, and the figures would be those of keywords alone.
ctx.logger.exporter({
  levels: { default: 2 },
  export({ args }: { args: unknown[] }) {
    console.error(args.at(-1))
    process.exit(1)
  },
})
await ctx.plugin(ToolSearch)
if (values.embeddings) await ctx.plugin(embeddings, { waitMs: 3_600_000 })
const search: ToolSearch = ctx.toolSearch

let found = 0
for (const { query, tool } of queries) {
  const hits = await search.search(tools, query, { limit: 5 })
  if (hits.some(({ id }) => id === tool)) found++
}
console.log(`recall at 5: ${(found / queries.length).toFixed(3)} (${queries.length} queries, ${tools.length} tools)`)

// The same tools on many servers, so a word matches the same share of this catalog as of the real one.
const catalog = Array.from({ length: LARGE_CATALOG }, (_, index): SearchDocument => {
  const tool = tools[index % tools.length] as SearchDocument
  const name = `server${Math.floor(index / tools.length)}.${tool.name}`
  return { id: name, name, description: tool.description }
})

const times: number[] = []
for (const { query } of queries.slice(0, TIMED_QUERIES + 1)) {
  const start = performance.now()
  await search.search(catalog, query, { limit: 5 })
  times.push(performance.now() - start)
}
const first = times.shift()
times.sort((a, b) => a - b)
const percentile = (share: number): string | undefined => times[Math.floor(times.length * share)]?.toFixed(1)
console.log(`${LARGE_CATALOG} tools: median ${percentile(0.5)} ms, 95th percentile ${percentile(0.95)} ms`)
console.log(`first search, which builds the index: ${first?.toFixed(0)} ms`)
