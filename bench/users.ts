// Many users share two replicas of the gateway on PostgreSQL. No run may be refused or cross to another user, and a user
// who floods both replicas may at most triple the others' 95th percentile.
// Build first, then: node bench/users.ts [--users 200] [--runs 10000] [--flood 200] [--seconds 30] [--rate 20]
import { type ChildProcess, fork, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { startPostgres } from '../packages/session-postgres/tests/postgres-server.ts'
import { createSluice } from '../packages/sluice/dist/index.js'
import { timed } from './measure.ts'
import { connect, type Run, tokenOf } from './users/client.ts'

const TARGET = 3
const FLOODS = {
  'programs that sleep': 'await new Promise((wake) => setTimeout(wake, 100_000))',
  'programs that spin': 'for (;;);',
  'short programs': 'return tools.whoami({})',
}

const defaults = { users: 200, runs: 10_000, flood: 200, seconds: 30, rate: 20 }
const { values } = parseArgs({
  options: Object.fromEntries(Object.keys(defaults).map((name) => [name, { type: 'string' }])),
})
const size = { ...defaults, ...Object.fromEntries(Object.entries(values).map(([name, text]) => [name, Number(text)])) }
if (!Object.values(size).every((value) => Number.isInteger(value) && value > 0) || size.users < 2) {
  console.error('Usage: node bench/users.ts [--users N] [--runs N] [--flood N] [--seconds N] [--rate N]')
  process.exit(2)
}

interface User {
  id: string
  /** A connection to each replica. */
  runs: Run[]
}

/** Each run, by a description that no other has. */
const sent = new Map<string, { user: string; outcome: 'ok' | 'refused' | 'failed' | 'crossed' }>()

/** Gives the time of one run. Its result must have its own mark, and the user that the tool saw. */
function send({ id, runs }: User, turn: number): Promise<number> {
  const mark = `run ${sent.size}`
  const record = sent.set(mark, { user: id, outcome: 'failed' }).get(mark) as { outcome: string }
  return timed(async () => {
    const run = runs[turn % runs.length] as Run
    const { text, isError } = await run(`return "${mark} of " + await tools.whoami({})`, mark).catch((error) => ({
      text: String(error),
      isError: true,
    }))
    if (!isError) record.outcome = text.replaceAll('"', '') === `${mark} of ${id}` ? 'ok' : 'crossed'
    else if (text.startsWith('The program did not run')) record.outcome = 'refused'
    else console.error(`${mark} failed: ${text}`)
  })
}

/** Every user sends their next run as soon as the last is answered, which keeps both replicas as busy as they can be. */
async function allAtOnce(users: User[], goesOn: (turn: number) => boolean): Promise<number[]> {
  const times: number[] = []
  await Promise.all(
    users.map(async (user, index) => {
      for (let turn = 0; goesOn(turn * users.length + index); turn++) times.push(await send(user, turn + (index >> 1)))
    }),
  )
  return times
}

/** Runs arrive at a fixed rate, however slowly they are answered. With little load, a flood shows the most. */
function steadily(users: User[]): Promise<number[]> {
  const arrive = (_: unknown, n: number): Promise<number> =>
    sleep((1000 * n) / size.rate).then(() =>
      send(users[n % users.length] as User, (n >> 1) + Math.floor(n / users.length)),
    )
  return Promise.all(Array.from({ length: size.seconds * size.rate }, arrive))
}

const LOADS = {
  'all at once': (users: User[]): Promise<number[]> => {
    const end = performance.now() + size.seconds * 1000
    return allAtOnce(users, () => performance.now() < end)
  },
  [`${size.rate} runs a second`]: steadily,
}

const p95 = (times: number[]): number => times.toSorted((a, b) => a - b)[Math.floor(times.length * 0.95)] as number

/** The flooder's runs that have a slot or wait for one, while nobody else sends any. */
async function runsAt(urls: string[]): Promise<number> {
  const headers = { authorization: 'Bearer scraper' }
  const pages = await Promise.all(urls.map(async (url) => (await fetch(new URL('/metrics', url), { headers })).text()))
  const counts = pages.join('\n').matchAll(/^sluice_runs_(?:active|queued) (\d+)$/gm)
  return counts.reduce((sum, [, count]) => sum + Number(count), 0)
}

const children = new Set<ChildProcess>()

async function stop(child: ChildProcess): Promise<void> {
  if (children.delete(child) && child.kill()) await once(child, 'exit')
}

async function startReplica(config: string, home: string): Promise<string> {
  const args = [
    join(import.meta.dirname, '../apps/cli/bin/sluice.js'),
    'serve',
    '--http',
    '0',
    '--json',
    '--config',
    config,
  ]
  const env = { ...process.env, SLUICE_HOME: home, SLUICE_METRICS_TOKEN: 'scraper' }
  const child = spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'inherit'] })
  children.add(child)
  const { url, error } = JSON.parse(await once(child.stdout, 'data').then(String))
  if (error) throw new Error(error.message)
  return url
}

