import {
  type ElicitRequestFormParams,
  type InputRequiredResult,
  inputRequired,
  ProtocolError,
  ProtocolErrorCode,
  type ServerContext,
} from '@modelcontextprotocol/server'

// In 2026-07-28 a server asks by ending the call, and the client sends the call again with the reply.
//
// The state needs no signature, and so replicas need no shared key. It only names a run, which the store opens for its
// owner alone. A reply is keyed by the random id of its request, and counts only while the run waits for that request.
// Both travel beside the tool's arguments, where a model cannot write.

/** The SDK's client throws after 10, and a model that saw only that error would send its program again. */
const MAX_ROUNDS = 8

export interface Resend {
  runId: string
  /** How many times this call has asked. */
  round: number
  /** By the id of the request. */
  replies: Record<string, unknown>
}

export function readResend({ requestState, inputResponses }: ServerContext['mcpReq']): Resend | undefined {
  const state = requestState()
  if (state === undefined && inputResponses === undefined) return undefined
  const [, round, runId] = /^(\d{1,3}):([\w-]{1,100})$/.exec(String(state)) ?? []
  if (runId) return { runId, round: Number(round), replies: inputResponses ?? {} }
  throw new ProtocolError(
    ProtocolErrorCode.InvalidParams,
    'The requestState is missing or is not one that this gateway gave, so nothing ran. Send it back unchanged.',
  )
}

/** Gives nothing once the call has asked as often as it may. */
export function nextRound(
  { runId, round }: Pick<Resend, 'runId' | 'round'>,
  requestId: string,
  form: ElicitRequestFormParams,
): InputRequiredResult | undefined {
  if (round >= MAX_ROUNDS) return undefined
  const inputRequests = { [requestId]: inputRequired.elicit(form) }
  return inputRequired({ inputRequests, requestState: `${round + 1}:${runId}` })
}
