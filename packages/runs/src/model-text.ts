import type { JsonValue } from '@sluice/core'
import { fitText, stringifyJson } from '@sluice/core/internal'
import type { RunError } from '@sluice/ptc-runtime'
import type { CallStatus } from '@sluice/tools'
import { fitJson } from './fit-json.ts'

const LISTED_WRITES = 40
const ARGUMENT_BYTES = 160
const LEFT_OUT_NOTE_BYTES = 40
/** As after `new Error(object)`, when the object is already gone. */
const LOST_OBJECT = '(an object that was put in the message without JSON.stringify)'

/** What became of one call of a program. */
export interface CallRecord {
  name: string
  arguments: JsonValue
  status: CallStatus
  /** It is a write, and its tool was run. */
  wrote: boolean
}

const size = (text: string): number => Buffer.byteLength(text)

/**
 * What the model reads of a run that succeeded: its logs, then its result. A flood of logs cannot crowd that out.
 * `advice` is shown only if the result is cut, and says how to get the rest.
 */
export function describeSuccess(
  logs: string[],
  result: JsonValue | undefined,
  maxBytes: number,
  advice?: string,
): string {
  const logText = logs.join('\n')
  if (result === undefined)
    return logs.length ? fitLogs(logs, maxBytes) : 'The program ran, with no result and no logs.'
  const room = maxBytes - Math.min(logs.length ? size(logText) + 1 : 0, maxBytes >> 1)
  const text = typeof result === 'string' ? fitString(result, room, advice) : fitJson(result, room, advice)
  return logs.length ? `${fitLogs(logs, maxBytes - size(text) - 1)}\n${text}` : text || '""'
}

function fitString(text: string, maxBytes: number, advice: string | undefined): string {
  const ending = advice && size(text) > maxBytes ? `\n${advice}` : ''
  return fitText(text, maxBytes - size(ending)) + ending
}

/** What the model reads of a run that failed: why, what it had done by then, and its logs. */
export function describeFailure(error: RunError, logs: string[], calls: CallRecord[], maxBytes: number): string {
  const place = error.line ? ` at line ${error.line}` : ''
  const cause = `The program failed${place} (${error.kind}): ${error.name ? `${error.name}: ` : ''}${error.message}`
  return withProgress(cause, logs, calls, maxBytes)
}

/** A headline, then the calls that ran and the logs. */
export function withProgress(headline: string, logs: string[], calls: CallRecord[], maxBytes: number): string {
  const cause = headline.replaceAll('[object Object]', LOST_OBJECT)
  const parts = [fitText(cause, maxBytes >> 1), describeCalls(calls, maxBytes >> 2)].filter(Boolean)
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
export function describeCalls(calls: CallRecord[], maxBytes: number): string {
  const writes = calls.filter((call) => call.wrote && call.status !== 'in-doubt')
  const doubts = describeDoubts(calls, maxBytes >> 1)
  const reads = calls.filter((call) => !call.wrote && call.status === 'ok')
  const parts = [
    writes.length && listWrites('Writes that already ran. Do not repeat them:', writes, maxBytes - size(doubts ?? '')),
    doubts,
    reads.length && `Reads that already ran: ${countByName(reads)}`,
  ]
  return fitText(parts.filter(Boolean).join('\n'), maxBytes)
}

/** The writes that were cut off. */
export function describeDoubts(calls: CallRecord[], maxBytes: number): string | undefined {
  const doubts = calls.filter((call) => call.wrote && call.status === 'in-doubt')
  if (!doubts.length) return undefined
  const one = `Check this write before you repeat it: ${describeCall(doubts[0] as CallRecord)} (it may have happened)`
  return fitText(
    doubts.length > 1 ? listWrites('Check these writes before you repeat them:', doubts, maxBytes) : one,
    maxBytes,
  )
}

/** If not all fit, a count covers them, and the latest say where the program stopped. */
function listWrites(title: string, writes: CallRecord[], maxBytes: number): string {
  const notes: Record<string, string> = { failed: ' (it reported an error)', 'in-doubt': ' (it may have happened)' }
  const total = `In all: ${countByName(writes)}. The latest:`
  const lines = new Map<CallRecord, string>()
  let room = maxBytes - size(title) - size(total) - LEFT_OUT_NOTE_BYTES
  for (const call of writes.toReversed()) {
    const line = `- ${describeCall(call)}${notes[call.status] ?? ''}`
    room -= size(line) + 1
    if (lines.size && (room < 0 || lines.size === LISTED_WRITES)) break
    lines.set(call, line)
  }
  const listed = writes.flatMap((call) => lines.get(call) ?? [])
  return [title, ...(listed.length < writes.length ? [total] : []), ...listed].join('\n')
}

export function describeCall(call: Pick<CallRecord, 'name' | 'arguments'>): string {
  return `${call.name} ${fitText(stringifyJson(call.arguments), ARGUMENT_BYTES)}`
}

function countByName(calls: CallRecord[]): string {
  const groups = Map.groupBy(calls, (call) => call.name)
  return [...groups].map(([name, { length }]) => (length > 1 ? `${name} ×${length}` : name)).join(', ')
}
