import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { Context } from 'cordis'
import { beforeEach, onTestFinished, vi } from 'vitest'
import { SandboxPolicyService } from '../src/index.ts'

export function needsBubblewrap() {
  const works = spawnSync('bwrap', ['--unshare-all', '--ro-bind', '/', '/', 'true']).status === 0
  beforeEach(({ skip }) => skip(!works && !process.env.CI, 'bubblewrap is missing, or user namespaces are off'))
}

/** A folder that holds a workspace `ws`, a `home`, Sluice's `state`, and `outside`. Paths here are relative to it. */
export async function setup({ files = {}, protect = [], workspace = 'ws', state = 'state', mode } = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'sluice-sandbox-')))
  const at = (path) => join(root, path)
  const standard = { 'ws/a.txt': 'a', 'home/secret': 'secret', 'outside/b.txt': 'b', [`${state}/log`]: 'secret' }
  for (const [path, content] of Object.entries({ ...standard, ...files })) {
    mkdirSync(dirname(at(path)), { recursive: true })
    writeFileSync(at(path), content)
  }
  vi.stubEnv('HOME', at('home'))
  vi.stubEnv('SLUICE_HOME', at(state))
  const ctx = new Context()
  onTestFinished(async () => {
    await ctx.fiber.dispose()
    vi.unstubAllEnvs()
    rmSync(root, { recursive: true, force: true })
  })
  await ctx.plugin(SandboxPolicyService, { mode, workspaceRoot: at(workspace), protectedPaths: protect.map(at) })

  function start(mode, script, options) {
    const policy = { ...ctx.sandboxPolicy.resolve(), mode }
    const command = { command: '/bin/sh', args: ['-c', script], cwd: at(workspace) }
    const launch = ctx.sandboxPolicy.confine(policy, { ...command, ...options })
    const child = spawn(launch.command, launch.args, { env: launch.env, stdio: ['pipe', 'pipe', 'pipe', 'pipe'] })
    onTestFinished(() => void child.kill('SIGKILL'))
    return { child, launch }
  }
  async function run(...args) {
    const { child, launch } = start(...args)
    const [[code], stdout, stderr, extra] = await Promise.all([once(child, 'exit'), ...child.stdio.slice(1).map(text)])
    launch.release()
    return { code, stdout, stderr, extra, enforcement: launch.enforcement }
  }
  /** Those of the commands that succeed. Each runs in turn, in one sandbox. */
  async function succeeding(mode, commands, options) {
    const script = commands.map((command, index) => `(${command}) >/dev/null 2>&1 && echo ${index}`).join('\n')
    const { stdout, stderr } = await run(mode, `${script}\necho done`, options)
    const lines = stdout.trim().split('\n')
    if (lines.pop() !== 'done') throw new Error(`The sandbox did not run: ${stderr}`)
    return lines.map((index) => commands[index])
  }
  const node = (mode, source) =>
    run(mode, '', { command: process.execPath, args: ['-e', source], readablePaths: [process.execPath] })
  return { ctx, at, start, run, succeeding, node }
}
