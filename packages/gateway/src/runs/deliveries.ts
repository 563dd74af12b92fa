import { setTimeout as sleep } from 'node:timers/promises'
import { digestJson } from '@sluice/core/internal'
import type { Context } from 'cordis'

/** How long the same program, sent again, goes to a run whose result was lost. */
const KEPT_MS = 3_600_000
/** A client's retry can overtake the news that it has given up, above all on another replica. */
const GRACE_MS = 1000
const POLL_MS = 50
/** Time for a result to leave. A host that dies before then must leave its note behind. */
const SENDING_MS = 10

/** A run whose result no client has had. */
type Note = {
  runId: string
  /** A digest of its program and `dryRun`. */
  program: string
  /** Nobody waits for it any more. If its host dies, this stays false. */
  isLost: boolean
  connection: string | null
}

export function programOf(code: unknown, dryRun: boolean): string {
  return digestJson([code, dryRun])
}

/** Knows which of an owner's results have not reached a client. The notes are in the store, so replicas share them. */
export class Deliveries {
  readonly #ctx: Context
  readonly #prefix: string
  /** Changes that the store does not have yet. A note that is being removed is `undefined`. */
  readonly #unstored = new Map<string, { note: Note | undefined; stored: Promise<void> }>()

  constructor(ctx: Context, owner: string) {
    this.#ctx = ctx
    this.#prefix = `undelivered/${encodeURIComponent(owner)}/`
  }

  async list(): Promise<Note[]> {
    // Before and after, since a change may be made or be stored while the store answers.
    const before = [...this.#unstored]
    const stored = await this.#ctx.sessions.records.list(this.#prefix)
    const notes = new Map(stored.map(({ value }) => [(value as Note).runId, value as Note | undefined]))
    for (const [runId, { note }] of [...before, ...this.#unstored]) notes.set(runId, note)
    return [...notes.values()].filter((note) => note !== undefined)
  }

  /** The runs that a request for this program may be a retry of: nobody waits for them, and they wrote or still may. */
  async findLost(program: string): Promise<string[]> {
    const matching = async (): Promise<Note[]> => (await this.list()).filter((note) => note.program === program)
    let notes = await matching()
    for (let waited = 0; waited < GRACE_MS && notes.length && !notes.some(({ isLost }) => isLost); waited += POLL_MS) {
      notes = await sleep(POLL_MS).then(matching)
    }
    const lost: string[] = []
    for (const { runId, isLost } of notes) {
      if (!(await this.#ctx.sessions.read(runId))) continue
      const { status, calls } = await this.#ctx.runs.show(runId)
      if (status === 'running' ? isLost : calls.some(({ wrote }) => wrote)) lost.push(runId)
    }
    return lost
  }

  put(note: Note): Promise<void> {
    return this.#change(note.runId, note, (key) => this.#ctx.sessions.records.put(key, note, Date.now() + KEPT_MS))
  }

  remove(runId: string): Promise<void> {
    return this.#change(runId, undefined, (key) => sleep(SENDING_MS).then(() => this.#ctx.sessions.records.delete(key)))
  }

  async settled(): Promise<void> {
    await Promise.allSettled(this.#unstored.values().map(({ stored }) => stored))
  }

  /** Changes to one note reach the store in order. One that fails still holds in this process. */
  #change(runId: string, note: Note | undefined, store: (key: string) => Promise<void>): Promise<void> {
    const earlier = Promise.allSettled([this.#unstored.get(runId)?.stored])
    const change = { note, stored: earlier.then(() => store(this.#prefix + runId)) }
    this.#unstored.set(runId, change)
    change.stored.then(
      () => this.#unstored.get(runId) === change && this.#unstored.delete(runId),
      () => {},
    )
    return change.stored
  }
}

/** The way of one result to its client. It leaves a note only once there is something that must not be repeated. */
export class Delivery {
  isLost = false
  readonly #deliveries: Deliveries
  readonly #connection: string | null
  #note: Note | undefined
  #noted: Promise<void> | undefined

  constructor(deliveries: Deliveries, connection: string | undefined) {
    this.#deliveries = deliveries
    this.#connection = connection ?? null
  }

  get isNoted(): boolean {
    return this.#note !== undefined
  }

  note(runId: string, program: string): Promise<void> {
    if (this.#note?.runId !== runId) {
      this.#note = { runId, program, isLost: this.isLost, connection: this.#connection }
      this.#noted = this.#deliveries.put(this.#note)
    }
    return this.#noted as Promise<void>
  }

  /** The client has given up, or has been told to come back. That can also turn out after `delivered`. */
  lost(): void {
    if (this.#note && !this.isLost) void this.#deliveries.put({ ...this.#note, isLost: true })
    this.isLost = true
  }

  delivered(): void {
    if (this.#note && !this.isLost) void this.#deliveries.remove(this.#note.runId)
  }

  /** The run turned out not to be this request's, so its result is still owed to someone. */
  giveBack(): void {
    if (this.#note) void this.#deliveries.put({ ...this.#note, isLost: true })
    this.#note = undefined
  }
}
