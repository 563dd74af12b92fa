import { randomUUID } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import type { ApprovalOutcome } from '@sluice/approval'
import {
  describeApprovers,
  explainRefusal,
  nextApprovers,
  type RecordedAnswer,
  recordOf,
  requestAnswer,
} from '@sluice/approval/internal'
import type { PendingCall } from './batch.ts'
import { type Applicant, type Cleared, check, denied, planned, type Refusal, withReason } from './checks.ts'
import { stampOfTool } from './entry.ts'
import type { Basis } from './events.ts'

// Whether a person has agreed to a call, and asking one if nobody has.

type Consent = {
  kind: 'consent'
  outcome: ApprovalOutcome | 'planned'
  answer?: RecordedAnswer | undefined
  basis?: Basis
}

const ALLOWED: Consent = { kind: 'consent', outcome: 'allowed-once' }
const REPEAT = 'it repeats a write that is in doubt: that one was sent and has no result, so it may have happened'

/** Goes by what people have said already, and else asks one now, and else lets the run pause. */
export async function obtainConsent(
  call: Applicant,
  cleared: Cleared,
): Promise<Refusal | { refusal?: undefined; basis: Basis }> {
  const { batch, request } = call
  const { run, session, signal } = batch
  const known = await recall(call, cleared)
  const consent = known.kind === 'consent' ? known : await ask(call, cleared, known)
  const { outcome, answer } = consent
  if (outcome === 'planned') return planned(call, cleared, run.history)

  if (answer && answer.id === run.answers.questionAbout(request.id, { ...request, arguments: cleared.arguments })?.id) {
    run.answers.used(request.id)
    session?.append('approval/decided', { id: answer.id, callId: request.id, outcome })
  }
  const { rule, approvers } = cleared.verdict
  const basis = { rule, approvers: nextApprovers(approvers), ...basisOf(answer), ...consent.basis }
  if (outcome === 'allowed-once' || signal.aborted) return { basis }
  const refuse = (why: string): Refusal => denied(`${request.name} did not run${why}`, basis)
  if (known.kind === 'in-doubt') return refuse(`, because ${REPEAT}. Check whether it did.`)
  if (known.kind === 'consent' || !known.approvers) return refuse(`. ${explainRefusal(outcome, answer)}`)
  return refuse(`. It needs the approval of ${describeApprovers(known.approvers)}, and this run cannot wait for that.`)
}

function basisOf({ by, via, admin }: Partial<RecordedAnswer> = {}): Basis {
  return { by, via, admin }
}

/** What is settled about a call by its run's record, by earlier answers or by a grant, or else what to ask. */
async function recall({ batch, request, entry, isWrite }: Applicant, cleared: Cleared): Promise<Consent | PendingCall> {
  const { answers, account } = batch.run
  const { id: callId, name } = request
  const call = { callId, name, arguments: cleared.arguments }
  const consent = (answer: RecordedAnswer): Consent => {
    return { kind: 'consent', outcome: answer.decision === 'deny' ? 'rejected' : 'allowed-once', answer }
  }

  if (answers.stop) return consent(answers.stop)
  const coverage = isWrite ? request.journal?.cover?.(cleared.arguments) : undefined
  if (coverage?.kind === 'planned') return { kind: 'consent', outcome: 'planned' }
  if (coverage?.kind === 'resend') {
    const choice = answers.answerTo(answers.questionAbout(callId, request)?.id)
    return choice?.decision === 'retry' ? { ...ALLOWED, basis: basisOf(choice) } : ALLOWED
  }

  const asked = answers.questionAbout(callId, call)
  const own = answers.answerTo(asked?.id)
  const { answer, reason: seen } = own
    ? { answer: own, reason: asked?.reason }
    : coverage?.kind === 'answered'
      ? coverage
      : {}
  if (answer?.decision === 'deny') return consent(answer)
  const repeatsDoubt = isWrite && !entry.tool.idempotent && batch.run.repeatsDoubt(request)
  // To send a write again takes a choice, and no earlier approval counts towards that.
  const met = repeatsDoubt && answer?.decision !== 'retry' ? undefined : answer?.met
  const unmet = nextApprovers(cleared.verdict.approvers, met)
  if (answer?.decision === 'retry' && !unmet) return consent(answer)
  // If every rule is met and the answer still does not hold, the approvals begin again.
  const approvers = unmet ?? nextApprovers(cleared.verdict.approvers)
  const whom = approvers && { approvers, ...(unmet && met && { met }) }
  if (repeatsDoubt) return { ...call, kind: 'in-doubt', reason: REPEAT, ...whom }
  const wasWarned = cleared.warnings.every((warning) => seen?.includes(warning) ?? true)
  if (answer?.decision === 'approve' && wasWarned && !unmet) return consent(answer)

  const need = coverage?.kind === 'ask' ? withReason(undefined, coverage.reason, 'rule') : cleared.need
  if (!need) return ALLOWED
  const stamp = stampOfTool(entry)
  // Only the default question can be answered for a whole tool.
  const forRun = need.from === 'default' && answers.answerForTool(name)
  if (forRun) return consent(forRun)
  const grant = need.from === 'default' && (await batch.gate.grants.covers(account, name, stamp))
  if (typeof grant === 'object') return { ...ALLOWED, basis: { grant: grant.id, by: grant.by } }
  const cause = answers.hasExpired(asked?.id) ? 'its approval has expired' : grant || need.reason
  const reason = [cause, ...cleared.warnings.filter((warning) => !cause.includes(warning))].join('; ')
  return {
    ...call,
    kind: 'approval',
    reason,
    stamp,
    ...whom,
    ...(need.from === 'default' && { isDefault: true }),
    ...(entry.tool.declaresWrite && { declaresWrite: true }),
  }
}

