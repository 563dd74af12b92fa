import type { Session } from '@sluice/session'
import { accountIn } from '@sluice/session/internal'
import type { Records } from '@sluice/session/store'
import type { RunResult } from './events.ts'
import type { History } from './history.ts'
import { toolsBehind } from './kept-results.ts'

/**
 * The names of the tools that a conversation has called, which is what a rule's `seen` asks about. A caller that has
 * no conversation of its own gives `last-hour`, for all that its user has called in that time, on any replica.
 */
export type Conversation = Set<string> | 'last-hour'

const HOUR_MS = 3_600_000

/** What a run is to count as seen. That goes in its log, so that it holds wherever the run is resumed. */
export async function recallConversation(
  session: Session,
  history: History,
  records: Records,
  conversation: Conversation = new Set(),
): Promise<Set<string>> {
  const stored = conversation === 'last-hour' ? await records.list(prefixOf(session)) : []
  const names = conversation === 'last-hour' ? new Set(stored.map(({ value }) => String(value))) : conversation
  const news = names.difference(history.seen)
  if (news.size) session.append('run/seen', { names: [...news] })
  for (const name of history.seen) names.add(name)
  return names
}

/** Whoever gets a result has seen its calls, even if they were made in another process. */
export async function addToConversation(
  session: Session,
  { calls }: RunResult,
  records: Records,
  conversation: Conversation,
): Promise<void> {
  for (const name of toolsBehind(calls, session.snapshotEvents())) {
    if (conversation !== 'last-hour') conversation.add(name)
    else await records.put(prefixOf(session) + encodeURIComponent(name.toWellFormed()), name, Date.now() + HOUR_MS)
  }
}

function prefixOf({ header }: Session): string {
  return `seen/${encodeURIComponent(accountIn(header.owner))}/`
}
