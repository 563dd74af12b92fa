import { SluiceError } from '@sluice/core'
import { z } from 'zod'
import { identityOf, Kind, type Plan, type Row } from '../plan.ts'
import { CapabilityEvent, type EventBody, type HostLevel } from './events.ts'
import { abandon, applyDecision, applyReceipt } from './outcomes.ts'
import { installOf, reconcile } from './reconcile.ts'
import {
  type Action,
  type Capability,
  type Diagnostic,
  initialState,
  type Lease,
  reject,
  type State,
  Transition,
} from './state.ts'

export interface Reduction {
  state: State
  actions: Action[]
  diagnostics: Diagnostic[]
}

/** Outside a session, one can only begin, or finish what the last one left pending. */
const OUTSIDE_A_SESSION: EventBody['type'][] = ['SessionStarted', 'ActionApplied', 'ActionFailed', 'ActionExpired']

/** Pure. A stale or invalid event throws, and `state` is never changed. */
export function reduce(state: State, given: CapabilityEvent): Reduction {
  const { data: event, error } = CapabilityEvent.safeParse(given)
  if (!event) return reject(z.prettifyError(error))
  if (event.scope !== state.scope) reject(`it belongs to ${event.scope}, not to ${state.scope}`)
  if (event.revision !== state.revision) {
    throw new SluiceError(`The event expects revision ${event.revision}, but it is ${state.revision}.`, 'STALE_EVENT')
  }
  if (!state.level && !OUTSIDE_A_SESSION.includes(event.type)) reject('no session is under way')

  const next = new Transition(state)
  if (event.type === 'IntentObserved' && event.plan.status === 'degraded') {
    next.state.plan = event.plan
    next.state.advice = []
    next.note('planner-failed', event.plan.reason ?? 'The planner failed.')
  } else {
    apply(next, event)
    reconcile(next)
  }
  return { state: next.state, actions: next.actions, diagnostics: next.diagnostics }
}

export function replay(scope: string, events: Iterable<CapabilityEvent>): State {
  let state = initialState(scope)
  for (const event of events) state = reduce(state, event).state
  return state
}

function apply(next: Transition, event: EventBody): void {
  switch (event.type) {
    case 'SessionStarted':
      return start(next, event.level)
    case 'IntentObserved':
      return commitPlan(next, event.plan)
    case 'ReassessmentRequested':
      return setLeases(next, { owner: event.owner, exposure: event.exposure }, event.ids)
    case 'TurnStarting':
      return requestExposure(next, event.exposure)
    case 'ProviderSubmissionObserved':
      return noteSubmission(next, event.exposure)
    case 'ToolCallObserved':
      return observeCall(next, event.capabilityId, event.ok)
    case 'UserDecision':
      return applyDecision(next, event.decision)
    case 'ActionApplied':
      return applyReceipt(next, event.receipt)
    case 'ActionFailed':
      return abandon(next, event.actionId, event.reason)
    case 'ActionExpired':
      return abandon(next, event.actionId)
    case 'SessionEnded':
      return end(next)
  }
}

/** A host that takes up a log again has nothing mounted, whatever the last one had. Evidence and blocks stay. */
function start({ state }: Transition, level: HostLevel): void {
  delete state.plan
  Object.assign(state, { level, advice: [], capabilities: {}, pending: [] })
}

function end({ state }: Transition): void {
  delete state.level
  for (const capability of Object.values(state.capabilities)) {
    capability.leases = []
    delete capability.wanted
    delete capability.replaces
    delete capability.isHalted
  }
}

