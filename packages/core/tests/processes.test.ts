import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { spawnOwned } from '../src/index.ts'
import { sweepOrphans } from '../src/internal.ts'

const SERVER = join(import.meta.dirname, '../../../node_modules/@modelcontextprotocol/server-memory/dist/index.js')
/** The real server, made to ignore SIGTERM and the end of its input. */
const STUBBORN = [
  process.execPath,
  '--import',
  'data:text/javascript,process.on("SIGTERM",()=>{});setInterval(()=>{},1e3)',
  SERVER,
]
const withChild = (server) => ['sh', '-c', 'sleep 120 >/dev/null & exec "$@"', 'sh', ...server]

let home
const records = () => readdirSync(join(home, 'processes'))

beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'sluice-processes-'))
  vi.stubEnv('HOME', home)
  vi.stubEnv('SLUICE_HOME', home)
  return () => {
    vi.unstubAllEnvs()
    rmSync(home, { recursive: true, force: true })
  }
})

/** The ids in a group. A zombie counts as gone: in a container, nobody may be there to reap it. */
function living(group) {
  const { stdout } = spawnSync('ps', ['-A', '-o', 'pid=,pgid=,stat='], { encoding: 'utf8' })
  const rows = stdout.split('\n').map((row) => row.trim().split(/\s+/))
  return rows.filter(([, pgid, state]) => Number(pgid) === group && state[0] !== 'Z').map(([pid]) => Number(pid))
}

function endAfterTest(group) {
  onTestFinished(() => void (living(group).length && process.kill(-group, 'SIGKILL')))
  return group
}

async function startHost(server) {
  const host = spawn(process.execPath, [join(import.meta.dirname, 'fixtures/process-host.ts'), ...server])
  onTestFinished(() => void host.kill('SIGKILL'))
  const group = endAfterTest(Number(await once(host.stdout, 'data')))
  return { group, crash: () => host.kill('SIGKILL') && once(host, 'exit') }
}

/** Changes one field of the only record: realm, host id, host start, id, start, token. */
function alterRecord(changes) {
  const [name] = records()
  renameSync(join(home, 'processes', name), join(home, 'processes', Object.assign(name.split('-'), changes).join('-')))
}

test("a sweep ends a dead Sluice's server and its child, and spares a live Sluice's and the user's own", async () => {
  const [dead, live] = await Promise.all([startHost(withChild(STUBBORN)), startHost(withChild(STUBBORN))])
  const own = endAfterTest(spawn(STUBBORN[0], STUBBORN.slice(1), { detached: true, stdio: 'ignore' }).pid)
  const spared = living(live.group)
  expect(await sweepOrphans()).toBe(0)
  await dead.crash()
  expect([living(dead.group).length, spared.length]).toEqual([2, 2])

  expect(await sweepOrphans()).toBe(1)
  expect([living(dead.group), living(live.group), living(own)]).toEqual([[], spared, [own]])
  expect(records()).toHaveLength(1)
})

test('a sweep ends the child of a server that left when its input closed', async () => {
  const { group, crash } = await startHost(withChild([process.execPath, SERVER]))
  await crash()
  await expect.poll(() => living(group), { timeout: 20_000 }).not.toContain(group)
  expect(living(group)).toHaveLength(1)
  expect(await sweepOrphans()).toBe(1)
  expect(living(group)).toEqual([])
})

test.each([
  ['an id that now belongs to another process', { 4: '1', 5: 'other' }],
  ['a record from another boot or container', { 0: 'other' }],
])('a sweep signals nothing for %s', async (_, changes) => {
  const { group, crash } = await startHost(STUBBORN)
  await crash()
  alterRecord(changes)
  expect(await sweepOrphans()).toBe(0)
  expect(living(group)).toEqual([group])
})

test("a host's id that now belongs to another process does not shield its orphans", async () => {
  const { group, crash } = await startHost(STUBBORN)
  await crash()
  alterRecord({ 1: process.pid, 2: '1' })
  expect(await sweepOrphans()).toBe(1)
  expect(living(group)).toEqual([])
})

test('ending a process ends a child that cleared its environment and outlived it, and drops the record', async () => {
  const { child, end } = spawnOwned('sh', ['-c', 'env -i sleep 120 & read line'], {
    stdio: ['pipe', 'ignore', 'ignore'],
  })
  await expect.poll(() => living(endAfterTest(child.pid))).toHaveLength(2)
  expect(records()).toHaveLength(1)
  await end()
  expect([living(child.pid), records()]).toEqual([[], []])
})

test('a process that ends by itself leaves no record', async () => {
  await once(spawnOwned('true', []).child, 'exit')
  expect(records()).toEqual([])
})

test('a state folder that cannot be written stops neither a launch nor a sweep', async () => {
  writeFileSync(join(home, 'processes'), '')
  const { child, kill } = spawnOwned('sleep', ['120'])
  expect(living(child.pid)).toEqual([child.pid])
  expect(await sweepOrphans()).toBe(0)
  await kill()
  expect(child.signalCode).toBe('SIGKILL')
})
