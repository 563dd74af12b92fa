import {
  type ElicitRequestFormParams,
  type InputRequiredResult,
  inputRequired,
  ProtocolError,
  ProtocolErrorCode,
  type ServerContext,
} from '@modelcontextprotocol/server'
import type { Answer, Question } from '@sluice/approval'
import { choicesFor, describeQuestion, MAX_REASON_CHARS, VIA_CLIENT } from '@sluice/approval/internal'
import { z } from 'zod'

// How a question reaches the person at an MCP client, in both protocol generations.

/** Clients end the connection over a message of a few MiB. */
const MAX_MESSAGE_CHARS = 1_000_000
/** The SDK's client throws after 10, and a model that saw only that error would send its program again. */
const MAX_ROUNDS = 8

const Reply = z.object({ action: z.string(), content: z.record(z.string(), z.unknown()).nullish() })

/** What the person sees. One that is too long has no form, because nobody may approve what was cut from view. */
function formOf(runId: string, question: Question): ElicitRequestFormParams | undefined {
  const message = `${describeQuestion(question)}\n\nRun ${runId}`
  if (message.length > MAX_MESSAGE_CHARS) return undefined
  const choices = choicesFor(question)
  const description = choices.map(({ name, label }) => `${name}: ${label}.`).join(' ')
  // A form with no required field is one that some clients accept by themselves.
  const choice = { type: 'string' as const, enum: choices.map(({ name }) => name), description }
  const reason = {
    type: 'string' as const,
    description: 'If you deny it: why, for the model.',
    maxLength: MAX_REASON_CHARS,
  }
  const [field, more] = question.kind === 'in-doubt' ? ['choice', {}] : ['decision', { reason }]
  return { message, requestedSchema: { type: 'object', properties: { [field]: choice, ...more }, required: [field] } }
}

/** What a client's reply says, if anything. To decline a choice about a write in doubt is to make none. */
export function answerIn(reply: unknown, question: Question, by: Answer['by']): Answer | undefined {
  const { action, content } = Reply.safeParse(reply).data ?? {}
  const isDoubt = question.kind === 'in-doubt'
  const source = { by, via: 'gateway' }
  if (action === 'decline' && !isDoubt) return { decision: 'deny', all: true, ...source, via: VIA_CLIENT }
  if (action !== 'accept') return undefined
  const chosen = content?.[isDoubt ? 'choice' : 'decision']
  // It does not say that the person saw more than one call, so it covers only the first.
  if (chosen === undefined && !isDoubt) return { decision: 'approve', ...source }
  const { answer } = choicesFor(question).find(({ name }) => name === chosen) ?? {}
  const hasReason = answer?.decision === 'deny' && typeof content?.reason === 'string'
  return (
    answer && {
      ...answer,
      ...source,
      reason: hasReason ? String(content?.reason).slice(0, MAX_REASON_CHARS) : undefined,
    }
  )
}

/** In the 2025 protocols a server asks while the call stays open. Gives the client's reply, if it makes one in time. */
export async function askLive(
  request: ServerContext['mcpReq'],
  runId: string,
  question: Question,
  options: { signal: AbortSignal; timeout: number },
): Promise<unknown> {
  const params = formOf(runId, question)
  if (!params || options.signal.aborted) return undefined
  // Not `elicitInput`, which over HTTP uses a stream that the client need not have opened.
  const reply = await request.send({ method: 'elicitation/create', params }, options).catch(() => undefined)
  return options.signal.aborted ? undefined : reply
}

// In 2026-07-28 a server asks by ending the call, and the client sends the call again with the reply.
//
// The state needs no signature, and so replicas need no shared key. It only names a run, which the store opens for its
// owner alone. A reply is keyed by the random ids of its requests, and counts only while the run waits for just those.
// Both travel beside the tool's arguments, where a model cannot write.

export interface Resend {
  runId: string
  /** How many times this call has asked. */
  round: number
  /** By the key of the form. */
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

/** Gives nothing if there is no form, or once the call has asked as often as it may. */
export function askByRound(
  runId: string,
  round: number,
  key: string,
  question: Question,
): InputRequiredResult | undefined {
  const form = round < MAX_ROUNDS && formOf(runId, question)
  if (!form) return undefined
  return inputRequired({ inputRequests: { [key]: inputRequired.elicit(form) }, requestState: `${round + 1}:${runId}` })
}
