import { type JsonObject, SluiceError } from '@sluice/core'
import { messageOf } from '@sluice/core/internal'
import type { Agent, Session } from '@sluice/session'
import type { Context } from 'cordis'
import type { Library } from '../library.ts'
import type { Identity, Plan, Row } from '../plan.ts'
import type { CapabilityEvent, EventBody, HostLevel, Receipt } from '../reducer/events.ts'
import { type Reduction, reduce, replay } from '../reducer/reduce.ts'
import { type Diagnostic, openQuestion, type Pending, type State } from '../reducer/state.ts'
import type { Installed, Store } from '../store/store.ts'
import { skillText } from './mount-skill.ts'
import type { Mounts } from './mounts.ts'

/** The name under which consent is asked of `approval`. */
const INSTALL_QUESTION = 'capabilities.install'

type Physical = Exclude<Pending, { type: 'RequestConsent' }>

export interface RunnerOptions {
  ctx: Context
  library: Library
  session: Session
  level: HostLevel
  /** Without an agent to mount them for, capabilities are installed and never started. */
  mounts?: Mounts
  agent?: Agent
  present?(plan: Plan): void
  report(diagnostic: Diagnostic): void
}

/** Performs the reducer's actions for one session, and reports for each what is then on disk or mounted. */
export class ActionRunner {
  readonly #options: RunnerOptions
  readonly #journal: Journal
  readonly #store: Store

  constructor(options: RunnerOptions) {
    this.#options = options
    this.#journal = new Journal(options.session)
    this.#store = options.library.storeOf(options.session.user)
    this.dispatch({ type: 'SessionStarted', level: options.level })
  }

  get state(): State {
    return this.#journal.state
  }

  dispatch(event: EventBody): void {
    const { present, report, mounts } = this.#options
    const { actions, diagnostics } = this.#journal.dispatch(event)
    for (const action of actions) {
      if (action.type !== 'PresentBundle') continue
      mounts?.setContext('')
      present?.(action.plan)
    }
    for (const diagnostic of diagnostics) report(diagnostic)
  }

