import { randomUUID } from 'node:crypto'
import type { CallToolResult, InputRequiredResult } from '@modelcontextprotocol/server'
import type { Answer, ApprovalOutcome, ApprovalRequest, Question } from '@sluice/approval'
import { answerBy, VIA_CLIENT } from '@sluice/approval/internal'
import { scopeOf, textContent } from '@sluice/core'
import { codeOf, digestJson, onAbort } from '@sluice/core/internal'
import { runtimesOf } from '@sluice/ptc-runtime/internal'
import type { ResumeRequest, RunDetails, RunReport, StartRequest } from '@sluice/runs'
import { describeCalls, failureClassOf } from '@sluice/runs/internal'
import type { SessionEvent } from '@sluice/session'
import { userOf } from '@sluice/session/internal'
import type { Context } from 'cordis'
import type { ClientCall } from '../client-call.ts'
import { forwardProgress } from '../progress.ts'
import { RESUME_RUN, type Task } from './arguments.ts'
import { type Deliveries, Delivery, programOf } from './deliveries.ts'
import { answerIn, askByRound, askLive, type Resend } from './forms.ts'
import { claimantOf } from './owner.ts'

/** A run pauses only once its earlier calls have ended, and one of those may hang. */
const PAUSE_GRACE_MS = 1000
const NOTE_BYTES = 8000

export interface RunSettings {
  owner: string
  askMs: number
  answerWithinMs?: number | undefined
  deliveries: Deliveries
  shutdown: AbortSignal
}

export type Result = CallToolResult | InputRequiredResult

/** What one form shows, and the requests that its answer is for. */
type Form = { question: Question; ids: string[]; key: string; isAnswered: boolean }

/** One `run_code` or `resume_run` of a client: it takes a run as far as the person's answers let it go. */
export class RunCall {
  /** A context that no other call has, by which the questions of this call's run are known. */
  readonly caller: Context
  readonly #ctx: Context
  readonly #call: ClientCall
  readonly #settings: RunSettings
  readonly #delivery: Delivery
  readonly #progress: ReturnType<typeof forwardProgress>
  readonly #run = new AbortController()
  /** Aborts once the client no longer waits, so that no form stays open. */
  readonly #waiting = new AbortController()
  /** What the model reads before the result. */
  readonly #notes: string[] = []
  #owner: string | undefined
  #runId: string | undefined
  #program = ''
  #hasRun = false
  #isAboutToPause = false

  constructor(ctx: Context, call: ClientCall, settings: RunSettings) {
    this.#ctx = ctx
    this.#call = call
    this.#settings = settings
    this.#owner = settings.owner
    this.#delivery = new Delivery(settings.deliveries, call.connection?.id)
    this.caller = call.caller.extend()
    this.#progress = forwardProgress(this.caller, call.request)
  }

