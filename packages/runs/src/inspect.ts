import type { ContentBlock, JsonValue } from '@sluice/core'
import type { SessionSummary, StoredSession } from '@sluice/session'
import type { CallStatus } from '@sluice/tools'
import type { Decision } from './events.ts'
import { History, statusOf } from './history.ts'
import { findRewind, hasEnded } from './readiness.ts'
import { type PendingRequest, pendingOf, type RunResult } from './report.ts'

export type RunSummary = {
  runId: string
  /** `interrupted` is a run whose host died. It can be resumed. */
  status: RunResult['status'] | 'running' | 'interrupted'
  description: string
  /** ISO 8601. */
  createdAt: string
  updatedAt: string
}

export type RunDetails = RunSummary &
  Pick<RunResult, 'value' | 'logs' | 'error' | 'incomplete'> & {
    code: string
    /** `content` is what the log has, after any redaction. */
    calls: { name: string; status: CallStatus | 'running'; arguments: JsonValue; content?: ContentBlock[] }[]
    pending: (PendingRequest & { decision?: Decision })[]
    /** Whether a resume could take it further, once what it waits for is answered. */
    canResume: boolean
  }

export function summarize({ id, status, isHeld, title = '', createdAt, updatedAt }: SessionSummary): RunSummary {
  return {
    runId: id,
    status: status === 'running' && !isHeld ? 'interrupted' : (status as RunSummary['status']),
    description: title,
    createdAt: new Date(createdAt).toISOString(),
    updatedAt: new Date(updatedAt).toISOString(),
  }
}

export function detail(stored: StoredSession): RunDetails {
  const history = new History(stored.events)
  const summary = summarize(stored.summary)
  const { value, logs = [], error, incomplete } = history.end?.result ?? {}
  const calls = [...history.calls.values()].flatMap((call): RunDetails['calls'] => {
    const isRunning = summary.status === 'running' && !call.logged && !call.outcome
    const status = isRunning ? 'running' : statusOf(call)
    return status ? [{ name: call.name, status, arguments: call.arguments, content: call.logged?.content }] : []
  })
  const pending = history.open.flatMap((question) =>
    pendingOf(question).map((request) => ({ ...request, decision: history.decisionOn(question) })),
  )
  const { code = '' } = JSON.parse(history.request?.arguments ?? '{}') as { code?: string }
  const isRecorded = history.request !== undefined && !history.start?.replayObstacle
  const canResume = isRecorded && summary.status !== 'running' && (!hasEnded(history) || !!findRewind(history))
  return { ...summary, code: String(code), value, logs, error, incomplete, calls, pending, canResume }
}
