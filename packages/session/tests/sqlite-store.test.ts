import { spawnSync } from 'node:child_process'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, onTestFinished, test } from 'vitest'
import { SqliteStore } from '../src/index.ts'
import { dataOf, mount, startChild } from './fixtures/harness.ts'
import { sharedStoreSuite } from './shared-store-suite.ts'
import { storeSuite } from './store-suite.ts'

const CHILD = `${import.meta.dirname}/fixtures/sqlite-child.ts`
const failure = (text) => ({ code: 'STORE_FAILED', message: expect.stringContaining(text) })
const sessionsIn = async (file) => (await mount(new SqliteStore(file))).sessions

function newFile() {
  const folder = fs.mkdtempSync(join(tmpdir(), 'sluice-store-'))
  onTestFinished(() => fs.rmSync(folder, { recursive: true }))
  return join(folder, 'state', 'sessions.db')
}

function newPlace() {
  const file = newFile()
  return { newStore: () => new SqliteStore(file), childArgs: [CHILD, file] }
}

/** A closed store with the session `s`. */
async function filledFile() {
  const file = newFile()
  const { sessions, dispose } = await mount(new SqliteStore(file))
  sessions.create('s').append('note', 'precious')
  await dispose()
  return file
}

function exec(file, sql) {
  const database = new DatabaseSync(file)
  database.exec(sql)
  database.close()
}

storeSuite(newPlace)
sharedStoreSuite(newPlace)

test('a large batch lets others in between its chunks, and they see none of it until it is whole', async () => {
  const sessions = await sessionsIn(await filledFile())
  const store = new SqliteStore(newFile())
  onTestFinished(() => store.close())
  const session = await sessions.open('s')
  for (let count = 0; count < 3; count++) session.append('note', 'x'.repeat(1 << 20))
  const hold = store.create(session.header)
  const write = (events, firstSeq) =>
    hold.write({ firstSeq, events, status: `at ${firstSeq}`, updatedAt: 1, isLast: false })
  const [first, ...large] = session.snapshotEvents()
  await write([first], 0)

  const seen = new Set()
  const look = async () => store.read('s').then(({ events, summary }) => seen.add(`${events.length} ${summary.status}`))
  const looking = setImmediate(look)
  onTestFinished(() => clearImmediate(looking))
  await write(large, 1)
  await look()
  expect([...seen]).toEqual(['1 at 0', '4 at 1'])
})

test('touches nothing until it is used', async () => {
  const file = newFile()
  await (await mount(new SqliteStore(file))).dispose()
  expect(fs.existsSync(dirname(file))).toBe(false)
})

test('only the owner can read what it creates', async () => {
  const file = newFile()
  await (await sessionsIn(file)).create('s').flush()
  const paths = ['.', ...fs.readdirSync(dirname(file), { recursive: true })]
  expect(paths.map((path) => fs.statSync(join(dirname(file), path)).mode & 0o077)).toEqual([0, 0, 0, 0, 0, 0])
})

test('a suspended holder keeps its session, and a dead one loses it at once and is swept', async () => {
  const file = newFile()
  const child = await startChild([CHILD, file])
  await child.ask('create', 's')
  await child.ask('flush')
  child.process.kill('SIGSTOP')
  fs.symlinkSync(file, `${file}.link`)
  const sessions = await sessionsIn(`${file}.link`)
  await expect(sessions.open('s')).rejects.toMatchObject({ code: 'SESSION_HELD' })
  await child.kill()
  await sessions.open('s')
  expect(fs.readdirSync(`${file}-holders`)).toHaveLength(1)
})

test('a holder that was taken for dead cannot write, even after the session is released', async () => {
  const file = newFile()
  const session = (await sessionsIn(file)).create('s')
  await session.flush()
  fs.rmSync(`${file}-holders`, { recursive: true })
  const other = await sessionsIn(file)
  await (await other.open('s')).close()
  await expect(session.flush()).rejects.toMatchObject({ code: 'SESSION_LOST' })
  session.append('note', 1)
  await expect(session.close()).rejects.toMatchObject({ code: 'SESSION_LOST' })
  expect(dataOf(await other.read('s'))).toEqual([])
})

test('waits for another writer without stopping the event loop', async () => {
  const file = await filledFile()
  const rival = new DatabaseSync(file)
  rival.exec('BEGIN IMMEDIATE')
  const opening = (await sessionsIn(file)).open('s')
  await sleep(50)
  rival.close()
  expect(dataOf(await opening)).toEqual(['precious'])
})

test('notices that its file was removed', async () => {
  const file = newFile()
  const session = (await sessionsIn(file)).create('s')
  await session.flush()
  fs.rmSync(dirname(file), { recursive: true })
  await expect(session.flush()).rejects.toMatchObject(failure('removed or replaced'))
  await expect(session.flush()).rejects.toMatchObject({ code: 'SESSION_LOST' })
})

