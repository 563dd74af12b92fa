// 20,000 mixed runs, 50 at a time, with one runaway in every 200. Every answer is checked, and memory must level off.
// With --expose-gc, memory is read after a full collection. Without, it is read under load, garbage included.
//   node [--expose-gc] bench/soak.ts [ENGINE]
import { setTimeout as sleep } from 'node:timers/promises'
import { createSluice, defineTool, type RunResult } from '../packages/sluice/dist/index.js'
import { ENGINES, median, treeMb } from './measure.ts'

const RUNS = 20_000
const AT_ONCE = 50
const SETTLED_AFTER = 2000
const RUNAWAY_EVERY = 200
const MAX_GROWTH = 0.2
/** A runaway in progress moves the figure by tens of MB, so each one is the median of this many samples, 50 runs apart. */
const SAMPLES = 9

const tools = [
  defineTool({
    name: 'echo',
    description: '',
    parameters: { type: 'object' },
    readOnly: true,
    execute: (args) => args,
  }),
  defineTool({
    name: 'nap',
    description: '',
    parameters: { type: 'object' },
    readOnly: true,
    execute: (args) => sleep(5, args),
  }),
  defineTool({ name: 'save', description: '', parameters: { type: 'object' }, execute: (args) => args }),
]

/** Each gives `n` if, and only if, it ran alone on clean state. */
const PROGRAMS: ((n: number) => string)[] = [
  (n) => `return ${n}`,
  (n) => `let s = 0; for (let i = 0; i < 10; i++) s += (await tools.echo({ n: ${n} })).n; return s / 10`,
  (n) => `const all = await Promise.all([1, 2, 3, 4].map(() => tools.nap({ n: ${n} }))); return all[3].n`,
  (n) =>
    `const seen: number = globalThis.mark ?? 0; globalThis.mark = 1; return (await tools.save({ n: ${n} + seen })).n`,
  (n) => `console.log({ n: ${n} }); return (await tools.echo({ text: "x".repeat(20000 + ${n}) })).text.length - 20000`,
  (n) => `try { await tools.nope({}) } catch { await new Promise((done) => setTimeout(done, 1)); return ${n} }`,
]

const RUNAWAYS = [
  { code: 'await tools.nap({}); for (;;);', kind: 'timeout', timeoutMs: 300 },
  { code: 'const a = []; for (;;) a.push(new Array(1e5).fill(1.5))', kind: 'memory-limit' },
  { code: 'const f = (n) => f(n + 1) + 1; f(0)', kind: 'exception' },
  { code: 'for (;;) console.log("x".repeat(1000))', kind: 'timeout', timeoutMs: 300 },
  { code: 'await new Promise(() => {})', kind: 'stalled' },
]

async function soak(runtime: (typeof ENGINES)[number]): Promise<boolean> {
  await using sluice = await createSluice({ runtime, tools, limits: { memoryMb: 64 } })
  const wrong: RunResult[] = []
  let [started, ended] = [0, 0]

  const runOne = async (n: number): Promise<void> => {
    const runaway = n % RUNAWAY_EVERY === 0 ? RUNAWAYS[(n / RUNAWAY_EVERY) % RUNAWAYS.length] : undefined
    const code = runaway?.code ?? (PROGRAMS[n % PROGRAMS.length]?.(n) as string)
    const result = await sluice.run(code, { timeoutMs: runaway?.timeoutMs })
    if (runaway ? result.error?.kind !== runaway.kind : result.value !== n) wrong.push(result)
  }

  const megabytesAfter = async (total: number): Promise<number> => {
    const samples: number[] = []
    const lane = async (): Promise<void> => {
      while (started < total) {
        await runOne(++started)
        if (++ended % AT_ONCE === 0 && ended > total - SAMPLES * AT_ONCE) samples.push(treeMb())
      }
    }
    await Promise.all(Array.from({ length: AT_ONCE }, lane))
    if (!globalThis.gc) return median(samples)
    globalThis.gc({ type: 'major', execution: 'sync', flavor: 'last-resort' })
    await sleep(1000)
    return treeMb()
  }

  const [early, late] = [await megabytesAfter(SETTLED_AFTER), await megabytesAfter(RUNS)]
  const growth = late / early - 1
  console.log(
    `${runtime}: ${wrong.length} wrong of ${RUNS}; ${early.toFixed(0)} MB after ${SETTLED_AFTER} runs, ${late.toFixed(0)} MB at the end (${(growth * 100).toFixed(0)}%)`,
    ...wrong.slice(0, 1),
  )
  return !wrong.length && growth <= MAX_GROWTH
}

for (const runtime of ENGINES.filter((engine) => engine === (process.argv[2] ?? engine))) {
  if (!(await soak(runtime))) process.exitCode = 1
}
