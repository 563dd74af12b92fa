import type { ApprovalOutcome } from '@sluice/approval'
import { isJsonObject } from '@sluice/core'
import type { Batch, CallRequest } from './batch.ts'
import { ALLOW, consult, strictest } from './decisions.ts'
import type { ToolEntry } from './entry.ts'
import type { PreExecuteDecision, ToolExecution } from './events.ts'
import { type CallOutcome, failure } from './result.ts'

/** The arguments to run the tool with, or why it will not run. */
export type Admission = { input: unknown; refusal?: undefined } | { refusal: CallOutcome }

const NOT_APPROVED: Record<Exclude<ApprovalOutcome, 'allowed-once'>, string> = {
  rejected: 'A person declined it. Do not retry it unchanged.',
  cancelled: 'The question was cancelled before anyone answered.',
  unavailable: 'It needs approval, and there is nobody to ask. The user can allow it in the policy.',
}

/** The gate: contract, policy, listeners, approval. Nothing runs a tool without passing here. */
export async function admit(
  batch: Batch,
  request: CallRequest,
  entry: ToolEntry,
  exec: () => ToolExecution,
): Promise<Admission> {
  const { gate, signal, toolSet } = batch
  const { name, arguments: args } = request
  const standingRefusal = (): Admission | undefined => {
    if (signal.aborted) return { refusal: notDispatched(name) }
    if (entry.removed) return failed('UNKNOWN_TOOL', `${name} is no longer a tool. It was removed or replaced.`)
    if (gate.rule(entry, toolSet.scope) === 'deny') return denied(`${name} is denied by policy. Do not retry it.`)
    return undefined
  }

  const early = standingRefusal()
  if (early) return early

  const malformed = request.unreadable ?? (isJsonObject(args) ? undefined : 'pass one object, with named fields')
  const checked = malformed ? { problem: malformed } : await entry.checkArguments(args)
  if (checked.problem !== undefined) return failed('INVALID_ARGS', `Invalid arguments for ${name}: ${checked.problem}`)

  let decision: PreExecuteDecision = gate.rule(entry, toolSet.scope) === 'ask' ? { kind: 'ask' } : ALLOW
  const listeners = gate.events.listeners('tools/pre-execute', toolSet.scope)
  if (listeners.length) decision = strictest(await consult(listeners, exec()), decision)

  if (decision.kind === 'cancel') return { refusal: notDispatched(name) }
  if (decision.kind === 'deny') return denied(decision.reason || `${name} was denied.`, decision)
  if (decision.kind === 'ask') {
    const reason = decision.reason ?? (entry.schema.readOnly ? 'the policy asks for it' : 'it may change something')
    const outcome = await askPerson(batch, request, reason)
    if (outcome !== 'allowed-once' && !signal.aborted) return denied(`${name} did not run. ${NOT_APPROVED[outcome]}`)
  }
  // Checks and people take time, and what held at the start may not hold now.
  return standingRefusal() ?? { input: checked.value }
}

async function askPerson(batch: Batch, request: CallRequest, reason: string): Promise<ApprovalOutcome> {
  const { gate, agent, session, signal } = batch
  const { id: callId, name, arguments: args } = request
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
