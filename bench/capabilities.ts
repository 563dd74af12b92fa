// How well and how fast the planner picks. Build first, then: node bench/capabilities.ts DATA_FOLDER
// The folder holds tools.json, `{ NAME: DESCRIPTION }`, and queries.json, `[{ query, tool }]`.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createSluice, type Sluice } from '../packages/sluice/dist/index.js'

const LARGE_CATALOG = 10_000
const TIMED_QUERIES = 300
const FOLDS = 10
const BUDGET_MS = 100
/** Requests that need no capability at all. A model wrote them. */
const UNRELATED = [
  'Thanks, that is all for today.',
  'Rename the variable tmp to buffer in parser.ts',
  'Why does this loop never end?',
  'Fix the failing test and commit',
  'Good morning!',
  'Undo the last change',
  'Is a tomato a fruit?',
  'Move the old logs into an archive folder',
  'Add a null check before the call',
  'Who painted the ceiling of the Sistine Chapel?',
  'Say that again, but shorter',
  'Delete the unused imports',
  'Yes, go ahead',
  'Bump the version and tag it',
  'Why is the sky blue?',
  'Count the lines in each file under src',
  'Sort these names alphabetically: Zoe, Adam, Mia',
  'Revert the merge from yesterday',
  'How many legs does a spider have?',
  'Indent this block with two spaces',
]

const [folder] = process.argv.slice(2)
if (!folder) {
  console.error('Usage: node bench/capabilities.ts DATA_FOLDER')
  process.exit(2)
}
const read = (name: string) => JSON.parse(readFileSync(join(folder, name), 'utf8'))
const tools = Object.entries<string>(read('tools.json'))
const queries: { query: string; tool: string }[] = read('queries.json')

const scratch = mkdtempSync(join(tmpdir(), 'sluice-bench-'))
process.env.SLUICE_HOME = scratch
process.on('exit', () => rmSync(scratch, { recursive: true }))

const nameOf = (tool: string): string => tool.replace(/\W+/g, '-')
const share = (count: number, of: number): string => `${((100 * count) / of).toFixed(1)}%`

/** Each tool becomes a remote server. Planning connects to none of them. */
function withCatalog(entries: [string, string][]): Promise<Sluice> {
  const remotes = [{ type: 'streamable-http', url: 'https://example.invalid/mcp' }]
  const servers = entries.map(([name, description]) => ({ name, description, remotes }))
  const index = join(scratch, `${crypto.randomUUID()}.json`)
  writeFileSync(index, JSON.stringify({ servers }))
  return createSluice({ catalog: [index] })
}

async function picks({ ctx }: Sluice, task: string): Promise<string[]> {
  const { status, reason, capabilities } = await ctx.capabilities.plan(task)
  if (status === 'degraded') throw new Error(reason)
  return capabilities.map(({ id }) => id.slice(id.indexOf(':') + 1))
}

const named = tools.map(([tool, description]): [string, string] => [nameOf(tool), description])
{
  await using sluice = await withCatalog(named)
  const count = { first: 0, among: 0, abstained: 0, rows: 0, unrelated: 0 }
  for (const { query, tool } of queries) {
    const names = await picks(sluice, query)
    count.first += Number(names[0] === nameOf(tool))
    count.among += Number(names.includes(nameOf(tool)))
    count.abstained += Number(!names.length)
    count.rows += names.length
  }
  for (const task of UNRELATED) count.unrelated += Number(!(await picks(sluice, task)).length)
  const answered = queries.length - count.abstained
  console.log(`${queries.length} requests, ${tools.length} entries`)
  console.log(`right entry picked: ${share(count.among, queries.length)}, first: ${share(count.first, queries.length)}`)
  console.log(`abstained: ${share(count.abstained, queries.length)}`)
  console.log(
    `of the other plans: ${share(count.among, answered)} right, ${(count.rows / answered).toFixed(2)} rows each`,
  )
  console.log(`abstained on unrelated requests: ${count.unrelated} of ${UNRELATED.length}`)
}

let abstained = 0
for (let fold = 0; fold < FOLDS; fold++) {
  const kept = named.filter((_, index) => index % FOLDS !== fold)
  await using sluice = await withCatalog(kept)
  for (const { query, tool } of queries) {
    if (!kept.some(([name]) => name === nameOf(tool))) abstained += Number(!(await picks(sluice, query)).length)
  }
}
console.log(`abstained when the right entry is not in the catalog: ${share(abstained, queries.length)}`)

// The same entries from many publishers, so a word matches the same share of this catalog as of the real one.
const large = Array.from({ length: LARGE_CATALOG }, (_, index): [string, string] => {
  const [name, description] = named[index % named.length] as [string, string]
  return [`publisher${Math.floor(index / named.length)}/${name}`, description]
})
await using sluice = await withCatalog(large)
const times: number[] = []
for (const { query } of queries.slice(0, TIMED_QUERIES + 1)) {
  const start = performance.now()
  await picks(sluice, query)
  times.push(performance.now() - start)
}
const first = times.shift()
times.sort((a, b) => a - b)
const at = (quantile: number): number => times[Math.floor((times.length - 1) * quantile)] as number
const figures = `median ${at(0.5).toFixed(1)} ms, 99th percentile ${at(0.99).toFixed(1)} ms, slowest ${at(1).toFixed(1)} ms`
console.log(`${LARGE_CATALOG} entries: ${figures}`)
console.log(`first plan, which reads and indexes the catalog: ${first?.toFixed(0)} ms`)
if (at(0.99) > BUDGET_MS) process.exitCode = 1
