// What the file sink costs. After a build: node --expose-gc packages/integrations/bench/overhead.ts
import { mkdtempSync, rmSync } from 'node:fs'
import { devNull, tmpdir } from 'node:os'
import { join } from 'node:path'
import { createSluice, defineTool, z } from 'sluice'
import { RunTracker, startTracing } from '../dist/index.js'

const PROGRAM = 'for (let n = 0; n < 1000; n++) await tools.echo({ n })'
const [WARM_UP, ROUNDS] = [5, 31]
const parameters = z.object({ n: z.number() })
const tools = [defineTool({ name: 'echo', description: 'Echoes.', parameters, readOnly: true, execute: ({ n }) => n })]
const folder = mkdtempSync(join(tmpdir(), 'sluice-bench-'))

const sluices = [await createSluice({ tools }), await createSluice({ tools, telemetry: { file: join(folder, 't') } })]
const times: number[][] = [[], []]
for (let round = -WARM_UP; round < ROUNDS; round++) {
  for (const [index, sluice] of sluices.entries()) {
    const startedAt = performance.now()
    const { error } = await sluice.run(PROGRAM)
    if (error) throw new Error(error.message)
    if (round >= 0) times[index].push(performance.now() - startedAt)
  }
}
await Promise.all(sluices.map((sluice) => sluice.dispose()))
rmSync(folder, { recursive: true })
const [plain, traced] = times.map((each) => each.sort((a, b) => a - b)[ROUNDS >> 1])
const added = Math.round((traced / plain - 1) * 100)
console.log(`1,000 calls: ${plain.toFixed(1)} ms, traced ${traced.toFixed(1)} ms (+${added}%)`)

const tracing = await startTracing({ file: devNull })
const tracker = new RunTracker()
tracker.startAgent('agent', 'bench')
for (let events = 2; events <= 1_000_000; events += 2) {
  tracker.start('tool_use', `${events}`, { parent: 'agent', tool_name: 'echo', input: { events } })
  tracker.end(`${events}`, { output: events })
  if (events % 250_000) continue
  globalThis.gc()
  console.log(`${events} events: ${(process.memoryUsage().heapUsed / 2 ** 20).toFixed(1)} MB of heap`)
}
await tracing.close()
