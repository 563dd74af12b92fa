import type { Answer } from '@sluice/approval'
import type { Decision, RecordedAnswer } from '@sluice/approval/internal'
import type { ContentBlock, JsonValue } from '@sluice/core'
import type { SessionEvent, SessionSummary, StoredSession, User } from '@sluice/session'
import { LOCAL_USER, userIdIn, userIn } from '@sluice/session/internal'
import type { CallStatus } from '@sluice/tools'
import type { PendingRequest, RunResult } from './events.ts'
import { History, statusOf } from './history.ts'
import { THE_PLAN } from './plan.ts'
import { pendingOf } from './report.ts'

export type RunSummary = {
  runId: string
  /** `interrupted` is a run whose host died. It can be resumed. */
  status: RunResult['status'] | 'running' | 'interrupted'
  description: string
  /** The id of the user whom it is for. */
  user: string
  /** ISO 8601. */
  createdAt: string
  updatedAt: string
}

export type WaitingRun = Pick<RunSummary, 'runId' | 'user' | 'description'> & { pending: PendingRequest[] }

/** One answer in a run's log. */
export type LoggedAnswer = Pick<Answer, 'decision' | 'for' | 'reason' | 'stop'> & {
  /** The tool of each call that it covers. */
  tools: string[]
  /** Who answered, and through what. An answer from a listener, or from an older Sluice, may not say. */
  by?: string | undefined
  via?: string | undefined
  admin?: true | undefined
  /** ISO 8601. */
  time: string
}

export type RunDetails = RunSummary &
  Pick<RunResult, 'value' | 'logs' | 'error' | 'incomplete'> & {
    code: string
    /** @internal The user with their groups and claims, as they were when the run began. */
    claims: User
    /** `content` is what the log has, after any redaction. */
    calls: {
      name: string
      status: CallStatus | 'running'
      arguments: JsonValue
      content?: ContentBlock[]
      /** @internal */
      wrote?: boolean
    }[]
    answers: LoggedAnswer[]
    pending: (PendingRequest & { decision?: Decision })[]
    /** Whether a resume could take it further, once what it waits for is answered. */
    canResume: boolean
    /** @internal The conversation whose agent made the run. It goes on only there. */
    agentId?: string | undefined
  }

export function summarize({ id, status, isHeld, owner, title = '', createdAt, updatedAt }: SessionSummary): RunSummary {
  return {
    runId: id,
    status: status === 'running' && !isHeld ? 'interrupted' : (status as RunSummary['status']),
    description: title,
    user: userIdIn(owner) ?? LOCAL_USER,
    createdAt: new Date(createdAt).toISOString(),
    updatedAt: new Date(updatedAt).toISOString(),
  }
}

export function detail(stored: StoredSession): RunDetails {
  const history = new History(stored.summary.id, stored.events)
  const summary = summarize(stored.summary)
  const { value, logs = [], error, incomplete } = history.end?.result ?? {}
  const calls = [...history.calls.values()].flatMap((call): RunDetails['calls'] => {
    const isRunning = summary.status === 'running' && !call.logged && !call.outcome
    const status = isRunning ? 'running' : statusOf(call)
    return status
      ? [
          {
            name: call.name,
            status,
            arguments: call.arguments,
            content: call.logged?.content,
            wrote: call.sendings > 0,
          },
        ]
      : []
  })
  const pending = history.open.flatMap((question) =>
    pendingOf(question).map((request) => ({ ...request, decision: history.decisionOn(question) })),
  )
  const canResume = !history.obstacle && summary.status !== 'running' && !history.hasEnded
  const answers = answersIn(stored.events)
  const { program, agentId } = history
  const claims = userIn(stored.events)
  return {
    ...summary,
    claims,
    agentId,
    code: program.code,
    value,
    logs,
    error,
    incomplete,
    calls,
    pending,
    answers,
    canResume,
  }
}

export function answersIn(events: readonly SessionEvent[]): LoggedAnswer[] {
  const answers: LoggedAnswer[] = []
  const add = (answer: Omit<RecordedAnswer, 'id' | 'expiresAt'>, tools: string[], time: number): void => {
    const { decision, reason, stop, by, via, admin } = answer
    answers.push({ decision, for: answer.for, reason, stop, by, via, admin, tools, time: new Date(time).toISOString() })
  }
  /** The tools that each stored question is about, and each question of which the log has only the outcome. */
  const [stored, plain] = [new Map<string, string[]>(), new Map<string, string>()]
  const inFull = new Set(events.flatMap(({ type, data }) => (type === 'approval/answered' ? data.callId : [])))
  let last: RecordedAnswer | undefined
  for (const { type, data, time } of events) {
    if (type === 'run/asked') {
      for (const question of data.questions)
        stored.set(
          question.id,
          pendingOf(question).map(({ name }) => name),
        )
    } else if (type === 'run/answered') {
      // One answer to several requests is stored as one event for each.
      const tools = stored.get(data.id) ?? []
      if (last?.expiresAt === data.expiresAt && last.decision === data.decision) answers.at(-1)?.tools.push(...tools)
      else add(data, [...tools], time)
      last = data
    } else if (type === 'approval/answered') {
      add(data, [data.name, ...data.others.map(({ name }) => name)], time)
    } else if (type === 'approval/asked' && data.name !== THE_PLAN && !inFull.has(data.callId)) {
      plain.set(data.id, data.name)
    } else if (type === 'approval/decided' && plain.has(data.id)) {
      const decision = ({ 'allowed-once': 'approve', rejected: 'deny' } as Record<string, Decision>)[data.outcome]
      if (decision) add({ decision, via: 'listener' }, [plain.get(data.id) as string], time)
    }
  }
  return answers
}
