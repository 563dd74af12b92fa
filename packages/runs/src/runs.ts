import { randomUUID } from 'node:crypto'
import { SluiceError, textContent } from '@sluice/core'
import { codeOf, messageOf, optionalService, unproxied } from '@sluice/core/internal'
import type { Session } from '@sluice/session'
import { type Context, Service } from 'cordis'
import { z } from 'zod'
import { Attempt, type AttemptHost, type AttemptRequest, answer } from './attempt.ts'
import type { Decision, InDoubtChoice } from './events.ts'
import { History } from './history.ts'
import { detail, type RunDetails, type RunSummary, summarize } from './inspect.ts'
import { type PendingRequest, pendingOf, type RunReport, reportFailure } from './report.ts'

declare module 'cordis' {
  interface Context {
    runs: Runs
  }
}

export interface StartRequest extends AttemptRequest {
  /** The arguments of `run_code`. The gate checks them. */
  arguments: Record<string, unknown>
  /** Runs reads, and collects the writes as a plan. */
  dryRun?: boolean | undefined
}

export interface ResumeRequest extends AttemptRequest {
  runId: string
  /** A person's choice for each write that is in doubt. Never take it from a model. */
  inDoubt?: InDoubtChoice | undefined
}

const KIND = 'run'
const CHOICES = ['retry', 'skip', 'fail']
const PAGE = 100
const MAX_TITLE = 200
const NO_PROGRESS = { logs: [], calls: [] }
const DAY_MS = 86_400_000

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
  private readonly host: AttemptHost
  private readonly underWay = new Map<Attempt, Promise<unknown>>()

  constructor(ctx: Context, config?: z.input<typeof Config>) {
    super(ctx, 'runs')
    this.sessions = unproxied(ctx.sessions)
    this.host = { tools: unproxied(ctx.tools), approval: optionalService(ctx, 'approval'), ...Config.parse(config) }
    ctx.effect(() => () => this.abortAll())
  }

  start(request: StartRequest): Promise<RunReport> {
    const { arguments: args, dryRun = false, owner } = request
    const title = typeof args.description === 'string' ? args.description.slice(0, MAX_TITLE) : undefined
    const session = this.sessions.create(randomUUID(), { kind: KIND, owner, title })
    return this.attempt(session, request, (attempt) => attempt.start(JSON.stringify(args), dryRun))
  }

  /** Continues a run. One that has ended gives its result again. Rejects with `RUN_NOT_FOUND` if there is none. */
  async resume(request: ResumeRequest): Promise<RunReport> {
    const { runId, owner, inDoubt } = request
    if (inDoubt !== undefined) expectOneOf('inDoubt', inDoubt, CHOICES)
    let session: Session
    try {
      session = await this.open(runId, owner)
    } catch (error) {
      if (codeOf(error) !== 'SESSION_HELD') throw error
      const message = `The run is under way elsewhere. ${messageOf(error)}`
      return reportFailure(runId, 'held', message, NO_PROGRESS, this.host.outputBytes)
    }
    return this.attempt(session, request, (attempt) => attempt.resume(inDoubt))
  }

  /**
   * Records a person's answer to what a run waits for, and returns what was answered. Nothing runs until it is resumed.
   * With `requestId`, it answers only that request, and fails if the run has moved on.
   */
  async answer(
    runId: string,
    decision: Decision,
    { requestId, owner }: { requestId?: string; owner?: string } = {},
  ): Promise<PendingRequest[]> {
    expectOneOf('The decision', decision, ['approve', 'deny', ...CHOICES])
    const session = await this.open(runId, owner)
    try {
      const open = new History(session.snapshotEvents()).open.filter((question) => pendingOf(question).length)
      const questions = open.filter(({ id }) => requestId === undefined || id === requestId)
      const refuse = (problem: string): never => {
        throw new SluiceError(`Run ${runId} ${problem}`, 'NOT_WAITING')
      }
      if (!open.length) refuse('is not waiting for an answer.')
      if (!questions.length) refuse(`is not waiting for request ${requestId}. Look at what it waits for now.`)
      const isDoubt = questions[0]?.kind === 'in-doubt'
      if (isDoubt !== CHOICES.includes(decision)) {
        refuse(isDoubt ? 'has a write in doubt, which takes retry, skip or fail.' : 'waits for approval or denial.')
      }
      answer(session, questions, decision, this.host)
      return questions.flatMap(pendingOf)
    } finally {
      await session.close()
    }
  }

  /** Newest first. */
  async list({ status, limit = PAGE }: { status?: RunSummary['status']; limit?: number } = {}): Promise<RunSummary[]> {
    const query = { kind: KIND, status: status === 'interrupted' ? 'running' : status, limit }
    const runs: RunSummary[] = []
    // The store cannot tell running from interrupted, so one page may not have enough of either.
    for (let before: string | undefined; ; ) {
      const page = await this.sessions.list({ ...query, before })
      for (const run of page.map(summarize)) if (!status || run.status === status) runs.push(run)
      if (runs.length >= limit || page.length < limit) return runs.slice(0, limit)
      before = page.at(-1)?.id
    }
  }

  async show(runId: string): Promise<RunDetails> {
    const stored = await this.sessions.read(runId)
    if (stored?.summary.kind !== KIND) throw notFound(runId)
    return detail(stored)
  }

  /** Aborts the runs under way, and waits until each is recorded. */
  async abortAll(): Promise<void> {
    for (const { controller } of this.underWay.keys()) controller.abort(new Error('Sluice is shutting down.'))
    await Promise.allSettled(this.underWay.values())
  }

  private async open(runId: string, owner: string | undefined): Promise<Session> {
    // Read first, so that a stranger can neither hold a run nor learn that it exists.
    const summary = (await this.sessions.read(runId))?.summary
    if (summary?.kind !== KIND || (owner !== undefined && summary.owner !== owner)) throw notFound(runId)
    return this.sessions.open(runId)
  }

  private attempt(
    session: Session,
    request: AttemptRequest,
    go: (attempt: Attempt) => Promise<RunReport>,
  ): Promise<RunReport> {
    const { underWay, host } = this
    const attempt = new Attempt(session, request, host)
    const report = closeAfter(session, go(attempt)).finally(() => {
      attempt.dispose()
      underWay.delete(attempt)
    })
    underWay.set(attempt, report)
    return report
  }
}

