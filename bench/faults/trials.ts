import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { RunResult } from '../../packages/sluice/dist/index.js'
import { Host, type HostOptions } from './host.ts'
import { Ledger } from './ledger.ts'
import { createProgram, type Program, seeded } from './programs.ts'

export interface FaultOptions extends Pick<HostOptions, 'store' | 'sabotage'> {
  kills: number
  seed: number
}

const newTally = () => ({
  kills: 0,
  killedResumes: 0,
  runs: 0,
  writes: 0,
  /** Flagged, and found to have happened. */
  doubtsLanded: 0,
  /** Flagged, and found not to have. */
  doubtsLost: 0,
  /** The three that must be 0. */
  repeated: 0,
  lostUnflagged: 0,
  wrongResults: 0,
})
export type Tally = ReturnType<typeof newTally>

export const violations = (tally: Tally): number => tally.repeated + tally.lostUnflagged + tally.wrongResults

/** Runs programs to their end while killing their hosts. A sabotaged series stops once a write has gone wrong. */
export async function injectFaults({ kills, seed, ...hostOptions }: FaultOptions): Promise<Tally> {
  const random = seeded(seed)
  const tally = newTally()
  const home = mkdtempSync(join(tmpdir(), 'sluice-faults-'))
  const ledger = new Ledger()
  const ledgerUrl = await ledger.listen()
  const startHost = (): Host =>
    new Host({ ...hostOptions, home, ledgerUrl, runtime: random(2) ? 'quickjs' : 'isolated-vm' })
  let host = startHost()

  /** The kill comes at a random moment of the server's, or up to 12 ms after it. Returns what calls it off. */
  function arm(moments: number): () => void {
    let left = random(moments)
    let timer: NodeJS.Timeout | undefined
    const [victim, delay] = [host, random(3) ? 1 + random(12) : 0]
    ledger.onMoment = () => {
      if (left-- === 0) {
        if (delay) timer = setTimeout(() => victim.kill(), delay)
        else void victim.kill()
      }
      return victim.isKilled ? 'drop' : undefined
    }
    return () => clearTimeout(timer)
  }

  /** Plays the person. In half of the runs they skip every doubt unseen, and in the rest they look at the server. */
  async function advance(program: Program, last: RunResult | undefined, isBlind: boolean): ReturnType<Host['run']> {
    const [request] = last?.pending ?? []
    if (!last || !request) {
      // A host can die before its run is stored. Starting again is then all that is left, and must be harmless.
      const newest = await host.newestRun()
      if (newest?.description === program.name) return host.resume(newest.runId)
      return host.run(program.code, { description: program.name })
    }
    if (request.kind === 'approval') return host.approve(last.runId).then(() => host.resume(last.runId))
    const hasLanded = ledger.writes.has((request.arguments as { key: string }).key)
    tally[hasLanded ? 'doubtsLanded' : 'doubtsLost']++
    return host.resume(last.runId, { inDoubt: hasLanded || isBlind ? 'skip' : 'retry' })
  }

  async function finish(program: Program): Promise<RunResult> {
    const isBlind = random(2) === 0
    let result: RunResult | undefined
    let [killsLeft, isResume] = [1 + random(4), false]
    while (!result || result.status === 'paused' || result.error?.kind === 'held') {
      // PostgreSQL frees a run when it sees the connection close, which can take a moment. SQLite must not need one.
      if (result?.error && hostOptions.store === 'sqlite') throw new Error(result.error.message)
      if (result?.error) await sleep(10)
      const disarm = arm(killsLeft && tally.kills < kills ? program.moments / (isResume ? 3 : 1) : Infinity)
      result = await advance(program, result, isBlind)
      disarm()
      if (host.isKilled) {
        // A kill that came after the answer hit nothing, and does not count.
        if (!result) {
          tally.kills++
          tally.killedResumes += Number(isResume)
          killsLeft--
        }
        await host.kill()
        await ledger.drained()
        host = startHost()
      }
      isResume = true
    }
    return result
  }

  try {
    while (tally.kills < kills && !(hostOptions.sabotage && tally.repeated + tally.lostUnflagged)) {
      const program = createProgram(`run-${++tally.runs}`, random)
      judge(program, await finish(program), ledger, tally)
    }
    return tally
  } finally {
    await host.kill()
    ledger.close()
    rmSync(home, { recursive: true, force: true, maxRetries: 3 })
  }
}

/** Holds the run's own account against the server's. */
function judge(program: Program, { status, value, calls }: RunResult, ledger: Ledger, tally: Tally): void {
  const { tokens = [], reads } = (value ?? {}) as { tokens?: number[]; reads?: string[] }
  const reported = calls.filter(({ name }) => name !== 'ledger.read')
  let isRight = status === 'ok' && String(reads) === String(program.reads)
  for (const [index, key] of program.writes.entries()) {
    const done = ledger.writes.get(key) ?? []
    tally.writes++
    if (done.length > 1) tally.repeated++
    if (!done.length && reported[index]?.status !== 'in-doubt') tally.lostUnflagged++
    if (done.length && done[0] !== tokens[index]) isRight = false
  }
  if (!isRight) tally.wrongResults++
}
