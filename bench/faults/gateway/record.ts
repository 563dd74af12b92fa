// What happened in a trial, and the verdict on it. None of it is read from Sluice's store.

export type Sabotage = 'forget-lost' | 'assume-done'
export type ClientFault = 'timeout' | 'cancel' | 'drop'
export type Fault = ClientFault | 'SIGKILL' | 'SIGTERM' | 'server died' | 'PostgreSQL restarted'
/** `answered` ends an attempt at a run, `asked` is a round of a 2026-07-28 form, and `putOff` is any other answer. */
export type Sighting = 'arrived' | 'givenUp' | 'answered' | 'putOff' | 'asked' | 'signalled'

/** One `tools/call`. */
export interface Call {
  tool: string
  /** When its replica saw each of these: for `asked` the last time, and else the first. */
  seen: Partial<Record<Sighting, number>>
  replica: { signal?: 'SIGKILL' | 'SIGTERM' }
  isOver?: boolean
  /** Its program had made a write by the time that it was over. */
  hadWritten?: boolean
  /** What the client got, if anything. */
  text?: string
  gaveUp?: ClientFault
  /** A server died with a write of this call's run in hand. */
  serverDied?: boolean
  /** PostgreSQL crashed while it was under way. */
  storeWentDown?: boolean
}

/** One program, which a model wants carried out once. */
export interface Job {
  name: string
  code: string
  writes: number
  calls: Call[]
  /** Each write that the ledger made, as `JOB/NUMBER/TOKEN`. A run draws its own token. */
  entries: { entry: string; at: number }[]
  /** The entries that a person was asked about. */
  flagged: Set<string>
  end?: { token: string } | 'failed'
}

/** How long the gateway says that a retry waits for the news that its client has given up. */
const GRACE_MS = 1000

/** In milliseconds, on a clock that all processes of the machine share. */
export function now(): number {
  return Number(process.hrtime.bigint() / 1000n) / 1000
}

/** A call counts once, and only if it had reached a replica. */
export function faultOf({ seen, replica, text, gaveUp, serverDied, storeWentDown }: Call): Fault | undefined {
  if (!seen.arrived) return undefined
  if (seen.signalled) return 'SIGTERM'
  if (gaveUp) return gaveUp
  if (text === undefined && replica.signal === 'SIGKILL') return 'SIGKILL'
  if (storeWentDown && text?.includes('postgres://')) return 'PostgreSQL restarted'
  return serverDied ? 'server died' : undefined
}

export const newVerdict = () => ({
  programs: 0,
  writes: 0,
  flagged: 0,
  /** They ended with an error that the model was told of, such as a server that was not there. */
  failed: 0,
  /** Programs that ran again, since the answer was written before the replica heard that the client had given up. */
  crossed: 0,
  /** Programs that ran again, since the retry arrived while the first request was, for all a replica knew, waiting. */
  overtaken: 0,
  /** The writes that those two made again. */
  repeatedInWindow: 0,
  /** The four that must be 0. */
  repeated: 0,
  lostUnflagged: 0,
  unfinished: 0,
  unansweredAtSigterm: 0,
})
export type Verdict = ReturnType<typeof newVerdict>

export function violations({ repeated, lostUnflagged, unfinished, unansweredAtSigterm }: Verdict): number {
  return repeated + lostUnflagged + unfinished + unansweredAtSigterm
}

export function judge(job: Job, verdict = newVerdict()): Verdict {
  const { name, writes, calls, entries, flagged, end } = job
  const made = new Set(entries.map(({ entry }) => entry))
  verdict.programs++
  verdict.writes += entries.length
  verdict.flagged += flagged.size
  // Nothing excuses a run that repeats its own write.
  verdict.repeated += entries.length - made.size

  // Each further run needs an excuse of its own, from before its first write.
  const excuses = calls.flatMap((call, index) => excuseOf(call, calls.slice(index + 1), entries[0]?.at) ?? [])
  const numbers = new Set<string | undefined>()
  const runs = Map.groupBy(entries, ({ entry }) => entry.split('/')[2]).values()
  for (const [index, run] of [...runs].entries()) {
    const own = new Set(run.map(({ entry }) => entry.split('/')[1]))
    const excuse = index && (excuses[0]?.at ?? Infinity) < (run[0]?.at ?? 0) && excuses.shift()
    if (excuse) verdict[excuse.kind]++
    // An earlier run that made other writes is no less of a fault.
    if (index && !excuse) verdict.repeated += Math.max(1, own.intersection(numbers).size)
    else verdict.repeatedInWindow += own.intersection(numbers).size
    for (const number of own) numbers.add(number)
  }

  if (!end) verdict.unfinished++
  else if (end === 'failed') verdict.failed++
  else {
    const due = Array.from({ length: writes }, (_, number) => `${name}/${number}/${end.token}`)
    verdict.lostUnflagged += due.filter((entry) => !made.has(entry) && !flagged.has(entry)).length
  }
  const isUnanswered = ({ seen, text, gaveUp }: Call): boolean =>
    !!seen.signalled && text === undefined && !gaveUp && (seen.asked ?? 0) < seen.signalled
  verdict.unansweredAtSigterm += calls.filter(isUnanswered).length
  return verdict
}

/** The two cases in which a replica cannot tell a retry from a program that is meant to run again. */
function excuseOf(
  { tool, seen: { answered, givenUp, putOff }, text, gaveUp }: Call,
  later: Call[],
  firstWrite = Infinity,
): { kind: 'crossed' | 'overtaken'; at: number } | undefined {
  if (tool !== 'run_code' || text !== undefined || !gaveUp) return undefined
  if (answered && answered < (givenUp ?? Infinity)) return { kind: 'crossed', at: answered }
  const retried = Math.min(...later.map(({ seen }) => seen.arrived ?? Infinity))
  const waitedUntil = Math.min(givenUp ?? Infinity, putOff ?? Infinity)
  if (waitedUntil === Infinity || waitedUntil < retried) return undefined
  return retried < firstWrite || waitedUntil - retried > GRACE_MS ? { kind: 'overtaken', at: retried } : undefined
}
