import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { DAY_MS } from '@sluice/approval/internal'
import { SluiceError } from '@sluice/core'
import { messageOf } from '@sluice/core/internal'
import { failureClassOf } from '@sluice/runs/internal'
import type { SessionSummary } from '@sluice/session'
import type { RunResult, SessionEvent, Sluice } from 'sluice'
import type { Access } from './access.ts'
import { type Needs, needsOf, showRequests } from './questions.ts'
import { toRow } from './rows.ts'
import type { Answer, SessionRow, Waiting } from './views.ts'

/** The stored statuses of a run that has a question, and of one that may have been cut off. */
const ASKING = ['paused', 'planned']
const STOPPED = ['running', 'failed']
const MAX_ASKING = 5000
const MAX_STOPPED = 200
const MAX_LISTED = 200
const MAX_KNOWN = 20_000
/** How long a run that was cut off stays listed, unless it has a write in doubt. */
const STOPPED_MS = 7 * DAY_MS
const MAX_ANSWERED = 10
const SETTLE_MS = 500

/** What runs wait for, and the way to let them go on. */
export class Inbox {
  readonly #sluice: Sluice
  readonly #closing = new AbortController()
  readonly #resuming = new Map<string, Promise<unknown>>()
  readonly #problems = new Map<string, string>()
  /** The page asks every second, and a run is read again only if it has changed. */
  readonly #known = new Map<string, { updatedAt: number; needs: Needs | undefined }>()

