import { randomUUID } from 'node:crypto'
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { JsonValue } from '@sluice/core'
import type { PruneOptions, SessionEvents, SessionSummary, Sessions, StoredSession } from '@sluice/session'
import { userIn } from '@sluice/session/internal'
import type { CallStatus } from '@sluice/tools'
import { type Basis, type Dispatch, wasAllowed } from '@sluice/tools/internal'
import type { Question } from './events.ts'
import { pendingOf } from './report.ts'

// The audit trail is read from the sessions' own logs, so it costs a call nothing more, and cannot disagree with them.

/** A write, or a call that was refused. It holds neither arguments nor results. */
export type AuditRow = Pick<Basis, 'rule' | 'grant' | 'via' | 'admin'> & {
  /** ISO 8601. */
  time: string
  /** For a call that an agent made directly, this is its conversation. */
  runId: string
  user: string
  /** Who vouched for the user's id, if anyone did. */
  issuer?: string
  tool: string
  status: Exclude<CallStatus, 'planned'> | 'running'
  /** Who approved the write, or gave the grant that covered it. */
  approvedBy: string | null
  /** Who approved it before them, if several rules each needed an approver. */
  alsoApprovedBy?: string[]
  deniedBy?: string
}

export interface AuditQuery {
  /** Only the rows of users with this id. */
  user?: string | undefined
  /** In milliseconds since 1970. */
  since?: number | undefined
}

export interface RunPruneOptions extends Pick<PruneOptions, 'olderThanMs'> {
  /** Keeps the audit rows of what is removed. */
  keepAudit?: boolean | undefined
  /** Also removes runs that are paused, planned or interrupted, and, without `keepAudit`, rows that were kept before. */
  all?: boolean | undefined
}

/** The rows of one session, under a key that no other has, even if an idempotency key brings its id back. */
type Trail = [session: string, rows: AuditRow[]]

type Decision = SessionEvents['tool/decided']

const KEPT = 'audit/'
const SESSIONS_PER_RECORD = 200
/** The store takes its own reading of the clock, a moment later. */
const SLACK_MS = 1000
const EVERY = Number.MAX_SAFE_INTEGER

/** Oldest first. */
export async function readAudit(sessions: Sessions, { user, since = 0 }: AuditQuery): Promise<AuditRow[]> {
  const recent = (await sessions.list({ user, limit: EVERY })).filter(({ updatedAt }) => updatedAt >= since)
  const live = await trailsOf(sessions, recent.reverse())
  // Second, so that a session which is pruned meanwhile is found here.
  const kept = (await sessions.records.list(KEPT)).sort((a, b) => (a.key < b.key ? -1 : 1))
  const latest = new Map([...kept.flatMap(({ value }) => value as Trail[]), ...live])
  return [...latest.values()]
    .flat()
    .filter((row) => (user === undefined || row.user === user) && Date.parse(row.time) >= since)
    .sort((a, b) => Date.parse(a.time) - Date.parse(b.time))
}

/** Removes old runs and conversations, and counts them. */
export async function prune(sessions: Sessions, { olderThanMs, keepAudit, all }: RunPruneOptions): Promise<number> {
  const { records } = sessions
  const keepStatuses = all ? [] : ['paused', 'planned', 'running']
  const cutoff = Date.now() - olderThanMs
  const listed = keepAudit ? await sessions.list({ limit: EVERY }) : []
  const old = listed.filter(({ updatedAt, status }) => updatedAt <= cutoff + SLACK_MS && !keepStatuses.includes(status))
  while (old.length) {
    const trails = await trailsOf(sessions, old.splice(-SESSIONS_PER_RECORD).reverse())
    if (trails.length) await records.put(`${KEPT}${new Date().toISOString()}/${randomUUID()}`, trails as JsonValue)
  }
  const removed = await sessions.prune({ olderThanMs: keepAudit ? Date.now() - cutoff : olderThanMs, keepStatuses })
  for (const { key, value } of all && !keepAudit ? await records.list(KEPT) : []) {
    const rows = (value as Trail[]).flatMap(([, each]) => each)
    if (rows.every(({ time }) => Date.parse(time) <= cutoff)) await records.delete(key)
  }
  return removed
}

async function trailsOf(sessions: Sessions, summaries: SessionSummary[]): Promise<Trail[]> {
  const trails: Trail[] = []
  for (const { id, createdAt } of summaries) {
    const stored = await sessions.read(id)
    const rows = stored && rowsOf(stored)
    if (rows?.length) trails.push([`${createdAt} ${id}`, rows])
    // A store that answers at once would otherwise keep a gateway's clients waiting.
    await nextTurn()
  }
  return trails
}

