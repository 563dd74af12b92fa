import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { Host } from '../../../bench/faults/host.ts'
import { Ledger } from '../../../bench/faults/ledger.ts'
import { injectFaults } from '../../../bench/faults/trials.ts'
import { skipPostgres, startPostgres } from '../../session-postgres/tests/postgres-server.ts'
import { statuses, world } from './durable-harness.ts'

/** `bench/faults.ts` makes 200. */
const KILLS = 4
const SOUND = { kills: KILLS, repeated: 0, lostUnflagged: 0, wrongResults: 0 }
const PATIENT = { timeout: 180_000 }

describe('hosts that are killed at random', PATIENT, () => {
  it('repeat no write and lose none unflagged, on SQLite', async () => {
    expect(await injectFaults({ store: 'sqlite', kills: KILLS, seed: 1 })).toMatchObject(SOUND)
  })

  it.each([
    ['no-flush', 'repeated'],
    ['assume-done', 'lostUnflagged'],
  ])('are caught if the journal is broken by %s', async (sabotage, count) => {
    expect((await injectFaults({ store: 'sqlite', kills: 100, seed: 1, sabotage }))[count]).toBeGreaterThan(0)
  })
})

describe.skipIf(skipPostgres)('replicas on PostgreSQL', PATIENT, () => {
  let postgres
  beforeAll(async () => void (postgres = await startPostgres()))
  afterAll(() => postgres.stop())

  async function twoReplicas() {
    const ledger = new Ledger()
    const options = { store: await postgres.createDatabase(), ledgerUrl: await ledger.listen() }
    const hosts = [0, 1].map(() => new Host({ ...options, home: world().home }))
    onTestFinished(() => Promise.all(hosts.map((host) => host.kill())).then(() => ledger.close()))
    await Promise.all(hosts.map((host) => host.ready))
    const counts = () => Object.fromEntries([...ledger.writes].map(([key, done]) => [key, done.length]))
    return { ledger, hosts, counts }
  }
  const program = (first) => `
    await tools.ledger.${first}({ key: 'a' })
    await Promise.all([tools.ledger.read({ key: 'r' }), tools.ledger.write({ key: 'b' }), tools.ledger.write({ key: 'c' })])`

  it('repeat no write and lose none unflagged when they are killed at random', async () => {
    expect(await injectFaults({ store: await postgres.createDatabase(), kills: KILLS, seed: 2 })).toMatchObject(SOUND)
  })

  it('race to resume one run, and each write happens once', async () => {
    const { ledger, hosts, counts } = await twoReplicas()
    for (let round = 0; round < 4; round++) {
      ledger.writes.clear()
      const { runId } = await hosts[round % 2].run(program('guarded'))
      await hosts[1 - (round % 2)].approve(runId)
      const results = hosts.map((host) => host.resume(runId))
      // The winner's first write waits for the loser's answer, so the two do overlap.
      ledger.onMoment = () => Promise.race(results).then(() => undefined)
      const endings = (await Promise.all(results)).map(({ status, error }) => error?.kind ?? status)
      expect(endings.sort()).toEqual(['held', 'ok'])
      expect(counts()).toEqual({ a: 1, b: 1, c: 1 })
    }
  })

  it('take over a run whose replica was killed in the middle of a write', async () => {
    const { ledger, hosts, counts } = await twoReplicas()
    const [doomed, heir] = hosts
    ledger.onMoment = (moment, key) => (moment === 'after write' && key === 'b' ? doomed.kill() : undefined)
    expect(await doomed.run(program('write'))).toBeUndefined()

    await expect.poll(() => heir.newestRun(), { timeout: 20_000 }).toMatchObject({ status: 'interrupted' })
    const { runId } = await heir.newestRun()
    expect(await heir.resume(runId)).toMatchObject({ pending: [{ kind: 'in-doubt', arguments: { key: 'b' } }] })
    const result = await heir.resume(runId, { inDoubt: 'skip' })
    expect(statuses(result)).toEqual(['ledger.write ok', 'ledger.read ok', 'ledger.write in-doubt', 'ledger.write ok'])
    expect(counts()).toEqual({ a: 1, b: 1, c: 1 })
  })
})
