import { type JsonValue, stringifyJson } from '@sluice/core'
import type { RunError } from '@sluice/ptc-runtime'
import type { CallRecord } from './bridge.ts'
import { fitJson, fitText } from './fit-json.ts'

const LISTED_WRITES = 40
const ARGUMENT_BYTES = 160

const size = (text: string): number => Buffer.byteLength(text)

/** What the model reads of a run that succeeded: its logs, then its result. A flood of logs cannot crowd that out. */
export function describeSuccess(logs: string[], result: JsonValue | undefined, maxBytes: number): string {
  const logText = logs.join('\n')
  if (result === undefined)
    return logs.length ? fitLogs(logs, maxBytes) : 'The program ran, with no result and no logs.'
  const room = maxBytes - Math.min(logs.length ? size(logText) + 1 : 0, maxBytes >> 1)
  const text = typeof result === 'string' ? fitText(result, room) : fitJson(result, room)
  return logs.length ? `${fitLogs(logs, maxBytes - size(text) - 1)}\n${text}` : text || '""'
}

/** What the model reads of a run that failed: why, what it had done by then, and its logs. */
export function describeFailure(error: RunError, logs: string[], calls: CallRecord[], maxBytes: number): string {
  const place = error.line ? ` at line ${error.line}` : ''
  const cause = `The program failed${place} (${error.kind}): ${error.name ? `${error.name}: ` : ''}${error.message}`
  return withProgress(cause, logs, calls, maxBytes)
}

function withProgress(headline: string, logs: string[], calls: CallRecord[], maxBytes: number): string {
  const parts = [fitText(headline, maxBytes >> 1), fitText(describeCalls(calls), maxBytes >> 2)].filter(Boolean)
  if (logs.length) parts.push(`Logs:\n${fitLogs(logs, maxBytes - size(parts.join('\n\n')) - 8)}`)
  return parts.join('\n\n')
}

/** Keeps the last entry where it can, because that is the one which says that logs were capped. */
function fitLogs(logs: string[], maxBytes: number): string {
  const text = logs.join('\n')
  const last = logs.at(-1) as string
  if (size(text) <= maxBytes || size(last) > maxBytes >> 2) return fitText(text, maxBytes)
  return `${fitText(logs.slice(0, -1).join('\n'), maxBytes - size(last) - 1)}\n${last}`
}

/** Writes come first, each with its arguments, so that the model does not repeat them. */
function describeCalls(calls: CallRecord[]): string {
  const writes = calls.filter((call) => call.write)
  const reads = calls.filter((call) => !call.write && call.status === 'ok')
  const lines: string[] = []
  if (writes.length) lines.push('Writes that already ran. Do not repeat them:', ...listWrites(writes))
  if (reads.length) lines.push(`Reads that already ran: ${countByName(reads)}`)
  return lines.join('\n')
}

/** A note for a run that went on after a write was cut off. */
export function describeDoubts(calls: CallRecord[]): string | undefined {
  const doubts = calls.filter((call) => call.status === 'in-doubt')
  return doubts.length ? ['Check these writes before you repeat them:', ...listWrites(doubts)].join('\n') : undefined
}

function listWrites(writes: CallRecord[]): string[] {
  const notes: Record<string, string> = { failed: ' (it reported an error)', 'in-doubt': ' (it may have happened)' }
  const isDoubt = (call: CallRecord): boolean => call.status === 'in-doubt'
  // Too many to list: the count covers them all, and the doubtful and the latest say where the program stopped.
  const listed = writes.filter((call, index) => isDoubt(call) || index >= writes.length - LISTED_WRITES)
  const lines = listed.map(({ name, write, status }) => {
    return `- ${name} ${fitText(stringifyJson(write?.arguments), ARGUMENT_BYTES)}${notes[status] ?? ''}`
  })
  return listed.length < writes.length ? [`In all: ${countByName(writes)}. The latest:`, ...lines] : lines
}

function countByName(calls: CallRecord[]): string {
  const groups = Map.groupBy(calls, (call) => call.name)
  return [...groups].map(([name, { length }]) => (length > 1 ? `${name} ×${length}` : name)).join(', ')
}