const crashAfter = (file, sql) => {
  const code = `new (require('node:sqlite').DatabaseSync)(process.argv[1]).exec(process.argv[2]); process.kill(process.pid, 9)`
  spawnSync(process.execPath, ['-e', code, file, sql])
  expect(fs.statSync(`${file}-wal`).size).toBeGreaterThan(0)
}

test.each([
  ['a newer store', 'newer Sluice', (file) => exec(file, 'PRAGMA user_version = 99')],
  ['a newer store whose writer crashed', 'newer Sluice', (file) => crashAfter(file, 'PRAGMA user_version = 99')],
  ['text', 'not a Sluice store', (file) => fs.writeFileSync(file, 'Dear diary'.repeat(500))],
  ['one byte', 'not a Sluice store', (file) => fs.writeFileSync(file, '\n')],
  ['a store cut short', 'damaged', (file) => fs.truncateSync(file, 6000)],
  [
    "another program's database",
    'not a Sluice store',
    (file) => {
      fs.rmSync(file)
      exec(file, 'CREATE TABLE recipes (name)')
    },
  ],
])('refuses %s and leaves every byte', async (_, message, spoil) => {
  const file = await filledFile()
  spoil(file)
  const contents = () => [file, `${file}-wal`].map((path) => fs.existsSync(path) && fs.readFileSync(path, 'hex'))
  const before = contents()
  const { sessions, dispose } = await mount(new SqliteStore(file))
  await expect(sessions.list()).rejects.toMatchObject(failure(message))
  await expect(sessions.create('new').flush()).rejects.toMatchObject(failure(file))
  await dispose()
  expect(contents()).toEqual(before)
})

test('stops writing once a newer version has migrated the store', async () => {
  const file = newFile()
  const session = (await sessionsIn(file)).create('s')
  await session.flush()
  exec(file, 'PRAGMA user_version = 99')
  await expect(session.flush()).rejects.toMatchObject(failure('newer Sluice'))
})

test.each([`UPDATE chunks SET json = replace(json, 'precious', 'previous')`, 'DELETE FROM chunks'])(
  'never gives out a log that was spoiled by %s',
  async (sql) => {
    const file = await filledFile()
    exec(file, sql)
    const sessions = await sessionsIn(file)
    await expect(sessions.open('s')).rejects.toMatchObject(failure('session "s" is damaged'))
    expect(await sessions.prune({ olderThanMs: 0 })).toBe(1)
  },
)

test('a write that the system refuses fails the flush, and leaves a log without a gap', async () => {
  const file = newFile()
  const child = await startChild([CHILD, file], ['sh', '-c', 'ulimit -f 1000 && exec "$@"', 'sh'])
  await child.ask('create', 's')
  await child.ask('append', 1)
  await child.ask('flush')
  await child.ask('append', 'x'.repeat(2 << 20))
  await child.ask('append', 3)
  await expect(child.ask('flush')).rejects.toMatchObject(failure('Check that the disk has space'))
  expect(await child.finish()).toMatchObject({ exitCode: 0 })
  expect(dataOf(await (await sessionsIn(file)).open('s'))).toEqual([1])
})

const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'disk', tmpdir()]).status === 0

describe.skipIf(!canMount)('on a disk of its own, which takes user namespaces', () => {
  const childAfter = (script, file) =>
    startChild([CHILD, file], ['unshare', '-rm', 'sh', '-c', `${script} && exec "$@"`, dirname(file)])

  test('a full disk fails the flush, and nothing is lost or doubled once there is room', async () => {
    const file = await filledFile()
    const child = await childAfter('mount -t tmpfs -o size=2m disk "$0"', file)
    const ballast = `/proc/${child.process.pid}/root${dirname(file)}/ballast`
    fs.writeFileSync(ballast, Buffer.alloc(1500 << 10))
    await child.ask('create', 's')
    await child.ask('append', 1)
    await child.ask('flush')
    await child.ask('append', 'x'.repeat(600 << 10))
    await expect(child.ask('flush')).rejects.toMatchObject(failure('is on a full disk'))
    await child.ask('append', 3)
    fs.rmSync(ballast)
    await child.ask('close')
    await child.ask('open', 's')
    expect(await child.ask('countForever')).toBe(6)
  })

  test('a read-only disk fails the flush', async () => {
    const file = await filledFile()
    const child = await childAfter('mount --bind "$0" "$0" && mount -o remount,bind,ro "$0"', file)
    await child.ask('create', 'new')
    await expect(child.ask('flush')).rejects.toMatchObject(failure('may write the file and its folder'))
  })
})
