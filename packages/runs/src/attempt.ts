import { randomUUID } from 'node:crypto'
import {
  type Answerer,
  explainRefusal,
  type InDoubtChoice,
  type RecordedAnswer,
  recordOf,
  requestAnswer,
} from '@sluice/approval/internal'
import { bindScopeParent, scopeOf, textContent, textOf } from '@sluice/core'
import { onAbort } from '@sluice/core/internal'
import type { Agent, Session, SessionEvent } from '@sluice/session'
import { RUN_CODE, type ToolResult, type ToolSet } from '@sluice/tools'
import { policyOf, RunState } from '@sluice/tools/internal'
import type { Context } from 'cordis'
import { type Conversation, recallConversation } from './conversation.ts'
import type { Plan, Question } from './events.ts'
import { History } from './history.ts'
import { Journal } from './journal.ts'
import { hasSpoiledPlaceholder, shownWrites, showPlaceholders, THE_PLAN } from './plan.ts'
import { type AnswerHost, findDoubts, type RunAnswer, recordAnswer, settleDoubts } from './questions.ts'
import {
  approversOf,
  type Progress,
  pendingOf,
  type RunReport,
  reportFailure,
  reportResult,
  reportWaiting,
} from './report.ts'
import { explainDivergence, findChangedTool, findOtherServers, noteServer } from './setting.ts'
import { storeResultsOnce } from './store-once.ts'

export interface AttemptRequest {
  /** The context of the scope to run in. In the `repl` format, that scope owns the variables. */
  caller: Context
  signal?: AbortSignal | undefined
  /** Aborts the run too, but between two writes: one that is out gets 10 s to end. */
  shutdown?: AbortSignal | undefined
  /** Whose run it is. A run that has an owner cannot be resumed in another's name. */
  owner?: string | undefined
  /** @internal What `seen` covers besides the run itself. */
  conversation?: Conversation | undefined
  /** @internal For an agent's run: the agent, and the tools of its turn. Without them, such a run only takes answers. */
  turn?: { agent: Agent; toolSet: ToolSet; pausesOnlyForApprovers?: boolean } | undefined
  /** Hears each event of the run's log as it is written. */
  onEvent?: ((event: SessionEvent) => void) | undefined
  /** @internal Awaited before each write is sent. If it rejects, the write is not. */
  beforeWrite?: (() => Promise<void>) | undefined
}

export interface ResumeOptions extends Answerer {
  /** A person's answer to what the run waits for, which is recorded first. Never take it from a model. */
  answer?: RunAnswer | undefined
  /** A person's choice for each write that is in doubt, if there is one. Never take it from a model. */
  inDoubt?: InDoubtChoice | undefined
  /** Goes on although a server is not the one that the run began with. */
  allowOtherServers?: boolean | undefined
  /** @internal Waits if the run is under way elsewhere, and gives the result of any run that has ended. */
  join?: boolean | undefined
  /** @internal The caller never got the result of the last attempt. If that was a failure other than an abort, it gets it now. */
  wasMissed?: boolean | undefined
}

export interface AttemptHost extends AnswerHost {
  tools: Context['tools']
  sessions: Context['sessions']
  approval(): Context['approval'] | undefined
  outputBytes: number
}

/** One go at a run, from its start or from its record, in a session that this process holds. */
export class Attempt {
  readonly controller = new AbortController()
  /** Whether the run's rules ask what its conversation has seen. Until its tools are known, they may. */
  usesSeen = true
  readonly #session: Session
  readonly #request: AttemptRequest
  readonly #host: AttemptHost
  readonly #agent: Agent
  readonly #history: History
  readonly #unlinks: ((() => void) | undefined)[]
  #run: RunState | undefined

