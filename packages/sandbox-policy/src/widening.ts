import type { Approval } from '@sluice/approval'
import { explainRefusal } from '@sluice/approval/internal'
import { type JsonValue, type SandboxMode, type SandboxPolicy, SluiceError } from '@sluice/core'
import { SANDBOX_MODES } from '@sluice/core/internal'
import type { Agent, Session } from '@sluice/session'
import { z } from 'zod'

/** Spread these into the parameters of a tool that can ask for a wider mode. */
export const WIDENING_PARAMETERS = {
  sandbox_permissions: z
    .enum(SANDBOX_MODES)
    .optional()
    .describe('A wider file mode for this one call. A person must approve it. Ask for the narrowest that will do.'),
  justification: z.string().optional().describe('Why the wider mode is needed. Give it only with sandbox_permissions.'),
}

export interface AuthorizeRequest {
  /** The tool's name. */
  name: string
  /** All of the call's arguments, which the approver sees. */
  arguments: Readonly<Record<string, unknown>>
  context: {
    callId: string
    signal: AbortSignal
    agent?: Agent | undefined
    session?: Session | undefined
    /** @internal */
    approvedFor?: string | undefined
  }
}

export interface Authorization {
  policy: SandboxPolicy
  /** A widened policy holds for this one call. Nothing started under it may be kept for another. */
  isWidened: boolean
}

/** The part of a request that is known at admission. */
export type WideningRequest = Omit<AuthorizeRequest, 'context'> & {
  context: Pick<AuthorizeRequest['context'], 'agent' | 'session'>
}

/** Why a call needs approval for its mode, if it does. Throws for a bad pair of arguments. */
export function reasonToAsk(request: WideningRequest, { mode: current }: SandboxPolicy): string | false {
  const mode = requestedMode(request, current)
  return (
    mode !== current && `it asks to widen the sandbox from ${current} to ${mode}: ${request.arguments.justification}`
  )
}

export async function authorize(
  request: AuthorizeRequest,
  policy: SandboxPolicy,
  approval: Approval | undefined,
): Promise<Authorization> {
  const reason = reasonToAsk(request, policy)
  if (!reason) return { policy, isWidened: false }

  const { name, arguments: args } = request
  const { callId, signal, agent, session, approvedFor } = request.context
  const mode = requestedMode(request, policy.mode)
  // The gate has asked already, unless the tool has no `needsApproval` or the mode has changed since.
  const question = { callId, name, arguments: args as JsonValue, reason, agent, session, signal }
  const outcome = approvedFor === reason ? 'allowed-once' : ((await approval?.request(question)) ?? 'unavailable')
  if (outcome === 'allowed-once') return { policy: Object.freeze({ ...policy, mode }), isWidened: true }
  const code = signal.aborted ? 'ABORTED_BEFORE_DISPATCH' : 'DENIED'
  throw new SluiceError(`${name} did not run: it asked for ${mode}. ${explainRefusal(outcome)}`, code)
}

function requestedMode({ name, arguments: args }: WideningRequest, current: SandboxMode): SandboxMode {
  const invalid = (problem: string): SluiceError =>
    new SluiceError(`Invalid arguments for ${name}: ${problem}`, 'INVALID_ARGS')
  const { sandbox_permissions: wanted, justification } = args
  if (wanted === undefined) {
    if (justification === undefined) return current
    throw invalid('justification goes with sandbox_permissions. Give both or neither.')
  }
  const mode = SANDBOX_MODES.find((each) => each === wanted)
  if (!mode) throw invalid(`sandbox_permissions must be one of ${SANDBOX_MODES.join(', ')}.`)
  if (typeof justification !== 'string' || !justification.trim()) {
    throw invalid('sandbox_permissions needs a justification that is not blank.')
  }
  if (mode === 'read-only' || SANDBOX_MODES.indexOf(mode) < SANDBOX_MODES.indexOf(current)) {
    throw invalid(`sandbox_permissions must widen the mode, and ${mode} is not wider than ${current}. Leave it out.`)
  }
  return mode
}
