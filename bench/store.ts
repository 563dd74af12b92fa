// What the SQLite store costs a run, and whether a full store is slower than an empty one.
// Build first, then: node bench/store.ts. The stores go in the temporary folder, so set TMPDIR to time another disk.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { createSluice, defineTool, type RunResult, type Sluice } from '../packages/sluice/dist/index.js'

const WARM_UP = 10
const SAMPLES = 41
const MAX_RATIO = 1.5
const [FEW, MANY] = [300, 100_000]
const READS = 'let sum = 0; for (let n = 0; n < 1000; n++) sum += (await tools.read({ n })).n; return sum'
const PAUSES = 'for (let n = 0; n < 5; n++) await tools.read({ n }); await tools.write({})'

const parameters = { type: 'object' }
const tools = [
  defineTool({ name: 'read', description: 'Reads.', parameters, readOnly: true, execute: async (args) => args }),
  defineTool({ name: 'write', description: 'Writes.', parameters, execute: async () => null }),
]
const folder = mkdtempSync(join(tmpdir(), 'sluice-store-'))
process.on('exit', () => rmSync(folder, { recursive: true, force: true }))

function open(home: string, store: string, runtime = 'quickjs'): Promise<Sluice> {
  process.env.SLUICE_HOME = join(folder, home)
  return createSluice({ store, runtime, tools, policy: { ask: ['write'] } })
}

async function ending(status: RunResult['status'], run: Promise<RunResult>): Promise<RunResult> {
  const result = await run
  if (result.status !== status) throw new Error(`A run was not ${status}: ${JSON.stringify(result)}`)
  return result
}

/** Prepares one sample, and returns the part to time. */
type Sample = (sluice: Sluice) => Promise<() => Promise<unknown>>

/** Medians, from samples that alternate between the two, as does which goes first. */
async function compare(pair: Record<string, Sluice>, sample: Sample): Promise<Record<string, number>> {
  const sides = Object.entries(pair).map(([name, sluice]) => ({ name, sluice, times: [] as number[] }))
  for (let round = -WARM_UP; round < SAMPLES; round++) {
    for (const { sluice, times } of round % 2 ? sides : sides.toReversed()) {
      const work = await sample(sluice)
      const start = performance.now()
      await work()
      if (round >= 0) times.push(performance.now() - start)
    }
  }
  const medians = sides.map(({ times }) => times.sort((a, b) => a - b)[SAMPLES >> 1] as number)
  const columns = sides.map(({ name }, index) => [`${name} (ms)`, Number(medians[index]?.toFixed(2))])
  return { ...Object.fromEntries(columns), ratio: Number((medians[1] / medians[0]).toFixed(2)) }
}

/** A store with `count` runs. They are copies of two real ones, made in one transaction to save a sync for each. */
async function filled(home: string, count: number): Promise<Sluice> {
  const sluice = await open(home, 'sqlite')
  await ending('ok', sluice.run('return tools.read({ n: 1 })'))
  await ending('paused', sluice.run(PAUSES))
  using db = new DatabaseSync(join(folder, home, 'sessions.db'))
  db.exec(`
    BEGIN;
    CREATE TEMP TABLE copies AS
      WITH RECURSIVE numbers(n) AS (SELECT 3 UNION ALL SELECT n + 1 FROM numbers WHERE n < ${count})
      SELECT n, 1 + (n % 2) AS original, lower(hex(randomblob(18))) AS name FROM numbers;
    INSERT INTO sessions (key, id, kind, status, created_at, updated_at, event_count, token, header)
      SELECT n, name, kind, status, created_at - ${count} + n, updated_at, event_count, token, json_set(header, '$.id', name)
      FROM copies JOIN sessions ON key = original;
    INSERT INTO chunks SELECT n, first_seq, checksum, json FROM copies JOIN chunks ON session = original;
    COMMIT;
    PRAGMA wal_checkpoint(TRUNCATE)`)
  return sluice
}

const reads: Record<string, Record<string, number>> = {}
for (const runtime of ['quickjs', 'isolated-vm']) {
  await using memory = await open(runtime, 'memory', runtime)
  await using sqlite = await open(runtime, 'sqlite', runtime)
  const sample: Sample = async (sluice) => () => ending('ok', sluice.run(READS))
  reads[`1,000 reads on ${runtime}`] = await compare({ memory, sqlite }, sample)
}
console.table(reads)

await using few = await filled('few', FEW)
await using many = await filled('many', MANY)
const pair = { [`${FEW} runs`]: few, [`${MANY} runs`]: many }
const listing =
  (status?: 'paused' | 'failed'): Sample =>
  async (sluice) =>
  () =>
    sluice.ctx.runs.list({ status })
const scale = {
  'list 100': await compare(pair, listing()),
  'list 100 paused': await compare(pair, listing('paused')),
  'list a status that none has': await compare(pair, listing('failed')),
  resume: await compare(pair, async (sluice) => {
    const { runId } = await ending('paused', sluice.run(PAUSES))
    await sluice.approve(runId)
    return () => ending('ok', sluice.resume(runId))
  }),
}
console.table(scale)

const misses = Object.entries({ ...reads, ...scale }).filter(([, { ratio }]) => ratio > MAX_RATIO)
for (const [name] of misses) console.log(`MISSED: ${name} has a ratio above ${MAX_RATIO}.`)
process.exitCode = misses.length ? 1 : 0
