import { once } from 'node:events'
import { stat } from 'node:fs/promises'
import { constants } from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'
import { type SandboxPolicy, SluiceError, spawnOwned } from '@sluice/core'
import { exceedsBytes, SANDBOX_MODES } from '@sluice/core/internal'
import type { ConfinedLaunch } from '@sluice/sandbox-policy'
import { describeSandbox, looksDenied, WIDENING_PARAMETERS } from '@sluice/sandbox-policy/internal'
import { defineTool, type Tool } from '@sluice/tools'
import { z } from 'zod'
import { Capture } from '../capture.ts'
import { MAX_TIMEOUT_MS } from '../config.ts'
import { Workspace } from '../files/workspace.ts'
import { FilePath } from '../parameters.ts'
import type { Toolkit } from '../toolkit.ts'

const NAME = 'workspace.shell'
const PATH = '/usr/local/bin:/usr/bin:/bin:/usr/local/sbin:/usr/sbin:/sbin:/opt/homebrew/bin'
/** Linux takes 128 KiB in one argument. */
const MAX_COMMAND_BYTES = 100_000
/** On macOS, a process that left the group can hold the pipes open for ever. */
const DRAIN_MS = 1000

const Parameters = z.strictObject({
  command: z
    .string()
    .min(1)
    .refine((text) => !text.includes('\0'), 'must not contain a NUL character')
    .refine((text) => !exceedsBytes(text, MAX_COMMAND_BYTES), `is over ${MAX_COMMAND_BYTES} bytes. Put it in a file`),
  cwd: FilePath.optional(),
  timeoutMs: z.number().int().positive().max(MAX_TIMEOUT_MS).optional(),
  ...WIDENING_PARAMETERS,
})

const Result = z.object({
  exitCode: z.number(),
  stdout: z.string(),
  stderr: z.string(),
  truncated: z.boolean().describe('The middle of a long output was left out.'),
  sandbox: z.object({ mode: z.enum(SANDBOX_MODES), denied: z.boolean(), enforcement: z.enum(['full', 'partial']) }),
})

type Result = z.output<typeof Result>

export function shell(toolkit: Toolkit): Tool {
  return defineTool({
    name: NAME,
    description:
      'Runs a bash command in the workspace, in a sandbox with no network and no input. A failing command returns ' +
      'its exit code. Background processes and temp files end with the call. ' +
      `The default timeout is ${toolkit.settings.shell.timeoutMs} ms.`,
    parameters: Parameters,
    output: { schema: Result, render: (_, result: Result) => describe(`Exit code ${result.exitCode}.`, result) },
    presentCall: ({ command }) => ({ title: 'Run a command', detail: command }),
    needsApproval: (args, context) => toolkit.sandbox.needsApproval({ name: NAME, arguments: args, context }),
    execute: (args, context) =>
      toolkit.run(context, async (signal) => {
        const { callId, agent, session, approvedFor } = context
        const request = { name: NAME, arguments: args, context: { callId, agent, session, approvedFor, signal } }
        const { policy } = await toolkit.sandbox.authorize(request)
        return runCommand(toolkit, policy, args, signal)
      }),
  })
}

async function runCommand(
  { sandbox, settings }: Toolkit,
  policy: SandboxPolicy,
  { command, cwd = '.', timeoutMs = settings.shell.timeoutMs }: z.output<typeof Parameters>,
  signal: AbortSignal,
): Promise<Result> {
  const folder = new Workspace(sandbox, policy).locate(cwd, 'read')
  const stats = await stat(folder).catch(() => undefined)
  if (!stats?.isDirectory()) throw new SluiceError(`cwd ${cwd} is not a folder.`, 'INVALID_ARGS')
  if (signal.aborted) throw new SluiceError(`${NAME} was cancelled before it ran.`, 'ABORTED_BEFORE_DISPATCH')

  const launch = sandbox.confine(policy, {
    command: 'bash',
    args: ['--norc', '-c', '--', command],
    cwd: folder,
    env: { PATH, ...settings.shell.env },
    readablePaths: settings.shell.readablePaths,
  })
  const deadline = AbortSignal.timeout(timeoutMs)
  const { exitCode, stdout, stderr } = await run(launch, AbortSignal.any([signal, deadline])).finally(launch.release)
  // A command that goes on after a refusal still says so on stderr. One that fails may have redirected it.
  const denied = looksDenied(stderr.text) || (exitCode !== 0 && looksDenied(stdout.text))
  const output = {
    stdout: stdout.text,
    stderr: stderr.text,
    truncated: stdout.omitted + stderr.omitted > 0,
    sandbox: { mode: policy.mode, denied, enforcement: launch.enforcement },
  }
  if (exitCode !== undefined) return { exitCode, ...output }
  const cause = deadline.aborted ? `was stopped after ${timeoutMs} ms (timeoutMs)` : 'was cancelled while it ran'
  throw new SluiceError(describe(`The command ${cause}.`, output), 'OUTCOME_UNKNOWN')
}

/** There is no exit code if the signal cut it off. */
async function run(
  { command, args, env }: ConfinedLaunch,
  signal: AbortSignal,
): Promise<{ exitCode: number | undefined; stdout: Capture; stderr: Capture }> {
  const { child, kill } = spawnOwned(command, args, { env, cwd: '/', stdio: ['ignore', 'pipe', 'pipe'] })
  const [stdout, stderr] = [new Capture(), new Capture()]
  child.stdout?.on('data', (chunk: Buffer) => stdout.add(chunk))
  child.stderr?.on('data', (chunk: Buffer) => stderr.add(chunk))
  const drained = new Promise((resolve) => child.once('close', resolve))
  try {
    const [code, killer] = await once(child, 'exit', { signal })
    return { exitCode: code ?? 128 + constants.signals[killer as NodeJS.Signals], stdout, stderr }
  } catch (error) {
    if (!signal.aborted) throw error
    return { exitCode: undefined, stdout, stderr }
  } finally {
    await kill()
    await Promise.race([drained, sleep(DRAIN_MS, undefined, { ref: false })])
    for (const pipe of [child.stdout, child.stderr]) pipe?.destroy()
  }
}

function describe(headline: string, { stdout, stderr, sandbox }: Omit<Result, 'exitCode'>): string {
  const parts = [headline, stdout && `stdout:\n${stdout}`, stderr && `stderr:\n${stderr}`, describeSandbox(sandbox)]
  return parts.filter(Boolean).join('\n')
}
