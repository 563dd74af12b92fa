import { setTimeout as sleep } from 'node:timers/promises'
import { SluiceError } from '@sluice/core'
import { messageOf } from '@sluice/core/internal'
import { failureClassOf } from '@sluice/runs/internal'
import type { SessionSummary } from '@sluice/session'
import type { RunResult, SessionEvent, Sluice } from 'sluice'
import { type Needs, needsOf } from './questions.ts'
import { toRow } from './rows.ts'
import type { Answer, Waiting } from './views.ts'

/** The stored statuses of a run that may need a person. An interrupted run is stored as running. */
const UNFINISHED = ['paused', 'planned', 'running', 'failed']
const MAX_PER_STATUS = 200
const SETTLE_MS = 500

/** What runs wait for, and the way to let them go on. */
export class Inbox {
  readonly #sluice: Sluice
  readonly #closing = new AbortController()
  readonly #resuming = new Map<string, Promise<unknown>>()
  readonly #problems = new Map<string, string>()
  /** The page asks every second, and a run is read again only if it has changed. */
  #known = new Map<string, { updatedAt: number; needs: Needs | undefined }>()

  constructor(sluice: Sluice) {
    this.#sluice = sluice
  }

  /** The longest wait first, so that a new request never pushes aside the one that is being read. */
  async list(): Promise<Waiting[]> {
    const { sessions } = this.#sluice.ctx
    const pages = UNFINISHED.map((status) => sessions.list({ kind: 'run', status, limit: MAX_PER_STATUS }))
    const runs = (await Promise.all(pages)).flat().sort((a, b) => a.updatedAt - b.updatedAt)
    const listed = new Set(runs.map(({ id }) => id))
    this.#known = new Map(this.#known.entries().filter(([id]) => listed.has(id)))

    const items: Waiting[] = []
    for (const run of runs) {
      const waiting = await this.waitingOf(run)
      if (waiting?.requests.length || waiting?.doubts.length) items.push(waiting)
    }
    return items
  }

  async waitingOf(summary: SessionSummary): Promise<Waiting | undefined> {
    const { id, cwd, updatedAt } = summary
    const run = toRow(summary)
    if (run.isChat && run.status === 'paused') return (await this.list()).find((each) => each.conversation === id)
    if (run.isChat || run.status === 'running' || run.status === 'ok' || this.#resuming.has(id)) return undefined
    let known = this.#known.get(id)
    if (known?.updatedAt !== updatedAt) {
      // A run that is damaged or was just pruned must not hide the others. Its own page names the fault.
      const details = await this.#sluice.ctx.runs.show(id).catch(() => undefined)
      if (!details) return undefined
      this.#known.set(id, (known = { updatedAt, needs: needsOf(details) }))
    }
    const otherFolder = cwd === process.cwd() ? undefined : cwd
    return known.needs && { run, ...known.needs, otherFolder, problem: this.#problems.get(id) }
  }

  /** Resolves once the answer is recorded, and rejects if it is not. The run goes on in the background. */
  async answer(runId: string, answer: Answer): Promise<void> {
    const recorded = Promise.withResolvers<undefined>()
    const onEvent = ({ type }: SessionEvent): void => void (type === 'run/answered' && recorded.resolve(undefined))
    const attempt = this.#sluice.resume(runId, {
      answer: { ...answer, via: 'inspector' },
      signal: this.#closing.signal,
      onEvent,
    })
    const unanswered = await Promise.race([recorded.promise, attempt])
    if (unanswered) throw new SluiceError(unanswered.error?.message ?? 'The run has ended.', 'NOT_WAITING')
    // A run that asks again at once then stays on the screen.
    await Promise.race([this.#follow(runId, attempt), sleep(SETTLE_MS)])
  }

  /** In the background, since a run may take minutes. The page follows it in the store. */
  resume(runId: string): void {
    if (!this.#resuming.has(runId))
      void this.#follow(runId, this.#sluice.resume(runId, { signal: this.#closing.signal }))
  }

  #follow(runId: string, attempt: Promise<RunResult>): Promise<unknown> {
    this.#problems.delete(runId)
    const followed = attempt
      .then(problemOf, messageOf)
      .then((problem) => problem && this.#problems.set(runId, problem))
      .finally(() => this.#resuming.delete(runId))
    this.#resuming.set(runId, followed)
    return followed
  }

  /** Aborts the runs that it resumed, and waits until each is recorded. */
  async close(): Promise<void> {
    this.#closing.abort(new Error('The inspector was closed.'))
    await Promise.all(this.#resuming.values())
  }
}

/** These leave no trace in the store, so only whoever resumed the run hears of them. */
function problemOf({ error }: RunResult): string | undefined {
  if (!error || error.kind === 'in-conversation') return undefined
  return failureClassOf(error.kind) === 'refusal' || error.kind === 'store-failed' ? error.message : undefined
}
