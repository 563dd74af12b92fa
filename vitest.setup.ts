import { mkdtempSync, realpathSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { TestProject } from 'vitest/node'
import { bundleServers } from './vitest.servers.ts'

declare module 'vitest' {
  interface ProvidedContext {
    /** A folder that all the files of one test run share. */
    scratch: string
  }
}

export default async function setup(project: TestProject): Promise<(() => Promise<void>) | undefined> {
  if (!project.isRootProject()) return
  await bundleServers()
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'sluice-scratch-')))
  project.provide('scratch', scratch)
  return () => rm(scratch, { recursive: true, force: true })
}
