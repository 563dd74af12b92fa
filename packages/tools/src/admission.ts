import { untilAborted } from '@sluice/core/internal'
import { type Applicant, type Cleared, check, notDispatched, type Refusal, standingRefusal } from './checks.ts'
import { obtainConsent } from './consent.ts'
import type { Basis } from './events.ts'

/** The gate: contract, policy, listeners, approval, and a write's record on disk. No tool runs without passing it. */
export async function admit(call: Applicant): Promise<Cleared | Refusal> {
  const { batch, request, entry, isWrite } = call
  const { run, signal } = batch
  const cleared = await check(call, run.history, true)
  if (cleared.refusal) return logRefusal(call, cleared)

  // One question covers the calls in the queue too.
  if (run.mayWrite && (isWrite || (cleared.need && [...call.queue()].some((next) => next.isWrite)))) {
    const stopWaiting = request.waiting?.()
    if (!(await run.mayWrite().finally(stopWaiting))) return { refusal: notDispatched(request.name) }
  }
  const mayNeedConsent = cleared.need || isWrite || run.answers.hasQuestionAbout(request.id)
  const consent = mayNeedConsent ? await obtainConsent(call, cleared) : undefined
  if (consent?.refusal) return logRefusal(call, consent)
  // Checks, people and disks take time, and what held at the start may not hold after them.
  if (isWrite && run.isEnding) await untilAborted(new Promise(() => {}), signal).catch(() => {})
  if (isWrite && !standingRefusal(call)) {
    logDecision(call, true, consent?.basis)
    await request.journal?.sending?.()
    await batch.session?.flush()
  }
  const late = standingRefusal(call)
  if (late) return logRefusal(call, late)
  if (!entry.isTransport) run.history.add(request.name)
  return cleared
}

function logRefusal(call: Applicant, given: Refusal): Refusal {
  if (given.refusal.status === 'denied') logDecision(call, false, given.basis)
  return given
}

function logDecision({ batch, request }: Applicant, isAllowed: boolean, basis: Basis = {}): void {
  const known = Object.fromEntries(Object.entries(basis).filter(([, value]) => value !== undefined))
  if (batch.run.isAudited)
    batch.session?.append('tool/decided', { callId: request.id, name: request.name, isAllowed, ...known })
}
