import { choicesFor, groupCalls } from '@sluice/approval/internal'
import type { SessionSummary } from '@sluice/session'
import type { JsonValue, RunDetails } from 'sluice'
import type { Access, Request as Pending } from './access.ts'
import { showFields, showValue } from './content.ts'
import type { Choice, Question, Request, Waiting, Write } from './views.ts'

/** What a run that has stopped short of its end waits for. */
export interface Needs {
  pending: Pending[]
  doubts: Write[]
  conversation: string | undefined
}

export function needsOf({ status, pending, calls, canResume, agentId }: RunDetails): Needs | undefined {
  if (!canResume || (status === 'planned' && !pending.length)) return undefined
  const doubts = pending.length ? [] : calls.filter((call) => call.status === 'in-doubt').map(toWrite)
  return { pending, doubts, conversation: agentId }
}

/** The requests as one viewer is shown them, with the choices that are theirs to make. */
export function showRequests(
  access: Access,
  run: SessionSummary,
  pending: Pending[],
): Pick<Waiting, 'questions' | 'requests'> {
  // Each write in doubt has its own fate, so each is a question.
  const asked = Map.groupBy(pending, ({ kind, id, approvers }) => (kind === 'in-doubt' ? id : `${kind} ${approvers}`))
  return {
    questions: [...asked.values()].map((requests) => {
      const question = toQuestion(requests)
      const choices = question.choices.filter(({ answer }) => access.mayGive(run, requests[0] as Pending, answer))
      return { ...question, choices }
    }),
    requests: [...Map.groupBy(pending, ({ id }) => id).values()].map(toRequest),
  }
}

function toQuestion(pending: Pending[]): Question {
  const { kind, approvers } = pending[0] as Pending
  const open = pending.filter(({ decision }) => !decision)
  const choices = open.length ? choicesFor({ kind, calls: open }) : []
  return {
    kind,
    approvers,
    groups: groupCalls(pending).map(({ name, reason, shared, calls }) => ({
      name,
      reason,
      shared: showFields(shared),
      calls: calls.map(({ number, id, decision, own }) => ({ number, id, decision, arguments: showFields(own) })),
    })),
    requestIds: [...new Set(open.map(({ id }) => id))],
    // The ids say what an answer covers, which `all` would widen to calls that were not shown.
    choices: choices.map(
      ({ name, label, answer: { decision, for: reach, stop } }): Choice => ({
        name,
        label,
        answer: { decision, for: reach, stop },
      }),
    ),
  }
}

function toRequest(writes: Pending[]): Request {
  const { id, kind, reason, decision } = writes[0] as Pending
  return { id, kind, reason, decision, writes: writes.map(toWrite) }
}

function toWrite(call: { name: string; arguments: JsonValue }): Write {
  return { name: call.name, arguments: showValue(call.arguments) }
}
