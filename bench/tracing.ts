// What the trace file adds to 1,000 calls, and whether the heap stays flat over 1,000,000 events.
//   node --expose-gc bench/tracing.ts
import { mkdtempDisposableSync } from 'node:fs'
import { devNull, tmpdir } from 'node:os'
import { join } from 'node:path'
import { RunTracker, startTracing } from '../packages/integrations/dist/index.js'
import { createSluice, defineTool, type Sluice } from '../packages/sluice/dist/index.js'
import { ENGINES, median, timed } from './measure.ts'
import { inDialect, TOOL_SCHEMA, TOOLS, type ToolBody, WORKLOADS } from './workloads.ts'

const WARM_UP_ROUNDS = 5
const ROUNDS = 31
const MAX_ADDED = 0.2

const { code, expected } = WORKLOADS.calls1000 as (typeof WORKLOADS)[string]
const execute = TOOLS.echo as ToolBody
const tools = [defineTool({ name: 'echo', description: '', parameters: TOOL_SCHEMA, readOnly: true, execute })]
using folder = mkdtempDisposableSync(join(tmpdir(), 'sluice-bench-'))

const time = (sluice: Sluice): Promise<number> =>
  timed(async () => {
    const { value, error } = await sluice.run(inDialect(code(0), 'tools.'))
    if (value !== expected) throw new Error(`The workload went wrong: ${error?.message}`)
  })

for (const runtime of ENGINES) {
  await using plain = await createSluice({ runtime, tools })
  await using traced = await createSluice({ runtime, tools, telemetry: { file: join(folder.path, runtime) } })
  const rounds: [number, number][] = []
  while (rounds.length < WARM_UP_ROUNDS + ROUNDS) rounds.push([await time(plain), await time(traced)])
  const counted = rounds.slice(WARM_UP_ROUNDS)
  const [without, withFile] = [median(counted.map(([ms]) => ms)), median(counted.map(([, ms]) => ms))]
  const added = withFile / without - 1
  console.log(`${runtime}: ${without.toFixed(1)} ms, traced ${withFile.toFixed(1)} ms (${(added * 100).toFixed(0)}%)`)
  if (added > MAX_ADDED) process.exitCode = 1
}

await using _ = await startTracing({ file: devNull })
const tracker = new RunTracker()
tracker.startAgent('agent', 'bench')
for (let events = 2; events <= 1_000_000; events += 2) {
  tracker.start('tool_use', `${events}`, { parent: 'agent', tool_name: 'echo', input: { events } })
  tracker.end(`${events}`, { output: events })
  if (events % 250_000) continue
  globalThis.gc?.()
  console.log(`${events} events: ${(process.memoryUsage().heapUsed / 2 ** 20).toFixed(1)} MB of heap`)
}