function setLeases(next: Transition, lease: Lease, ids: string[]): void {
  const { level, plan, capabilities } = next.state
  if (ids.length && level !== 'managing') reject(`a ${level} host leases nothing`)
  // A degraded plan has no rows of its own, and leaves those of the last one in force.
  const rows =
    plan?.status === 'degraded' ? Object.values(capabilities).flatMap(({ wanted }) => wanted ?? []) : plan?.capabilities
  for (const id of ids) {
    const row = rows?.find((listed) => listed.id === id) ?? reject(`${id} is not in the committed plan`)
    if (row.actionability === 'manual') reject(`${id} is advice, and cannot be leased`)
    const { installed, isToBeRemoved } = next.capability(id)
    if (isToBeRemoved) reject(`${id} is being removed`)
    if (next.isBlocked(installed ? { type: 'ActivateCapability', capability: installed } : installOf(row))) {
      next.note('blocked', `${id} would help, but it was declined or has failed in this conversation.`)
    }
  }
  for (const [id, capability] of Object.entries(capabilities)) {
    capability.leases = capability.leases.filter(({ owner }) => owner !== lease.owner)
    if (ids.includes(id)) {
      capability.leases.push(lease)
      delete capability.isHalted
    }
    const leased = capability.leases.map(({ exposure }) => exposure)
    capability.exposures = capability.exposures.filter(({ name }) => leased.includes(name))
  }
}

function requestExposure({ state }: Transition, name: string): void {
  for (const { leases, exposures } of Object.values(state.capabilities)) {
    const isNew = leases.some(({ exposure }) => exposure === name) && !exposures.some((known) => known.name === name)
    if (isNew) exposures.push({ name, status: 'requested' })
  }
}

function noteSubmission({ state }: Transition, name: string): void {
  for (const exposure of Object.values(state.capabilities).flatMap(({ exposures }) => exposures)) {
    if (exposure.name === name && exposure.status === 'prepared') exposure.status = 'submitted'
  }
}

/** A call on what is not active is no evidence. It shows a need, so a question that came to nothing is asked again. */
function observeCall({ state }: Transition, id: string, ok: boolean): void {
  if (!Kind.options.some((kind) => id.startsWith(`${kind}:`))) reject(`${id} is not in the form KIND:NAME`)
  const capability = state.capabilities[id]
  if (capability?.active) {
    const evidence = (state.evidence[id] ??= { successes: 0, failures: 0 })
    evidence[ok ? 'successes' : 'failures']++
  } else if (capability && !capability.installed) delete capability.isHalted
}

/** Makes a ready or abstained plan the committed one, and presents it. */
function commitPlan(next: Transition, plan: Plan): void {
  const { state } = next
  for (const row of plan.capabilities) refuseSwappedContent(next, row)
  state.plan = plan
  state.advice = plan.capabilities.filter(({ actionability }) => actionability === 'manual')
  next.actions.push({ type: 'PresentBundle', plan })

  if (state.level === 'managing') {
    adopt(
      next,
      plan.capabilities.filter(({ actionability }) => actionability !== 'manual'),
    )
  } else if (state.level === 'prompt-context-activate') {
    const rows = plan.capabilities.filter(({ actionability }) => actionability === 'load')
    state.capabilities = {}
    // A new context takes the place of one that is still on its way.
    state.pending = []
    adopt(next, rows)
    if (rows.length) next.issue({ type: 'PreparePromptContext', capabilities: rows.map(identityOf) })
  }
}

function refuseSwappedContent(next: Transition, { id, content }: Row): void {
  const pending = next.pendingFor(id)
  const running = pending?.type === 'ActivateCapability' ? pending.capability : next.state.capabilities[id]?.active
  if (running && running.content !== content) reject(`${id} is active, and the plan gives it different content`)
}

function adopt({ state: { capabilities } }: Transition, rows: Row[]): void {
  const displaced: NonNullable<Capability['replaces']>[] = []
  for (const [id, capability] of Object.entries(capabilities)) {
    delete capability.isHalted
    delete capability.replaces
    if (rows.some((row) => row.id === id)) continue
    const { wanted, active, leases } = capability
    if (wanted && active && leases.length) displaced.push({ row: wanted, leases })
    delete capability.wanted
    capability.leases = []
  }

  for (const row of rows) {
    const capability = (capabilities[row.id] ??= { leases: [], exposures: [] })
    capability.wanted = row
    if (capability.active) continue
    // The planner has just looked at the disk, so its word on what is present is the latest.
    if (row.actionability === 'install' || capability.installed?.content !== row.content) {
      delete capability.installed
      delete capability.lineage
    }
    if (row.actionability === 'load') capability.installed ??= identityOf(row)
    const index = displaced.findIndex((old) => old.row.kind === row.kind)
    if (index >= 0) capability.replaces = displaced.splice(index, 1)[0]
  }
}
