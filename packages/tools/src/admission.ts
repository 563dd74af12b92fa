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
import { type ErrorInfo, type JsonValue, textContent } from '@sluice/core'
import { codeOf, isJsonObject, untilAborted } from '@sluice/core/internal'
import { type CallHistory, type Facts, POLICY_ASKS, stricter, type Verdict } from '@sluice/policy/internal'
import type { Batch, CallRequest, PendingCall } from './batch.ts'
import { asTheToolGetsThem, isCompletionOf } from './contract.ts'
import { stampOfTool, type ToolEntry } from './entry.ts'
import type { Basis, ToolExecution } from './events.ts'
import { decideBefore } from './listeners.ts'
import { type CallOutcome, failure, PAUSED } from './result.ts'
import { policyOf } from './tool-set.ts'

/** A call of a tool that exists, as the gate sees it. */
export interface Applicant {
  readonly batch: Batch
  readonly request: CallRequest
  readonly entry: ToolEntry
  readonly isWrite: boolean
  execution(args: JsonValue): ToolExecution
  /** The calls that wait behind it. */
  queue(): Iterable<Applicant>
}

/** A call that has passed its contract and everything that could deny it. */
export interface Cleared {
  readonly refusal?: undefined
  readonly input: unknown
  /** With any defaults filled in. */
  readonly arguments: JsonValue
  readonly verdict: Verdict
  /** Why it needs approval, if it does. */
  readonly need: Need | undefined
  /** The part of that reason which the tool itself gave. */
  readonly declared: string | undefined
  /** The reasons that a rule or the tool gave in so many words. An approval counts only if it was shown with them. */
  readonly warnings: readonly string[]
}

type Need = { reason: string; from: 'default' | 'rule' | 'listener' }
type Refusal = { refusal: CallOutcome; basis?: Basis }
type Consent = {
  kind: 'consent'
  outcome: ApprovalOutcome | 'planned'
  answer?: RecordedAnswer | undefined
  basis?: Basis
}

const ALLOWED: Consent = { kind: 'consent', outcome: 'allowed-once' }
const REPEAT = 'it repeats a write that is in doubt: that one was sent and has no result, so it may have happened'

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

/** The contract, the rules, the tool's own needs and the listeners, in that order. */
async function check(call: Applicant, history: CallHistory, withListeners: boolean): Promise<Cleared | Refusal> {
  const { batch, request, entry } = call
  const { name } = request
  const early = standingRefusal(call)
  if (early) return early
  if (request.journal?.hasPlaceholder) {
    const verdict = decide(call)
    return planned(call, { arguments: request.arguments, verdict, warnings: warningsOf(verdict) }, history)
  }

  const malformed =
    request.unreadable ?? (isJsonObject(request.arguments) ? undefined : 'pass one object, with named fields')
  let checked = malformed ? { problem: malformed } : entry.checkArguments(request.arguments)
  if ('then' in checked) checked = await checked
  if (checked.problem !== undefined) return failed('INVALID_ARGS', `Invalid arguments for ${name}: ${checked.problem}`)
  if (checked.value !== request.arguments) checked = (await withShownDefaults(call, checked.value)) ?? checked
  const args = asTheToolGetsThem(request.arguments, checked.value)

  const verdict = decide(call, { args, user: batch.run.user, history })
  if (verdict.ruling === 'deny') return deniedByPolicy(name, verdict)
  const standard = call.isWrite ? 'it may change something' : POLICY_ASKS
  let need: Need | undefined
  if (verdict.ruling === 'ask') need = { reason: verdict.reason ?? standard, from: verdict.reason ? 'rule' : 'default' }

  const { agent, toolSet } = batch
  const context = { agent, session: agent?.session, user: batch.run.user, toolSet }
  const wanted = entry.tool.needsApproval && (await entry.tool.needsApproval(checked.value as never, context))
  const declared = wanted ? (typeof wanted === 'string' ? wanted : 'the tool asks for approval') : undefined
  if (declared) need = withReason(need, declared, 'rule')

  const listeners = withListeners ? batch.gate.events.listeners('tools/pre-execute', batch.toolSet.scope) : []
  const decision = listeners.length ? await decideBefore(listeners, call.execution(args)) : undefined
  if (decision?.kind === 'cancel') return { refusal: notDispatched(name) }
  if (decision?.kind === 'deny')
    return denied(decision.reason || `${name} was denied.`, { via: 'listener' }, decision.info)
  if (decision?.kind === 'ask') need = withReason(need, decision.reason ?? standard, 'listener')
  return { input: checked.value, arguments: args, verdict, need, declared, warnings: warningsOf(verdict, declared) }
}

