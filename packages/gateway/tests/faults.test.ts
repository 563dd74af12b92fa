import { describe, expect, onTestFinished, test } from 'vitest'
import { judge, newVerdict } from '../../../bench/faults/gateway/record.ts'
import { Trial } from '../../../bench/faults/gateway/trial.ts'
import { skipPostgres, startPostgres } from '../../session-postgres/tests/postgres-server.ts'

/** `bench/faults-gateway.ts` makes thousands, and has the controls. */
const SHORT = { faults: 30, seed: 1, clients: 4, maxMs: 240_000 }
const SOUND = { repeated: 0, lostUnflagged: 0, unfinished: 0, unansweredAtSigterm: 0 }

describe('clients that give up and retry, while replicas and servers die', { timeout: 300_000 }, () => {
  test('repeat no write and lose none unflagged, on SQLite', async () => {
    const { verdict, disasters } = await new Trial({ ...SHORT, store: 'sqlite' }).run()
    expect(verdict).toMatchObject(SOUND)
    expect(Object.keys(disasters).sort()).toEqual(['SIGKILL', 'SIGTERM', 'server died'])
  })

  test.skipIf(skipPostgres)('nor on a PostgreSQL that restarts', async () => {
    const postgres = await startPostgres()
    onTestFinished(() => postgres.stop())
    const store = await postgres.createDatabase()
    const { verdict, disasters } = await new Trial({ ...SHORT, store, restartStore: postgres.crash }).run()
    expect(verdict).toMatchObject(SOUND)
    expect(disasters).toHaveProperty(['PostgreSQL restarted'])
  })
})

const TWO_RUNS = ['a', 'b']

test.each([
  ['a replica that knew', { givenUp: 50 }, TWO_RUNS, { repeated: 1 }],
  ['an answer after the news', { givenUp: 50, answered: 60 }, TWO_RUNS, { repeated: 1 }],
  ['an early answer', { putOff: 50 }, TWO_RUNS, { repeated: 1 }],
  ['news within the grace', { givenUp: 900 }, TWO_RUNS, { repeated: 1 }],
  ['one run that writes twice', { answered: 50 }, ['b', 'b'], { repeated: 1 }],
  ['a third run', { answered: 50 }, ['c', 'a', 'b'], { crossed: 1, repeatedInWindow: 1, repeated: 1 }],
  ['a write that only another run made', { givenUp: 50 }, ['a'], { lostUnflagged: 1 }],
  ['an answer before the news', { answered: 50 }, TWO_RUNS, { crossed: 1, repeatedInWindow: 1 }],
  ['news after the grace', { givenUp: 1200 }, TWO_RUNS, { overtaken: 1, repeatedInWindow: 1 }],
])('the verdict on %s', (_, seen, tokens, expected) => {
  const calls = [
    { tool: 'run_code', seen: { arrived: 1, ...seen }, gaveUp: 'cancel' },
    { tool: 'run_code', seen: { arrived: 100 }, text: 'finished b' },
  ]
  const entries = tokens.map((token, index) => ({ entry: `job/0/${token}`, at: 10 + 2000 * index }))
  const verdict = judge({ name: 'job', writes: 1, calls, entries, flagged: new Set(), end: { token: 'b' } })
  expect(verdict).toEqual({ ...newVerdict(), programs: 1, writes: tokens.length, ...expected })
})
