import { randomUUID } from 'node:crypto'
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { JsonValue } from '@sluice/core'
import type { PruneOptions, SessionSummary, Sessions } from '@sluice/session'
import { type AuditRow, rowsOf } from './audit-rows.ts'

// The audit trail is read from the sessions' own logs, so it cannot disagree with them. Its only cost to a call is one
// `tool/decided` event, for a write or a refusal.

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
