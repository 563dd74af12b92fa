// What the type check costs, with 400 and with 4,000 tools. Build first, then:
//   node bench/type-check.ts CATALOG_FOLDER
// The folder is as for tokens.ts, and must have filesystem.json and memory.json. Its tools are repeated on more servers.
import { createSluice, defineTool } from '../packages/sluice/dist/index.js'
import { readCatalogs } from './catalogs.ts'
import { median, timed } from './measure.ts'

const TARGET_MS = 150
const ROUNDS = 30

const PROGRAM = `
const { entities } = await tools.memory.search_nodes({ query: 'project' })
const notes = await Promise.all(entities.map((entity) => tools.filesystem.read_text_file({ path: entity.name })))
const lines = notes.flatMap((note) => note.content.split('\\n')).filter((line) => line.startsWith('TODO'))
for (const entity of entities.slice(0, 3)) {
  await tools.memory.add_observations({ observations: [{ entityName: entity.name, contents: lines }] })
}
await tools.filesystem.write_file({ path: 'todo.md', content: lines.join('\\n') })
return entities.map((entity) => entity.kind)`
const READING = 'return await tools.filesystem.list_allowed_directories()'

const listed = readCatalogs(process.argv[2])

async function setUp(size: number, typeCheck: boolean) {
  const tools = Array.from({ length: size }, (_, index) => {
    const { server, tool } = listed[index % listed.length] as (typeof listed)[number]
    return defineTool({
      name: `${server}${Math.floor(index / listed.length) || ''}.${tool.name}`,
      description: tool.description ?? '',
      parameters: tool.inputSchema,
      readOnly: /^(?:read|list|search|get)_/.test(tool.name),
      output: { schema: tool.outputSchema },
      execute: () => ({ content: '' }),
    })
  })
  const sluice = await createSluice({ tools, typeCheck })
  const { catalog } = await sluice.ctx.tools.resolve()
  const check = async (): Promise<void> => {
    const findings = await sluice.ctx.typeCheck.check(PROGRAM, catalog)
    if (findings.length !== 1)
      throw new Error(`The program has one mistake, and the check found ${JSON.stringify(findings)}`)
  }
  const read = async (): Promise<void> => {
    const { error } = await sluice.run(READING)
    if (error) throw new Error(error.message)
  }
  return { sluice, check, read }
}

/** They take turns, so that a busy moment falls on all alike. */
async function medians(...works: (() => Promise<void>)[]): Promise<number[]> {
  const times = works.map((): number[] => [])
  for (let round = 0; round < ROUNDS; round++)
    for (const [index, work] of works.entries()) times[index]?.push(await timed(work))
  return times.map(median)
}

const [small, large, unchecked] = [await setUp(400, true), await setUp(4000, true), await setUp(400, false)]
const show = (times: number[]): string => times.map((ms) => `${ms.toFixed(1)} ms`).join(' and ')
console.log(`A run with no write, with the check and without: ${show(await medians(small.read, unchecked.read))}`)
console.log(`The first check, which loads the compiler: ${show([await timed(small.check)])}`)
await large.check()
const before = process.cpuUsage()
const warm = await medians(small.check, large.check)
const { user, system } = process.cpuUsage(before)
console.log(`A warm check, with 400 and with 4,000 tools: ${show(warm)}`)
console.log(`CPU time of all threads, for each of those checks: ${show([(user + system) / 1000 / (2 * ROUNDS)])}`)
if (Math.max(...warm) > TARGET_MS) {
  console.error(`That is over the target of ${TARGET_MS} ms.`)
  process.exitCode = 1
}
await Promise.all([small, large, unchecked].map(({ sluice }) => sluice.dispose()))
