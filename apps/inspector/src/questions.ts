import { choicesFor, describeArguments, groupCalls } from '@sluice/approval/internal'
import type { JsonValue, RunDetails } from 'sluice'
import { showJson } from './content.ts'
import type { Choice, Question, Request, Waiting, Write } from './views.ts'

type Pending = RunDetails['pending']

export type Needs = Pick<Waiting, 'questions' | 'requests' | 'doubts' | 'conversation'>

/** What a run that has stopped short of its end waits for, as the page shows it. */
export function needsOf({ status, pending, calls, canResume, agentId }: RunDetails): Needs | undefined {
  if (!canResume || (status === 'planned' && !pending.length)) return undefined
  // Each write in doubt has its own fate, so each is a question.
  const asked = Map.groupBy(pending, ({ kind, id }) => (kind === 'in-doubt' ? id : kind))
  const requests = Map.groupBy(pending, ({ id }) => id)
  return {
    questions: [...asked.values()].map(toQuestion),
    requests: [...requests.values()].map(toRequest),
    doubts: pending.length ? [] : calls.filter((call) => call.status === 'in-doubt').map(toWrite),
    conversation: agentId,
  }
}

function toQuestion(pending: Pending): Question {
  const { kind } = pending[0] as Pending[number]
  const open = pending.filter(({ decision }) => !decision)
  const choices = open.length ? choicesFor({ kind, calls: open }) : []
  return {
    kind,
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

function showFields(args: JsonValue): string {
  return describeArguments(args).join('\n')
}

function toRequest(writes: Pending): Request {
  const { id, kind, reason, decision } = writes[0] as Pending[number]
  return { id, kind, reason, decision, writes: writes.map(toWrite) }
}

function toWrite(call: { name: string; arguments: JsonValue }): Write {
  return { name: call.name, arguments: showJson(call.arguments) }
}
