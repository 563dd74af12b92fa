import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { DAY_MS, type Decision, Grants, IN_DOUBT_CHOICES } from '@sluice/approval/internal'
import { SluiceError, textContent } from '@sluice/core'
import {
  codeOf,
  messageOf,
  optionalService,
  ScopedEvents,
  stringifyJson,
  unproxied,
  uuidOf,
} from '@sluice/core/internal'
import type { Session, SessionEvent, StoredSession, UserInput } from '@sluice/session'
import { accountIn, accountOf } from '@sluice/session/internal'
import { type Context, Service } from 'cordis'
import { z } from 'zod'
import {
  Attempt,
  type AttemptHost,
  type AttemptRequest,
  endStopped,
  progressOf,
  type ResumeOptions,
} from './attempt.ts'
import { type AuditQuery, prune, type RunPruneOptions, readAudit } from './audit.ts'
import type { AuditRow } from './audit-rows.ts'
import { addToConversation } from './conversation.ts'
import type { PendingRequest, RunResult } from './events.ts'
import { History } from './history.ts'
import { detail, type RunDetails, type RunSummary, summarize, type WaitingRun } from './inspect.ts'
import { type RunAnswer, recordAnswer } from './questions.ts'
import { failureClassOf, pendingOf, type RunReport, reportFailure } from './report.ts'

declare module 'cordis' {
  interface Context {
    runs: Runs
  }
  interface Events {
    /** @internal An attempt at a run has ended, and is stored. A run that pauses has several. */
    'run/ended'(run: RunSummary, result: RunResult): void
  }
}

export interface StartRequest extends AttemptRequest {
  /** The arguments of `run_code`. The gate checks them. */
  arguments: Record<string, unknown>
  /** Whom the run is for. They are its owner too, unless `owner` is given. */
  user?: UserInput | undefined
  /** Runs reads, and collects the writes as a plan. */
  dryRun?: boolean | undefined
  /** @internal For a caller that needs the id before the run ends. It must be new. */
  newRunId?: string | undefined
  /** A second start with the same key and user continues the first run, or gives its result. */
  idempotencyKey?: string | undefined
}

export interface ResumeRequest extends AttemptRequest, ResumeOptions {
  runId: string
  /** @internal Ends the wait of `join`. Unlike `signal`, it leaves alone a run that this request has taken up. */
  stopWaiting?: AbortSignal | undefined
}

interface RunQuery {
  status?: RunSummary['status'] | undefined
  /** Only the runs of users with this id. */
  user?: string | undefined
  /** @internal Only the runs of this one user, as the store names them. */
  account?: string | undefined
  limit?: number | undefined
}

const KIND = 'run'
const PAGE = 100
const MAX_TITLE = 200
const MAX_KEY_CHARS = 1000
const JOIN_POLL_MS = 100
const NO_PROGRESS = { logs: [], calls: [] }

const Config = z
  .strictObject({
    outputBytes: z.int().min(256).default(32_000),
    /** How long a recorded approval can be used. */
    approvalMs: z.int().positive().default(DAY_MS),
  })
  .prefault({})

/** Durable runs, for callers that are not agents: the library, the CLI and the gateway. Each has its own session. */
export class Runs extends Service {
  static readonly inject = ['tools', 'sessions']
  static readonly Config = Config

  private readonly sessions: Context['sessions']
  private readonly events: ScopedEvents
  private readonly host: AttemptHost
  private readonly underWay = new Map<Attempt, Promise<unknown>>()

  constructor(ctx: Context, config?: z.input<typeof Config>) {
    super(ctx, 'runs')
    this.sessions = unproxied(ctx.sessions)
    this.events = new ScopedEvents(ctx)
    const { sessions } = this
    const services = { tools: unproxied(ctx.tools), approval: optionalService(ctx, 'approval'), sessions }
    this.host = { ...services, grants: new Grants(() => sessions.records), ...Config.parse(config) }
    ctx.effect(() => () => this.abortAll())
  }

  async start(given: StartRequest): Promise<RunReport> {
    const {
      dryRun = false,
      user,
      owner = user === undefined ? undefined : accountOf(user),
      idempotencyKey: key,
    } = given
    const request = { ...given, owner }
    const args = Object.fromEntries(Object.entries(request.arguments).filter(([, value]) => value !== undefined))
    const text = stringifyJson(args)
    const title = typeof args.description === 'string' ? args.description.slice(0, MAX_TITLE) : undefined
    if (key !== undefined && (typeof key !== 'string' || !key || key.length > MAX_KEY_CHARS)) {
      throw new SluiceError(`idempotencyKey must be text of 1 to ${MAX_KEY_CHARS} characters.`, 'INVALID_INPUT')
    }

    // The key makes the id, so of any number of racing starts the store lets exactly one create the run.
    const runId =
      key === undefined ? (request.newRunId ?? randomUUID()) : uuidOf(stringifyJson([accountIn(owner), key]))
    if (key !== undefined && (await this.sessions.read(runId))) return this.repeat(runId, request)
    const session = this.sessions.create(runId, { kind: KIND, owner, user, title })
    session.append('run/requested', {
      arguments: text,
      dryRun,
      ...(request.turn && { agentId: request.turn.agent.id }),
    })
    if (key !== undefined && !(await isFirst(session))) return this.repeat(runId, request)
    return this.attempt(session, request, (attempt) => attempt.start())
  }

