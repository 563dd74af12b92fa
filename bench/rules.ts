// What 100 rules with `when` add to 1,000 reads in a row. Build first, then: node bench/rules.ts [ROUNDS]
import { createSluice, defineTool } from '../packages/sluice/dist/index.js'
import { median, timed } from './measure.ts'

const WARM_UP = 5
const ROUNDS = Number(process.argv[2] ?? 41)
const MAX_RATIO = 1.1
const READS = `let sum = 0
  for (let n = 0; n < 1000; n++) sum += (await tools.files.read({ n, path: 'docs/guide/' + n + '.md' })).n
  return sum`

/** None holds for these reads, so each that is on their tool must be evaluated for every call. */
const CONDITIONS = [
  (n: number): string => `args.n > ${1000 + n}`,
  (n: number): string => `within(args.path, "private/${n}")`,
  (n: number): string => `args.path.endsWith(".key${n}")`,
  (n: number): string => `args.path.matches("^secret${n}/.*[.]pem$")`,
  (n: number): string => `"group${n}" in user.groups`,
  (n: number): string => `count("files.*") > ${1000 + n}`,
  (n: number): string => `seen("web${n}.*")`,
]

function hundredRules(toolOf: (n: number) => string): Record<string, { tool: string; when: string }[]> {
  const rules = Array.from({ length: 100 }, (_, n) => ({ tool: toolOf(n), when: CONDITIONS[n % CONDITIONS.length](n) }))
  return { ask: rules.slice(0, 50), deny: rules.slice(50) }
}

const POLICIES = {
  'no rules': {},
  'no rules again, to show the noise': {},
  '100 rules on other tools': hundredRules((n) => `server${n}.*`),
  '100 rules, 10 on the tool that is read': hundredRules((n) => (n % 10 ? `server${n}.*` : 'files.read')),
  '100 rules, all on the tool that is read': hundredRules(() => 'files.read'),
}

const parameters = { type: 'object' }
const tools = [defineTool({ name: 'files.read', description: '', parameters, readOnly: true, execute: (args) => args })]
await using stack = new AsyncDisposableStack()
const sides = await Promise.all(
  Object.entries(POLICIES).map(async ([name, policy]) => {
    return { name, sluice: stack.use(await createSluice({ tools, policy })), cpu: [] as number[], wall: [] as number[] }
  }),
)

for (let round = 0; round < WARM_UP + ROUNDS; round++) {
  const first = round % sides.length
  for (const { name, sluice, cpu, wall } of [...sides.slice(first), ...sides.slice(0, first)]) {
    const before = process.cpuUsage()
    const ms = await timed(async () => {
      const result = await sluice.run(READS)
      if (result.value !== 499_500)
        throw new Error(`With ${name}, the reads did not all run: ${JSON.stringify(result.error)}`)
    })
    const { user, system } = process.cpuUsage(before)
    if (round < WARM_UP) continue
    cpu.push((user + system) / 1000)
    wall.push(ms)
  }
}

const rounded = (value: number): number => Number(value.toFixed(2))
/** Within each round, since the machine's load drifts. */
const ratio = (times: number[], base: number[]): number => rounded(median(times.map((ms, round) => ms / base[round])))
const rows = sides.map(({ name, cpu, wall }) => ({
  name,
  'CPU (ms)': rounded(median(cpu)),
  'CPU ratio': ratio(cpu, sides[0].cpu),
  'time (ms)': rounded(median(wall)),
  'time ratio': ratio(wall, sides[0].wall),
}))
console.table(Object.fromEntries(rows.map(({ name, ...figures }) => [name, figures])))
const misses = rows.filter((row) => row['CPU ratio'] >= MAX_RATIO)
for (const { name } of misses) console.log(`MISSED: the CPU ratio of ${name} is not below ${MAX_RATIO}.`)
process.exitCode = misses.length ? 1 : 0
