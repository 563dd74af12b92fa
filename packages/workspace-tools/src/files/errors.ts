import { SluiceError } from '@sluice/core'
import { codeOf } from '@sluice/core/internal'

const PROBLEMS: Record<string, string> = {
  ENOENT: 'does not exist. Check the spelling, or search for it',
  ENOTDIR: 'has a file where a folder is needed',
  EISDIR: 'is a folder. Name a file in it',
  ELOOP: 'leads through a symbolic link that loops or has just changed',
  EACCES: 'is closed to this user by its permissions',
  EPERM: 'is closed to this user by the system',
  EROFS: 'is on a read-only file system',
  ENOSPC: 'was not written, because the disk is full',
  ENAMETOOLONG: 'is too long a name',
}

export function isSystemError(error: unknown): boolean {
  return error instanceof Error && 'syscall' in error
}

/** Node's own message names the descriptor that was used, which means nothing to the caller. */
export function explain(error: unknown, path: string): unknown {
  const code = codeOf(error)
  if (!code || !isSystemError(error)) return error
  return new SluiceError(`${path} ${PROBLEMS[code] ?? `cannot be used (${code})`}.`, code, { cause: error })
}
