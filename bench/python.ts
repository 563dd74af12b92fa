// A warm Python run beside a bare `python3 -c "import asyncio"`. Build first, then: node bench/python.ts [PYTHON]
// Exits with 1 if the run is the slower.
import { execFileSync } from 'node:child_process'
import { createRequire } from 'node:module'
import { PythonRuntime } from '../packages/ptc-runtime-python/dist/index.js'
import { findInterpreter } from '../packages/ptc-runtime-python/dist/interpreter.js'
import { SandboxPolicyService } from '../packages/sandbox-policy/dist/index.js'

const ROUNDS = 5
const RUNS_PER_ROUND = 10
const BARE = 'bare python3 -c "import asyncio"'
const WARM = 'return 1, back to back'

// The real program, because a shim would add its own start to the bare figure.
const { executable, version } = await findInterpreter(process.argv[2] ?? 'python3', () => false)
const { Context } = createRequire(new URL('../packages/ptc-runtime-python/', import.meta.url))('cordis')
const ctx = new Context()
await ctx.plugin(SandboxPolicyService)
const fiber = await ctx.plugin(PythonRuntime, { python: executable })
const runtime: PythonRuntime = ctx.ptcRuntime
const bindings = [
  { global: 'tools', errorClass: 'ToolCallError', functions: { echo: async (args: unknown) => args as { n: number } } },
]

async function run(program: string, expected: number): Promise<void> {
  const { value, error } = await runtime.run({ program, bindings, signal: new AbortController().signal })
  if (value !== expected) throw new Error(`${program} gave ${value}: ${error?.message}`)
}

const cases: Record<string, () => unknown> = {
  [BARE]: () => execFileSync(executable, ['-c', 'import asyncio']),
  [WARM]: () => run('return 1', 1),
  '1,000 calls in turn': () => run('for n in range(1000):\n    last = await tools.echo(n=n)\nreturn last["n"]', 999),
  '100 calls at once': () => run('len(await asyncio.gather(*(tools.echo(n=n) for n in range(100))))', 100),
  '1 MB there and back': () => run('len((await tools.echo(s="x" * 2**20))["s"])', 2 ** 20),
  'a run that leaves a temp file': () => run('open("/tmp/left", "w").write("x")', 1),
}

// In rounds, so that a change in the machine's load falls on every case alike.
const times = new Map(Object.keys(cases).map((name) => [name, [] as number[]]))
for (let round = 0; round < ROUNDS; round++) {
  for (const [name, measure] of Object.entries(cases)) {
    await measure()
    for (let i = 0; i < RUNS_PER_ROUND; i++) {
      const started = performance.now()
      await measure()
      times.get(name)?.push(performance.now() - started)
    }
  }
}
await fiber.dispose()

const median = (name: string): number =>
  times.get(name)?.sort((a, b) => a - b)[(ROUNDS * RUNS_PER_ROUND) >> 1] as number
console.log(`CPython ${version}, median ms`)
for (const name of times.keys()) console.log(`${median(name).toFixed(1).padStart(8)}  ${name}`)
process.exitCode = median(WARM) <= median(BARE) ? 0 : 1
