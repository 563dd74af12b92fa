import type { Answer as RunAnswer } from '@sluice/approval'
import { Grants, mayAnswer } from '@sluice/approval/internal'
import { SluiceError } from '@sluice/core'
import { History, pendingOf } from '@sluice/runs/internal'
import type { ListOptions, SessionSummary, StoredSession, User } from '@sluice/session'
import { accountIn, LOCAL_USER, userIdIn } from '@sluice/session/internal'
import type { Context, RunDetails } from 'sluice'
import type { Answer, GrantRow } from './views.ts'

export type Request = RunDetails['pending'][number]
type Owned = Pick<SessionSummary, 'owner'>

/** Who sent a request. Whoever came by a link has no `user`, and is as good as someone who can open the store. */
export interface Viewer {
  readonly user?: User | undefined
  /** The key that their own runs and grants are stored under. */
  readonly account: string
  readonly isAdmin: boolean
  readonly preset?: string | undefined
}

/**
 * What one viewer may see and do. People reach their own runs, and admins reach all. Of any other run, an approver
 * gets the questions that wait for their group and those that they have answered. No route decides this by itself.
 */
export class Access {
  readonly viewer: Viewer
  readonly #ctx: Context
  readonly #grants: Grants
  /** The one account that they reach, unless they reach all. */
  readonly #only: string | undefined

  constructor(ctx: Context, viewer: Viewer) {
    this.viewer = viewer
    this.#ctx = ctx
    this.#grants = new Grants(() => ctx.sessions.records)
    this.#only = viewer.isAdmin ? undefined : viewer.account
  }

  /** Whether they may see all of a session, and resume it. */
  reaches({ owner }: Owned): boolean {
    return this.#only === undefined || this.#only === accountIn(owner)
  }

  sessions(options: ListOptions): Promise<SessionSummary[]> {
    return this.#ctx.sessions.list({ ...options, account: this.#only })
  }

  /** The runs that may have a question for them. `requests` says which do. */
  candidates(options: ListOptions): Promise<SessionSummary[]> {
    return this.viewer.user?.groups.length ? this.#ctx.sessions.list(options) : this.sessions(options)
  }

  /** A session that they reach. */
  async read(id: string): Promise<StoredSession> {
    const stored = await this.#ctx.sessions.read(id)
    if (stored && this.reaches(stored.summary)) return stored
    throw notFound()
  }

  /** A session that they may see some of, with the ids of the answered questions that they may hear about. */
  async glimpse(id: string): Promise<StoredSession & { answered: Set<string> }> {
    const stored = await this.#ctx.sessions.read(id)
    if (!stored) throw notFound()
    const { summary, events } = stored
    const answers = events.flatMap(({ type, data }) => (type === 'run/answered' ? data : []))
    if (this.reaches(summary)) return { ...stored, answered: new Set(answers.map(({ id }) => id)) }

    const asked = events.flatMap(({ type, data }) => (type === 'run/asked' ? data.questions.flatMap(pendingOf) : []))
    const theirs = new Set(this.requests(summary, asked).map(({ id }) => id))
    const own = answers.filter(({ id, by }) => theirs.has(id) && by === this.viewer.user?.id)
    const history = new History(id, events)
    const isAsked = history.open.some((question) => theirs.has(question.id) && !history.decisionOn(question))
    if (!own.length && !isAsked) throw notFound()
    return { ...stored, answered: new Set(own.map(({ id }) => id)) }
  }

  /** Those of a run's requests that they may see. */
  requests<Asked extends Pick<Request, 'approvers'>>(run: Owned, requests: Asked[]): Asked[] {
    return this.reaches(run) ? requests : requests.filter((request) => this.#approves(run, request))
  }

  mayGive(run: Owned, request: Request, { decision, for: reach, stop }: Omit<Answer, 'requestId'>): boolean {
    // Not to send a write again needs nobody's approval.
    const isOrdinary = !request.approvers || decision === 'skip' || decision === 'fail'
    if (this.reaches(run) && isOrdinary) return true
    // To stop a run would end its other questions too.
    return this.#approves(run, request) && !reach && (!stop || this.reaches(run))
  }

  /** The answer as it is to be recorded. Throws unless it is theirs to give, to each request that it names. */
  async sign(runId: string, answer: Answer): Promise<RunAnswer & Answer> {
    const { summary } = await this.glimpse(runId)
    const ids = new Set([answer.requestId].flat())
    const named = this.requests(summary, (await this.#ctx.runs.show(runId)).pending).filter(({ id }) => ids.has(id))
    if (new Set(named.flatMap(({ id, decision }) => (decision ? [] : id))).size < ids.size) {
      throw new SluiceError('The run no longer waits for that answer. Look at what it waits for now.', 'NOT_WAITING')
    }
    if (!named.every((request) => this.mayGive(summary, request, answer))) {
      const rule = 'Only one of its approvers can answer, never the user who asked, and for these calls alone.'
      throw new SluiceError(`That answer is not yours to give. ${rule}`, 'NOT_AN_APPROVER')
    }
    const { user, account } = this.viewer
    const isOwn = accountIn(summary.owner) === account
    const admin = !user || (!isOwn && named.some((request) => !this.#approves(summary, request)))
    return { ...answer, by: user, admin, via: 'inspector' }
  }

  grants(): Promise<GrantRow[]> {
    return this.#grants.list(this.#only)
  }

  async revoke(id: string): Promise<void> {
    await this.#grants.revoke(id, this.#only)
  }

  /** The presets that they may choose between, to look at their tools. */
  presets(): string[] {
    return this.viewer.isAdmin ? this.#ctx.presets.names() : []
  }

  presetFor(chosen: string | undefined): string | undefined {
    return this.viewer.isAdmin ? chosen : this.viewer.preset
  }

  #approves({ owner }: Owned, request: Pick<Request, 'approvers'>): boolean {
    const { user } = this.viewer
    if (!request.approvers) return false
    return user ? mayAnswer(request, { id: userIdIn(owner) ?? LOCAL_USER }, user) : accountIn(owner) !== LOCAL_USER
  }
}

/** The same for a run of another as for none, so that nobody learns which exist. */
function notFound(): SluiceError {
  return new SluiceError('There is no such run for you to see. It may have been pruned.', 'RUN_NOT_FOUND')
}
