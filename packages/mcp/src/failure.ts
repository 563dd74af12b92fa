import { InsufficientScopeError, ProtocolError, SdkErrorCode, SdkHttpError } from '@modelcontextprotocol/client'
import { SluiceError } from '@sluice/core'
import { codeOf, messageOf } from '@sluice/core/internal'
import { causesOf, reasonOf, STREAM_CUT } from './link/link.ts'

interface Circumstances {
  toolName: string
  cancelled: boolean
  timeoutMs: number
  /** Why the link ended, if it has. */
  linkEnded: unknown
  hasSession: boolean
}

/**
 * Decides what a failed call means. Its outcome is unknown unless there is proof: an answer, a refusal, or a
 * connection that was never made. The message follows the words `MCP server "NAME"`.
 */
export function explainFailure(error: unknown, circumstances: Circumstances): SluiceError {
  const { toolName, cancelled, timeoutMs, linkEnded, hasSession } = circumstances
  const notRun = (code: string, reason = reasonOf(error)): SluiceError =>
    new SluiceError(`did not run ${toolName}: ${reason}`, code)
  const unknown = (reason: string): SluiceError =>
    new SluiceError(`gave no result for ${toolName}: ${reason}`, 'OUTCOME_UNKNOWN')

  if (error instanceof ProtocolError && error.data !== STREAM_CUT) {
    return new SluiceError(`answered ${toolName} with an error: ${error.message}`, 'TOOL_ERROR')
  }
  if (codeOf(error) === 'LOGIN_REQUIRED') return notRun('LOGIN_REQUIRED')
  if (error instanceof InsufficientScopeError) {
    return notRun('LOGIN_REQUIRED', `${reasonOf(error)} Add it to oauth.scopes and sign in again.`)
  }
  if (causesOf(error).some(isFailureToConnect)) return notRun('SERVER_UNAVAILABLE')

  const status = httpStatusOf(error)
  // The protocol says 404 for a session that the server has forgotten. Many servers say 400.
  if (hasSession && (status === 404 || status === 400)) return notRun('SESSION_EXPIRED')
  if (status >= 400 && status < 500 && status !== 408 && status !== 499) return notRun('CALL_REFUSED')

  if (cancelled) return unknown('the call was cancelled after it was sent.')
  if (codeOf(error) === SdkErrorCode.RequestTimeout) {
    return unknown(`it was silent for its call timeout of ${timeoutMs} ms. Raise callTimeoutMs if it needs longer.`)
  }
  return unknown(reasonOf(linkEnded ?? error))
}

function isFailureToConnect(error: unknown): boolean {
  const { syscall } = error as NodeJS.ErrnoException
  return syscall === 'connect' || syscall === 'getaddrinfo' || codeOf(error) === 'UND_ERR_CONNECT_TIMEOUT'
}

/** The SSE transport gives the status only in its message. */
function httpStatusOf(error: unknown): number {
  if (error instanceof SdkHttpError) return error.status
  return Number(/^Error POSTing to endpoint \(HTTP (\d+)\)/.exec(messageOf(error))?.[1])
}
