/** What a confined process may do to files, narrowest first. */
export const SANDBOX_MODES = ['read-only', 'workspace-write', 'danger-full-access'] as const

export type SandboxMode = (typeof SANDBOX_MODES)[number]

export interface SandboxPolicy {
  readonly mode: SandboxMode
  /** An absolute path. */
  readonly workspaceRoot: string
}

/** How a confined run or command fared. */
export type SandboxReport = {
  mode: SandboxMode
  /** Whether the sandbox seems to have refused it something. */
  denied: boolean
  enforcement?: 'full' | 'partial'
}
