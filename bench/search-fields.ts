// Whether search is better for ranking by parameter names too. Build first, then:
//   node bench/search-fields.ts CATALOG_FOLDER
// Each NAME.json in the folder holds the `tools` of one server's `tools/list`.
import { createSluice } from '../packages/sluice/dist/index.js'
import { readCatalogs } from './catalogs.ts'
import { REQUESTS } from './search-requests.ts'

const listed = readCatalogs(process.argv[2])
const texts: Record<string, (tool: (typeof listed)[number]['tool'], server: string) => string> = {
  'name and description': ({ description = '' }) => description,
  'and parameter names': ({ description = '', inputSchema }) =>
    `${description} ${Object.keys(inputSchema.properties ?? {}).join(' ')}`,
}

await using sluice = await createSluice()
for (const [title, textOf] of Object.entries(texts)) {
  const documents = listed.map(({ server, tool }) => ({
    id: tool.name,
    name: `${server}.${tool.name}`,
    description: textOf(tool, server),
  }))
  const ranks: number[] = []
  for (const [request, tools] of REQUESTS) {
    const hits = await sluice.ctx.toolSearch.search(documents, request, { limit: 5 })
    ranks.push(hits.findIndex(({ id }) => tools.split(' ').includes(id)))
  }
  const [first, found] = [ranks.filter((rank) => rank === 0), ranks.filter((rank) => rank >= 0)]
  console.log(`${title}: first for ${first.length}, in the first five for ${found.length}, of ${ranks.length} requests`)
}
