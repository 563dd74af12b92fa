import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { SandboxPolicyService } from '@sluice/sandbox-policy'
import { Context } from 'cordis'
import { afterAll } from 'vitest'
import { PythonRuntime } from '../src/index.ts'
import { lacksPython, lacksSandbox } from './python.ts'

export const cannotRun = lacksPython || lacksSandbox()

const cleanups = []
afterAll(async () => {
  for (const cleanUp of cleanups.reverse()) await cleanUp()
})

export function folder() {
  const path = realpathSync(mkdtempSync(join(tmpdir(), 'sluice-python-')))
  cleanups.push(() => rmSync(path, { recursive: true, force: true }))
  return path
}

process.env.SLUICE_HOME = folder()

const TOOLS = {
  echo: async (args) => args,
  fail: async () => Promise.reject(new Error('no luck')),
  slow: async ({ ms }) => sleep(ms, ms),
  'fs.read_file': async ({ path }) => ({ text: `text of ${path}` }),
  'fs.import': async () => 'imported',
  'notion.API-post-page': async () => 'posted',
}

/** A runtime on a workspace of its own. Set SLUICE_TEST_PYTHON to try another interpreter. */
export async function mount({ mode = 'read-only', protectedPaths = [], workspace = folder(), ...options } = {}) {
  const ctx = new Context()
  await ctx.plugin(SandboxPolicyService, { mode, workspaceRoot: workspace, protectedPaths })
  const fiber = ctx.plugin(PythonRuntime, { python: process.env.SLUICE_TEST_PYTHON, ...options })
  cleanups.push(() => fiber.dispose())
  await fiber
  const runtime = ctx.ptcRuntime
  const run = (program, { functions = TOOLS, ...request } = {}) => {
    const bindings = [{ global: 'tools', errorClass: 'ToolCallError', functions }]
    return runtime.run(runtime.resolve({ program, bindings, signal: new AbortController().signal, ...request }))
  }
  const valueOf = async (program, request) => {
    const { value, error } = await run(program, request)
    if (error) throw new Error(JSON.stringify(error))
    return value
  }
  return { runtime, fiber, workspace, run, valueOf }
}
