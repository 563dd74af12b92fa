import { isDeepStrictEqual } from 'node:util'
import { nextApprovers } from '@sluice/approval/internal'
import { type ErrorInfo, type JsonValue, textContent } from '@sluice/core'
import { codeOf, isJsonObject } from '@sluice/core/internal'
import { type CallHistory, type Facts, POLICY_ASKS, stricter, type Verdict } from '@sluice/policy/internal'
import type { Batch, CallRequest } from './batch.ts'
import { asTheToolGetsThem, isCompletionOf } from './contract.ts'
import { stampOfTool, type ToolEntry } from './entry.ts'
import type { Basis, ToolExecution } from './events.ts'
import { decideBefore } from './listeners.ts'
import { type CallOutcome, failure, PAUSED } from './result.ts'
import { policyOf } from './tool-set.ts'

// What the gate can decide about a call with no person: its contract, the rules, the tool's own needs and the listeners.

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
export type Refusal = { refusal: CallOutcome; basis?: Basis }

/** The contract, the rules, the tool's own needs and the listeners, in that order. */
export async function check(call: Applicant, history: CallHistory, withListeners: boolean): Promise<Cleared | Refusal> {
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
export function withReason(need: Need | undefined, reason: string, from: Need['from']): Need {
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
export function standingRefusal(call: Applicant): Refusal | undefined {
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

/** It counts as allowed, so that rules see in a dry run what they will see in the real one. */
export function planned(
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

export function denied(message: string, basis?: Basis, info?: ErrorInfo): Refusal {
  return { refusal: { status: 'denied', result: failure('DENIED', message, info) }, basis }
}
