import { setTimeout as sleep } from 'node:timers/promises'
import { digestJson } from '@sluice/core/internal'
import { History } from '@sluice/runs/internal'
import { accountIn, LOCAL_USER } from '@sluice/session/internal'
import type { Context } from 'cordis'
import { TOKEN_HOLDER } from '../owner.ts'

/** How long the same program, sent again, goes to a run whose result was lost. */
const KEPT_MS = 3_600_000
/** A retry can overtake the news that its client has given up, above all on another replica. It waits a second. */
const GRACE_POLLS = 10
const POLL_MS = 100
/** Time for a result to leave. A host that dies before then must leave its note behind. */
const SENDING_MS = 10
/** Well within the grace, so that a store that is back has the news before another replica stops waiting for it. */
const STORE_RETRY_MS = 200

/** A run whose result no client has had. */
export type Note = {
  runId: string
  /** A digest of its program and `dryRun`. */
  program: string
  /** A client has given up on it. If its host dies, this stays false. */
  isLost: boolean
  /** The model knows of the run. */
  isTold: boolean
  connection: string | null
}

export function programOf(code: unknown, dryRun: boolean): string {
  return digestJson([code, dryRun])
}

/** Knows which results have not reached a client. The notes are in the store, so replicas share them. */
export class Deliveries {
  /** Those of this process that a client waits for. The store does not have them, since it would outlive them. */
  readonly awaited = new Set<Delivery>()
  readonly #ctx: Context
  /** Changes that the store does not have yet, by key. A note that is being removed is `undefined`. */
  readonly #unstored = new Map<string, { note: Note | undefined; stored: Promise<void> }>()
  #isClosed = false

  constructor(ctx: Context) {
    this.#ctx = ctx
  }

  async list(owner: string): Promise<Note[]> {
    const prefix = keyOf(owner)
    const unstored = (): [string, Note | undefined][] =>
      [...this.#unstored].flatMap(([key, { note }]) => (key.startsWith(prefix) ? [[key, note]] : []))
    // Before and after, since a change may be made or be stored while the store answers.
    const before = unstored()
    const stored = await this.#ctx.sessions.records.list(prefix)
    const notes = new Map([...stored.map(({ key, value }) => [key, value as Note] as const), ...before, ...unstored()])
    return [...notes.values()].filter((note) => note !== undefined)
  }

  isAwaited(runId: string): boolean {
    return this.awaited.values().some((delivery) => delivery.runId === runId)
  }

  /** Those of `notes` that a request may be a retry of: nobody waits for the run, and it wrote or still may. */
  async *lostAmong(owner: string, notes: Note[]): AsyncGenerator<{ note: Note; history: History }> {
    const undecided = new Set(notes.map(({ runId }) => runId))
    /** A run that has just ended gets the grace anew, since its result may be on its way. */
    const polls = new Map<string, number>()
    while (undecided.size) {
      for (const note of notes.filter(({ runId }) => undecided.has(runId))) {
        const { runId } = note
        const stored = await this.#ctx.sessions.read(runId)
        const isRunning = stored?.summary.status === 'running' && stored.summary.isHeld
        const poll = polls.get(`${runId} ${isRunning}`) ?? 0
        polls.set(`${runId} ${isRunning}`, poll + 1)
        const isGraceOver = poll === GRACE_POLLS
        const isLost = stored && !this.isAwaited(runId) && (note.isLost || (isGraceOver && !isRunning))
        if (isLost || isGraceOver) undecided.delete(runId)
        const history = isLost && new History(runId, stored.events)
        if (history && (isRunning || history.records().some(({ wrote }) => wrote))) yield { note, history }
      }
      if (undecided.size) notes = await sleep(POLL_MS).then(() => this.list(owner))
      for (const runId of undecided) if (!notes.some((note) => note.runId === runId)) undecided.delete(runId)
    }
  }

  put(owner: string, note: Note): Promise<void> {
    return this.#change(keyOf(owner, note.runId), note, (key) =>
      this.#ctx.sessions.records.put(key, note, Date.now() + KEPT_MS),
    )
  }

  remove(owner: string, runId: string): Promise<void> {
    return this.#change(keyOf(owner, runId), undefined, (key) =>
      sleep(SENDING_MS).then(() => this.#ctx.sessions.records.delete(key)),
    )
  }

