import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { type Random, seeded } from '../programs.ts'
import { Caller } from './caller.ts'
import { Ledger } from './ledger.ts'
import {
  type Call,
  type Fault,
  faultOf,
  type Job,
  judge,
  newVerdict,
  now,
  type Sabotage,
  type Verdict,
} from './record.ts'
import { Replica } from './replica.ts'

const MAX_CALLS_PER_JOB = 300
const POLL_MS = 20
const STORE_DOWN_MS = 300
const NODE_COMPILE_CACHE = fileURLToPath(new URL('../../../node_modules/.cache/node', import.meta.url))

export interface TrialOptions {
  /** `sqlite`, or a postgres:// URL. */
  store: string
  restartStore?: (meanwhile: () => Promise<void>) => Promise<void>
  /** No new program starts once this many faults have hit a call, and each kind of disaster has struck. */
  faults: number
  /** Nor after this long. */
  maxMs: number
  seed: number
  clients: number
  /** The trial then ends with the first write that goes wrong. */
  sabotage?: Sabotage
}

export interface Outcome {
  /** How many calls each kind of fault has hit. */
  hits: Partial<Record<Fault, number>>
  /** How many of those had a program that had made a write. */
  afterWrite: number
  /** How often each kind of disaster has struck, each time for any number of calls. */
  disasters: Partial<Record<Fault, number>>
  verdict: Verdict
  jobs: Job[]
}

/** A third have no retry loop. One in 25 makes up to 200 writes at once. */
function createJob(name: string, random: Random): Job {
  const rounds = Array.from({ length: 1 + random(3) }, () => 1 + random(4))
  if (random(25) === 0) rounds.push(random(2) ? 200 : 20 + random(180))
  const code = `const token = Math.random().toString(36).slice(2)
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms))
async function write(number) {
  for (let tries = ${random(3) ? 5 : 1}; ; await pause(20)) {
    try { return await tools.ledger.write({ entry: '${name}/' + number + '/' + token }) }
    catch (error) { if (!--tries) throw error }
  }
}
let next = 0
for (const length of [${rounds}]) {
  await Promise.all(Array.from({ length }, () => write(next++)))
  await pause(${random(100)})
}
return 'finished ' + token`
  return { name, code, writes: rounds.reduce((sum, each) => sum + each), calls: [], entries: [], flagged: new Set() }
}

/** Clients send programs to two replicas, and see each through to its end, while everything around them fails. */
export class Trial {
  readonly #options: TrialOptions
  readonly #home = mkdtempSync(join(tmpdir(), 'sluice-faults-'))
  readonly #ledger = new Ledger((entry, kill) => this.#write(entry, kill))
  readonly #replicas: Replica[] = []
  readonly #calls: Call[] = []
  readonly #jobs = new Map<string, Job>()
  /** By job: hears of each of its writes, before and after the ledger makes it. */
  readonly #watchers = new Map<string, () => void>()
  readonly #disasters: Outcome['disasters'] = {}
  /** Strikes at the next write. */
  #onMoment: ((job: Job, kill: () => void) => void) | undefined
  #hasRound = false
  #isOver = false

  constructor(options: TrialOptions) {
    this.#options = options
  }