async function ask(call: Applicant, cleared: Cleared, first: PendingCall): Promise<Consent> {
  const { batch, request } = call
  const { gate, run, agent, session, signal } = batch
  const { callId, name, reason } = first
  const together = async (): Promise<PendingCall[]> =>
    first.kind === 'approval' ? [first, ...(await lookAhead(call, first, cleared.need?.from === 'listener'))] : [first]
  const question = async (): Promise<{ kind: 'approval'; description: string | undefined; calls: PendingCall[] }> => {
    return { kind: 'approval', description: run.description, calls: await together() }
  }

  // A read can start before its step has ended, and the program may yet fail in that step.
  if (!call.isWrite) await request.whenIdle?.()
  if (signal.aborted) return { kind: 'consent', outcome: 'cancelled' }
  const stopWaiting = request.waiting?.()
  try {
    // No listener is asked about a write in doubt, since one that approves everything would send it again.
    // Nor does one stand in for approvers: it speaks for the asker, or for nobody.
    const approval = first.kind === 'approval' && !first.approvers ? gate.approval() : undefined
    const asked = { callId, name, arguments: first.arguments, reason, agent, session, user: run.user, signal }
    const { outcome, answer, shown } = await requestAnswer(approval, asked, question)
    const mayPause = first.approvers || !run.pausesOnlyForApprovers
    if (outcome === 'unavailable' && mayPause) await request.journal?.pause(together, signal)
    if (!answer) return { kind: 'consent', outcome, basis: outcome === 'unavailable' ? {} : { via: 'listener' } }

    const covered = (answer.all && (shown ?? (await question())).calls) || [first]
    await gate.grants.addFor(run.account, covered, answer)
    const others = covered
      .slice(1)
      .map((other) => ({ callId: other.callId, name: other.name, arguments: other.arguments, reason: other.reason }))
    const data = { ...recordOf(randomUUID(), answer, run.approvalMs), callId, name, others }
    session?.append('approval/answered', data)
    run.answers.apply({ type: 'approval/answered', data })
    return { kind: 'consent', outcome, answer: data }
  } finally {
    stopWaiting?.()
  }
}

/**
 * The calls in the queue that the same people must approve, so that one answer can cover them. Each is checked again when
 * its turn comes. Listeners would hear of it twice, so they are consulted only if it was one of them that asked.
 */
async function lookAhead(first: Applicant, { approvers }: PendingCall, withListeners: boolean): Promise<PendingCall[]> {
  await first.request.whenIdle?.()
  const history = first.batch.run.history.fork()
  history.add(first.request.name)
  const found: PendingCall[] = []
  for (const call of [...first.queue()]) {
    // One that fails here fails again in its turn, which is where that gets reported.
    const cleared = await check(call, history, withListeners).catch(() => undefined)
    if (!cleared || cleared.refusal) continue
    const known = await recall(call, cleared)
    if (known.kind === 'approval' && isDeepStrictEqual(known.approvers, approvers)) found.push(known)
    if (known.kind !== 'consent' || known.outcome !== 'rejected') history.add(call.request.name)
  }
  return found
}