  constructor(sluice: Sluice) {
    this.#sluice = sluice
    // Every run that it resumes listens to it.
    setMaxListeners(0, this.#closing.signal)
  }

  /** Questions that the viewer can answer come first, and the oldest run first. An answer moves no run to the end. */
  async list(access: Access): Promise<Waiting[]> {
    const pages = await Promise.all([
      ...ASKING.map((status) => access.candidates({ kind: 'run', status, limit: MAX_ASKING })),
      ...STOPPED.map((status) => access.sessions({ kind: 'run', status, limit: MAX_STOPPED })),
    ])
    const records = await this.#sluice.ctx.sessions.records.list(keyOf('dismissed', access))
    const dismissed = new Map(records.map(({ key, value }) => [key, value]))

    const [asking, others]: [Waiting[], Waiting[]] = [[], []]
    // A run that changes its status meanwhile is on two pages.
    const runs = new Map(pages.flat().map((run) => [run.id, run]))
    for (const run of [...runs.values()].sort((a, b) => a.createdAt - b.createdAt)) {
      const waiting = await this.waitingOf(access, run)
      if (!waiting) continue
      const isOver =
        run.updatedAt < Date.now() - STOPPED_MS || dismissed.get(keyOf('dismissed', access, run.id)) === run.updatedAt
      if (waiting.questions.some(({ choices }) => choices.length)) asking.push(waiting)
      else if (waiting.questions.length || waiting.doubts.length || !isOver) others.push(waiting)
      if (asking.length === MAX_LISTED) break
    }
    return [...asking, ...others].slice(0, MAX_LISTED)
  }

  /** The runs that the viewer answered in the last day, the latest first. */
  async answered(access: Access): Promise<SessionRow[]> {
    const records = await this.#sluice.ctx.sessions.records.list(keyOf('answered', access))
    const notes = records.map(({ value }) => value as { runId: string; time: number }).sort((a, b) => b.time - a.time)
    const runs = await Promise.allSettled(notes.slice(0, MAX_ANSWERED).map(({ runId }) => access.glimpse(runId)))
    return runs.flatMap((run) => (run.status === 'fulfilled' ? this.rowOf(run.value.summary) : []))
  }

  /** A run that is being resumed from here counts as running, although it may still wait for its servers. */
  rowOf(summary: SessionSummary): SessionRow {
    return { ...toRow(summary), ...(this.#resuming.has(summary.id) && { status: 'running' }) }
  }

  async waitingOf(access: Access, summary: SessionSummary): Promise<Waiting | undefined> {
    const { id, cwd } = summary
    const run = this.rowOf(summary)
    if (run.isChat && run.status === 'paused') return (await this.list(access)).find((each) => each.conversation === id)
    const needs = !run.isChat && run.status !== 'running' && run.status !== 'ok' && (await this.#needsOf(summary))
    if (!needs) return undefined

    const pending = access.requests(summary, needs.pending)
    if (!access.reaches(summary)) {
      const isAsked = pending.some(({ decision }) => !decision)
      return isAsked ? { run, ...showRequests(access, summary, pending), doubts: [], mayResume: false } : undefined
    }
    return {
      run,
      ...showRequests(access, summary, pending),
      doubts: needs.doubts,
      mayResume: true,
      conversation: needs.conversation,
      otherFolder: cwd === process.cwd() ? undefined : cwd,
      problem: this.#problems.get(id),
    }
  }

  /** Takes a run that was cut off out of the viewer's inbox, until it changes. */
  async dismiss(access: Access, runId: string): Promise<void> {
    const { updatedAt } = (await access.read(runId)).summary
    await this.#sluice.ctx.sessions.records.put(keyOf('dismissed', access, runId), updatedAt, updatedAt + STOPPED_MS)
  }

  /** Resolves once the answer is recorded, and rejects if it is not. The run goes on in the background. */
  async answer(access: Access, runId: string, given: Answer): Promise<void> {
    const answer = await access.sign(runId, given)
    const recorded = Promise.withResolvers<undefined>()
    const onEvent = ({ type }: SessionEvent): void => void (type === 'run/answered' && recorded.resolve(undefined))
    const attempt = this.#sluice.resume(runId, { answer, shutdown: this.#closing.signal, onEvent })
    const unanswered = await Promise.race([recorded.promise, attempt])
    if (unanswered) throw new SluiceError(unanswered.error?.message ?? 'The run has ended.', 'NOT_WAITING')
    const time = Date.now()
    await Promise.allSettled([
      this.#sluice.ctx.sessions.records.put(keyOf('answered', access, runId), { runId, time }, time + DAY_MS),
      // A run that asks again at once then stays on the screen.
      Promise.race([this.#follow(runId, attempt), sleep(SETTLE_MS)]),
    ])
  }

  /** In the background, since a run may take minutes. The page follows it in the store. */
  async resume(access: Access, runId: string): Promise<void> {
    await access.read(runId)
    if (!this.#resuming.has(runId))
      void this.#follow(runId, this.#sluice.resume(runId, { shutdown: this.#closing.signal }))
  }

  async #needsOf({ id, updatedAt }: SessionSummary): Promise<Needs | undefined> {
    const known = this.#known.get(id)
    if (known?.updatedAt === updatedAt) return known.needs
    // A run that is damaged or was just pruned must not hide the others. Its own page names the fault.
    const details = await this.#sluice.ctx.runs.show(id).catch(() => undefined)
    if (!details) return undefined
    if (this.#known.size >= MAX_KNOWN) this.#known.clear()
    const needs = needsOf(details)
    this.#known.set(id, { updatedAt, needs })
    return needs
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

  /** Ends the runs that it resumed, between two writes, and waits until each is recorded. */
  async close(): Promise<void> {
    this.#closing.abort(new Error('The inspector was closed.'))
    await Promise.all(this.#resuming.values())
  }
}

/** Of a note in the store about one viewer and one run. Without the run, it is the prefix of all of theirs. */
function keyOf(kind: 'dismissed' | 'answered', { viewer }: Access, runId = ''): string {
  return `${kind}/${encodeURIComponent(viewer.account)}/${encodeURIComponent(runId)}`
}

/** These leave no trace in the store, so only whoever resumed the run hears of them. */
function problemOf({ error }: RunResult): string | undefined {
  if (!error || error.kind === 'in-conversation') return undefined
  return failureClassOf(error.kind) === 'refusal' || error.kind === 'store-failed' ? error.message : undefined
}
