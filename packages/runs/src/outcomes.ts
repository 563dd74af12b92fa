import { textContent } from '@sluice/core'
import type { CallOutcome } from '@sluice/tools/internal'
import type { StoredOutcome } from './events.ts'

export function store(call: number, { status, result, json, arguments: args }: CallOutcome): StoredOutcome {
  if (result.isError) return { call, status, message: result.error?.message ?? '' }
  return { call, status, json: json ?? 'null', ...(args !== undefined && { arguments: args }) }
}

export function restore({ status, json, message = '', arguments: args }: StoredOutcome, wrote: boolean): CallOutcome {
  if (json === undefined) return { status, wrote, result: errorResult(message) }
  const result = { isError: false, content: [], value: JSON.parse(json) }
  return { status, wrote, json, result, ...(args !== undefined && { arguments: args }) }
}

/** A retry that was refused, or that failed, says nothing of the sending before it. */
export function keepInDoubt(outcome: CallOutcome): CallOutcome {
  const { isError, error } = outcome.result
  if (!isError || outcome.status === 'in-doubt') return outcome
  const message = `${error?.message ?? 'It failed.'} This was a retry, and the attempt before it may have taken effect.`
  return { status: 'in-doubt', wrote: true, result: errorResult(message, error?.info) }
}

function errorResult(message: string, info = { name: 'Error', code: 'TOOL_FAILED' }): CallOutcome['result'] {
  return { isError: true, content: textContent(message), error: { message, info } }
}
