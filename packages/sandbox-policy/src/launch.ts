import { SluiceError } from '@sluice/core'
import type { Layout } from './layout.ts'

export interface Launch {
  /** Looked up inside the sandbox. */
  command: string
  args: readonly string[]
  cwd: string
  /** The whole environment: nothing is inherited. */
  env?: Readonly<Record<string, string>> | undefined
  /** An interpreter's own installation. It never opens Sluice's state, or the home folder as a whole. */
  readablePaths?: readonly string[] | undefined
  /** On Linux, runs it as process 1, which nothing inside can signal. It must then reap orphans itself. */
  isInit?: boolean | undefined
}

/** What to spawn, at once and with exactly this environment. */
export interface ConfinedLaunch {
  command: string
  args: string[]
  env: Record<string, string>
  enforcement: 'full' | 'partial'
  /** Call it once the process has ended, and no sooner. It removes what was put on disk for this launch. */
  release(): void
}

/** One operating system's way to confine. */
export type Confiner = (layout: Layout, launch: Launch) => ConfinedLaunch

export function unavailable(problem: string): SluiceError {
  return new SluiceError(`Sluice cannot confine a process here, so it started none. ${problem}`, 'SANDBOX_UNAVAILABLE')
}
