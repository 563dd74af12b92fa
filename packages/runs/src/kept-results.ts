import { type JsonValue, SluiceError } from '@sluice/core'
import type { Session, SessionEvent, SessionEvents, Sessions } from '@sluice/session'
import { LOCAL_USER } from '@sluice/session/internal'
import type { RunResult } from './events.ts'

/** A run's value, and the tools that it came from. */
type Kept = Omit<SessionEvents['run/kept'], 'runId'>

/** The tools that a run called, and those behind the earlier results that it read. */
export function toolsBehind(calls: RunResult['calls'], events: readonly SessionEvent[]): string[] {
  const called = calls.flatMap(({ name, status }) => (status === 'denied' || status === 'planned' ? [] : name))
  const read = events.flatMap(({ type, data }) => (type === 'tool/result-read' ? data.names : []))
  return [...new Set([...called, ...read])]
}

/** An agent's program has no session of its own, so its value goes in the agent's. */
export function keepResult(session: Session, runId: string, value: JsonValue, calls: RunResult['calls']): void {
  session.append('run/kept', { runId, value, names: toolsBehind(calls, []) })
}

/** The value of an earlier run. To any `reader` but its owner, there is no such run. */
export async function findResult(
  runId: string,
  reader: Session | undefined,
  sessions: Sessions | undefined,
): Promise<Kept> {
  for (const { type, data } of reader?.snapshotEvents() ?? []) {
    if (type === 'run/kept' && data.runId === runId) return data
  }
  const stored = reader && (await sessions?.read(runId))
  const ownerOf = ({ owner = LOCAL_USER }: { owner?: string | undefined } = {}): string => owner
  if (stored?.summary.kind !== 'run' || ownerOf(stored.summary) !== ownerOf(reader?.header)) {
    const remedy = 'Use the id that a cut result names, or make the calls again.'
    throw new SluiceError(`There is no run ${runId.slice(0, 100)}. ${remedy}`, 'RUN_NOT_FOUND')
  }
  const result = stored.events.findLast((event) => event.type === 'run/ended')?.data.result
  if (result?.status === 'ok') return { value: result.value ?? null, names: toolsBehind(result.calls, stored.events) }
  throw new SluiceError(
    `Run ${runId} has no result, because it ${result?.status === 'failed' ? 'failed' : 'has not ended'}.`,
    'NO_RESULT',
  )
}
