import { type ScopeKey, SluiceError, scopeOf } from '@sluice/core'
import type { PtcRuntime, RunError, RunOutcome } from '@sluice/ptc-runtime'
import type { Agent } from '@sluice/session'
import type { CallStatus, TransportContext } from '@sluice/tools'
import { Bridge, type BridgeOptions } from './bridge.ts'
import { describeDoubts, describeFailure } from './model-text.ts'
import type { RunCodeArguments, RunCodeValue } from './run-code-tool.ts'

/** A program that did not reach its end. The message is what the model reads. */
export class CodeRunFailedError extends SluiceError {
  override name = 'CodeRunFailedError'

  constructor(message: string) {
    super(message, 'CODE_RUN_FAILED')
  }
}

/** The `meta` of a `run_code` result. */
export type RunMeta = {
  calls: { name: string; status: CallStatus }[]
  /** For a run that failed, which has no value to hold these. */
  failure?: { error: RunError; logs: string[] }
}

export interface RunOptions extends BridgeOptions {
  runtime: PtcRuntime
  outputBytes: number
}

/** The body of `run_code`. */
export async function runProgram(
  { code, timeoutMs }: RunCodeArguments,
  context: TransportContext,
  options: RunOptions,
): Promise<RunCodeValue> {
  const { runtime, outputBytes } = options
  const { agent, signal } = context
  const bridge = new Bridge(context, options)
  const spec = runtime.resolve({
    program: code,
    bindings: [bridge.binding()],
    signal,
    ...(timeoutMs !== undefined && { timeoutMs }),
    ...(agent && { cwd: workingDirectoryOf(agent), stateOwner: stateOwnerOf(agent, runtime) }),
  })

  let outcome: RunOutcome
  try {
    outcome = await runtime.run(spec)
  } finally {
    await bridge.close()
  }

  const { logs, value, error = signal.aborted ? ABORTED : undefined } = outcome
  const calls = bridge.calls.map(({ name, status }) => ({ name, status }))
  const meta: RunMeta = error ? { calls, failure: { error, logs } } : { calls }
  context.setMeta(meta)
  if (error) {
    const message = describeFailure(error, logs, bridge.calls, outputBytes)
    if (error.kind !== 'abort' || !signal.aborted) throw new CodeRunFailedError(message)
    throw Object.assign(new SluiceError(message, 'ABORTED'), { name: 'AbortError' })
  }
  const doubts = describeDoubts(bridge.calls)
  if (doubts) context.addContent({ type: 'text', text: doubts })
  return value === undefined ? { logs } : { logs, result: value }
}

const ABORTED: RunError = { kind: 'abort', message: 'The run was aborted.' }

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
