import { messageOf } from '@sluice/core/internal'
import { failureClassOf } from '@sluice/runs/internal'
import type { SessionSummary } from '@sluice/session'
import type { JsonValue, RunDetails, Sluice } from 'sluice'
import { showJson } from './content.ts'
import { toRow } from './rows.ts'
import type { Decision, Request, Waiting, Write } from './views.ts'

/** The stored statuses of a run that may need a person. An interrupted run is stored as running. */
const UNFINISHED = ['paused', 'planned', 'running', 'failed']
const MAX_PER_STATUS = 200

type Needs = Pick<Waiting, 'requests' | 'doubts'> | undefined

/** What runs wait for, and the way to let them go on. */
export class Inbox {
  readonly #sluice: Sluice
  readonly #closing = new AbortController()
  readonly #resuming = new Map<string, Promise<unknown>>()
  readonly #problems = new Map<string, string>()
  /** The page asks every second, and a run is read again only if it has changed. */
  #known = new Map<string, { updatedAt: number; needs: Needs }>()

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

  /** Answers exactly this request, and resumes the run unless it waits for more. */
  async answer(runId: string, requestId: string, decision: Decision): Promise<void> {
    const { runs } = this.#sluice.ctx
    await runs.answer(runId, decision, { requestId, via: 'inspector' })
    const { pending } = await runs.show(runId)
    if (pending.every((request) => request.decision)) this.resume(runId)
  }

  /** In the background, since a run may take minutes. The page follows it in the store. */
  resume(runId: string): void {
    if (this.#resuming.has(runId)) return
    this.#problems.delete(runId)
    const attempt = this.#sluice.resume(runId, { signal: this.#closing.signal }).then(
      // These leave no trace in the store, so only whoever resumed the run hears of them.
      ({ error }) =>
        error &&
        (failureClassOf(error.kind) === 'refusal' || error.kind === 'store-failed') &&
        this.#problems.set(runId, error.message),
      (error: unknown) => this.#problems.set(runId, messageOf(error)),
    )
    this.#resuming.set(
      runId,
      attempt.finally(() => this.#resuming.delete(runId)),
    )
  }

  /** Aborts the runs that it resumed, and waits until each is recorded. */
  async close(): Promise<void> {
    this.#closing.abort(new Error('The inspector was closed.'))
    await Promise.all(this.#resuming.values())
  }
}

function needsOf({ status, pending, calls, canResume }: RunDetails): Needs {
  if (!canResume || (status === 'planned' && !pending.length)) return undefined
  const requests = new Map<string, Request>()
  for (const request of pending) {
    const { id, kind, reason, decision } = request
    if (!requests.has(id)) requests.set(id, { id, kind, reason, decision, writes: [] })
    requests.get(id)?.writes.push(toWrite(request))
  }
  const doubts = pending.length ? [] : calls.filter((call) => call.status === 'in-doubt').map(toWrite)
  return { requests: [...requests.values()], doubts }
}

function toWrite(call: { name: string; arguments: JsonValue }): Write {
  return { name: call.name, arguments: showJson(call.arguments) }
}
