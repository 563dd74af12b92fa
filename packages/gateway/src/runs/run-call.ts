import type { CallToolResult, InputRequiredResult } from '@modelcontextprotocol/server'
import { scopeOf, textContent } from '@sluice/core'
import { codeOf } from '@sluice/core/internal'
import { runtimesOf } from '@sluice/ptc-runtime/internal'
import type { Decision, PendingRequest, RunReport, StartRequest } from '@sluice/runs'
import type { SessionEvent } from '@sluice/session'
import type { Context } from 'cordis'
import type { ClientCall } from '../client-call.ts'
import { forwardProgress } from '../progress.ts'
import { RESUME_RUN, type Task } from './arguments.ts'
import { decisionOf, firstQuestion, formOf } from './form.ts'
import { LiveAsker } from './live-asker.ts'
import { howToAnswer, howToResume } from './notes.ts'
import { claimantOf } from './owner.ts'
import { nextRound, type Resend } from './rounds.ts'

/** The run was answered or resumed from elsewhere in the meantime. Resuming it tells where it stands. */
const OVERTAKEN = ['NOT_WAITING', 'SESSION_HELD']

export interface RunSettings {
  owner: string
  askMs: number
}

/** One `run_code` or `resume_run` of a client: it takes a run as far as the person's answers let it go. */
export class RunCall {
  /** A context that no other call has, by which the questions of this call's run are known. */
  readonly caller: Context
  readonly asker: LiveAsker | undefined
  readonly #ctx: Context
  readonly #call: ClientCall
  #owner: string | undefined
  #progress: ReturnType<typeof forwardProgress>
  #hasRun = false

  constructor(ctx: Context, call: ClientCall, { owner, askMs }: RunSettings) {
    this.#ctx = ctx
    this.#call = call
    this.#owner = owner
    this.caller = call.caller.extend()
    if (call.canElicit && call.era === 'legacy') {
      const canPause = !runtimesOf(ctx).nearest(scopeOf(call.caller))?.replayObstacle
      this.asker = new LiveAsker(call.request, { askMs, canPause })
    }
  }

  async serve(task: Task, resend: Resend | undefined): Promise<CallToolResult | InputRequiredResult> {
    this.#progress = forwardProgress(this.caller, this.#call.request)
    try {
      let report = await this.#begin(task, resend)
      const { runId } = report.result
      for (;;) {
        const question = report.result.pending?.length ? await this.#unanswered(runId) : undefined
        if (!question) return toResult(report)
        // Any other question has been put to a 2025 client by the run itself.
        const decision = question.kind === 'in-doubt' ? await this.asker?.ask(runId, question) : undefined
        if (!decision) return this.#askByRound(runId, question, resend) ?? this.#leave(report, question)
        await this.#record(runId, question, decision)
        report = await this.#resume(runId)
      }
    } finally {
      this.#progress?.stop()
    }
  }

  async #begin(task: Task, resend: Resend | undefined): Promise<RunReport> {
    if (task.runId === undefined) return this.#ctx.runs.start({ ...task, ...this.#attempt() })
    const { runId } = task
    this.#owner &&= await claimantOf(this.#ctx, runId, this.#owner)
    if (resend) await this.#takeReply(resend)
    return this.#resume(runId)
  }

  #resume(runId: string): Promise<RunReport> {
    return this.#ctx.runs.resume({ runId, ...this.#attempt() })
  }

  #attempt(): Omit<StartRequest, 'arguments'> {
    const onEvent = (event: SessionEvent): void => {
      this.#hasRun ||= event.type === 'run/resumed'
      this.#progress?.onEvent(event)
    }
    return { caller: this.caller, owner: this.#owner, signal: (this.asker ?? this.#call.request).signal, onEvent }
  }

  async #unanswered(runId: string): Promise<PendingRequest | undefined> {
    const { pending } = await this.#ctx.runs.show(runId)
    return firstQuestion(pending.filter(({ decision }) => !decision))
  }

  async #takeReply({ runId, replies }: Resend): Promise<void> {
    const { pending } = await this.#ctx.runs.show(runId)
    const request = pending.find(({ id }) => Object.hasOwn(replies, id))
    const decision = request && decisionOf(request, replies[request.id])
    if (decision) await this.#record(runId, request, decision)
  }

  /** A form may have been open while the person answered elsewhere. Only a denial overrides that answer. */
  async #record(runId: string, { id: requestId }: PendingRequest, decision: Decision): Promise<void> {
    const { runs } = this.#ctx
    const standing = (await runs.show(runId)).pending.find(({ id }) => id === requestId)?.decision
    if (standing && decision !== 'deny') return
    try {
      await runs.answer(runId, decision, { requestId, owner: this.#owner })
    } catch (error) {
      if (!OVERTAKEN.includes(codeOf(error) ?? '')) throw error
    }
  }

  #askByRound(runId: string, question: PendingRequest, resend: Resend | undefined): InputRequiredResult | undefined {
    const { name, era, canElicit } = this.#call
    const wasDismissed = resend && Object.hasOwn(resend.replies, question.id)
    // The model reads a new plan first. It goes to the person when the model asks to carry it out.
    const isNewPlan = question.kind === 'plan' && (name !== RESUME_RUN || this.#hasRun)
    const form = era === 'modern' && canElicit && !wasDismissed && !isNewPlan && formOf(runId, question)
    return form ? nextRound({ runId, round: resend?.round ?? 0 }, question.id, form) : undefined
  }

  #leave(report: RunReport, question: PendingRequest): CallToolResult {
    this.#ctx.logger.warn('%s', howToAnswer(report.result.runId, question))
    return toResult(report)
  }
}

function toResult({ result: { runId, status, pending, error }, content }: RunReport): CallToolResult {
  const canGoOn = pending?.length || error?.kind === 'held'
  return { content: [...content, ...(canGoOn ? textContent(howToResume(runId)) : [])], isError: status === 'failed' }
}