  /**
   * Continues a run, after recording `answer` if there is one. One that has ended gives its result again. Rejects with
   * `RUN_NOT_FOUND` if there is none, and with `NOT_WAITING` if the answer fits nothing that the run waits for.
   */
  async resume(request: ResumeRequest): Promise<RunReport> {
    const { runId, owner, inDoubt, join, signal, shutdown, stopWaiting } = request
    // Any other word must not pass for `retry`.
    if (inDoubt !== undefined && !IN_DOUBT_CHOICES.includes(inDoubt)) {
      throw new SluiceError(`inDoubt must be one of ${IN_DOUBT_CHOICES.join(', ')}.`, 'INVALID_INPUT')
    }
    await this.read(runId, owner)
    for (;;) {
      const opened = await this.sessions.open(runId).catch((error: unknown) => {
        if (codeOf(error) !== 'SESSION_HELD') throw error
        return `The run is under way elsewhere. ${messageOf(error)}`
      })
      if (typeof opened !== 'string') return this.attempt(opened, request, (attempt) => attempt.resume(request))
      if (!join || [signal, shutdown, stopWaiting].some((each) => each?.aborted)) {
        return { ...reportFailure(runId, 'held', opened, NO_PROGRESS, this.host.outputBytes), canResume: true }
      }
      await sleep(JOIN_POLL_MS)
    }
  }

  /**
   * Records a person's answer to what a run waits for, and returns what was answered. Nothing runs until it is resumed.
   * With `requestId`, it answers only that request, and fails if the run has moved on.
   */
  async answer(
    runId: string,
    decision: Decision,
    { owner, ...details }: Omit<RunAnswer, 'decision'> & { owner?: string | undefined } = {},
  ): Promise<PendingRequest[]> {
    await this.read(runId, owner)
    const session = await this.sessions.open(runId)
    const announce = this.watchEnd(session)
    try {
      const history = new History(runId, session.snapshotEvents())
      session.subscribe((event) => history.apply(event))
      const questions = await recordAnswer(session, history, { ...details, decision }, this.host)
      if (history.answers.stop) endStopped(session, history.answers.stop, progressOf(history), this.host.outputBytes)
      return questions.flatMap(pendingOf)
    } finally {
      await session.close().then(announce)
    }
  }

  /** Newest first. */
  async list({ status, limit = PAGE, ...whose }: RunQuery = {}): Promise<RunSummary[]> {
    const query = { ...whose, kind: KIND, status: status === 'interrupted' ? 'running' : status, limit }
    const runs: RunSummary[] = []
    // The store cannot tell running from interrupted, so one page may not have enough of either.
    for (let before: string | undefined; ; ) {
      const page = await this.sessions.list({ ...query, before })
      for (const run of page.map(summarize)) if (!status || run.status === status) runs.push(run)
      if (runs.length >= limit || page.length < limit) return runs.slice(0, limit)
      before = page.at(-1)?.id
    }
  }

  /** @internal What each run that waits for a person waits for, oldest run first. */
  async pending({ account }: Pick<RunQuery, 'account'> = {}): Promise<WaitingRun[]> {
    const query = { account, limit: Number.MAX_SAFE_INTEGER }
    const runs = [
      ...(await this.list({ ...query, status: 'paused' })),
      ...(await this.list({ ...query, status: 'planned' })),
    ]
    const waiting: WaitingRun[] = []
    for (const { runId } of runs.sort((a, b) => a.createdAt.localeCompare(b.createdAt))) {
      const stored = await this.sessions.read(runId)
      const run = stored && detail(stored)
      const pending = run?.pending.flatMap(({ decision, ...request }) => (decision ? [] : request))
      if (run && pending?.length) waiting.push({ runId, user: run.user, description: run.description, pending })
    }
    return waiting
  }

  /** With `owner`, a run of another is not found. */
  async show(runId: string, { owner }: { owner?: string | undefined } = {}): Promise<RunDetails> {
    return detail(await this.read(runId, owner))
  }

  /** Who did what: a row for each write and each refused call, in runs and conversations, oldest first. */
  audit(query: AuditQuery = {}): Promise<AuditRow[]> {
    return readAudit(this.sessions, query)
  }

  /** @internal Removes the runs and conversations that have not changed for a while, and counts them. */
  prune(options: RunPruneOptions): Promise<number> {
    return prune(this.sessions, options)
  }

