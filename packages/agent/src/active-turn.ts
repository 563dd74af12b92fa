import { randomUUID } from 'node:crypto'
import { textContent, type UserMessage } from '@sluice/core'
import type { ScopedEvents } from '@sluice/core/internal'
import type { Session } from '@sluice/session'
import { RunState } from '@sluice/tools/internal'
import type { Events } from 'cordis'
import type { AgentConfig, ModelChoice } from './config.ts'
import type { ContextWindow } from './context-window.ts'
import type { Groups } from './contract.ts'
import { findPause, type Pause, restoreGate } from './pause.ts'
import type { CancelCause, ModelAgent, Notice, Turn, Usage } from './turn.ts'

/** What an agent gets from the service. `model` and `groups` are functions, because a reload may change them. */
export interface Environment {
  readonly config: AgentConfig
  readonly events: ScopedEvents
  model(agent: ModelAgent): ModelChoice
  groups(agent: ModelAgent): Groups
}

type TurnEvent = Extract<keyof Events, `agent/${string}`>
type AfterTurn<Name extends TurnEvent> = Parameters<Events[Name]> extends [Turn, ...infer Rest] ? Rest : never

/** The state of the turn that is under way. */
export class ActiveTurn implements Turn {
  readonly id = randomUUID()
  readonly agent: ModelAgent
  readonly message: UserMessage
  readonly unattended: boolean
  /** Where the last turn stopped, if it waits. This one then takes its place. */
  readonly pause: Pause | undefined
  /** Whose answer it waits for, if nobody gives one on the spot. Otherwise the call is refused. */
  readonly pausesFor: 'anyone' | 'approvers' | 'nobody'
  /** Where in the log it began, or the first of the turns that it continues. */
  readonly since: number
  readonly environment: Environment
  readonly window: ContextWindow
  readonly usage: Usage = { inputTokens: 0, cachedInputTokens: 0, outputTokens: 0 }
  /** What the gate remembers of the turn's direct calls. Each program has its own. */
  readonly run: RunState
  steps = 0
  cancelledBy: CancelCause | undefined
  readonly #controller = new AbortController()

  constructor(parts: Pick<ActiveTurn, 'agent' | 'message' | 'unattended' | 'pausesFor' | 'environment' | 'window'>) {
    this.agent = parts.agent
    this.run = new RunState({ session: parts.agent.session })
    const events = this.session.snapshotEvents()
    this.pause = findPause(events)
    this.pausesFor = this.pause ? 'anyone' : parts.pausesFor
    this.run.pausesOnlyForApprovers = this.pausesFor === 'approvers'
    this.since = this.pause?.since ?? events.length
    restoreGate(this.run, events.slice(this.since))
    this.message = parts.message
    this.unattended = parts.unattended
    this.environment = parts.environment
    this.window = parts.window
  }

  get signal(): AbortSignal {
    return this.#controller.signal
  }

  get session(): Session {
    return this.agent.session
  }

  get config(): AgentConfig {
    return this.environment.config
  }

  cancel(cause: CancelCause): void {
    this.cancelledBy ??= cause
    this.#controller.abort(new DOMException(`The turn was cancelled (${cause}).`, 'AbortError'))
  }

  notify<Name extends TurnEvent>(name: Name, ...args: AfterTurn<Name>): void {
    const all: unknown[] = [this, ...args]
    this.environment.events.notify(name, this.agent, ...(all as Parameters<Events[Name]>))
  }

  /** The listeners of a hook, each ready to be called. */
  hooks<Name extends TurnEvent>(name: Name, ...args: AfterTurn<Name>): (() => Promise<void>)[] {
    const listeners = this.environment.events.listeners(name, this.agent)
    return listeners.map((listener) => async () => Reflect.apply(listener, undefined, [this, ...args]))
  }

  notice(kind: Notice['kind'], message: string): void {
    this.notify('agent/notice', { kind, message })
  }

  /** Shows the person `reason`, and sends the model `reason` and `instruction`. */
  steer(kind: Notice['kind'], reason: string, instruction: string): void {
    this.notice(kind, reason)
    this.session.append('user/message', {
      role: 'user',
      source: kind,
      content: textContent(`${reason} ${instruction}`),
    })
  }
}
