import { randomUUID } from 'node:crypto'
import type { CallToolResult, InputRequiredResult } from '@modelcontextprotocol/server'
import type { Answer, ApprovalOutcome, ApprovalRequest, Question } from '@sluice/approval'
import { answerBy, VIA_CLIENT } from '@sluice/approval/internal'
import { scopeOf, textContent } from '@sluice/core'
import { codeOf, digestJson } from '@sluice/core/internal'
import { runtimesOf } from '@sluice/ptc-runtime/internal'
import type { ResumeRequest, RunDetails, RunReport, StartRequest } from '@sluice/runs'
import { findOtherServers } from '@sluice/runs/internal'
import type { SessionEvent } from '@sluice/session'
import { LOCAL } from '@sluice/session/internal'
import type { Context } from 'cordis'
import type { ClientCall } from '../client-call.ts'
import { claimantOf, ownerFor } from '../owner.ts'
import { forwardProgress } from '../progress.ts'
import { RESUME_RUN, type Task } from './arguments.ts'
import { type Deliveries, type Note, programOf } from './deliveries.ts'
import { answerIn, askByRound, askLive, type Resend } from './forms.ts'
import { howToResume, Reply, type Result } from './reply.ts'

/** With these a request gets no result of its run, and a later one may. */
const TURNED_AWAY = ['held', 'servers-changed', 'schema-changed']

export interface RunSettings {
  askMs: number
  answerWithinMs?: number | undefined
  deliveries: Deliveries
  shutdown: AbortSignal
}

/** What one form shows, and the requests that its answer is for. */
type Form = { question: Question; ids: string[]; key: string; isAnswered: boolean }

/** One `run_code` or `resume_run` of a client: it takes a run as far as the person's answers let it go. */
export class RunCall {
  /** A context that no other call has, by which the questions of this call's run are known. */
  readonly caller: Context
  readonly owner: string
  readonly #ctx: Context
  readonly #call: ClientCall
  readonly #settings: RunSettings
  readonly #reply: Reply
  readonly #progress: ReturnType<typeof forwardProgress>
  /** In whose name the run is opened. */
  #claimant: string | undefined
  #hasRun = false

  constructor(ctx: Context, call: ClientCall, settings: RunSettings) {
    this.#ctx = ctx
    this.#call = call
    this.#settings = settings
    this.owner = this.#claimant = ownerFor(call.visitor)
    this.#reply = new Reply(ctx, call, settings.deliveries)
    this.caller = call.caller.extend()
    this.#progress = forwardProgress(this.caller, call.request)
  }

  get runId(): string | undefined {
    return this.#reply.delivery.runId
  }