  /** Aborts the runs under way, and waits until each is recorded. */
  async abortAll(): Promise<void> {
    for (const { controller } of this.underWay.keys()) controller.abort(new Error('Sluice is shutting down.'))
    await Promise.allSettled(this.underWay.values())
  }

  /** It comes before any opening, so that a stranger can neither hold a run nor learn that it exists. */
  private async read(runId: string, owner: string | undefined): Promise<StoredSession> {
    const stored = await this.sessions.read(runId)
    if (stored?.summary.kind === KIND && (owner === undefined || stored.summary.owner === owner)) return stored
    throw notFound(runId)
  }

  /** A start whose key has been used before. */
  private async repeat(runId: string, request: StartRequest): Promise<RunReport> {
    const stored = await this.sessions.read(runId)
    const { program, request: first } = new History(runId, stored?.events)
    const isSame = program.code === request.arguments.code && first?.dryRun === (request.dryRun ?? false)
    if (isSame && stored?.summary.owner === request.owner) return this.resume({ ...request, runId, join: true })
    const problem = `This idempotencyKey belongs to run ${runId}, which has another program, preset or dryRun.`
    throw new SluiceError(`${problem} Use a new key for a new task.`, 'IDEMPOTENCY_KEY_REUSED')
  }

  private attempt(
    session: Session,
    request: AttemptRequest,
    go: (attempt: Attempt) => Promise<RunReport>,
  ): Promise<RunReport> {
    const { underWay, host } = this
    const { conversation } = request
    const attempt = new Attempt(session, request, host)
    const remember = async ({ result }: RunReport): Promise<void> => {
      // The last hour is kept in the store, which is worth a write only if some rule will read it.
      const isKept = conversation && (conversation !== 'last-hour' || attempt.usesSeen)
      if (isKept) await addToConversation(session, result, host.sessions.records, conversation)
    }
    const announce = this.watchEnd(session)
    const report = closeAfter(session, go(attempt), remember, announce).finally(() => {
      attempt.dispose()
      underWay.delete(attempt)
    })
    underWay.set(attempt, report)
    return report
  }

  /** Returns what to call once the session is stored. A resume that changed nothing is no news. */
  private watchEnd(session: Session): () => void {
    const { events } = this
    if (!events.listeners('run/ended', undefined).length) return () => {}
    let end: SessionEvent<'run/ended'> | undefined
    session.subscribe((event) => (end = event.type === 'run/ended' ? event : end))
    return () => {
      if (!end) return
      const summary = summarize({ ...session.header, status: session.status, updatedAt: end.time, isHeld: false })
      events.notify('run/ended', undefined, summary, end.data.result)
    }
  }
}

/** Whether a new session is the first with its id. */
function isFirst(session: Session): Promise<boolean> {
  return session.flush().then(
    () => true,
    async (error: unknown) => {
      await session.close().catch(() => {})
      if (codeOf(error) === 'SESSION_EXISTS') return false
      throw error
    },
  )
}

/** A run whose end cannot be stored has failed, but its report keeps all that is known. */
async function closeAfter(
  session: Session,
  work: Promise<RunReport>,
  remember: (report: RunReport) => Promise<void>,
  announce: () => void,
): Promise<RunReport> {
  const report = await work.catch(async (error: unknown) => {
    await session.close().catch(() => {})
    throw error
  })
  try {
    await remember(report).finally(() => session.close())
    announce()
    return withResumability(session, report)
  } catch (error) {
    if (report.result.error?.kind === 'store-failed') return withResumability(session, report)
    const { pending: _, status, ...known } = report.result
    const message = `The end of run ${known.runId} could not be stored. ${messageOf(error)}`
    const result = { ...known, status: 'failed', error: { kind: 'store-failed', name: 'Error', message } } as const
    // The rest lists the writes that ran, which a model must hear of even if it cannot act on a pause.
    const caveat = status === 'paused' || status === 'planned' ? ' What follows may not be in the store.' : ''
    return withResumability(session, { result, content: [...textContent(message + caveat), ...report.content] })
  }
}

/** A model that is not told that a failed run can go on would send its program again. */
function withResumability(session: Session, report: RunReport): RunReport {
  const { runId, status, error, calls } = report.result
  const isInterrupted = failureClassOf(error?.kind) === 'interruption'
  if (status !== 'failed' || !(isInterrupted || calls.some((call) => call.status === 'in-doubt'))) return report
  const history = new History(runId, session.snapshotEvents())
  if (history.obstacle || history.agentId || (!isInterrupted && history.hasEnded)) return report
  const note = `Run ${runId} can be resumed where it stopped, and then repeats nothing. Do not send the program again.`
  return { ...report, content: [...report.content, ...textContent(note)], canResume: true }
}

function notFound(runId: string): SluiceError {
  return new SluiceError(
    `There is no run ${runId.slice(0, 100)}. Check the id, and that this is the store that has it.`,
    'RUN_NOT_FOUND',
  )
}
