import type { JsonValue, ToolCall } from '@sluice/core'
import { codeOf, MAX_NESTING, messageOf, snapshotJson } from '@sluice/core/internal'
import type { Batch } from './batch.ts'
import { Call } from './call.ts'
import { notDispatched } from './checks.ts'
import { PAUSED, type ToolResult } from './result.ts'
import { Scheduler } from './scheduler.ts'

/** Longer than a program's own calls get, so that `run_code` can drain those and still report. */
const GRACE_MS = 1000

export interface CallResult {
  call: ToolCall
  result: ToolResult
}

/** Runs the calls of one model response, and logs each with its result. */
export async function runDirectCalls(batch: Batch, calls: readonly ToolCall[], limit: number): Promise<CallResult[]> {
  const { session, signal, run } = batch
  const scheduler = new Scheduler<Call>({ limit, signal, graceMs: GRACE_MS })
  const results: CallResult[] = []
  const dropped: number[] = []

  // An agent's calls stay open while its turn is paused, and get their results when it goes on.
  const staysOpen = (): boolean => !run.isProgram && codeOf(signal.reason) === PAUSED
  const logCall = ({ id, name, arguments: args }: ToolCall): void =>
    session?.append('tool/call', { callId: id, name, arguments: args })
  const settle = (index: number, result: ToolResult): undefined => {
    const call = calls[index] as ToolCall
    const { isError, content, error, meta } = result
    results[index] = { call, result }
    run.onResult.get(call.id)?.(result, call.name)
    run.onResult.delete(call.id)
    if (staysOpen()) return
    const details = { ...(error && { error: error.info }), ...(meta !== undefined && { meta }) }
    session?.append('tool/result', { callId: call.id, isError, content, ...details })
  }

  calls.forEach((call, index) => {
    const request = {
      id: call.id,
      name: call.name,
      ...readArguments(call.arguments),
      journal: run.entrance,
      started: () => logCall(call),
      settled: ({ result }: { result: ToolResult }) => settle(index, result),
      dropped: () => dropped.push(index),
    }
    scheduler.submit(new Call(batch, request, scheduler))
  })
  await scheduler.drain()

  // Last, so that the log has results in call order, and has one for every call.
  for (const index of dropped) {
    const call = calls[index] as ToolCall
    if (!staysOpen()) logCall(call)
    settle(index, notDispatched(call.name).result)
  }
  return results
}

function readArguments(text: string): { arguments: JsonValue; unreadable?: string } {
  try {
    return { arguments: snapshotJson(JSON.parse(text.trim() || '{}'), MAX_NESTING) }
  } catch (error) {
    return {
      arguments: null,
      unreadable: error instanceof RangeError ? error.message : `they are not JSON (${messageOf(error)})`,
    }
  }
}
