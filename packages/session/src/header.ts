import { SluiceError } from '@sluice/core'

export interface SessionHeader {
  readonly id: string
  readonly createdAt: number
  /** The working directory of the programs that run in this session. */
  readonly cwd?: string
  /** What the session records, such as `run` or `chat`. */
  readonly kind?: string
  readonly owner?: string
  readonly title?: string
}

export type SessionOptions = { [Key in 'cwd' | 'kind' | 'owner' | 'title']?: string | undefined }

export interface SessionSummary extends SessionHeader {
  readonly status: string
  /** The time of the last event or change of status. */
  readonly updatedAt: number
  /** Whether a live process holds the session. */
  readonly isHeld: boolean
}

export const INITIAL_STATUS = 'running'

/** Ids, kinds and statuses are database keys, so they are limited to text that every database keeps as it is. */
export function isName(text: string): boolean {
  return text.length > 0 && text.length <= 256 && text.isWellFormed() && !text.includes('\0')
}

export function checkName(what: string, text: string): void {
  if (isName(text)) return
  throw new SluiceError(`A session's ${what} must be 1 to 256 characters of valid text, without NUL.`, 'INVALID_INPUT')
}

export function newHeader(id: string, { cwd = process.cwd(), kind, owner, title }: SessionOptions): SessionHeader {
  checkName('id', id)
  if (kind !== undefined) checkName('kind', kind)
  return {
    id,
    createdAt: Date.now(),
    cwd,
    ...(kind !== undefined && { kind }),
    ...(owner !== undefined && { owner }),
    ...(title !== undefined && { title }),
  }
}
