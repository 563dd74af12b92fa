// Real MCP clients time out, cancel, drop and retry against two replicas of the gateway, which get SIGKILL and SIGTERM
// while their servers die and PostgreSQL restarts. A ledger outside them all counts the writes.
// Build first, then: node bench/faults-gateway.ts [--faults 2000] [--seed 1] [--minutes 15] [--store sqlite|postgres]
// `--faults` and `--minutes` hold for each store. The seed fixes the programs. Where a fault lands also depends on timing.
import { parseArgs } from 'node:util'
import { startPostgres } from '../packages/session-postgres/tests/postgres-server.ts'
import { judge, violations } from './faults/gateway/record.ts'
import { type Outcome, Trial } from './faults/gateway/trial.ts'

const { values } = parseArgs({
  options: {
    faults: { type: 'string', default: '2000' },
    seed: { type: 'string', default: '1' },
    minutes: { type: 'string', default: '15' },
    store: { type: 'string', multiple: true, default: ['sqlite', 'postgres'] },
  },
})
const [faults, seed, maxMs] = [Number(values.faults), Number(values.seed), Number(values.minutes) * 60_000]
const isKnown = values.store.every((name) => ['sqlite', 'postgres'].includes(name))
if (!(faults > 0 && maxMs > 0) || !Number.isInteger(seed) || !isKnown) {
  console.error('Usage: node bench/faults-gateway.ts [--faults N] [--seed N] [--minutes N] [--store sqlite|postgres]')
  process.exit(2)
}

const options = { faults, seed, maxMs, clients: 12 }
const outcomes: Record<string, Outcome> = {}
await Promise.all(
  values.store.map(async (name) => {
    const postgres = name === 'postgres' ? await startPostgres() : undefined
    try {
      const store = (await postgres?.createDatabase()) ?? name
      outcomes[name] = await new Trial({ ...options, store, restartStore: postgres?.crash }).run()
      console.error(name, JSON.stringify({ ...outcomes[name], jobs: undefined }))
    } finally {
      await postgres?.stop()
    }
  }),
)
const total = ({ hits }: Outcome): number => Object.values(hits).reduce((sum, count) => sum + count, 0)
const unsound = Object.values(outcomes).flatMap(({ jobs }) => jobs.filter((job) => violations(judge(job))))
const isComplete = Object.values(outcomes).every((outcome) => total(outcome) >= faults)
for (const job of unsound) console.error(JSON.stringify({ ...job, flagged: [...job.flagged] }))

// Controls: with a rule broken on purpose, the same check must fail.
const control = { ...options, store: 'sqlite', faults: 500, clients: 4 }
const forgets = await new Trial({ ...control, sabotage: 'forget-lost' }).run()
const assumes = await new Trial({ ...control, sabotage: 'assume-done' }).run()
const canFail = forgets.verdict.repeated > 0 && assumes.verdict.lostUnflagged > 0

const table: Record<string, Record<string, number>> = {}
for (const [name, outcome] of Object.entries({ ...outcomes, 'forget lost': forgets, 'assume done': assumes })) {
  const hits = Object.entries(outcome.hits).map(([kind, count]) => [`calls hit: ${kind}`, count] as const)
  const disasters = Object.entries(outcome.disasters).map(([kind, count]) => [`times: ${kind}`, count] as const)
  const rows = [
    ['faults', total(outcome)] as const,
    ['after a write', outcome.afterWrite] as const,
    ...hits,
    ...disasters,
    ...Object.entries(outcome.verdict),
  ]
  for (const [row, count] of rows) (table[row] ??= {})[name] = count
}
console.table(table)
if (unsound.length) console.log('FAILED: see the table, and the programs on standard error.')
else console.log('Outside the two windows no write was repeated, and none was lost without a flag.')
if (!isComplete) console.log('FAILED: the time was up before that many faults had hit. Raise --minutes.')
if (!canFail) console.log('FAILED: a control passed, so the check proves nothing.')
process.exitCode = !unsound.length && isComplete && canFail ? 0 : 1