  /** Gives the client's answer, and the end of the work, which is later if the answer is an early one. */
  serve(task: Task, resend: Resend | undefined): { result: Promise<Result>; done: Promise<unknown> } {
    const { request, dropped, connection } = this.#call
    const { answerWithinMs } = this.#settings
    const unlinkCancel = onAbort(request.signal, () => this.#giveUp(true))
    // To lose a connection is not to cancel. But a run that has left no note yet would write beside the client's retry.
    if (dropped) onAbort(dropped, () => this.#giveUp(!this.#delivery.isNoted && !this.#waiting.signal.aborted))

    const work = this.#work(task, resend)
    const early = Promise.withResolvers<Result>()
    const answerEarly = (): void => {
      unlinkCancel()
      // A run that waits for the person pauses now, and that is the answer.
      if (this.#isAboutToPause) setTimeout(answerEarly, PAUSE_GRACE_MS).unref()
      else if (!isOver) early.resolve(this.#stillGoing())
      this.#isAboutToPause = false
      this.#waiting.abort()
    }
    let isOver = false
    const timer = answerWithinMs === undefined ? undefined : setTimeout(answerEarly, answerWithinMs)
    const done = work.then(
      (result) => ('inputRequests' in result ? this.#delivery.lost() : this.#delivery.delivered()),
      () => this.#delivery.lost(),
    )
    const result = Promise.race([work, early.promise]).finally(() => {
      isOver = true
      clearTimeout(timer)
      unlinkCancel()
      this.#waiting.abort()
      this.#progress?.stop()
      if (this.#delivery.isNoted) connection?.onLateCancel(request.id, () => this.#delivery.lost())
    })
    return { result, done }
  }

  /** Asks the person at a 2025 client while their call stays open, so that the run needs no replay. */
  approve(runId: string, request: ApprovalRequest): Promise<ApprovalOutcome> | undefined {
    if (!this.#asksLive) return undefined
    const canPause = !runtimesOf(this.#ctx).nearest(scopeOf(this.caller))?.replayObstacle
    this.#isAboutToPause = canPause
    return answerBy(request, (question, signal) => this.#ask(runId, question, signal)).then((outcome) => {
      // A run pauses when there is nobody to ask.
      if (outcome === 'unavailable') return canPause ? outcome : 'cancelled'
      this.#isAboutToPause = false
      return outcome
    })
  }

  get #asksLive(): boolean {
    return this.#call.canElicit && this.#call.era === 'legacy'
  }

  /** A client that leaves while a question is open leaves the run paused, and not aborted. */
  #giveUp(aborts: boolean): void {
    this.#delivery.lost()
    this.#waiting.abort()
    const abort = (): void => this.#run.abort(this.#call.request.signal.reason ?? new Error('The client went away.'))
    if (aborts && this.#isAboutToPause) setTimeout(abort, PAUSE_GRACE_MS).unref()
    else if (aborts) abort()
  }

  async #work(task: Task, resend: Resend | undefined): Promise<Result> {
    let report = await (task.runId === undefined ? this.#start(task) : this.#continue(task.runId, resend))
    const { runId } = report.result
    for (;;) {
      const form = report.result.pending?.length ? formOf(await this.#ctx.runs.show(runId)) : undefined
      if (!form || form.isAnswered) return this.#toResult(report)
      // Any other question has been put to a 2025 client by the run itself.
      const isLive = this.#asksLive && form.question.kind === 'in-doubt'
      const answer = isLive && (await this.#ask(runId, form.question, this.#run.signal))
      if (!answer) return this.#askByRound(runId, form, resend) ?? this.#leave(report, form)
      report = await this.#answer(runId, form, answer)
    }
  }

  /** A program whose last result was lost goes to that run, so that its writes are not made again. */
  async #start(task: Extract<Task, { dryRun: boolean }>): Promise<RunReport> {
    this.#program = programOf(task.arguments.code, task.dryRun)
    for (const runId of await this.#settings.deliveries.findLost(this.#program)) {
      await this.#delivery.note((this.#runId = runId), this.#program)
      const report = await this.#resume(runId, { join: true, wasMissed: true })
      if (failureClassOf(report.result.error?.kind) === 'refusal') this.#delivery.giveBack()
      if (report.result.error?.kind === 'servers-changed') continue
      this.#notes.push(
        `The same program was sent before, and its result never arrived. So it was not started again: this is that run, ${runId}.`,
      )
      return report
    }
    const report = await this.#ctx.runs.start({ ...task, ...this.#attempt(), newRunId: (this.#runId = randomUUID()) })
    await this.#tellOfLostRuns()
    return report
  }

  async #continue(runId: string, resend: Resend | undefined): Promise<RunReport> {
    const { deliveries } = this.#settings
    this.#owner = await claimantOf(this.#ctx, runId, this.#settings.owner)
    const run = await this.#ctx.runs.show(runId, { owner: this.#owner })
    const note = (await deliveries.list()).find((each) => each.runId === runId)
    this.#program = note?.program ?? programOf(run.code, false)
    await this.#delivery.note((this.#runId = runId), this.#program)

    const form = formOf(run)
    const answer = resend && form && this.#read(runId, resend.replies[form.key], form.question)
    if (answer) return this.#answer(runId, form, answer)
    // Whoever was told to come back, or lost the result, waits for it.
    const isAwaited = note?.isLost === true || this.#settings.answerWithinMs !== undefined
    return this.#resume(runId, { join: isAwaited, wasMissed: note?.isLost })
  }

  #resume(runId: string, options: Pick<ResumeRequest, 'answer' | 'join' | 'wasMissed'> = {}): Promise<RunReport> {
    return this.#ctx.runs.resume({ runId, ...options, ...this.#attempt() })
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
      owner: this.#owner,
      signal: this.#run.signal,
      shutdown: this.#settings.shutdown,
      conversation: this.#call.connection?.seen ?? 'last-hour',
      onEvent,
      beforeWrite: () => this.#delivery.note(this.#runId as string, this.#program),
    }
  }

  async #ask(runId: string, question: Question, unwanted: AbortSignal): Promise<Answer | undefined> {
    const options = { signal: AbortSignal.any([this.#waiting.signal, unwanted]), timeout: this.#settings.askMs }
    return this.#read(runId, await askLive(this.#call.request, runId, question, options), question)
  }

  #read(runId: string, reply: unknown, question: Question): Answer | undefined {
    const answer = answerIn(reply, question, userOf(this.#settings.owner))
    if (answer?.via === VIA_CLIENT) this.#ctx.logger.warn('%s', ifNobodyWasAsked(runId))
    return answer
  }

  #askByRound(runId: string, { key, question }: Form, resend: Resend | undefined): InputRequiredResult | undefined {
    const { name, era, canElicit } = this.#call
    const wasDismissed = resend && Object.hasOwn(resend.replies, key)
    // The model reads a new plan first. It goes to the person when the model asks to carry it out.
    const isNewPlan = question.kind === 'plan' && (name !== RESUME_RUN || this.#hasRun)
    if (era !== 'modern' || !canElicit || wasDismissed || isNewPlan) return undefined
    return askByRound(runId, resend?.round ?? 0, key, question)
  }

  #leave(report: RunReport, form: Form): CallToolResult {
    this.#ctx.logger.warn('%s', howToAnswer(report.result.runId, form))
    return this.#toResult(report)
  }

  /** A model that has moved on to another program may be about to repeat what the lost one did. */
  async #tellOfLostRuns(): Promise<void> {
    const { connection } = this.#call
    if (!connection || this.#delivery.isLost) return
    // The result at hand matters more than this note.
    for (const note of await this.#settings.deliveries.list().catch(() => [])) {
      if (!note.isLost || note.connection !== connection.id || connection.told.has(note.runId)) continue
      const writes = await this.#writesOf(note.runId)
      if (!writes) continue
      connection.told.add(note.runId)
      this.#notes.push(
        `You have not had the result of an earlier run, ${note.runId}. ${howToResume(note.runId)}\n${writes}`,
      )
    }
  }

  async #stillGoing(): Promise<CallToolResult> {
    const runId = this.#runId
    // No run has begun, so none may.
    if (!runId) {
      this.#giveUp(true)
      return {
        content: textContent('The gateway could not start the run in time, so nothing ran. Try again.'),
        isError: true,
      }
    }
    this.#delivery.lost()
    await this.#delivery.note(runId, this.#program).catch(() => {})
    this.#call.connection?.told.add(runId)
    const headline = `Run ${runId} is still going. To wait for its result, call ${RESUME_RUN} with that runId. Do not send the program again.`
    return {
      content: textContent([...this.#notes, headline, await this.#writesOf(runId)].filter(Boolean).join('\n\n')),
    }
  }

  async #writesOf(runId: string): Promise<string> {
    const { calls = [] } = (await this.#ctx.runs.show(runId).catch(() => undefined)) ?? {}
    const writes = calls.flatMap(({ status, ...call }) =>
      call.wrote ? { ...call, wrote: true, status: status === 'running' ? ('in-doubt' as const) : status } : [],
    )
    return describeCalls(writes, NOTE_BYTES)
  }

  #toResult({ result: { runId, status, pending }, content, canResume }: RunReport): CallToolResult {
    const toGoOn = this.#call.canElicit ? 'To ask them and go on' : 'Once they have answered'
    const next = pending?.length ? howToResume(runId, toGoOn) : canResume && howToResume(runId)
    const blocks = (texts: (string | false | undefined)[]): ReturnType<typeof textContent> =>
      texts.flatMap((text) => (text ? textContent(text) : []))
    return { content: [...blocks(this.#notes), ...content, ...blocks([next])], isError: status === 'failed' }
  }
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

/** For the model. It must never name a command that answers. */
export function howToResume(runId: string, when = 'To continue it'): string {
  return `${when}, call ${RESUME_RUN} with the runId ${runId}.`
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