  /** Works until nothing is pending. Once `signal` aborts, all but deactivation expires. */
  async settle(signal: AbortSignal): Promise<void> {
    for (let [action] = this.state.pending; action; [action] = this.state.pending) {
      await (action.type === 'RequestConsent' ? this.#ask(action, signal) : this.#attempt(action, signal))
    }
  }

  async #ask(asked: Pending<'RequestConsent'>, signal: AbortSignal): Promise<void> {
    const { ctx, agent, session, report } = this.#options
    const { id, content } = asked.capability
    const outcome = await ctx.approval.request({
      callId: `${INSTALL_QUESTION}:${asked.id}`,
      name: INSTALL_QUESTION,
      arguments: { id, description: this.#rowOf(id).description, ...asked.disclosure, sha256: content } as JsonObject,
      reason: `${id} is in your catalog, and is not installed`,
      agent,
      session,
      user: session.user,
      signal,
    })
    // Other events may have replaced the request meanwhile. The answer holds if it is still the same question.
    const current = openQuestion(this.state)
    if (current?.digest !== asked.digest) return
    if (outcome === 'allowed-once' || outcome === 'rejected') {
      const kind = outcome === 'rejected' ? 'deny' : 'grant'
      const decision = { kind, requestId: current.id, digest: current.install, policy: current.policy } as const
      return this.dispatch({ type: 'UserDecision', decision })
    }
    this.#expire(current.id)
    if (outcome === 'cancelled') return
    const remedy = `To consent, run: sluice capabilities install ${id}`
    report({ code: 'action-expired', message: `${id} is not installed, as there is nobody to ask. ${remedy}` })
  }

  async #attempt(action: Physical, signal: AbortSignal): Promise<void> {
    const { id, type, digest } = action
    if (type === 'ActivateCapability' && !this.#options.mounts) return this.#expire(id)
    try {
      if (type !== 'DeactivateCapability') signal.throwIfAborted()
      this.dispatch({ type: 'ActionApplied', receipt: { id, type, digest, ...(await this.#perform(action, signal)) } })
    } catch (error) {
      if (signal.aborted) this.#expire(id)
      else this.dispatch({ type: 'ActionFailed', actionId: id, reason: `${messageOf(error).replace(/\.$/, '')}.` })
    }
  }

  async #perform(action: Physical, signal: AbortSignal): Promise<Pick<Receipt, 'capabilities' | 'prompt'>> {
    const { library, session } = this.#options
    if (action.type === 'PreparePromptContext') {
      const installs = action.capabilities.map((capability) => this.#open(capability))
      const prompt = this.#mounts.setContext(installs.map((installed) => this.#contextOf(installed)).join('\n\n'))
      return { capabilities: installs.map(({ identity }) => identity), prompt }
    }
    const { capability } = action
    switch (action.type) {
      case 'InstallCapability':
        // The consent is on record before anything is written.
        await session.flush()
        await library.install(
          { ...this.#rowOf(capability.id), ...capability, disclosure: action.disclosure },
          this.#store,
          signal,
        )
        return { capabilities: [this.#open(capability).identity] }
      case 'ActivateCapability':
        return { capabilities: [await this.#mounts.activate(this.#open(capability), signal)] }
      case 'PrepareExposure':
        return { capabilities: [this.#mounts.identify(capability.id)] }
      case 'DeactivateCapability':
        return { capabilities: [await this.#mounts.deactivate(capability.id)] }
      case 'UninstallCapability':
        await this.#store.remove(capability.id)
        if (this.#store.own().some(({ id }) => id === capability.id)) throw new Error('it is still on disk')
        return { capabilities: [capability] }
    }
  }

  /** Nothing went wrong, so nobody is told. */
  #expire(actionId: string): void {
    this.#journal.dispatch({ type: 'ActionExpired', actionId })
  }

  get #mounts(): Mounts {
    const { mounts } = this.#options
    if (!mounts) throw new Error('there is no agent to give it to')
    return mounts
  }

  #open(capability: Identity): Installed {
    const installed = this.#store.open(capability)
    if (!installed) throw new Error('its files are missing or were changed. Install it again')
    return installed
  }

  #rowOf(id: string): Row {
    const row = this.state.capabilities[id]?.wanted
    if (!row) throw new Error('it has left the plan')
    return row
  }

  #contextOf(installed: Installed): string {
    const { id, kind } = installed.identity
    return kind === 'skill'
      ? skillText(installed)
      : `${id} is installed, but not in use: ${this.#rowOf(id).description}`
  }
}

declare module '@sluice/session' {
  interface SessionEvents {
    'capabilities/event': { format: number; event: CapabilityEvent }
  }
}

const FORMAT = 1

/** The reducer's state for one session, whose log holds its events. */
class Journal {
  readonly #session: Session
  #state: State

  constructor(session: Session) {
    const stored = session.snapshotEvents().flatMap(({ type, data }) => (type === 'capabilities/event' ? [data] : []))
    if (stored.some(({ format }) => format !== FORMAT)) {
      throw new SluiceError('A later Sluice recorded the capabilities of this conversation. Upgrade.', 'NEWER_FORMAT')
    }
    this.#session = session
    this.#state = replay(
      session.header.id,
      stored.map(({ event }) => event),
    )
  }

  get state(): State {
    return this.#state
  }

  /** An event that the reducer rejects throws, and is not logged. */
  dispatch(body: EventBody): Reduction {
    const { scope, revision } = this.#state
    // The reducer gets the event as a replay would.
    const event: CapabilityEvent = JSON.parse(JSON.stringify({ ...body, scope, revision }))
    const reduction = reduce(this.#state, event)
    this.#state = reduction.state
    this.#session.append('capabilities/event', { format: FORMAT, event })
    return reduction
  }
}
