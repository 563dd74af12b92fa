// Kills hosts with SIGKILL in the middle of runs, resumes the runs, and counts the writes at the server.
// Build first, then: node bench/faults.ts [--kills 200] [--seed 1] [--store sqlite|postgres]
// The seed fixes the programs and the choice of kill points. Where exactly a kill lands also depends on timing.
import { parseArgs } from 'node:util'
import { startPostgres } from '../packages/session-postgres/tests/postgres-server.ts'
import { injectFaults, type Tally, violations } from './faults/trials.ts'

const { values } = parseArgs({
  options: {
    kills: { type: 'string', default: '200' },
    seed: { type: 'string', default: '1' },
    store: { type: 'string', multiple: true, default: ['sqlite', 'postgres'] },
  },
})
const [kills, seed] = [Number(values.kills), Number(values.seed)]
if (!(kills > 0) || !Number.isInteger(seed) || values.store.some((name) => !['sqlite', 'postgres'].includes(name))) {
  console.error('Usage: node bench/faults.ts [--kills N] [--seed N] [--store sqlite|postgres]')
  process.exit(2)
}

const rows: Record<string, Tally> = {}
for (const name of values.store) {
  const postgres = name === 'postgres' ? await startPostgres() : undefined
  try {
    console.error(`Killing ${kills} hosts on ${name}…`)
    rows[name] = await injectFaults({ store: (await postgres?.createDatabase()) ?? name, kills, seed })
    console.error(JSON.stringify(rows[name]))
  } finally {
    await postgres?.stop()
  }
}
const isSound = Object.values(rows).every((tally) => !violations(tally))

// Controls: with a rule of the journal broken on purpose, the same check must fail.
const noFlush = await injectFaults({ store: 'sqlite', kills: 200, seed, sabotage: 'no-flush' })
const assumeDone = await injectFaults({ store: 'sqlite', kills: 200, seed, sabotage: 'assume-done' })
const canFail = noFlush.repeated > 0 && assumeDone.lostUnflagged > 0

console.table({ ...rows, 'control: no flush': noFlush, 'control: assume done': assumeDone })
console.log(isSound ? 'No write was repeated, and none was lost without a flag.' : 'FAILED: see the table.')
if (!canFail) console.log('FAILED: a control passed, so the check proves nothing.')
process.exitCode = isSound && canFail ? 0 : 1
