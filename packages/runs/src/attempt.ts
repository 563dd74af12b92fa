import { bindScopeParent, scopeOf, textContent } from '@sluice/core'
import { onAbort } from '@sluice/core/internal'
import type { Agent, Session, SessionEvent } from '@sluice/session'
import { RUN_CODE, type ToolResult, type ToolSet } from '@sluice/tools'
import type { Context } from 'cordis'
import { conclude, waitFor } from './conclude.ts'
import type { Decision, InDoubtChoice, Question } from './events.ts'
import { History } from './history.ts'
import { Journal } from './journal.ts'
import { findChangedTool, findDoubts, findRewind, hasEnded, settleDoubts } from './readiness.ts'
import { type Progress, type RunReport, reportFailure } from './report.ts'

export interface AttemptRequest {
  /** The context of the scope to run in. In the `repl` format, that scope owns the variables. */
  caller: Context
  signal?: AbortSignal | undefined
  /** Whose run it is. A run that has an owner cannot be resumed in another's name. */
  owner?: string | undefined
  /** Hears each event of the run's log as it is written. */
  onEvent?: ((event: SessionEvent) => void) | undefined
}

export interface AttemptHost {
  tools: Context['tools']
  approval(): Context['approval'] | undefined
  outputBytes: number
  approvalMs: number
}

export function answer(session: Session, questions: Question[], decision: Decision, { approvalMs }: AttemptHost): void {
  for (const { id } of questions) session.append('run/answered', { id, decision, expiresAt: Date.now() + approvalMs })
}

/** One go at a run, from its start or from its record, in a session that this process holds. */
export class Attempt {
  readonly controller = new AbortController()
  readonly #session: Session
  readonly #host: AttemptHost
  readonly #agent: Agent & { journal: Journal | undefined }
  readonly #unlink: (() => void) | undefined

  constructor(session: Session, request: AttemptRequest, host: AttemptHost) {
    const { caller, signal, onEvent } = request
    this.#session = session
    this.#host = host
    this.#agent = { id: session.header.id, ctx: caller, session, journal: undefined }
    this.#unlink = signal && onAbort(signal, () => this.controller.abort(signal.reason))
    const scope = scopeOf(caller)
    if (scope) bindScopeParent(this.#agent, scope)
    if (onEvent) session.subscribe(onEvent)
  }

  start(args: string, isDryRun: boolean): Promise<RunReport> {
    this.#session.append('run/requested', { arguments: args, dryRun: isDryRun })
    return this.#execute(args, new History(), isDryRun)
  }

  async resume(inDoubt: InDoubtChoice | undefined): Promise<RunReport> {
    const session = this.#session
    const history = new History(session.snapshotEvents())
    const stopFollowing = session.subscribe((event) => history.apply(event))
    const ready = await this.#getReady(history, inDoubt).finally(stopFollowing)
    if ('result' in ready) return ready
    session.append('run/resumed', {})
    session.setStatus('running')
    return this.#execute(history.request?.arguments as string, history, history.isDryRun, ready)
  }

  dispose(): void {
    this.#unlink?.()
  }

  /** The tools to go on with, or the report of why the run stays where it is. */
  async #getReady(history: History, inDoubt: InDoubtChoice | undefined): Promise<ToolSet | RunReport> {
    const [session, host] = [this.#session, this.#host]
    const progress = (): Progress => ({ logs: history.end?.result.logs ?? [], calls: history.records() })
    const refuse = (kind: string, message: string): RunReport =>
      reportFailure(session.header.id, kind, message, progress(), host.outputBytes)
    const asItEnded = (): RunReport => {
      const { result, text } = history.end as NonNullable<History['end']>
      return { result, content: textContent(text) }
    }

    const obstacle = history.request ? history.start?.replayObstacle : 'its program was not recorded'
    if (obstacle) return refuse('refused', `This run cannot be resumed, because ${obstacle}.`)
    const rewind = findRewind(history)
    if (!rewind && hasEnded(history)) return asItEnded()

    const { signal } = this.controller
    const toolSet = await host.tools.resolve({ agent: this.#agent, signal }).catch((error: unknown) => {
      if (!signal.aborted) throw error
    })
    if (!toolSet || signal.aborted) return refuse('abort', 'The resume was aborted, and the run is as it was.')
    const change = findChangedTool(history, toolSet.catalog)
    if (change) return refuse('schema-changed', change)
    if (rewind) session.append('run/rewound', rewind)

    const plan = history.open.find((question) => question.kind === 'plan')
    if (plan?.writes.length && !history.decisionOn(plan) && !(await this.#askAbout(plan))) {
      return history.end ? asItEnded() : waitFor(session, [plan], progress(), host.outputBytes)
    }

    const doubts = findDoubts(history, toolSet.catalog)
    // A choice for all never turns an earlier `skip` or `fail` into a second sending.
    const changeable = doubts.filter((doubt) => (history.decisionOn(doubt) ?? 'retry') === 'retry')
    if (inDoubt && changeable.length) {
      session.append('run/asked', { questions: doubts })
      answer(session, changeable, inDoubt, host)
    }
    if (doubts.some((doubt) => !history.decisionOn(doubt)))
      return waitFor(session, doubts, progress(), host.outputBytes)
    settleDoubts(session, history, doubts)
    return toolSet
  }

  /** Puts the whole plan to whoever is there, as one question. Returns whether they answered. */
  async #askAbout(plan: Extract<Question, { kind: 'plan' }>): Promise<boolean> {
    const outcome = await this.#host.approval()?.request({
      callId: this.#agent.id,
      name: 'the plan',
      arguments: plan.writes,
      reason: `a dry run planned these writes${plan.incomplete ? ', and the real run may ask for more' : ''}`,
      agent: this.#agent,
      signal: this.controller.signal,
    })
    if (outcome !== 'allowed-once' && outcome !== 'rejected') return false
    answer(this.#session, [plan], outcome === 'rejected' ? 'deny' : 'approve', this.#host)
    return true
  }

  async #execute(args: string, history: History, isDryRun: boolean, toolSet?: ToolSet): Promise<RunReport> {
    const [agent, { signal }] = [this.#agent, this.controller]
    const journal = new Journal(this.#session, history, isDryRun, (reason) => this.controller.abort(reason))
    agent.journal = journal
    const call = { type: 'tool-call', id: agent.id, name: RUN_CODE, arguments: args } as const
    const { results } = await this.#host.tools.execute({ calls: [call], signal, agent, toolSet })
    return conclude(journal, results[0]?.result as ToolResult, this.#host.outputBytes)
  }
}
