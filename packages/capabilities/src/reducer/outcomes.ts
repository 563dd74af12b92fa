import { digestOf } from '../digest.ts'
import { identityOf } from '../plan.ts'
import type { Decision, Receipt } from './events.ts'
import { type Capability, openQuestion, type Pending, reject, subjectsOf, type Transition } from './state.ts'

export function applyDecision(next: Transition, decision: Decision): void {
  if (decision.kind === 'remove') {
    const capability = next.capability(decision.capabilityId)
    if (next.state.level !== 'managing') reject('only a managing host removes anything')
    if (!capability.installed) reject(`${decision.capabilityId} is not installed`)
    capability.isToBeRemoved = true
    capability.leases = []
    delete capability.isHalted
    return
  }

  const question = openQuestion(next.state)
  if (question?.id !== decision.requestId) reject(`request ${decision.requestId} is not the open question`)
  if (question.install !== decision.digest || question.policy !== decision.policy) {
    reject('the answer is to another install or another policy')
  }
  const { capability, disclosure } = question
  next.take(question.id)
  if (decision.kind === 'grant') return next.issue({ type: 'InstallCapability', capability, disclosure })
  next.state.blocks.push(question.install)
  next.note('consent-denied', `${capability.id} was declined, so it is not installed.`)
}

export function applyReceipt(next: Transition, receipt: Receipt): void {
  const action = next.take(receipt.id)
  if (action.type === 'RequestConsent') reject('only a person answers a question')
  if (receipt.type !== action.type || receipt.digest !== action.digest) reject('the receipt is for another action')
  if (digestOf(receipt.capabilities) !== digestOf(subjectsOf(action))) {
    reject('the receipt names another capability, catalog or content than its action')
  }

  if (action.type === 'PreparePromptContext') {
    const prompt = receipt.prompt ?? reject('the receipt lacks the hash and size of the prompt')
    for (const { id } of action.capabilities) next.capability(id).prepared = prompt
    return
  }
  const capability = next.capability(action.capability.id)
  switch (action.type) {
    case 'InstallCapability':
      // The plan may have moved on to other content meanwhile, which needs its own consent.
      if (capability.wanted?.content !== action.capability.content) return
      capability.installed = action.capability
      capability.lineage = { action: action.digest, receipt: digestOf(receipt) }
      return
    case 'ActivateCapability':
      capability.installed = capability.active = action.capability
      delete capability.replaces
      return
    case 'PrepareExposure':
      for (const exposure of capability.exposures) if (exposure.name === action.exposure) exposure.status = 'prepared'
      return
    case 'DeactivateCapability':
      delete capability.active
      capability.exposures = []
      return
    case 'UninstallCapability':
      delete capability.installed
      delete capability.lineage
      delete capability.isToBeRemoved
  }
}

/** Ends an action that failed for `reason`, or without one, that expired. */
export function abandon(next: Transition, actionId: string, reason?: string): void {
  const action = next.take(actionId)
  const ids = subjectsOf(action).map(({ id }) => id)
  if (reason === undefined) next.note('action-expired', `${action.type} for ${ids.join(', ')} expired.`)
  else next.note('action-failed', `${ids.join(', ')} could not be ${PARTICIPLES[action.type]}: ${reason}`)
  if (action.type === 'PreparePromptContext') return

  const capability = next.capability(action.capability.id)
  const isBlocking = action.type === 'InstallCapability' || action.type === 'ActivateCapability'
  if (isBlocking && reason !== undefined) next.state.blocks.push(action.digest)
  if (action.type === 'PrepareExposure') {
    capability.exposures = capability.exposures.filter(({ name }) => name !== action.exposure)
  } else capability.isHalted = true
  if (action.type === 'ActivateCapability') restoreReplaced(next, capability)
}

const PARTICIPLES: Record<Pending['type'], string> = {
  RequestConsent: 'asked about',
  InstallCapability: 'installed',
  ActivateCapability: 'activated',
  PrepareExposure: 'shown to the agent',
  PreparePromptContext: 'put into the prompt',
  DeactivateCapability: 'deactivated',
  UninstallCapability: 'removed',
}

function restoreReplaced(next: Transition, failed: Capability): void {
  if (!failed.replaces) return
  const { row, leases } = failed.replaces
  delete failed.replaces
  const old = (next.state.capabilities[row.id] ??= { leases: [], exposures: [], installed: identityOf(row) })
  if (old.isToBeRemoved) return
  Object.assign(old, { wanted: row, leases })
  next.note('restored', `${row.id} stays in use, because its replacement did not start.`)
}
