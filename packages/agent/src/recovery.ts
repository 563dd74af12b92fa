import { type ErrorInfo, type JsonValue, type ToolCall, textContent } from '@sluice/core'
import { stringifyJson, truncateBytes } from '@sluice/core/internal'
import type { Session } from '@sluice/session'
import { type Catalog, RUN_CODE } from '@sluice/tools'
import { lastCalls } from './pause.ts'

/** A call as far as the log knows it. */
interface Trace {
  name: string
  arguments: string
  rootCallId: string
  state: 'not sent' | 'may have happened' | 'happened' | 'ran, and reported an error'
}

/** Events of the approval service and the PTC executor. They are read by shape, as neither need be installed. */
type GateEvent =
  | { type: 'approval/asked' | 'approval/decided'; data: { callId: string; outcome?: string } }
  | { type: 'tool/call'; data: { callId: string; name: string; arguments: string } }
  | {
      type: 'tool/ptc-dispatch-start' | 'tool/ptc-dispatch'
      data: { rootCallId: string; subCallId: string; name: string; arguments: JsonValue; error?: ErrorInfo }
    }

const NEVER_SENT = ['DENIED', 'INVALID_ARGS', 'UNKNOWN_TOOL', 'ABORTED_BEFORE_DISPATCH', 'PAUSED']
const OUTCOME_UNKNOWN = ['ABORTED', 'OUTCOME_UNKNOWN']
const LISTED_WRITES = 40
const ARGUMENT_BYTES = 200

/**
 * Gives a result to each of the model's calls that has none, and counts them. The gate puts a write in the log on disk
 * before it sends it, so a write that is not there never ran.
 */
export function closeOpenCalls(session: Session, { entries }: Catalog): number {
  const events = session.snapshotEvents()
  const { open } = lastCalls(events)
  if (!open.length) return 0

  const sinceReply = events.slice(events.findLastIndex(({ type }) => type === 'assistant/message'))
  const writes = trace(sinceReply as GateEvent[]).filter(
    ({ name, state }) => state !== 'not sent' && name !== RUN_CODE && !entries.get(name)?.schema.readOnly,
  )
  for (const { id: callId } of open) {
    const own = writes.filter((write) => write.rootCallId === callId)
    const text = `Sluice stopped before this call had a result. ${describeWrites(own)}`
    const error = { name: 'InterruptedError', code: 'INTERRUPTED' }
    session.append('tool/result', { callId, isError: true, error, content: textContent(text) })
  }
  return open.length
}

/** Gives each call a result without running it. */
export function refuseCalls({ session }: { session: Session }, calls: readonly ToolCall[], reason: string): void {
  for (const { id: callId, name, arguments: args } of calls) {
    const error = { name: 'AbortError', code: 'ABORTED_BEFORE_DISPATCH' }
    session.append('tool/call', { callId, name, arguments: args })
    session.append('tool/result', { callId, isError: true, error, content: textContent(`This did not run. ${reason}`) })
  }
}

function trace(events: GateEvent[]): Trace[] {
  const calls = new Map<string, Trace>()
  const mark = (id: string, state: Trace['state']): void => void Object.assign(calls.get(id) ?? {}, { state })
  for (const { type, data } of events) {
    if (type === 'tool/call') calls.set(data.callId, { ...data, rootCallId: data.callId, state: 'may have happened' })
    if (type === 'tool/ptc-dispatch-start') {
      calls.set(data.subCallId, { ...data, arguments: stringifyJson(data.arguments), state: 'may have happened' })
    }
    if (type === 'approval/asked') mark(data.callId, 'not sent')
    if (type === 'approval/decided' && data.outcome === 'allowed-once') mark(data.callId, 'may have happened')
    if (type === 'tool/ptc-dispatch') mark(data.subCallId, stateAfter(data.error))
  }
  return [...calls.values()]
}

function stateAfter(error: ErrorInfo | undefined): Trace['state'] {
  if (!error) return 'happened'
  if (NEVER_SENT.includes(error.code)) return 'not sent'
  return OUTCOME_UNKNOWN.includes(error.code) ? 'may have happened' : 'ran, and reported an error'
}

function describeWrites(writes: Trace[]): string {
  if (!writes.length) return 'It made no write, so it is safe to repeat.'
  const earlier = Map.groupBy(writes.slice(0, -LISTED_WRITES), ({ name, state }) => `${name}: ${state}`)
  const lines = [
    ...[...earlier].map(([what, { length }]) => `- ${length} earlier calls of ${what}`),
    ...writes.slice(-LISTED_WRITES).map(({ name, arguments: args, state }) => {
      const shown = truncateBytes(args, ARGUMENT_BYTES)
      return `- ${name} ${shown}${shown === args ? '' : '…'}: ${state}`
    }),
  ]
  return `Do not repeat a write that happened, and check before you repeat one that may have:\n${lines.join('\n')}`
}
