import { randomUUID } from 'node:crypto'
import { explainRefusal } from '@sluice/approval/internal'
import { type ScopeKey, SluiceError, scopeOf, textOf } from '@sluice/core'
import { codeOf, messageOf } from '@sluice/core/internal'
import type { PtcRuntime, RunError, RunOutcome } from '@sluice/ptc-runtime'
import {
  describeDoubts,
  describeFailure,
  keepResult,
  type RunCodeValue,
  type RunMeta,
  showPlaceholders,
  toRunCodeValue,
} from '@sluice/runs/internal'
import type { SandboxPolicyService } from '@sluice/sandbox-policy'
import { describeSandbox } from '@sluice/sandbox-policy/internal'
import { findLanguage, type TypeCheck } from '@sluice/sdk/internal'
import type { Agent, Session } from '@sluice/session'
import { LOCAL } from '@sluice/session/internal'
import { RUN_CODE } from '@sluice/tools'
import { announce, PAUSED, type RunState, type TransportContext } from '@sluice/tools/internal'
import { Bridge, type BridgeOptions } from './bridge.ts'
import { GET_RESULT } from './result-tool.ts'
import { type RunCodeArguments, setNotes } from './run-code-tool.ts'
import { WriteCheck } from './write-check.ts'

/** A program that did not reach its end. The message is what the model reads. */
export class CodeRunFailedError extends SluiceError {
  override name = 'CodeRunFailedError'

  constructor(message: string) {
    super(message, 'CODE_RUN_FAILED')
  }
}

export interface RunOptions extends BridgeOptions {
  outputBytes: number
  sandboxPolicy: SandboxPolicyService | undefined
  typeCheck: TypeCheck | undefined
}

/** The body of `run_code`. */
export async function runProgram(
  args: RunCodeArguments,
  context: TransportContext,
  options: RunOptions,
): Promise<RunCodeValue> {
  const { runtime, outputBytes, typeCheck } = options
  const { agent, session, toolSet } = context
  const { code, timeoutMs } = args
  const cwd = agent && workingDirectoryOf(agent)
  const run = context.run.forProgram(args.description)
  const { journal } = run
  const signal = journal ? context.signal : stoppable(run, context.signal)
  const steps = journal?.begin(runtime, code, toolSet.catalog)
  const confinement =
    runtime.sandboxMode &&
    (await requireSandbox(options.sandboxPolicy).authorize({ name: RUN_CODE, arguments: args, context }))
  // Stopping a run that has written would leave its work half done.
  const isChecked = typeCheck && runtime.language === 'typescript' && !journal?.hasWritten
  const check = isChecked ? new WriteCheck(typeCheck, code, toolSet.catalog, options.events) : undefined
  run.mayWrite = check?.mayWrite
  const bridge = new Bridge(context, options, run)
  let logsHeard = 0
  const onLog = (text: string, isReplayed = false): void => {
    logsHeard++
    if (!isReplayed) announce(agent, { type: 'log', text: journal?.isDryRun ? showPlaceholders(text) : text })
  }
  const spec = runtime.resolve({
    onLog,
    program: code,
    bindings: [bridge.binding()],
    signal: check ? AbortSignal.any([signal, check.signal]) : signal,
    ...(steps && { journal: steps }),
    ...(timeoutMs !== undefined && { timeoutMs }),
    ...(cwd && { cwd }),
    ...(run.user !== LOCAL && { account: run.account }),
    ...(confinement && { sandboxPolicy: confinement.policy }),
    ...(agent && !confinement?.isWidened && { stateOwner: stateOwnerOf(agent, run.account, runtime) }),
  })

  let outcome: RunOutcome
  try {
    outcome = await runtime.run(spec)
  } catch (failure) {
    outcome = { logs: [], error: { kind: signal.aborted ? 'abort' : 'worker-exit', message: messageOf(failure) } }
  }
  for (const text of outcome.logs.slice(logsHeard)) onLog(text)
  if (check?.error) outcome = { ...outcome, error: check.error }
  if (outcome.error?.kind === 'exception') await run.finishWrites(signal)
  await bridge.close()

  if (outcome.error) {
    const program = { code, language: runtime.language, calls: bridge.calls, replay: journal?.replay }
    outcome = { ...outcome, error: bridge.results.explain(outcome.error, program) }
  }
  journal?.finished(outcome, bridge.calls)
  const { logs, value, sandbox, error = signal.aborted ? ABORTED : undefined } = outcome
  const calls = bridge.calls.map(({ name, status }) => ({ name, status }))
  const meta: RunMeta = { calls, ...(sandbox && { sandbox }), ...(error && { failure: { error, logs } }) }
  const sandboxNote = sandbox && describeSandbox(sandbox)
  context.setMeta(meta)
  if (error) {
    const mode = (sandbox ?? confinement?.policy)?.mode
    const notes = [mode && `Sandbox mode: ${mode}.`, sandboxNote].filter(Boolean)
    const note = notes.length ? `\n\n${notes.join(' ')}` : ''
    const message = describeFailure(error, logs, bridge.calls, outputBytes - note.length) + note
    if (codeOf(signal.reason) === PAUSED) {
      throw Object.assign(new SluiceError('The run is paused, and awaits a person.', PAUSED), { name: 'PausedError' })
    }
    if (!context.signal.aborted || KEEPS_ITS_DETAILS.includes(error.kind)) throw new CodeRunFailedError(message)
    throw Object.assign(new SluiceError(message, 'ABORTED'), { name: 'AbortError' })
  }
  const language = findLanguage(runtime.language)
  const canKeep = session && language && options.unlisted.includes(GET_RESULT) && !journal?.isDryRun
  const runId = canKeep && (journal && run.session === session ? session.header.id : keepIfCut(context, session, calls))
  const ifCut = runId ? `A program gets the whole value from ${language.resultCall(runId)}` : undefined
  setNotes(args, { after: [describeDoubts(bridge.calls, outputBytes >> 2), sandboxNote], ifCut })
  return { logs, ...(value !== undefined && { result: value }), ...(sandbox && { sandbox }) }
}

