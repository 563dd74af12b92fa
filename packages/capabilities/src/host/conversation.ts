import type { ModelAgent, Turn } from '@sluice/agent'
import { createScope, type Scope, textOf } from '@sluice/core'
import { ScopedEvents } from '@sluice/core/internal'
import type { Context } from 'cordis'
import type { Library } from '../library.ts'
import type { Plan, Row } from '../plan.ts'
import type { HostLevel } from '../reducer/events.ts'
import { ActionRunner } from './action-runner.ts'
import type { ServerCounts } from './mount-server.ts'
import { Mounts } from './mounts.ts'

declare module 'cordis' {
  interface Events {
    /** The plan that was committed for a turn, with all of its rows. */
    'capabilities/plan'(turn: Turn, plan: Plan): void
  }
}

/** A call that was refused, cancelled or badly made says nothing about the tool. */
const FAULTS_OF_THE_TOOL = ['TOOL_ERROR', 'SERVER_UNAVAILABLE', 'OUTCOME_UNKNOWN']

export interface Deployment {
  ctx: Context
  library: Library
  level: HostLevel
  counts: ServerCounts
}

/** Gives one agent the capabilities for each of its turns. */
export class Conversation {
  readonly #deployment: Deployment
  readonly #agent: ModelAgent
  readonly #scope: Scope
  readonly #runner: ActionRunner
  readonly #events: ScopedEvents
  readonly #ending = new AbortController()
  #preparing = Promise.resolve()
  #turn: Turn

  constructor(deployment: Deployment, firstTurn: Turn) {
    const { agent } = firstTurn
    const { ctx, library, level, counts } = deployment
    this.#deployment = deployment
    this.#agent = agent
    this.#turn = firstTurn
    this.#events = new ScopedEvents(ctx)
    this.#scope = createScope(agent.ctx, agent)
    const mounts = new Mounts(this.#scope.ctx, counts)
    this.#runner = new ActionRunner({
      ctx,
      library,
      level,
      mounts,
      agent,
      session: agent.session,
      present: (plan) => this.#present(plan),
      report: ({ message }) => this.#notice(message),
    })
    this.#observe(mounts)
  }

  /** A cancelled turn does not wait for its hook, so the last one may still be clearing up. */
  prepare(turn: Turn): Promise<void> {
    const preparing = this.#preparing.then(() => this.#prepare(turn))
    this.#preparing = preparing.catch(() => {})
    return preparing
  }

  /** Deactivates everything, with receipts. */
  async end(): Promise<void> {
    this.#ending.abort()
    await this.#preparing
    this.#runner.dispatch({ type: 'SessionEnded' })
    await this.#runner.settle(this.#ending.signal).finally(this.#scope.dispose)
  }

  async #prepare(turn: Turn): Promise<void> {
    const runner = this.#runner
    const { message } = (this.#turn = turn)
    const signal = AbortSignal.any([turn.signal, this.#ending.signal])
    const exposure = this.#agent.id
    // What a plugin or a program wrote is not the person's intent.
    if (message.source) return
    const plan = await this.#planFor(textOf(message.content), signal)
    runner.dispatch({ type: 'IntentObserved', plan })
    if (plan.status === 'degraded') this.#present(plan)
    else if (this.#deployment.level === 'managing') {
      const ids = plan.capabilities.flatMap(({ id, actionability }) => (actionability === 'manual' ? [] : id))
      runner.dispatch({ type: 'ReassessmentRequested', owner: exposure, exposure, ids })
    }
    await runner.settle(signal)
    if (signal.aborted) return
    runner.dispatch({ type: 'TurnStarting', exposure })
    await runner.settle(signal)
  }

  /** A message that picks nothing, such as "yes, do that", is taken as a follow-up to the one before it. */
  async #planFor(task: string, signal: AbortSignal): Promise<Plan> {
    const { ctx, library } = this.#deployment
    const { evidence, capabilities } = this.#runner.state
    const activeRow = (id: string): Row | undefined => capabilities[id]?.active && capabilities[id].wanted
    const circumstances = { search: ctx.toolSearch, signal, canRunAgents: true, evidence, activeRow }
    const store = library.storeOf(this.#agent.session.user)
    const plan = await library.plan(task, store, circumstances)
    if (plan.status !== 'abstained') return plan

    const previous = this.#agent.session.deriveMessages().findLast((said) => said.role === 'user' && !said.source)
    if (previous?.role !== 'user') return plan
    const earlier = await library.plan(textOf(previous.content), store, circumstances)
    // A follow-up keeps what is there, and raises no question again.
    const present = earlier.capabilities.filter(({ actionability }) => actionability === 'load')
    return present.length ? { ...earlier, capabilities: present } : plan
  }

  #observe(mounts: Mounts): void {
    const runner = this.#runner
    const { ctx } = this.#scope
    ctx.on('agent/request-start', ({ agent }) => {
      const exposures = Object.values(runner.state.capabilities).flatMap((capability) => capability.exposures)
      const isNews =
        agent === this.#agent && runner.state.level && exposures.some(({ status }) => status === 'prepared')
      if (isNews) runner.dispatch({ type: 'ProviderSubmissionObserved', exposure: agent.id })
    })
    // The first success and failure of a turn are enough, so a program with a thousand calls does not flood the log.
    const recorded = new WeakMap<Turn, Set<string>>()
    ctx.on('tools/result', ({ name }, result) => {
      const capabilityId = mounts.ownerOf(name)
      const ok = !result.isError
      if (!capabilityId || !runner.state.level) return
      if (result.error && !FAULTS_OF_THE_TOOL.includes(result.error.info.code)) return
      const seen = recorded.get(this.#turn) ?? new Set()
      if (seen.has(`${ok} ${capabilityId}`)) return
      recorded.set(this.#turn, seen.add(`${ok} ${capabilityId}`))
      runner.dispatch({ type: 'ToolCallObserved', capabilityId, ok })
    })
  }

  #present(plan: Plan): void {
    this.#events.notify('capabilities/plan', this.#agent, this.#turn, plan)
    for (const { id, actionability, advice } of plan.capabilities) {
      if (actionability === 'manual') this.#notice(`${id} may help. ${advice}`)
      else if (!this.#runner.state.capabilities[id]?.active) this.#notice(`Picked ${id} for this task.`)
    }
    for (const { id, reason } of plan.audit.dropped) this.#notice(`${id} may help, but cannot be used: ${reason}.`)
  }

  #notice(message: string): void {
    this.#events.notify('agent/notice', this.#agent, this.#turn, { kind: 'capability', message })
  }
}
