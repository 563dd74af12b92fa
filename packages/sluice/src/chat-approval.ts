import { describeQuestion } from '@sluice/approval/internal'
import type { RunDetails } from '@sluice/runs'

// The AI SDK can ask only before a tool starts, and a program has its question later. So the run pauses, and the AI SDK
// asks before `resume_run`. It consults `toolApproval` again with the user's reply, which is when that is recorded.

interface Chat {
  toolCallId: string
  messages: readonly { content: string | readonly Part[] }[]
  toolContext: unknown
}

interface Part {
  type: string
  toolCallId?: string
  approvalId?: string
  approved?: boolean
  reason?: string | undefined
}

type Status = { type: 'user-approval'; reason: string } | undefined

export type ChatApproval = (args: { runId: string }, chat: Chat) => Promise<Status>

/** Asks about the calls that the run's own user may answer for, or records that they have approved just those. */
export async function askInChat(
  { pending, description }: RunDetails,
  chat: Chat,
  approve: (requestId: string) => Promise<unknown>,
): Promise<Status> {
  const calls = pending.filter(({ kind, approvers, decision }) => kind === 'approval' && !approvers && !decision)
  if (!calls.length) return undefined
  const ids = calls.map(({ id }) => id)
  // With the ids in it, a reply that is sent twice cannot answer a later question that reads the same.
  const reason = `${describeQuestion({ kind: 'approval', description, calls })}\n\nRequest ${ids.join(', ')}`
  if (!hasApproved(chat, reason)) return { type: 'user-approval', reason }
  for (const id of ids) await approve(id)
  return undefined
}

function hasApproved({ toolCallId, messages }: Chat, reason: string): boolean {
  const parts = messages.flatMap(({ content }) => (typeof content === 'string' ? [] : content))
  const request = parts.findLast((part) => part.type === 'tool-approval-request' && part.toolCallId === toolCallId)
  const reply = parts.find((part) => part.type === 'tool-approval-response' && part.approvalId === request?.approvalId)
  return request?.reason === reason && reply?.approved === true
}
