// How well `sluice review` finds reads, with the servers' own marks hidden and used as labels. Build first, then:
//   node bench/review.ts CATALOG_FOLDER [SERVER...] [--mistakes]
// Each SERVER.json in the folder holds the `tools` of one server's `tools/list`. A tool with no mark is not counted.
import { readdirSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { parseArgs } from 'node:util'
import { propose } from '../packages/policy/dist/proposal.js'

const [MIN_PRECISION, MIN_RECALL] = [0.98, 0.7]

interface ListedTool {
  name: string
  description?: string
  inputSchema: Parameters<typeof propose>[0]['parameters']
  annotations?: { readOnlyHint?: boolean; destructiveHint?: boolean }
}

const { positionals, values } = parseArgs({ allowPositionals: true, options: { mistakes: { type: 'boolean' } } })
const [folder, ...named] = positionals
if (!folder) {
  console.error('Usage: node bench/review.ts CATALOG_FOLDER [SERVER...] [--mistakes]')
  process.exit(2)
}

const inFolder = readdirSync(folder).flatMap((file) => (file.endsWith('.json') ? basename(file, '.json') : []))
const judged = (named.length ? named : inFolder).flatMap((server) => {
  const tools: ListedTool[] = JSON.parse(readFileSync(join(folder, `${server}.json`), 'utf8'))
  return tools.flatMap(({ name, description = '', inputSchema: parameters, annotations }) => {
    const isRead = annotations?.readOnlyHint ?? (annotations?.destructiveHint ? false : undefined)
    return isRead === undefined ? [] : { server, name, isRead, ...propose({ name, description, parameters }) }
  })
})

function score(
  tools: typeof judged,
): Record<'tools' | 'reads' | 'proposed' | 'right' | 'precision' | 'recall', number> {
  const reads = tools.filter(({ isRead }) => isRead).length
  const proposed = tools.filter(({ proposal }) => proposal === 'read')
  const right = proposed.filter(({ isRead }) => isRead).length
  const share = (whole: number): number => Number((right / whole).toFixed(3))
  const [precision, recall] = [share(proposed.length), share(reads)]
  return { tools: tools.length, reads, proposed: proposed.length, right, precision, recall }
}

const byServer = [...Map.groupBy(judged, ({ server }) => server)].map(([server, tools]) => [server, score(tools)])
const all = score(judged)
console.table({ ...Object.fromEntries(byServer), all })
for (const { server, name, isRead, proposal, reason } of values.mistakes ? judged : []) {
  if (isRead !== (proposal === 'read'))
    console.log(`${server}.${name} is marked as a ${isRead ? 'read' : 'write'}. Proposed ${proposal}: ${reason}`)
}
process.exitCode = all.precision >= MIN_PRECISION && all.recall >= MIN_RECALL ? 0 : 1
