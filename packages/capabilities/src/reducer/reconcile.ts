import { digestOf } from '../digest.ts'
import { identityOf, MAX_ROWS, type Row } from '../plan.ts'
import { type Capability, openQuestion, type Transition, type Work } from './state.ts'

export function installOf(row: Row): Work {
  return { type: 'InstallCapability', capability: identityOf(row), disclosure: row.disclosure }
}

/** Issues whatever brings each capability one step nearer to what the plan and the leases ask of it. */
export function reconcile(next: Transition): void {
  const { state } = next
  const superseded = openQuestion(state)
  if (superseded) next.take(superseded.id)

  const needConsent: Row[] = []
  for (const [id, capability] of Object.entries(state.capabilities)) {
    if (next.pendingFor(id)) continue
    const { wanted, active, installed, leases, isHalted, isToBeRemoved } = capability
    const work = isHalted ? undefined : nextStep(next, capability)
    if (work) next.issue(work)
    else if (!wanted && !active) delete state.capabilities[id]
    else if (wanted && leases.length && !installed && !isHalted && !isToBeRemoved) needConsent.push(wanted)
  }

  const askable = needConsent.filter((row) => !next.isBlocked(installOf(row)))
  const row = askable.find(({ id }) => id === superseded?.capability.id) ?? askable[0]
  if (!row || !state.plan) return
  // A degraded plan chose nothing, so it does not change what an open question is bound to.
  const { policy } = (state.plan.status === 'degraded' && superseded) || state.plan.audit
  const binding = { install: digestOf(installOf(row)), policy }
  next.issue({ type: 'RequestConsent', capability: identityOf(row), disclosure: row.disclosure, ...binding })
}

function nextStep(next: Transition, capability: Capability): Work | undefined {
  const { active, installed, leases, exposures, isToBeRemoved } = capability
  if (active) {
    if (!leases.length) return { type: 'DeactivateCapability', capability: active }
    const waiting = exposures.find(({ status }) => status === 'requested')
    return waiting && { type: 'PrepareExposure', capability: active, exposure: waiting.name }
  }
  if (!installed) return undefined
  if (isToBeRemoved) return { type: 'UninstallCapability', capability: installed }
  const activation: Work = { type: 'ActivateCapability', capability: installed }
  return leases.length && hasRoom(next) && !next.isBlocked(activation) ? activation : undefined
}

/** What has left the plan holds its place until its host confirms that it is gone. */
function hasRoom({ state }: Transition): boolean {
  const active = Object.values(state.capabilities).filter((capability) => capability.active)
  const starting = state.pending.filter(({ type }) => type === 'ActivateCapability')
  return active.length + starting.length < MAX_ROWS
}