  async close(): Promise<void> {
    this.#isClosed = true
    await Promise.allSettled(this.#unstored.values().map(({ stored }) => stored))
  }

  /** Changes to one note reach the store in order. One that fails holds in this process, and is tried again. */
  #change(key: string, note: Note | undefined, store: (key: string) => Promise<void>): Promise<void> {
    const earlier = Promise.allSettled([this.#unstored.get(key)?.stored])
    const change = { note, stored: earlier.then(() => store(key)) }
    const isLatest = (): boolean => this.#unstored.get(key) === change && !this.#isClosed
    this.#unstored.set(key, change)
    change.stored.then(
      () => isLatest() && this.#unstored.delete(key),
      () => setTimeout(() => isLatest() && void this.#change(key, note, store), STORE_RETRY_MS).unref(),
    )
    return change.stored
  }
}

function keyOf(owner: string, runId = ''): string {
  return `undelivered/${encodeURIComponent(owner)}/${runId}`
}

/** The way of one result to its client. It leaves a note only once there is something that must not be repeated. */
export class Delivery {
  /** Whether the run has a note, or is due one as soon as the client gives up. */
  isOwed = false
  readonly #deliveries: Deliveries
  readonly #owner: string
  readonly #connection: string | null
  #note: Note | undefined
  #stored: Promise<void> | undefined
  #isLost = false

  constructor(deliveries: Deliveries, owner: string, connection: string | undefined) {
    this.#deliveries = deliveries
    this.#owner = owner
    this.#connection = connection ?? null
  }

  get runId(): string | undefined {
    return this.#note?.runId
  }

  /** A note that is lost stays so while a retry waits, so that the retry's host can die too. */
  follow({ runId, program, isLost = false }: Pick<Note, 'runId' | 'program'> & Partial<Note>, isNew = false): void {
    this.#note = { runId, program, isLost, isTold: false, connection: this.#connection }
    this.isOwed = !isNew
    if (!this.#isLost) this.#deliveries.awaited.add(this)
  }

  /** Before a write. */
  store(): Promise<void> {
    const note = this.#note as Note
    this.isOwed = true
    return (this.#stored ??= this.#deliveries.put(this.#owner, { ...note, isLost: note.isLost || this.#isLost }))
  }

  /** The client has given up, which can also turn out after `delivered`, or it `isTold` to come back. */
  lost(isTold = false): Promise<void> | undefined {
    if (this.#isLost) return undefined
    this.#isLost = true
    this.#deliveries.awaited.delete(this)
    this.isOwed ||= isTold
    if (this.#note && this.isOwed)
      this.#stored = this.#deliveries.put(this.#owner, { ...this.#note, isLost: true, isTold })
    return this.#stored
  }

  /** A result is about to leave. Another replica must not take the run for lost once the client has that. */
  async leaving(): Promise<void> {
    if (this.#note?.isLost && !this.#isLost) await this.#deliveries.put(this.#owner, { ...this.#note, isLost: false })
  }

  delivered(): void {
    if (this.#note && this.isOwed && !this.#isLost) void this.#deliveries.remove(this.#owner, this.#note.runId)
    this.#deliveries.awaited.delete(this)
  }

  /** The client gets no result of the run, so its note stays as it is. */
  abandon(): void {
    this.#note = undefined
    this.#deliveries.awaited.delete(this)
  }

  /** The lost runs that are news to this client's model, which from now on count as told. */
  async takeUntold(limit: number): Promise<Note[]> {
    const untold = (await this.#deliveries.list(this.#owner)).filter((note) => this.isNews(note)).slice(0, limit)
    for (const note of untold) void this.#deliveries.put(this.#owner, { ...note, isTold: true })
    return untold
  }

  isNews({ runId, isLost, isTold, connection }: Note): boolean {
    // Many people may share a machine's gateway or a token.
    const isOnePerson = accountIn(this.#owner) !== LOCAL_USER && !this.#owner.startsWith(TOKEN_HOLDER)
    const isSameModel = isOnePerson || (connection !== null && connection === this.#connection)
    return isSameModel && isLost && !isTold && !this.#isLost && !this.#deliveries.isAwaited(runId)
  }
}