  /** Gives the client's answer, and the end of the work, which is later if the answer is an early one. */
  serve(
    task: Task,
    resend: Resend | undefined,
    waitForSlot: (signal: AbortSignal) => Promise<void>,
  ): { result: Promise<Result>; done: Promise<unknown> } {
    const work = waitForSlot(this.#reply.ended).then(() => this.#work(task, resend))
    const result = this.#reply.send(work, this.#settings.answerWithinMs).finally(() => this.#progress?.stop())
    return { result, done: Promise.allSettled([work, result]) }
  }

  /** Asks the person at a 2025 client while their call stays open, so that the run needs no replay. */
  approve(runId: string, request: ApprovalRequest): Promise<ApprovalOutcome> | undefined {
    if (!this.#asksLive) return undefined
    const canPause = !runtimesOf(this.#ctx).nearest(scopeOf(this.caller))?.replayObstacle
    this.#reply.isAsking = canPause
    return answerBy(request, (question, signal) => this.#ask(runId, question, signal)).then((outcome) => {
      // A run pauses when there is nobody to ask.
      if (outcome === 'unavailable') return canPause ? outcome : 'cancelled'
      this.#reply.isAsking = false
      return outcome
    })
  }

  get #asksLive(): boolean {
    return this.#call.canElicit && this.#call.era === 'legacy'
  }

  async #work(task: Task, resend: Resend | undefined): Promise<Result> {
    const notes = await this.#settings.deliveries.list(this.owner)
    this.#reply.hasNews = notes.some((note) => this.#reply.delivery.isNews(note))
    let report = await (task.runId === undefined ? this.#start(task, notes) : this.#continue(task.runId, resend, notes))
    const { runId } = report.result
    for (;;) {
      const form = report.result.pending?.length ? formOf(await this.#ctx.runs.show(runId)) : undefined
      if (!form || form.isAnswered) return this.#toResult(report)
      if (isForApprovers(form.question.calls)) return this.#leave(report, form)
      // Any other question has been put to a 2025 client by the run itself.
      const isLive = (this.#reply.isAsking = this.#asksLive && form.question.kind === 'in-doubt')
      const answer = isLive && (await this.#ask(runId, form.question, this.#settings.shutdown))
      if (!answer) return this.#askByRound(runId, form, resend) ?? this.#leave(report, form)
      this.#reply.isAsking = false
      report = await this.#answer(runId, form, answer)
    }
  }

  /** A program whose last result was lost goes to that run, so that its writes are not made again. */
  async #start(task: Extract<Task, { dryRun: boolean }>, notes: Note[]): Promise<RunReport> {
    const { deliveries } = this.#settings
    const { delivery, remarks, cancelled } = this.#reply
    const program = programOf(task.arguments.code, task.dryRun)
    const { user } = this.#call.visitor
    const same = notes.filter((each) => each.program === program)
    for await (const { note, history } of deliveries.lostAmong(this.owner, same)) {
      // All local clients share one owner, whatever their project.
      const { catalog } = await this.caller.tools.resolve({ user, signal: cancelled })
      if (findOtherServers(history, catalog).length || deliveries.isAwaited(note.runId)) continue
      delivery.follow(note)
      remarks.push(
        `The same program was sent before, and its result never arrived. So it was not started again: this is that run, ${note.runId}.`,
      )
      return this.#resume(note.runId, { join: true, wasMissed: true })
    }
    const newRunId = randomUUID()
    delivery.follow({ runId: newRunId, program }, true)
    return this.#ctx.runs.start({ ...task, ...this.#attempt(), user, newRunId })
  }

  async #continue(runId: string, resend: Resend | undefined, notes: Note[]): Promise<RunReport> {
    this.#claimant = await claimantOf(this.#ctx, runId, this.owner)
    const run = await this.#ctx.runs.show(runId, { owner: this.#claimant })
    const note = notes.find((each) => each.runId === runId)
    this.#reply.delivery.follow(note ?? { runId, program: programOf(run.code, false) })

    const form = formOf(run)
    const isOwn = form && !isForApprovers(form.question.calls)
    const answer = resend && isOwn && this.#read(runId, resend.replies[form.key], form.question)
    if (answer) return this.#answer(runId, form, answer)
    // Whoever was told to come back, or lost the result, waits for it.
    const join = note?.isLost === true || this.#settings.answerWithinMs !== undefined
    return this.#resume(runId, { join, wasMissed: note?.isLost })
  }

  #resume(runId: string, options: Pick<ResumeRequest, 'answer' | 'join' | 'wasMissed'> = {}): Promise<RunReport> {
    return this.#ctx.runs.resume({ runId, ...options, ...this.#attempt(), stopWaiting: this.#reply.ended })
  }

  /** A form may have been open while the person answered elsewhere. Only a denial overrides that answer. */
  async #answer(runId: string, { ids }: Form, given: Answer): Promise<RunReport> {
    const { pending } = await this.#ctx.runs.show(runId)
    const standing = new Set(pending.flatMap(({ id, decision }) => (decision && given.decision !== 'deny' ? id : [])))
    const requestId = (given.all ? ids : ids.slice(0, 1)).filter((id) => !standing.has(id))
    if (!requestId.length) return this.#resume(runId)
    return this.#resume(runId, { answer: { ...given, all: false, requestId } }).catch((error: unknown) => {
      // The run has moved on. Resuming it tells where it stands.
      if (codeOf(error) === 'NOT_WAITING') return this.#resume(runId)
      throw error
    })
  }

  #attempt(): Omit<StartRequest, 'arguments'> {
    const onEvent = (event: SessionEvent): void => {
      this.#hasRun ||= event.type === 'run/resumed'
      this.#progress?.onEvent(event)
    }
    return {
      caller: this.caller,
      owner: this.#claimant,
      signal: this.#reply.cancelled,
      shutdown: this.#settings.shutdown,
      conversation: this.#call.connection?.seen ?? 'last-hour',
      onEvent,
      beforeWrite: () => this.#reply.delivery.store(),
    }
  }

  async #ask(runId: string, question: Question, unwanted: AbortSignal): Promise<Answer | undefined> {
    const options = { signal: AbortSignal.any([this.#reply.ended, unwanted]), timeout: this.#settings.askMs }
    return this.#read(runId, await askLive(this.#call.request, runId, question, options), question)
  }

  #read(runId: string, reply: unknown, question: Question): Answer | undefined {
    const { user, account } = this.#call.visitor
    // The account tells one shared token from another.
    const answer = answerIn(reply, question, user === LOCAL ? { id: account } : user)
    if (answer?.via === VIA_CLIENT) this.#ctx.logger.warn('%s', ifNobodyWasAsked(runId))
    return answer
  }

  #askByRound(runId: string, { key, question }: Form, resend: Resend | undefined): InputRequiredResult | undefined {
    const { name, era, canElicit } = this.#call
    const wasDismissed = resend && Object.hasOwn(resend.replies, key)
    // The model reads a new plan first. It goes to the person when the model asks to carry it out.
    const isNewPlan = question.kind === 'plan' && (name !== RESUME_RUN || this.#hasRun)
    if (era !== 'modern' || !canElicit || wasDismissed || isNewPlan || this.#reply.ended.aborted) return undefined
    return askByRound(runId, resend?.round ?? 0, key, question)
  }

  #leave(report: RunReport, form: Form): CallToolResult {
    this.#ctx.logger.warn('%s', howToAnswer(report.result.runId, form))
    return this.#toResult(report)
  }

  #toResult({ result: { runId, status, pending, error }, content, canResume }: RunReport): CallToolResult {
    if (TURNED_AWAY.includes(error?.kind ?? '')) this.#reply.delivery.abandon()
    const toGoOn =
      this.#call.canElicit && !isForApprovers(pending) ? 'To ask them and go on' : 'Once they have answered'
    const next = pending?.length ? howToResume(runId, toGoOn) : canResume && howToResume(runId)
    return { content: next ? [...content, ...textContent(next)] : content, isError: status === 'failed' }
  }
}