  async run(): Promise<Outcome> {
    const { store, clients, maxMs } = this.#options
    const plugins = [fileURLToPath(new URL('witness.ts', import.meta.url))]
    const config = { store, plugins, mcpServers: { ledger: await this.#ledger.listen() }, policy: { allow: ['*'] } }
    writeFileSync(join(this.#home, 'sluice.yml'), JSON.stringify(config))
    const deadline = setTimeout(() => (this.#isOver = true), maxMs)
    try {
      await Promise.all([0, 1].map((index) => this.#startReplica(index)))
      await Promise.all([this.#strike(), ...Array.from({ length: clients }, (_, index) => this.#playModel(index))])
    } finally {
      this.#isOver = true
      clearTimeout(deadline)
      await Promise.allSettled(this.#replicas.map((replica) => replica.stop('SIGTERM')))
      this.#ledger.close()
      rmSync(this.#home, { recursive: true, force: true, maxRetries: 3 })
    }
    const hits: Outcome['hits'] = {}
    for (const fault of this.#faults()) hits[fault] = (hits[fault] ?? 0) + 1
    const jobs = [...this.#jobs.values()]
    const afterWrite = this.#calls.filter((call) => call.hadWritten && faultOf(call)).length
    return {
      hits,
      afterWrite,
      disasters: this.#disasters,
      verdict: jobs.reduce((sum, job) => judge(job, sum), newVerdict()),
      jobs,
    }
  }

  #faults(): Fault[] {
    return this.#calls.flatMap((call) => (call.isOver && faultOf(call)) || [])
  }

  /** The second replica answers early. */
  async #startReplica(index: number): Promise<void> {
    const args = ['--config', join(this.#home, 'sluice.yml'), ...(index ? ['--answer-within', '1000'] : [])]
    const env = { SLUICE_HOME: this.#home, SLUICE_TOKEN: '', SABOTAGE: this.#options.sabotage, NODE_COMPILE_CACHE }
    await (this.#replicas[index] = new Replica(args, env, this.#calls)).url
  }

  async #write(entry: string, kill: () => void): Promise<void> {
    const job = this.#jobs.get(entry.split('/')[0] as string) as Job
    let isDead = false
    const moment = (): void => {
      this.#watchers.get(job.name)?.()
      this.#onMoment?.(job, () => ((isDead = true), kill()))
    }
    moment()
    if (isDead) return
    job.entries.push({ entry, at: now() })
    await sleep(2)
    moment()
  }

  /** One disaster after another, in rounds that have every kind. */
  async #strike(): Promise<void> {
    const { seed, restartStore } = this.#options
    const random = seeded(-seed)
    const kinds: Fault[] = ['server died', 'SIGKILL', 'server died', 'server died', 'SIGTERM', 'server died']
    if (restartStore) kinds.push('PostgreSQL restarted')
    for (let turn = 0; !this.#isOver; turn++) {
      this.#hasRound = turn >= kinds.length
      const kind = kinds[turn % kinds.length] as Fault
      let moments = random(40)
      let struck: Promise<unknown> | undefined
      this.#onMoment = (job, kill) => {
        if (moments-- > 0) return
        this.#onMoment = undefined
        this.#disasters[kind] = (this.#disasters[kind] ?? 0) + 1
        const call = job.calls.at(-1) as Call
        if (kind === 'SIGKILL' || kind === 'SIGTERM') {
          const index = Math.max(0, this.#replicas.indexOf(call.replica as Replica))
          struck = this.#replicas[index]?.stop(kind).then(() => this.#startReplica(index))
        } else if (kind === 'server died') {
          call.serverDied = !call.isOver
          struck = Promise.resolve(kill())
        } else {
          for (const each of this.#calls) each.storeWentDown ||= !each.isOver
          struck = restartStore?.(() => sleep(random(STORE_DOWN_MS)))
        }
      }
      while (!struck && !this.#isOver) await sleep(POLL_MS)
      this.#onMoment = undefined
      await struck
    }
  }

  async #playModel(index: number): Promise<void> {
    const { seed, faults, sabotage } = this.#options
    const choices = seeded(seed + (index + 0.5) / 1000)
    const caller = new Caller(index % 2 ? 'modern' : 'legacy', this.#calls, (text) => this.#playPerson(text, choices))
    for (let number = 0; !this.#isOver; number++) {
      const random = seeded(seed + index / 1e3 + number / 1e9)
      const job = createJob(`job-${index}-${number}`, random)
      this.#jobs.set(job.name, job)
      await this.#finish(job, caller, random)
      const { repeated, lostUnflagged } = judge(job)
      if (sabotage === 'forget-lost' ? repeated : sabotage && lostUnflagged) this.#isOver = true
      if (this.#hasRound && this.#faults().length >= faults) this.#isOver = true
    }
    caller.close()
  }

  /** Sends a call again, to either replica, until it is answered, and then does as the answer says. */
  async #finish(job: Job, caller: Caller, random: Random): Promise<void> {
    let runId: string | undefined
    let giveUps = random(8)
    while (!job.end && job.calls.length < MAX_CALLS_PER_JOB) {
      const ready = this.#replicas.filter(({ isReady, signal }) => isReady && !signal)
      const replica = ready[random(ready.length)] as Replica
      const call: Call = { tool: runId ? 'resume_run' : 'run_code', seen: {}, replica }
      const fault = giveUps-- > 0 ? (['timeout', 'cancel', 'drop'] as const)[random(3)] : undefined
      // At a random moment of the ledger's, or up to 20 ms after it.
      let moments = fault && fault !== 'timeout' ? random(2 * Math.max(1, job.writes - job.entries.length)) : Infinity
      let timer: NodeJS.Timeout | undefined
      this.#watchers.set(job.name, () => {
        if (moments-- === 0 && fault) timer = setTimeout(() => caller.giveUp(fault), random(20))
      })
      job.calls.push(call)
      const args = runId ? { runId } : { code: job.code, description: job.name }
      await caller.call(replica, call, args, fault === 'timeout' ? 1 + random(1000) : undefined)
      clearTimeout(timer)
      Object.assign(call, { isOver: true, hadWritten: job.entries.length > 0 })

      const { text } = call
      if (text === undefined) continue
      const [, token] = /^finished (\w+)$/m.exec(text) ?? []
      const [, going] = /Run (\S+) is still going/.exec(text) ?? []
      const [, stopped] = /with the runId (\S+)\.$/.exec(text) ?? []
      if (token) job.end = { token }
      // A model may also ignore the advice to wait, and send its program again.
      else if (going) runId = random(3) ? going : undefined
      else if (stopped) runId = stopped
      else if (text.includes('The program failed')) job.end = 'failed'
      // It was never stored, and so has made no write.
      else if (text.startsWith('There is no run')) runId = undefined
      if (!token && !going) await sleep(100)
    }
  }

  /** Looks at the ledger, and has a write sent again only if it is not there. One time in four it is skipped anyway. */
  async #playPerson(question: string, random: Random): Promise<string> {
    const [entry = '', name = ''] = /(job-[\d-]+)\/\d+\/\w+/.exec(question) ?? []
    const job = this.#jobs.get(name) as Job
    job.flagged.add(entry)
    await this.#ledger.drained()
    return job.entries.some((each) => each.entry === entry) || random(4) === 0 ? 'skip' : 'retry'
  }
}