function rowsOf({ summary, events }: StoredSession): AuditRow[] {
  const { id: runId } = summary
  const { id: user, iss } = userIn(events)
  const rows = new Set<AuditRow>()
  const names = new Map<string, string>()
  /** The last row of each call, and whether the journal, and not the log, is to say how it ended. */
  const latest = new Map<string, { row: AuditRow; decision: Decision; isJournaled?: boolean }>()

  /** How each write that is out was allowed. One that is safe to repeat is sent again on the same grounds. */
  const sent = new Map<string, Decision>()
  const questions = new Map<string, Question>()
  /** Who has approved each call, and under the run's own id, its plan. */
  const approvals = new Map<string, string[]>()
  /** The denials that the gate has not heard of, by question. After a stop it never does. */
  const denials = new Map<string, AuditRow[]>()

  const toRow = (time: number, decision: Decision): AuditRow => {
    const { callId, name, isAllowed, by, approvers, ...basis } = decision
    const others = [...new Set(approvers && approvals.get(callId))].filter((id) => id !== by)
    const outcome = isAllowed
      ? ({ status: 'in-doubt', approvedBy: by ?? null, ...(others.length && { alsoApprovedBy: others }) } as const)
      : ({ status: 'denied', approvedBy: null, ...(by && { deniedBy: by }) } as const)
    return {
      time: new Date(time).toISOString(),
      runId,
      user,
      tool: name,
      ...outcome,
      ...basis,
      ...(iss && { issuer: iss }),
    }
  }
  const add = (time: number, decision: Decision): void => {
    const row = toRow(time, decision)
    rows.add(row)
    approvals.delete(decision.callId)
    if (decision.isAllowed) latest.set(decision.callId, { row, decision })
  }
  const answer = (time: number, { id, decision, by, via, admin }: SessionEvents['run/answered']): void => {
    const question = questions.get(id)
    denials.delete(id)
    if (!question || question.kind === 'in-doubt') return
    const callId = question.kind === 'plan' ? runId : `${runId}:ptc:${question.call}`
    if (decision === 'deny') {
      const denial = { callId, isAllowed: false, by, ...(via && { via }), ...(admin && { admin }) }
      denials.set(
        id,
        pendingOf(question).map(({ name }) => toRow(time, { ...denial, name })),
      )
    } else if (by) {
      const earlier = question.kind !== 'plan' && question.met && (approvals.get(callId) ?? approvals.get(runId))
      approvals.set(callId, [...(earlier || []), by])
    }
  }
  const end = (callId: string, status: CallStatus | undefined): void => {
    const { row } = latest.get(callId) ?? {}
    latest.delete(callId)
    if (row && status && status !== 'planned') row.status = status
    else if (row) rows.delete(row)
  }

  let hasDecisions = false
  for (const { type, data, time } of events) {
    const callId = 'call' in data ? `${runId}:ptc:${data.call}` : ''
    // Version 1 logged no decisions, so its journal stands in for them.
    const implied = { callId, name: names.get(callId) ?? '' }
    if (type === 'tool/ptc-dispatch-start') names.set(data.subCallId, data.name)
    if (type === 'tool/decided') {
      hasDecisions = true
      add(time, data.isAllowed && !data.by ? { ...sent.get(data.callId), ...data } : data)
    } else if (type === 'run/asked') {
      for (const question of data.questions) questions.set(question.id, question)
    } else if (type === 'run/answered') {
      answer(time, data)
    } else if (type === 'run/intent') {
      if (!hasDecisions) add(time, { ...implied, isAllowed: true })
      const write = latest.get(callId)
      if (write) sent.set(callId, Object.assign(write, { isJournaled: true }).decision)
    } else if (type === 'run/unsent') {
      sent.delete(callId)
      end(callId, undefined)
    } else if (type === 'run/outcome') {
      if (data.status !== 'denied') end(callId, data.status)
      else if (!hasDecisions) add(time, { ...implied, isAllowed: false })
    } else if (type === 'tool/result' || type === 'tool/ptc-dispatch') {
      const id = type === 'tool/result' ? data.callId : data.subCallId
      const { isJournaled } = latest.get(id) ?? {}
      end(id, isJournaled ? 'in-doubt' : statusIn(data))
    } else if (type === 'run/resumed') {
      latest.clear()
      denials.clear()
    }
  }
  if (summary.isHeld) for (const { row } of latest.values()) row.status = 'running'
  return [...rows, ...denials.values()].flat()
}

/** Gives nothing for a call that never reached its tool. */
function statusIn({ isError, error }: Pick<Dispatch, 'isError' | 'error'>): CallStatus | undefined {
  if (!wasAllowed('ok', error?.code)) return undefined
  if (error?.code === 'ABORTED' || error?.code === 'OUTCOME_UNKNOWN') return 'in-doubt'
  return isError ? 'failed' : 'ok'
}
