import type { ElicitRequestFormParams } from '@modelcontextprotocol/server'
import { formatJson, printable } from '@sluice/core/internal'
import type { Decision, PendingRequest } from '@sluice/runs'
import { z } from 'zod'

const INDENTED_LEVELS = 8
/** Clients end the connection over a message of a few MiB. */
const MAX_MESSAGE_CHARS = 1_000_000

const CHOICES = ['retry', 'skip', 'fail'] as const
const CHOICE_SCHEMA: ElicitRequestFormParams['requestedSchema'] = {
  type: 'object',
  properties: {
    choice: {
      type: 'string',
      enum: [...CHOICES],
      description: 'retry sends it again, skip goes on without it, and fail gives the program an error.',
    },
  },
  required: ['choice'],
}

const Reply = z.object({ action: z.string() })
const Chosen = z.object({ action: z.literal('accept'), content: z.object({ choice: z.enum(CHOICES) }) })

export type Question = Omit<PendingRequest, 'id'>

/** The first request, or all of them if they are the writes of a plan. */
export function firstQuestion(pending: PendingRequest[]): PendingRequest | undefined {
  const [first] = pending
  if (first?.kind !== 'plan') return first
  return {
    ...first,
    name: 'the plan',
    arguments: pending.map(({ name, arguments: args }) => ({ name, arguments: args })),
  }
}

/** What the person sees. One that is too long has no form, because nobody may approve what was cut from view. */
export function formOf(runId: string, question: Question): ElicitRequestFormParams | undefined {
  const { kind, name, arguments: args, reason } = question
  const isDoubt = kind === 'in-doubt'
  const headline = `${isDoubt ? 'What should be done about' : 'Allow'} ${name}? Reason: ${reason}.`
  const parts = [headline.replace(/\s+/g, ' '), formatJson(args, INDENTED_LEVELS), `Run ${runId}`]
  const message = printable(parts.join('\n\n'))
  if (message.length > MAX_MESSAGE_CHARS) return undefined
  return { message, requestedSchema: isDoubt ? CHOICE_SCHEMA : { type: 'object', properties: {} } }
}

/** What a client's reply decides, if anything. To decline a choice about a write in doubt is to make none. */
export function decisionOf({ kind }: Question, reply: unknown): Decision | undefined {
  if (kind === 'in-doubt') return Chosen.safeParse(reply).data?.content.choice
  const action = Reply.safeParse(reply).data?.action
  if (action === 'accept') return 'approve'
  return action === 'decline' ? 'deny' : undefined
}
