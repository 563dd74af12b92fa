import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { Approval } from '@sluice/approval'
import { SandboxPolicyService } from '@sluice/sandbox-policy'
import { SystemPrompt } from '@sluice/system-prompt'
import { NativeToolExecutor, ToolRegistry } from '@sluice/tools'
import { Context } from 'cordis'
import { beforeEach, onTestFinished, vi } from 'vitest'
import { WorkspaceTools } from '../src/index.ts'

export function needsBubblewrap() {
  const works = spawnSync('bwrap', ['--unshare-all', '--ro-bind', '/', '/', 'true']).status === 0
  beforeEach(({ skip }) => skip(!works && !process.env.CI, 'bubblewrap is missing, or user namespaces are off'))
}

/** Paths are relative to the workspace, which holds Sluice's state in `state`. `sluice.yml` is protected. */
export async function mount(files = {}, { mode = 'workspace-write', ...config } = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'sluice-workspace-')))
  const at = (path) => join(root, 'ws', path)
  for (const [path, content] of Object.entries({ 'state/log': 'secret', '../outside/b.txt': 'secret', ...files })) {
    mkdirSync(dirname(at(path)), { recursive: true })
    writeFileSync(at(path), content)
  }
  vi.stubEnv('HOME', at('../home'))
  vi.stubEnv('SLUICE_HOME', at('state'))
  const ctx = new Context()
  onTestFinished(async () => {
    await ctx.fiber.dispose()
    vi.unstubAllEnvs()
    rmSync(root, { recursive: true, force: true })
  })
  for (const plugin of [SystemPrompt, Approval]) await ctx.plugin(plugin)
  await ctx.plugin(ToolRegistry, { policy: { allow: ['*'] } })
  await ctx.plugin(NativeToolExecutor)
  await ctx.plugin(SandboxPolicyService, { mode, workspaceRoot: at('.'), protectedPaths: [at('sluice.yml')] })
  const fiber = await ctx.plugin(WorkspaceTools, config)

  async function call(name, args, { signal = new AbortController().signal, agent } = {}) {
    const calls = [{ type: 'tool-call', id: 'call', name: `workspace.${name}`, arguments: JSON.stringify(args) }]
    return (await ctx.tools.execute({ calls, signal, agent })).results[0].result
  }
  async function value(...args) {
    const result = await call(...args)
    if (result.isError) throw new Error(result.error.message)
    return result.value
  }
  const code = async (...args) => (await call(...args)).error?.info.code
  return { ctx, fiber, at, call, value, code, contentOf: (path) => readFileSync(at(path), 'utf8') }
}