/** The flood comes first, and the timing starts as soon as it has reached the replicas. */
async function during(code: string, urls: string[], load: () => Promise<number[]>): Promise<number[]> {
  const flooder = fork(join(import.meta.dirname, 'users/flood.ts'), [code, String(size.flood), ...urls])
  children.add(flooder)
  await once(flooder, 'message')
  while (!(await runsAt(urls))) await sleep(100)
  const times = await load()
  if (!(await runsAt(urls))) throw new Error('The flood ended too early.')
  await stop(flooder)
  while (await runsAt(urls)) await sleep(100)
  return times
}

/** Marks the runs that the store does not have under the user who sent them. */
async function checkStore(store: string): Promise<void> {
  await using sluice = await createSluice({ store })
  const stored = await sluice.ctx.runs.list({ limit: Number.MAX_SAFE_INTEGER })
  const byMark = Map.groupBy(stored, ({ description }) => description)
  for (const [mark, record] of sent) {
    const owners = byMark.get(mark)?.map(({ user }) => user)
    if (record.outcome === 'ok' && owners?.join() !== record.user) record.outcome = 'crossed'
  }
}

const folder = mkdtempSync(join(tmpdir(), 'sluice-users-'))
const postgres = await startPostgres()
try {
  const store = await postgres.createDatabase()
  const ids = Array.from({ length: size.users }, (_, index) => `user-${index}`)
  const auth = { users: Object.fromEntries([...ids, 'flooder'].map((id) => [id, { token: tokenOf(id) }])) }
  const config = join(folder, 'sluice.json')
  writeFileSync(config, JSON.stringify({ store, auth, plugins: [join(import.meta.dirname, 'users/whoami.ts')] }))
  const urls = await Promise.all(['a', 'b'].map((name) => startReplica(config, join(folder, name))))
  const users: User[] = []
  for (const [index, id] of ids.entries())
    users.push({ id, runs: await Promise.all(urls.map((url) => connect(url, id, index % 2 ? 'modern' : 'legacy'))) })

  let times: number[] = []
  const ms = await timed(async () => (times = await allAtOnce(users, (n) => n < size.runs)))
  console.log(
    `${size.users} users made ${times.length} runs in ${(ms / 1000).toFixed(1)} s. p95: ${p95(times).toFixed(0)} ms.`,
  )

  const table: Record<string, Record<string, string>> = {}
  let worst = 0
  for (const [load, apply] of Object.entries(LOADS)) {
    const quiet = p95(await apply(users))
    const describe = (ms: number): string => `${ms.toFixed(0)} ms, ${(ms / quiet).toFixed(1)}×`
    const whole: Record<string, string> = (table[load] = { 'no flood': `${quiet.toFixed(0)} ms` })
    // By then the flood's engines have started.
    const later: Record<string, string> = (table[`${load}, later half`] = {})
    for (const [flood, code] of Object.entries(FLOODS)) {
      const flooded = await during(code, urls, () => apply(users))
      worst = Math.max(worst, p95(flooded) / quiet)
      whole[flood] = describe(p95(flooded))
      later[flood] = describe(p95(flooded.slice(flooded.length >> 1)))
    }
  }
  console.table(table)

  // A control: one run is sent with another user's token, and the check of results must notice. Then that of the store.
  await send({ id: 'user-0', runs: (users[1] as User).runs }, 0)
  const [controlMark, control] = [...sent].at(-1) ?? []
  const isSeenInResult = control?.outcome === 'crossed'
  if (control) control.outcome = 'ok'
  await checkStore(store)
  const canFail = isSeenInResult && control?.outcome === 'crossed'
  sent.delete(controlMark as string)

  const { ok = [], refused = [], crossed = [], failed = [] } = Object.groupBy(sent.values(), ({ outcome }) => outcome)
  console.log(
    `Of ${sent.size} runs in all, ${refused.length} were refused, ${crossed.length} crossed and ${failed.length} failed.`,
  )
  if (worst > TARGET) console.log(`FAILED: a flood made the 95th percentile more than ${TARGET} times as long.`)
  if (!canFail) console.log('FAILED: the control passed, so the check proves nothing.')
  process.exitCode = ok.length === sent.size && worst <= TARGET && canFail ? 0 : 1
} finally {
  await Promise.all([...children].map(stop))
  await postgres.stop()
  rmSync(folder, { recursive: true })
}
// The clients would try to reconnect.
process.exit()
