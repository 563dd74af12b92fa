import { mkdtempSync, realpathSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { TestProject } from 'vitest/node'

declare module 'vitest' {
  interface ProvidedContext {
    /** A folder that all the files of one test run share. */
    scratch: string
  }
}

export default function setup(project: TestProject): (() => Promise<void>) | undefined {
  if (!project.isRootProject()) return
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'sluice-scratch-')))
  project.provide('scratch', scratch)
  return () => rm(scratch, { recursive: true, force: true })
}
