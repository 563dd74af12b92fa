import type { Approval, ApprovalOutcome } from '@sluice/approval'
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
  context: { callId: string; signal: AbortSignal; agent?: Agent | undefined; session?: Session | undefined }
}

export interface Authorization {
  policy: SandboxPolicy
  /** A widened policy holds for this one call. Nothing started under it may be kept for another. */
  isWidened: boolean
}

const NOT_APPROVED: Record<Exclude<ApprovalOutcome, 'allowed-once'>, string> = {
  rejected: 'A person declined it. Do not retry it unchanged.',
  cancelled: 'The question was cancelled before anyone answered.',
  unavailable: 'That needs approval, and there is nobody to ask. The user can set sandbox.mode in the config.',
}

export async function authorize(
  request: AuthorizeRequest,
  policy: SandboxPolicy,
  approval: Approval | undefined,
): Promise<Authorization> {
  const mode = requestedMode(request, policy.mode)
  if (mode === policy.mode) return { policy, isWidened: false }

  const { name, arguments: args } = request
  const { callId, signal, agent, session } = request.context
  const reason = `it asks to widen the sandbox from ${policy.mode} to ${mode}: ${args.justification}`
  const question = { callId, name, arguments: args as JsonValue, reason, agent, session, signal }
  const outcome = (await approval?.request(question)) ?? 'unavailable'
  if (outcome === 'allowed-once') return { policy: Object.freeze({ ...policy, mode }), isWidened: true }
  const code = signal.aborted ? 'ABORTED_BEFORE_DISPATCH' : 'DENIED'
  throw new SluiceError(`${name} did not run: it asked for ${mode}. ${NOT_APPROVED[outcome]}`, code)
}

function requestedMode({ name, arguments: args }: AuthorizeRequest, current: SandboxMode): SandboxMode {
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
