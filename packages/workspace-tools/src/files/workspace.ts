import { isAbsolute, relative, resolve, sep } from 'node:path'
import { type SandboxMode, type SandboxPolicy, SluiceError } from '@sluice/core'
import { codeOf } from '@sluice/core/internal'
import type { FileAccess, SandboxPolicyService } from '@sluice/sandbox-policy'

/** The files as one call may see them. */
export class Workspace {
  readonly #files: FileAccess
  readonly #mode: SandboxMode

  constructor(sandbox: SandboxPolicyService, policy: SandboxPolicy) {
    this.#files = sandbox.files(policy)
    this.#mode = policy.mode
  }

  /** Where `path` really leads. Throws unless the policy lets it be used that way. */
  locate(path: string, use: 'read' | 'write'): string {
    const real = this.#files.follow(resolve(this.#files.workspace, path))
    const access = this.#files.accessTo(real)
    if (access === 'write' || access === use) return real
    throw new SluiceError(`Cannot ${use} ${path}: ${this.#whyNot(real, access === 'read')}`, 'SANDBOX_DENIED')
  }

  canRead(realPath: string): boolean {
    return this.#files.accessTo(realPath) !== 'none'
  }

  /** Relative to the workspace, if it is inside. */
  display(realPath: string): string {
    const path = relative(this.#files.workspace, realPath)
    return path.split(sep)[0] === '..' || isAbsolute(path) ? realPath : path || '.'
  }

  #whyNot(realPath: string, isReadable: boolean): string {
    if (this.#mode !== 'danger-full-access' && isAbsolute(this.display(realPath))) {
      return `it leads outside the workspace ${this.#files.workspace}, and the sandbox mode is ${this.#mode}.`
    }
    if (this.#mode === 'read-only' && isReadable) {
      return 'the sandbox mode is read-only. The user can set sandbox.mode to workspace-write.'
    }
    return 'the sandbox protects it. Ask the user to do this.'
  }
}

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
