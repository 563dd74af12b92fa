import { type ScopeKey, SluiceError, scopeOf } from '@sluice/core'
import { messageOf } from '@sluice/core/internal'
import type { PtcRuntime, RunError, RunOutcome } from '@sluice/ptc-runtime'
import { describeDoubts, describeFailure, journalOf, type RunCodeValue, type RunMeta } from '@sluice/runs/internal'
import type { Authorization, SandboxPolicyService } from '@sluice/sandbox-policy'
import { describeSandbox } from '@sluice/sandbox-policy/internal'
import type { Agent } from '@sluice/session'
import { RUN_CODE } from '@sluice/tools'
import type { TransportContext } from '@sluice/tools/internal'
import { Bridge, type BridgeOptions } from './bridge.ts'
import { type RunCodeArguments, withNotes } from './run-code-tool.ts'

/** A program that did not reach its end. The message is what the model reads. */
export class CodeRunFailedError extends SluiceError {
  override name = 'CodeRunFailedError'

  constructor(message: string) {
    super(message, 'CODE_RUN_FAILED')
  }
}

export interface RunOptions extends BridgeOptions {
  runtime: PtcRuntime
  outputBytes: number
  sandboxPolicy: SandboxPolicyService | undefined
}

/** The body of `run_code`. */
export async function runProgram(
  args: RunCodeArguments,
  context: TransportContext,
  options: RunOptions,
): Promise<RunCodeValue> {
  const { runtime, outputBytes } = options
  const { agent, signal } = context
  const { code, timeoutMs } = args
  const cwd = agent && workingDirectoryOf(agent)
  const journal = journalOf(agent, context.callId)
  const steps = journal?.begin(runtime)
  const confinement = runtime.sandboxMode && (await authorize(args, context, options.sandboxPolicy))
  const bridge = new Bridge(context, options, journal)
  const spec = runtime.resolve({
    program: code,
    bindings: [bridge.binding()],
    signal,
    ...(steps && { journal: steps }),
    ...(timeoutMs !== undefined && { timeoutMs }),
    ...(cwd && { cwd }),
    ...(confinement && { sandboxPolicy: confinement.policy }),
    ...(agent && !confinement?.isWidened && { stateOwner: stateOwnerOf(agent, runtime) }),
  })

  let outcome: RunOutcome
  try {
    outcome = await runtime.run(spec)
  } catch (failure) {
    outcome = { logs: [], error: { kind: signal.aborted ? 'abort' : 'worker-exit', message: messageOf(failure) } }
  }
  await bridge.close()

  journal?.finished(outcome, bridge.calls)
  const { logs, value, sandbox, error = signal.aborted ? ABORTED : undefined } = outcome
  const calls = bridge.calls.map(({ name, status }) => ({ name, status }))
  const meta: RunMeta = { calls, ...(sandbox && { sandbox }), ...(error && { failure: { error, logs } }) }
  const sandboxNote = sandbox && describeSandbox(sandbox)
  context.setMeta(meta)
  if (error) {
    const note = sandboxNote ? `\n\n${sandboxNote}` : ''
    const message = describeFailure(error, logs, bridge.calls, outputBytes - note.length) + note
    if (!signal.aborted || KEEPS_ITS_DETAILS.includes(error.kind)) throw new CodeRunFailedError(message)
    throw Object.assign(new SluiceError(message, 'ABORTED'), { name: 'AbortError' })
  }
  const result = { logs, ...(value !== undefined && { result: value }), ...(sandbox && { sandbox }) }
  return withNotes(result, [describeDoubts(bridge.calls, outputBytes >> 2), sandboxNote])
}

/** These ended the run whether or not the caller also aborted it. */
const KEEPS_ITS_DETAILS = ['timeout', 'worker-exit', 'memory-limit']
const ABORTED: RunError = { kind: 'abort', message: 'The run was aborted.' }

function authorize(
  args: RunCodeArguments,
  context: TransportContext,
  service: SandboxPolicyService | undefined,
): Promise<Authorization> {
  if (service) return service.authorize({ name: RUN_CODE, arguments: args, context })
  throw new SluiceError(
    'This runtime runs only under a sandbox policy. Mount SandboxPolicyService.',
    'SANDBOX_UNAVAILABLE',
  )
}

function workingDirectoryOf({ id, session }: Agent): string {
  const cwd = session?.header.cwd
  if (cwd) return cwd
  throw new SluiceError(`Agent ${id} has no working directory. Give its session a cwd.`, 'NO_WORKING_DIRECTORY')
}

const owners = new WeakMap<PtcRuntime, WeakSet<ScopeKey>>()

/**
 * The agent, whose end then releases its state. An agent that is made for one run borrows the context of a
 * standing scope, and then that scope is the owner.
 */
function stateOwnerOf(agent: Agent, runtime: PtcRuntime): ScopeKey {
  const owner = scopeOf(agent.ctx) ?? agent
  const known = owners.get(runtime) ?? new WeakSet()
  if (!known.has(owner)) {
    agent.ctx.effect(() => () => runtime.release(owner))
    owners.set(runtime, known.add(owner))
  }
  return owner
}
