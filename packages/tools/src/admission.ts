import type { ApprovalOutcome } from '@sluice/approval'
import { type JsonValue, textContent } from '@sluice/core'
import { isJsonObject, snapshotJson } from '@sluice/core/internal'
import type { Batch, CallRequest, ConsentRequest } from './batch.ts'
import { ALLOW, decideBefore, strictest } from './decisions.ts'
import type { ToolEntry } from './entry.ts'
import type { PreExecuteDecision, ToolExecution } from './events.ts'
import { type Ruling, stricter } from './policy.ts'
import { type CallOutcome, failure } from './result.ts'

/** The arguments to run the tool with, or why it will not run. */
export type Admission = { input: unknown; arguments: JsonValue; refusal?: undefined } | { refusal: CallOutcome }

const NOT_APPROVED: Record<Exclude<ApprovalOutcome, 'allowed-once'>, string> = {
  rejected: 'A person declined it. Do not retry it unchanged.',
  cancelled: 'The question was cancelled before anyone answered.',
  unavailable: 'It needs approval, and there is nobody to ask. The user can allow it in the policy.',
}

const PLANNED: CallOutcome = {
  status: 'planned',
  result: { isError: false, content: textContent('Planned, and not run.'), value: null },
}

/** The gate: contract, policy, listeners, approval, and a write's record on disk. No tool runs without passing it. */
export async function admit(
  batch: Batch,
  request: CallRequest,
  entry: ToolEntry,
  exec: (args: JsonValue) => ToolExecution,
): Promise<Admission> {
  const { gate, signal, toolSet } = batch
  const { name } = request
  // Rules that were lifted since the snapshot, as by the end of a scope, still hold for it.
  const ruling = (): Ruling => stricter(toolSet.catalog.rulings.get(entry), gate.rule(entry, toolSet.scope))
  const standingRefusal = (): Admission | undefined => {
    if (signal.aborted) return { refusal: notDispatched(name) }
    if (gate.isRemoved(entry)) return failed('UNKNOWN_TOOL', `${name} is no longer a tool. It was removed or replaced.`)
    const { withheld } = toolSet.catalog
    if (withheld?.names.has(name)) return denied(`${name} ${withheld.reason}`)
    if (ruling() === 'deny') return denied(`${name} is denied by policy. Do not retry it.`)
    return undefined
  }

  const early = standingRefusal()
  if (early) return early

  const malformed =
    request.unreadable ?? (isJsonObject(request.arguments) ? undefined : 'pass one object, with named fields')
  const checked = malformed ? { problem: malformed } : await entry.checkArguments(request.arguments)
  if (checked.problem !== undefined) return failed('INVALID_ARGS', `Invalid arguments for ${name}: ${checked.problem}`)

  const args = asTheToolGetsThem(request.arguments, checked.value)
  let decision: PreExecuteDecision = ruling() === 'ask' ? { kind: 'ask' } : ALLOW
  const listeners = gate.events.listeners('tools/pre-execute', toolSet.scope)
  if (listeners.length) decision = strictest(await decideBefore(listeners, exec(args)), decision)

  if (decision.kind === 'cancel') return { refusal: notDispatched(name) }
  if (decision.kind === 'deny') return denied(decision.reason || `${name} was denied.`, decision)

  const standard = entry.isWrite ? 'it may change something' : 'the policy asks for it'
  const reason = decision.kind === 'ask' ? (decision.reason ?? standard) : undefined
  if (reason !== undefined || entry.isWrite) {
    const { consent = askIfNeeded } = request
    const ask = (why: string): Promise<ApprovalOutcome> => askPerson(batch, request, args, why)
    const outcome = await consent({ arguments: args, reason, isWrite: entry.isWrite, signal, ask })
    if (outcome === 'planned') return { refusal: { ...PLANNED, arguments: args } }
    if (outcome !== 'allowed-once' && !signal.aborted) return denied(`${name} did not run. ${NOT_APPROVED[outcome]}`)
  }

  // Checks, people and disks take time, and what held at the start may not hold after them.
  if (entry.isWrite && !standingRefusal()) {
    request.sending?.()
    await batch.session?.flush()
  }
  return standingRefusal() ?? { input: checked.value, arguments: args }
}

/** Whoever decides on a call must see the defaults that zod filled in, unless its output is no longer JSON. */
function asTheToolGetsThem(given: JsonValue, checked: unknown): JsonValue {
  try {
    return checked === given ? given : snapshotJson(checked)
  } catch {
    return given
  }
}

async function askIfNeeded({ reason, ask }: ConsentRequest): Promise<ApprovalOutcome> {
  return reason === undefined ? 'allowed-once' : ask(reason)
}

async function askPerson(
  batch: Batch,
  request: CallRequest,
  args: JsonValue,
  reason: string,
): Promise<ApprovalOutcome> {
  const { gate, agent, session, signal } = batch
  const { id: callId, name } = request
  const stopWaiting = request.waiting?.()
  try {
    const question = { callId, name, arguments: args, reason, agent, session, signal }
    return (await gate.approval()?.request(question)) ?? 'unavailable'
  } finally {
    stopWaiting?.()
  }
}

export function notDispatched(name: string): CallOutcome {
  return { status: 'failed', result: failure('ABORTED_BEFORE_DISPATCH', `${name} was cancelled before it ran.`) }
}

function failed(code: 'UNKNOWN_TOOL' | 'INVALID_ARGS', message: string): Admission {
  return { refusal: { status: 'failed', result: failure(code, message) } }
}

function denied(message: string, { info }: Partial<Extract<PreExecuteDecision, { kind: 'deny' }>> = {}): Admission {
  return { refusal: { status: 'denied', result: failure('DENIED', message, info) } }
}
