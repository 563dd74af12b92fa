// Ten times the calls, or ten times the data, may cost at most twelve times the time.
//   node bench/scaling.ts
import { createSluice, defineTool } from '../packages/sluice/dist/index.js'
import { ENGINES, median, timed } from './measure.ts'

const ROUNDS = 9
const MAX_RATIO = 12

const ROWS = Array.from({ length: 50_000 }, (_, id) => ({ id, name: `customer-${id}`, note: 'lorem ipsum '.repeat(5) }))
const read = { description: '', parameters: { type: 'object' }, readOnly: true }
const tools = [
  defineTool({ ...read, name: 'echo', execute: (args) => args }),
  defineTool({ ...read, name: 'rows', execute: ({ count }) => ROWS.slice(0, Number(count)) }),
]

/** The small size, and a program that returns its size. */
const CASES: Record<string, [number, (size: number) => string]> = {
  'calls in a row': [1000, (n) => `let i = 0; while (i < ${n}) await tools.echo({ i: i++ }); return i`],
  'parallel calls': [
    1000,
    (n) => `return (await Promise.all(Array.from({ length: ${n} }, (_, i) => tools.echo({ i })))).length`,
  ],
  'rows of a result': [5000, (n) => `return (await tools.rows({ count: ${n} })).length`],
  'bytes both ways': [500_000, (n) => `return (await tools.echo({ text: "x".repeat(${n}) })).text.length`],
}

const table: Record<string, { 'small, ms': number; 'ten times, ms': number; ratio: number }> = {}
for (const runtime of ENGINES) {
  for (const [name, [size, program]] of Object.entries(CASES)) {
    await using sluice = await createSluice({ runtime, tools })
    const time = (n: number): Promise<number> =>
      timed(async () => {
        const { value, error } = await sluice.run(program(n))
        if (value !== n) throw new Error(`${name} on ${runtime} went wrong: ${error?.message}`)
      })
    const times: [number[], number[]] = [[], []]
    await time(size * 10)
    for (let round = 0; round < ROUNDS; round++) {
      // Not counted: it would pay for the reset, or the new engine, that the large run leaves behind.
      await time(size)
      times[0].push(await time(size))
      times[1].push(await time(size * 10))
    }
    const [small, large] = times.map(median) as [number, number]
    const round = (value: number): number => Number(value.toPrecision(3))
    table[`${runtime}: ${name}`] = {
      'small, ms': round(small),
      'ten times, ms': round(large),
      ratio: round(large / small),
    }
    if (large / small > MAX_RATIO) process.exitCode = 1
  }
}
console.table(table)