  constructor(session: Session, request: AttemptRequest, host: AttemptHost) {
    const { caller, signal, shutdown, onEvent } = request
    this.#session = session
    this.#request = request
    this.#host = host
    this.#agent = request.turn?.agent ?? { id: session.header.id, ctx: caller, session }
    this.#history = new History(session.header.id, session.snapshotEvents())
    this.#unlinks = [
      signal && onAbort(signal, () => this.controller.abort(signal.reason)),
      shutdown && onAbort(shutdown, () => void this.#windDown(shutdown.reason)),
    ]
    const scope = scopeOf(caller)
    if (scope && !request.turn) bindScopeParent(this.#agent, scope)
    storeResultsOnce(session)
    if (onEvent) session.subscribe(onEvent)
  }

  /** The session has the request already. */
  async start(): Promise<RunReport> {
    for (const event of this.#session.snapshotEvents()) this.#request.onEvent?.(event)
    return this.#execute(await this.#resolveTools())
  }

  async resume(options: ResumeOptions): Promise<RunReport> {
    const session = this.#session
    const stopFollowing = session.subscribe((event) => this.#history.apply(event))
    const ready = await this.#getReady(options).finally(stopFollowing)
    if ('result' in ready) return ready
    session.append('run/resumed', {})
    session.setStatus('running')
    return this.#execute(ready)
  }

  dispose(): void {
    for (const unlink of this.#unlinks) unlink?.()
  }

  async #windDown(reason: unknown): Promise<void> {
    await this.#run?.finishWrites(this.controller.signal)
    this.controller.abort(reason)
  }

  /** Gives nothing if the run is aborted while servers start. */
  #resolveTools(): Promise<ToolSet | undefined> {
    if (this.#request.turn) return Promise.resolve(this.#request.turn.toolSet)
    const { signal } = this.controller
    return this.#host.tools
      .resolve({ agent: this.#agent, user: this.#session.user, signal, wanted: this.#history.request?.arguments })
      .catch((error: unknown) => {
        if (signal.aborted) return undefined
        throw error
      })
  }

  /** The tools to go on with, or the report of why the run stays where it is. */
  async #getReady({
    answer,
    inDoubt,
    via,
    by,
    admin,
    allowOtherServers,
    join,
    wasMissed,
  }: ResumeOptions): Promise<ToolSet | RunReport> {
    const [session, history, host] = [this.#session, this.#history, this.#host]
    const refuse = (kind: string, message: string): RunReport =>
      reportFailure(history.runId, kind, message, progressOf(history), host.outputBytes)
    const asItEnded = ({ result, text }: NonNullable<History['end']>): RunReport => ({
      result,
      content: textContent(text),
    })

    const { end } = history
    const isFinal = history.obstacle ? join : history.hasEnded
    const isNews = wasMissed && end?.result.error && end.result.error.kind !== 'abort' && end.result.status === 'failed'
    if (history.obstacle && !(join && end))
      return refuse('refused', `This run cannot be resumed, because ${history.obstacle}.`)
    // A write in doubt may not have been asked about yet, so a choice for it has to wait until it is.
    const isChoice = answer && answer.decision !== 'approve' && answer.decision !== 'deny' && !answer.requestId
    const isAway = history.agentId !== this.#request.turn?.agent.id
    if (answer && (!isChoice || isAway || history.hasEnded)) await recordAnswer(session, history, answer, host)
    else if (inDoubt && isAway && !isFinal)
      await recordAnswer(session, history, { decision: inDoubt, via, by, admin }, host)
    // A result that was missed goes only to a caller with the same servers, so that is checked first.
    if (end && isFinal && !wasMissed) return asItEnded(end)
    if (history.answers.stop && !isFinal)
      return endStopped(session, history.answers.stop, progressOf(history), host.outputBytes)
    if (isAway) {
      const home = `This run belongs to conversation ${history.agentId}, and goes on only there, under its rules.`
      return refuse('in-conversation', `${home} Any answer is recorded. Continue the conversation.`)
    }

    const toolSet = await this.#resolveTools()
    if (!toolSet || this.controller.signal.aborted)
      return refuse('abort', 'The resume was aborted, and the run is as it was.')
    const others = findOtherServers(history, toolSet.catalog)
    if (others.length && !allowOtherServers) {
      const remedy =
        'Resume it with the config that began it. To go on here all the same, the user can resume it with --allow-other-servers.'
      return refuse('servers-changed', [...others.map(({ difference }) => difference), remedy].join(' '))
    }
    const change = findChangedTool(history, toolSet.catalog)
    if (change) return refuse('schema-changed', change)
    if (end && (isFinal || isNews)) return asItEnded(end)
    for (const { source } of others) noteServer(session, history, source)
    const rewind = history.findRewind()
    if (rewind) session.append('run/rewound', rewind)

    const plan = history.open.find((question) => question.kind === 'plan')
    if (plan?.writes.length && !history.decisionOn(plan) && !(await this.#askAbout(plan))) {
      return history.end ? asItEnded(history.end) : this.#waitFor([plan], progressOf(history))
    }
    if (history.answers.stop) return endStopped(session, history.answers.stop, progressOf(history), host.outputBytes)

    const doubts = findDoubts(history, toolSet.catalog)
    const isOpen = (doubt: Question): boolean => (history.decisionOn(doubt) ?? 'retry') === 'retry'
    const choice = isChoice ? answer : inDoubt && doubts.some(isOpen) && { decision: inDoubt, via, by, admin }
    if (choice && doubts.length) session.append('run/asked', { questions: doubts })
    if (choice) await recordAnswer(session, history, choice, host)
    const undecided = doubts.filter((doubt) => !history.decisionOn(doubt))
    if (undecided.length) return this.#waitFor(doubts, progressOf(history), undecided)
    settleDoubts(session, history, doubts)
    return toolSet
  }

  /** Puts the whole plan to whoever is there, as one question. Returns whether they answered. */
  async #askAbout(plan: Plan): Promise<boolean> {
    if (approversOf(plan).length) return false
    const [agent, { description }] = [this.#agent, this.#history.program]
    const reason = `a dry run planned these writes${plan.incomplete ? ', and the real run may ask for more' : ''}`
    const request = {
      callId: agent.id,
      name: THE_PLAN,
      arguments: shownWrites(plan),
      reason,
      agent,
      user: this.#session.user,
    }
    const question = { kind: 'plan', description, calls: pendingOf(plan) } as const
    const { signal } = this.controller
    const { outcome, answer } = await requestAnswer(this.#host.approval(), { ...request, signal }, async () => question)
    if (outcome !== 'allowed-once' && outcome !== 'rejected') return false
    const given = answer ?? { decision: outcome === 'rejected' ? 'deny' : 'approve', via: 'listener' }
    this.#session.append('run/answered', recordOf(plan.id, given, this.#host.approvalMs))
    return true
  }

  async #execute(toolSet: ToolSet | undefined): Promise<RunReport> {
    const [session, history, agent, { controller }] = [this.#session, this.#history, this.#agent, this]
    const { tools, sessions, approvalMs } = this.#host
    const { conversation, beforeWrite } = this.#request
    const usesSeen = (this.usesSeen = toolSet !== undefined && policyOf(toolSet.catalog)?.usesSeen === true)
    const seen = await recallConversation(session, history, sessions.records, usesSeen ? conversation : undefined)

    const { description } = history.program
    const options = { session, id: history.runId, isProgram: true, description, approvalMs, answers: history.answers }
    // What a dry run only plans has not been called in its conversation.
    const run = (this.#run = new RunState({ ...options, conversation: history.isDryRun ? new Set(seen) : seen }))
    run.pausesOnlyForApprovers = this.#request.turn?.pausesOnlyForApprovers ?? false
    const wasStarted = history.start !== undefined
    const journal = new Journal({ session, history, run, controller, beforeWrite })
    const call = {
      type: 'tool-call',
      id: history.runId,
      name: RUN_CODE,
      arguments: history.request?.arguments ?? '',
    } as const
    const { results } = await tools.execute({ calls: [call], signal: controller.signal, agent, toolSet, run })
    return this.#conclude(journal, results[0]?.result as ToolResult, wasStarted)
  }

  /** Records how the attempt ended, and reports it. */
  #conclude(journal: Journal, result: ToolResult, wasStarted: boolean): RunReport {
    const [session, history, { outputBytes }] = [this.#session, this.#history, this.#host]
    const { halt, ran } = journal
    const { runId } = history
    const calls = ran?.calls ?? new History(runId, session.snapshotEvents()).records()
    const progress: Progress = { logs: ran?.outcome.logs ?? [], calls, sandbox: ran?.outcome.sandbox }

    if (halt?.kind === 'paused') {
      const done = calls.filter((call, index) => index < (halt.questions[0]?.call ?? 0) - 1 || call.wrote)
      return this.#waitFor(halt.questions, { ...progress, calls: done })
    }
    if (halt?.kind === 'stopped') return endStopped(session, halt.answer, progress, outputBytes)
    if (halt?.kind === 'store-failed') return reportFailure(runId, halt.kind, halt.message, progress, outputBytes)
    // The gate gave up waiting for the program, so only the record knows what it did.
    if (!halt && !ran && journal.hasCalled) {
      return recordEnd(session, reportFailure(runId, 'abort', textOf(result.content), progress, outputBytes))
    }

    // A resume that got nowhere leaves the run as it was, so that it can be tried again where it fits.
    if (wasStarted && (halt || !ran)) {
      if (history.open.length) session.append('run/asked', { questions: history.open })
      if (history.end) recordEnd(session, { result: history.end.result, content: textContent(history.end.text) })
      if (!halt) return reportResult(runId, result, calls)
      return reportFailure(
        runId,
        'diverged',
        explainDivergence(history),
        { logs: [], calls: history.records() },
        outputBytes,
      )
    }

    const report = reportResult(runId, result, calls)
    // With stand-ins for results, a program can fail where the real run would not.
    const isPlan = journal.isDryRun && ran && (report.result.status === 'ok' || ran.outcome.usedPlanned)
    return recordEnd(session, isPlan ? this.#plan(journal, report, progress) : report)
  }

  /** Parks the run until a person answers. */
  #waitFor(questions: Question[], progress: Progress, unanswered = questions): RunReport {
    this.#session.append('run/asked', { questions })
    const report = reportWaiting(this.#history.runId, unanswered, progress, this.#host.outputBytes)
    return recordEnd(this.#session, report)
  }

  #plan({ plannedWrites: writes, deliveries, ran }: Journal, own: RunReport, progress: Progress): RunReport {
    const session = this.#session
    const places = progress.calls.flatMap(({ status }, place) => (status === 'planned' ? place : []))
    // A read that needs a planned result could not be made, and the real one may lead anywhere.
    const hasUnmadeRead = places.length > writes.length
    // A planned write ends at once, so those that were issued together have their results in one step.
    const steps = new Set(deliveries)
    const cameAlone = (place: number): boolean => steps.has(place) && steps.has(place + 1)
    const plan: Plan = {
      kind: 'plan',
      id: randomUUID(),
      writes,
      incomplete: hasUnmadeRead || !!ran?.outcome.usedPlanned || writes.some(hasSpoiledPlaceholder),
      concurrent: hasUnmadeRead ? [] : places.flatMap((place, index) => (cameAlone(place) ? [] : index)),
    }
    const [real = -1] = places
    // Whatever the program did after its first stand-in is make-believe, and the real run does it afresh.
    if (real >= 0) session.append('run/rewound', { steps: deliveries.findIndex((count) => count > real), calls: real })
    session.append('run/asked', { questions: [plan] })

    const waiting = reportWaiting(this.#history.runId, [plan], { ...progress, logs: [] }, this.#host.outputBytes >> 1)
    const result = { ...showPlaceholders(own.result), ...waiting.result, logs: showPlaceholders(own.result.logs) }
    const content = own.content.map((block) =>
      block.type === 'text' ? { ...block, text: showPlaceholders(block.text) } : block,
    )
    return { result, content: [...waiting.content, ...content] }
  }
}

export function progressOf(history: History): Progress {
  return { logs: history.end?.result.logs ?? [], calls: history.records() }
}

export function endStopped(session: Session, answer: RecordedAnswer, progress: Progress, maxBytes: number): RunReport {
  const message = explainRefusal('rejected', answer)
  return recordEnd(session, reportFailure(session.header.id, 'stopped', message, progress, maxBytes))
}

export function recordEnd(session: Session, report: RunReport): RunReport {
  session.append('run/ended', { result: report.result, text: textOf(report.content) })
  session.setStatus(report.result.status)
  return report
}