/** A run whose end cannot be stored has failed, but its report keeps all that is known. */
async function closeAfter(session: Session, work: Promise<RunReport>): Promise<RunReport> {
  const report = await work.catch(async (error: unknown) => {
    await session.close().catch(() => {})
    throw error
  })
  try {
    await session.close()
    return report
  } catch (error) {
    if (report.result.error?.kind === 'store-failed') return report
    const { pending: _, status, ...known } = report.result
    const message = `The end of run ${known.runId} could not be stored. ${messageOf(error)}`
    const result = { ...known, status: 'failed', error: { kind: 'store-failed', name: 'Error', message } } as const
    // The rest lists the writes that ran, which a model must hear of even if it cannot act on a pause.
    const caveat = status === 'paused' || status === 'planned' ? ' What follows may not be in the store.' : ''
    return { result, content: [...textContent(message + caveat), ...report.content] }
  }
}

/** Any other word must not pass for `retry`. */
function expectOneOf(what: string, given: string, words: string[]): void {
  if (!words.includes(given)) throw new SluiceError(`${what} must be one of ${words.join(', ')}.`, 'INVALID_INPUT')
}

function notFound(runId: string): SluiceError {
  return new SluiceError(
    `There is no run ${runId.slice(0, 100)}. Check the id, and that this is the store that has it.`,
    'RUN_NOT_FOUND',
  )
}