/** The client is the asker's, so it is not shown such a question, and its reply to one does not count. */
function isForApprovers(calls: readonly { approvers?: string[] | undefined }[] = []): boolean {
  return calls.some(({ approvers }) => approvers)
}

/** Every call that waits for approval, or the plan, or the first write in doubt that has no choice yet. */
function formOf({ pending, description }: RunDetails): Form | undefined {
  const kind = pending[0]?.kind
  if (!kind) return undefined
  const calls = kind === 'in-doubt' ? [pending.find(({ decision }) => !decision) ?? pending[0]] : pending
  const shown = calls.filter((call) => call !== undefined)
  const ids = [...new Set(shown.map(({ id }) => id))]
  const isAnswered = shown.every(({ decision }) => decision)
  return {
    question: { kind, description, calls: shown },
    ids,
    key: ids.length === 1 ? ids.join() : digestJson(ids),
    isAnswered,
  }
}

/** For the person, on standard error. It has no arguments in it, since those may be secret and clients keep logs. */
function howToAnswer(runId: string, { question: { kind, calls }, ids }: Form): string {
  const names = kind === 'plan' ? 'its plan' : [...new Set(calls.map(({ name }) => name))].slice(0, 5).join(', ')
  const answer =
    kind === 'in-doubt'
      ? `Choose: sluice resume ${runId} --in-doubt retry|skip|fail --request ${ids[0]}`
      : `Answer: sluice approve ${runId} --request ${ids[0]}${ids.length > 1 ? ' --all' : ''} (or sluice deny)`
  return `Run ${runId} needs your ${kind === 'in-doubt' ? 'choice' : 'approval'} for ${names}.\n  Look: sluice show ${runId}\n  ${answer}`
}

function ifNobodyWasAsked(runId: string): string {
  const remedy = 'start the gateway with --no-forms. Runs then wait for `sluice approve` or `sluice ui`.'
  return `The client declined a question of run ${runId}. If it did not show it to you, ${remedy}`
}
