import { type ContentBlock, type ErrorInfo, type JsonValue, textContent, type UserMessage } from '@sluice/core'
import { codeOf, messageOf, snapshotJson } from '@sluice/core/internal'

export interface ToolResult {
  readonly isError: boolean
  /** What the model reads. */
  readonly content: ContentBlock[]
  /** What a program gets. */
  readonly value?: JsonValue
  readonly error?: {
    readonly message: string
    readonly info: ErrorInfo
    /** What the tool's error had besides, for the program. */
    readonly data?: JsonValue
    readonly status?: number
  }
  readonly meta?: JsonValue
  readonly additionalContexts?: UserMessage[]
  readonly concludesTurn?: true
}

/** `in-doubt` is a write that was sent and then cut off: it may have happened. */
export type CallStatus = 'ok' | 'failed' | 'denied' | 'planned' | 'in-doubt'

/** How a call ended. */
export interface CallOutcome {
  readonly result: ToolResult
  readonly status: CallStatus
  /** The value as JSON text, made once, when the tool returned. */
  readonly json?: string | undefined
  /** For a planned call: what it would be run with. */
  readonly arguments?: JsonValue
  /** For a planned write: what a rule or the tool itself would have warned of. */
  readonly reason?: string | undefined
  /** For a planned write: the groups that must approve it. */
  readonly approvers?: string[] | undefined
  /** It is a write, and its tool was run, whatever came of that. */
  readonly wrote?: boolean
}

/** The code of a call that has not failed: its run stopped to wait for a person. */
export const PAUSED = 'PAUSED'

const ERROR_NAMES = {
  UNKNOWN_TOOL: 'UnknownToolError',
  INVALID_ARGS: 'InvalidArgumentsError',
  INVALID_OUTPUT: 'InvalidOutputError',
  DENIED: 'DeniedError',
  BLOCKED: 'BlockedError',
  ABORTED: 'AbortError',
  ABORTED_BEFORE_DISPATCH: 'AbortError',
  PAUSED: 'PausedError',
}

export function failure(code: keyof typeof ERROR_NAMES, message: string, info?: ErrorInfo): ToolResult {
  return errorResult(message, info ?? { name: ERROR_NAMES[code], code })
}

export function thrown(error: unknown): ToolResult {
  const { name, code } = Object(error) as Record<string, unknown>
  // gRPC and MongoDB number their errors. A DOMException's number says less than its name.
  const numbered = Number.isInteger(code) && !(error instanceof DOMException) ? String(code) : undefined
  const info = { name: typeof name === 'string' ? name : 'Error', code: codeOf(error) ?? numbered ?? 'TOOL_FAILED' }
  return errorResult(messageOf(error), info, detailsOf(error))
}

type Details = Pick<NonNullable<ToolResult['error']>, 'data' | 'status'>

function detailsOf(error: unknown): Details {
  const { data, status } = Object(error) as Record<string, unknown>
  const details = Number.isFinite(status) ? { status: status as number } : {}
  try {
    return data === undefined ? details : { ...details, data: snapshotJson(data) }
  } catch {
    // Data that JSON cannot hold must not hide the failure itself.
    return details
  }
}

/** Whether this failure came after the tool had run, so that a program cannot tell what it did. */
export function hidesResult(code: string | undefined): boolean {
  return code === 'INVALID_OUTPUT' || code === 'BLOCKED'
}

const REFUSALS = ['UNKNOWN_TOOL', 'INVALID_ARGS', 'DENIED', 'ABORTED_BEFORE_DISPATCH', PAUSED]

/** Whether the gate let a call pass, going by how it ended. */
export function wasAllowed(status: CallStatus, code: string | undefined): boolean {
  return status !== 'denied' && !REFUSALS.includes(code ?? '')
}

export function errorResult(message: string, info: ErrorInfo, details?: Details): ToolResult {
  return { isError: true, content: textContent(message), error: { ...details, message, info } }
}
