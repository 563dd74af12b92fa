import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { messageOf } from '@sluice/core/internal'
import { createSluice } from 'sluice'
import type { Outcome, Subject } from './finding.ts'

/** Starts a process as the shell tool would. */
export function checkSandbox({ sluice: { ctx }, config }: Subject): Promise<Outcome> {
  return judge(usesPython(config) || Boolean(config.workspace), 'Python programs and the shell tool', async () => {
    const policy = ctx.sandboxPolicy.resolve()
    const launch = ctx.sandboxPolicy.confine(policy, {
      command: '/bin/sh',
      args: ['-c', ':'],
      cwd: policy.workspaceRoot,
    })
    await promisify(execFile)(launch.command, launch.args, { env: launch.env }).finally(() => launch.release())
    return `confined a process to ${policy.mode} in ${policy.workspaceRoot}, with ${launch.enforcement} enforcement`
  })
}

export function checkPython({ config }: Subject): Promise<Outcome> {
  const { configFile, python, sandbox } = config
  return judge(usesPython(config), 'Python programs', async () => {
    await using sluice = await createSluice({ configFile, python, sandbox, runtime: 'python' })
    const { value, error } = await sluice.run('import sys\nreturn sys.version.split()[0]')
    if (error) throw new Error(error.message)
    return `ran a program on CPython ${value}`
  })
}

function usesPython({ runtime, presets = {} }: Subject['config']): boolean {
  return runtime === 'python' || Object.values(presets).some((preset) => preset.runtime === 'python')
}

/** What the config does not use cannot fail it. */
async function judge(isNeeded: boolean, users: string, check: () => Promise<string>): Promise<Outcome> {
  try {
    return { status: 'ok', message: await check() }
  } catch (error) {
    if (isNeeded) throw error
    return { status: 'warning', message: `${messageOf(error)}\nOnly ${users} need it.` }
  }
}
