import { execFileSync } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'
import { inspect } from 'node:util'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { dataOf, eventually, mount, startChild } from '../../session/tests/fixtures/harness.ts'
import { sharedStoreSuite } from '../../session/tests/shared-store-suite.ts'
import { storeSuite } from '../../session/tests/store-suite.ts'
import { PostgresStore } from '../src/index.ts'
import { flakyLink } from './fixtures/flaky-link.ts'
import { query, skipPostgres, startPostgres } from './postgres-server.ts'

const REPLICA = `${import.meta.dirname}/fixtures/replica.ts`
const failure = (text) => ({ code: 'STORE_FAILED', message: expect.stringContaining(text) })
const replica = async (url, options) => (await mount(new PostgresStore(url, options))).sessions

test('does not load pg until a store is used', () => {
  const code = `
    const { PostgresStore } = await import(${JSON.stringify(import.meta.resolve('../src/index.ts'))})
    await new PostgresStore('postgres://localhost/unused').close()
    console.log(Object.keys(require.cache).filter((file) => file.includes('/pg/')).length)`
  const args = ['--conditions=sluice-source', '-e', `(async () => { ${code} })()`]
  expect(execFileSync(process.execPath, args, { encoding: 'utf8' })).toBe('0\n')
})

test.each(['postgres://me:12/hunter2@db/x', 'postgres://me:hunter2#1@db/x', 'postgres://me:1?hunter2@db', 'hunter2'])(
  'refuses the malformed URL %s without repeating it',
  (url) => {
    expect(() => new PostgresStore(url)).toThrow(/^(?!.*hunter2).*Percent-encode/)
  },
)

describe.skipIf(skipPostgres)('PostgreSQL', () => {
  let server
  beforeAll(async () => {
    server = await startPostgres()
  })
  afterAll(() => server?.stop())

  const newPlace = async () => {
    const url = await server.createDatabase()
    return { newStore: () => new PostgresStore(url), childArgs: [REPLICA, url] }
  }
  storeSuite(newPlace)
  sharedStoreSuite(newPlace)

  test('a store of version 1 keeps its sessions, and gains records', async () => {
    const url = await server.createDatabase()
    const session = (await replica(url)).create('old')
    session.append('note', 1)
    await session.close()
    await query(
      url,
      'DROP TABLE sluice_records; ALTER TABLE sluice_sessions DROP user_id; UPDATE sluice_version SET version = 1',
    )
    const sessions = await replica(url)
    await sessions.records.put('a', 1)
    expect((await sessions.read('old')).events).toEqual(session.snapshotEvents())
    expect(await sessions.records.list('')).toEqual([{ key: 'a', value: 1 }])
  })

  test('a batch whose commit went unanswered is stored once', async () => {
    const link = await flakyLink(await server.createDatabase())
    const sessions = await replica(link.url)
    await sessions.list()
    const session = sessions.create('s')
    for (const step of [1, 2]) {
      session.append('note', step)
      link.losesNextCommitAnswer = true
      await expect(session.flush()).rejects.toMatchObject(failure('cannot be reached'))
      session.append('note', -step)
      await session.flush()
    }
    link.losesNextCommitAnswer = true
    await expect(session.close()).rejects.toMatchObject(failure('cannot be reached'))
    await session.close()
    expect(dataOf(await sessions.open('s'))).toEqual([1, -1, 2, -2])
  })

  test('an open whose commit went unanswered leaves the session free', async () => {
    const url = await server.createDatabase()
    const link = await flakyLink(url)
    const [unlucky, other] = [await replica(link.url), await replica(url)]
    await unlucky.create('s').close()
    link.losesNextCommitAnswer = true
    await expect(unlucky.open('s')).rejects.toMatchObject({ code: 'STORE_FAILED' })
    expect((await eventually(() => other.open('s'))).header.id).toBe('s')
  })

  test('a replica that is cut off in a transaction loses its hold, and cannot write when it is back', async () => {
    const url = await server.createDatabase()
    const link = await flakyLink(url)
    const [cutOff, other] = [await replica(link.url, { leaseMs: 1500 }), await replica(url)]
    const session = cutOff.create('s')
    session.append('note', 'before')
    await session.flush()
    link.goesSilentAtNextCommit = true
    session.append('note', 'cut')
    await expect(session.flush()).rejects.toMatchObject(failure('cannot be reached'))
    const taken = await eventually(() => other.open('s'))
    taken.append('note', 'taken')
    await taken.flush()
    link.isSilent = false
    await eventually(() => expect(session.flush()).rejects.toMatchObject({ code: 'SESSION_LOST' }))
    expect(dataOf(await other.read('s'))).toEqual(['before', 'taken'])
  })

  test('an idle replica keeps its hold past the lease, and a suspended one does not', async () => {
    const url = await server.createDatabase()
    const [child, sessions] = [await startChild([REPLICA, url, '1500']), await replica(url)]
    await child.ask('create', 's')
    await child.ask('flush')
    await sleep(2000)
    await expect(sessions.open('s')).rejects.toMatchObject({ code: 'SESSION_HELD' })
    child.process.kill('SIGSTOP')
    await eventually(() => sessions.open('s'))
    child.process.kill('SIGCONT')
    await expect(child.ask('flush')).rejects.toMatchObject({ code: 'SESSION_LOST' })
  })

  test('a holder carries on after the server has crashed, and no error shows the password', async () => {
    const url = await server.createDatabase()
    const [sessions, other] = [await replica(url), await replica(url)]
    const session = sessions.create('s')
    session.append('note', 1)
    await session.flush()
    await server.crash(async () => {
      session.append('note', 2)
      const error = await session.flush().catch((error) => error)
      expect(error).toMatchObject(failure('cannot be reached'))
      expect(inspect(error, { depth: 9 })).not.toContain(new URL(url).password)
      await expect(other.list()).rejects.toMatchObject(failure('PostgreSQL is running'))
    })
    session.append('note', 3)
    await session.flush()
    expect(dataOf(await other.read('s'))).toEqual([1, 2, 3])
    await expect(other.open('s')).rejects.toMatchObject({ code: 'SESSION_HELD' })
  })

  test('names a wrong password, a missing database and a read-only one', async () => {
    const url = await server.createDatabase()
    const wrong = Object.assign(new URL(url), { password: 'hunter2' }).href
    const error = await (await replica(wrong)).list().catch((error) => error)
    expect(error).toMatchObject(failure('refused the login'))
    expect(inspect(error, { depth: 9 })).not.toContain('hunter2')
    await expect((await replica(`${url}_x`)).list()).rejects.toMatchObject(failure('Create the database'))
    await query(url, `ALTER DATABASE ${new URL(url).pathname.slice(1)} SET default_transaction_read_only = on`)
    await expect((await replica(url)).create('s').flush()).rejects.toMatchObject(failure('is read-only'))
  })

  test('refuses a newer version, also one that arrives while it runs', async () => {
    const url = await server.createDatabase()
    const session = (await replica(url)).create('s')
    await session.flush()
    await query(url, 'UPDATE sluice_version SET version = 99')
    session.append('note', 1)
    await expect(session.flush()).rejects.toMatchObject(failure('newer Sluice'))
    await expect((await replica(url)).list()).rejects.toMatchObject(failure('newer Sluice'))
    expect(await query(url, 'SELECT version, event_count FROM sluice_version, sluice_sessions')).toEqual([
      { version: 99, event_count: 0 },
    ])
  })
})