/** These ended the run whether or not the caller also aborted it. */
const KEEPS_ITS_DETAILS = ['timeout', 'worker-exit', 'memory-limit']
const ABORTED: RunError = { kind: 'abort', message: 'The run was aborted.' }

/** Returns the id for an agent's value. That is kept only after listeners have had their say, since they may redact it. */
function keepIfCut({ run, callId }: TransportContext, session: Session, calls: RunMeta['calls']): string {
  const runId = randomUUID()
  run.onResult.set(callId, ({ isError, content, value }, name) => {
    if (isError || !textOf(content).includes(runId)) return
    keepResult(session, runId, (name === RUN_CODE ? toRunCodeValue(value).result : value) ?? null, calls)
  })
  return runId
}

/** A signal that also aborts if a person stops the run. A durable run's journal sees to that itself. */
function stoppable(run: RunState, signal: AbortSignal): AbortSignal {
  const stopped = new AbortController()
  run.onStop = (answer) => stopped.abort(new Error(explainRefusal('rejected', answer)))
  return AbortSignal.any([signal, stopped.signal])
}

function requireSandbox(service: SandboxPolicyService | undefined): SandboxPolicyService {
  if (service) return service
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

const owners = new WeakMap<PtcRuntime, WeakMap<ScopeKey, Map<string, object>>>()

/**
 * The agent, whose end then releases its state. An agent that is made for one run borrows the context of a
 * standing scope, and then the state is that of one user in that scope.
 */
function stateOwnerOf(agent: Agent, account: string, runtime: PtcRuntime): object {
  const scope = scopeOf(agent.ctx) ?? agent
  const byScope = owners.get(runtime) ?? new WeakMap<ScopeKey, Map<string, object>>()
  const byAccount = byScope.get(scope) ?? new Map<string, object>()
  if (!byScope.has(scope)) {
    agent.ctx.effect(() => () => byAccount.forEach((owner) => runtime.release(owner)))
    owners.set(runtime, byScope.set(scope, byAccount))
  }
  // The first user is often the only one, and a runtime then knows them by the scope.
  const owner = byAccount.get(account) ?? (byAccount.size ? {} : scope)
  byAccount.set(account, owner)
  return owner
}