/** A default such as the time differs at each check. The tool gets the one that a person was shown, if it still fits. */
async function withShownDefaults(
  { batch, request, entry }: Applicant,
  fresh: unknown,
): Promise<{ value: unknown } | undefined> {
  const asked = batch.run.answers.argumentsOf(request.id)
  const shown = (asked ? [asked] : (request.journal?.planned?.() ?? [])).filter((args) =>
    isCompletionOf(request.arguments, args),
  )
  const isShown = (value: unknown, among = shown): boolean =>
    among.some((args) => isDeepStrictEqual(args, asTheToolGetsThem(request.arguments, value)))
  const [earlier] = shown
  if (!earlier || isShown(fresh)) return undefined
  const checked = await entry.checkArguments(earlier)
  const addsOnlyDefaults =
    Object.keys(earlier).length === Object.keys(asTheToolGetsThem(request.arguments, fresh) ?? {}).length
  return checked.problem === undefined && addsOnlyDefaults && isShown(checked.value, [earlier]) ? checked : undefined
}

function warningsOf({ ruling, reason }: Verdict, declared?: string): string[] {
  const warnings = ruling === 'ask' && reason && reason !== POLICY_ASKS ? [reason] : []
  return declared ? [...warnings, declared] : warnings
}

/** A person hears every reason, apart from the default one. */
function withReason(need: Need | undefined, reason: string, from: Need['from']): Need {
  return {
    from,
    reason: need && need.from !== 'default' && need.reason !== reason ? `${need.reason}; ${reason}` : reason,
  }
}

/** Rules that were lifted since the tools were resolved, as by the end of a scope, still hold for them. */
function decide({ batch, entry, request }: Applicant, facts?: Facts): Verdict {
  if (entry.isTransport) return { ruling: 'allow' }
  const { catalog, scope } = batch.toolSet
  const before = policyOf(catalog)
  const now = batch.gate.policy(scope)
  const isHarmless =
    !entry.isWrite || entry.trusted === true || batch.run.marks?.(request.name, stampOfTool(entry)) === true
  const verdict = before?.decide(request.name, isHarmless, facts) ?? { ruling: catalog.rulings.get(entry) ?? 'allow' }
  return now && now !== before ? stricter(verdict, now.decide(request.name, isHarmless, facts)) : verdict
}

/** What refuses a call whatever its arguments are. */
function standingRefusal(call: Applicant): Refusal | undefined {
  const { signal, toolSet } = call.batch
  const { name } = call.request
  if (signal.aborted) return { refusal: notDispatched(name, signal) }
  if (call.batch.gate.isRemoved(call.entry))
    return failed('UNKNOWN_TOOL', `${name} is no longer a tool. It was removed or replaced.`)
  const { withheld } = toolSet.catalog
  if (withheld?.names.has(name)) return denied(`${name} ${withheld.reason}`)
  const verdict = decide(call)
  return verdict.ruling === 'deny' ? deniedByPolicy(name, verdict) : undefined
}

/** Goes by what people have said already, and else asks one now, and else lets the run pause. */
async function obtainConsent(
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
  const approvers = nextApprovers(cleared.verdict.approvers, answer?.met)
  const whom = approvers && { approvers, ...(answer?.met && { met: answer.met }) }
  if (answer?.decision === 'retry' && !approvers) return consent(answer)
  if (isWrite && !entry.tool.idempotent && batch.run.repeatsDoubt(request)) {
    const again = nextApprovers(cleared.verdict.approvers)
    return {
      ...call,
      kind: 'in-doubt',
      reason: REPEAT,
      ...(answer?.decision === 'retry' ? whom : again && { approvers: again }),
    }
  }
  const wasWarned = cleared.warnings.every((warning) => seen?.includes(warning) ?? true)
  if (answer?.decision === 'approve' && wasWarned && !approvers) return consent(answer)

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
    ...(whom ?? (cleared.verdict.approvers && { approvers: nextApprovers(cleared.verdict.approvers) })),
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

/** It counts as allowed, so that rules see in a dry run what they will see in the real one. */
function planned(
  { request, isWrite }: Applicant,
  { arguments: args, verdict, warnings }: Pick<Cleared, 'arguments' | 'verdict' | 'warnings'>,
  history: CallHistory,
): Refusal {
  history.add(request.name)
  const result = { isError: false, content: textContent('Planned, and not run.'), value: null }
  return {
    refusal: {
      status: 'planned',
      result,
      ...(isWrite && {
        arguments: args,
        reason: warnings.join('; ') || undefined,
        approvers: nextApprovers(verdict.approvers),
      }),
    },
  }
}

export function notDispatched(name: string, signal?: AbortSignal): CallOutcome {
  const result =
    codeOf(signal?.reason) === PAUSED
      ? failure(PAUSED, `${name} has not run. Its run is paused, and awaits a person.`)
      : failure('ABORTED_BEFORE_DISPATCH', `${name} was cancelled before it ran.`)
  return { status: 'failed', result }
}

function failed(code: 'UNKNOWN_TOOL' | 'INVALID_ARGS', message: string): Refusal {
  return { refusal: { status: 'failed', result: failure(code, message) } }
}

function deniedByPolicy(name: string, { reason, rule }: Verdict): Refusal {
  return denied(`${name} is denied by policy${reason ? `: ${reason.replace(/\.$/, '')}` : ''}. Do not retry it.`, {
    rule,
  })
}

function denied(message: string, basis?: Basis, info?: ErrorInfo): Refusal {
  return { refusal: { status: 'denied', result: failure('DENIED', message, info) }, basis }
}
