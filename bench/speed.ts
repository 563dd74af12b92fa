// Five workloads on Sluice and five peers: warm medians, one process for each system, rounds interleaved.
//   node bench/speed.ts [WORKLOAD...]
import { type ChildProcess, fork } from 'node:child_process'
import { ENGINES, median } from './measure.ts'
import { PEERS } from './peers/index.ts'
import { inDialect, LIMITS, type Runner, TOOL_SCHEMA, TOOLS, WORKLOADS } from './workloads.ts'

const WARM_UP_ROUNDS = 2
const ROUNDS = 9

/** With validation, policy, the journal and the in-memory log, as every user gets them. */
async function sluice(runtime: (typeof ENGINES)[number]): Promise<Runner> {
  const { createSluice, defineTool } = await import('../packages/sluice/dist/index.js')
  const tools = Object.entries(TOOLS).map(([name, execute]) =>
    defineTool({ name, description: name, parameters: TOOL_SCHEMA, readOnly: true, execute }),
  )
  const host = await createSluice({ runtime, tools, limits: { ...LIMITS, maxParallelSubCalls: 100 } })
  return async (code) => (await host.run(inDialect(code, 'tools.'))).value
}

const SYSTEMS: Record<string, () => Promise<Runner>> = {
  ...Object.fromEntries(ENGINES.map((engine) => [`sluice-${engine}`, () => sluice(engine)])),
  ...PEERS,
}

async function serve(system: string, workload: string): Promise<void> {
  const run = await (SYSTEMS[system] as () => Promise<Runner>)()
  const { repeats, code, expected } = WORKLOADS[workload] as (typeof WORKLOADS)[string]
  let salt = 0
  process.on('message', async () => {
    const times: number[] = []
    while (times.length < repeats) {
      const start = performance.now()
      const value = await run(code(salt++))
      times.push(performance.now() - start)
      if (value !== expected) throw new Error(`${system} gave ${value} for ${workload}, and not ${expected}.`)
    }
    process.send?.(times)
  })
  // A normal exit can hang just after an isolate was disposed.
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'))
  process.send?.([])
}

function reply(child: ChildProcess): Promise<number[]> {
  return new Promise((resolve, reject) => {
    const died = (): void => reject(new Error(`${child.spawnargs.at(-2)} died. Are bench/peers' packages installed?`))
    child.once('exit', died).once('message', (times: number[]) => {
      child.off('exit', died)
      resolve(times)
    })
  })
}

async function measure(workload: string): Promise<Record<string, number>> {
  const entries: { system: string; child: ChildProcess; times: number[] }[] = []
  for (const system of Object.keys(SYSTEMS)) {
    const child = fork(import.meta.filename, [system, workload], {
      execArgv: ['--no-node-snapshot', '--no-warnings'],
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    })
    entries.push({ system, child, times: await reply(child) })
  }
  for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
    const first = round % entries.length
    for (const { child, times } of [...entries.slice(first), ...entries.slice(0, first)]) {
      child.send('go')
      const got = await reply(child)
      if (round >= WARM_UP_ROUNDS) times.push(...got)
    }
  }
  for (const { child } of entries) child.disconnect()
  return Object.fromEntries(entries.map(({ system, times }) => [system, Number(median(times).toPrecision(3))]))
}

const args = process.argv.slice(2)
if (process.send) {
  await serve(...(args as [string, string]))
} else {
  const table: Record<string, Record<string, number>> = {}
  for (const workload of args.length ? args : Object.keys(WORKLOADS)) table[workload] = await measure(workload)
  console.table(table)
}
