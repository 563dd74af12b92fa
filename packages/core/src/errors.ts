/** What the log keeps about a failure, besides its message. */
export interface ErrorInfo {
  name: string
  code: string
}

/** An error whose message is meant for a person or a model, and whose `code` is meant for programs. */
export class SluiceError extends Error {
  override name = 'SluiceError'
  readonly code: string

  constructor(message: string, code: string, options?: ErrorOptions) {
    super(message, options)
    this.code = code
  }
}

/** The message of anything thrown. Never throws itself. */
export function messageOf(error: unknown): string {
  try {
    if (typeof error !== 'object' || error === null) return String(error)
    return 'message' in error && typeof error.message === 'string' ? error.message : JSON.stringify(error)
  } catch {
    return 'an error that cannot be shown'
  }
}

/** The `code` of anything thrown. Read by shape, so it also works across two installed copies. */
export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code
  return typeof code === 'string' ? code : undefined
}
