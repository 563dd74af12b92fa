import { setImmediate } from 'node:timers/promises'
import type { Answer } from '@sluice/approval'
import { printable, sweepOrphans } from '@sluice/core/internal'
import type { PendingRequest, WaitingRun } from '@sluice/runs'
import type { UserInput } from '@sluice/session'
import { accountOf } from '@sluice/session/internal'
import { Context } from 'cordis'
import { type CodeTools, type CodeToolsOptions, createCodeTools, type FrameworkCall } from './as-tool.ts'
import { compose } from './compose/compose.ts'
import type { LoadedConfig } from './config/source.ts'
import type { GivenTools } from './foreign-tools.ts'
import { type ResumeOptions, Runner, type RunOptions, type RunResultWithText, withText } from './runner.ts'
import { type StreamEvent, streamOf } from './stream.ts'

export interface SluiceOptions extends LoadedConfig {
  /** They run without asking, unless a policy rule or their own framework says otherwise. */
  tools?: GivenTools
  /** Loads edits to `configFile`, its imports and its plugins. For development. Plugins need `--expose-internals`. */
  watch?: boolean
  /** By default, warnings go to standard error. */
  onWarning?(message: string): void
}

interface AnswerOptions extends Pick<Answer, 'all' | 'by'> {
  /** @internal */
  via?: string | undefined
  /** The `id` of the pending request that the person saw. The answer fails if the run now waits for another. */
  requestId?: string
}

export interface Sluice extends AsyncDisposable {
  readonly ctx: Context
  /** Runs a program. One that fails does not reject: the result has its error. */
  run(code: string, options?: RunOptions): Promise<RunResultWithText>
  /** Continues a run that paused, was planned or lost its host. Nothing that has run is run again. */
  resume(runId: string, options?: ResumeOptions): Promise<RunResultWithText>
  /** Runs a program, and gives its calls, progress and logs as they happen, and its result last. To leave early aborts it. */
  stream(code: string, options?: RunOptions): AsyncIterableIterator<StreamEvent>
  /** `resume` as a stream. What earlier attempts did is not given again. */
  resumeStream(runId: string, options?: ResumeOptions): AsyncIterableIterator<StreamEvent>
  /** Records a person's answer to what a run waits for, and returns what was answered. */
  approve(runId: string, options?: AnswerOptions & Pick<Answer, 'for'>): Promise<PendingRequest[]>
  deny(runId: string, options?: AnswerOptions & Pick<Answer, 'reason' | 'stop'>): Promise<PendingRequest[]>
  /** The runs that wait for a person, of one user or of all, oldest first. */
  pending(options?: { user?: UserInput | undefined }): Promise<WaitingRun[]>
  /** `run_code` with its SDK, and the tools to search and resume, for the AI SDK, LangChain or OpenAI Agents. */
  asTool<AppContext = unknown, Call = FrameworkCall<AppContext>>(
    options?: CodeToolsOptions<AppContext, Call>,
  ): Promise<CodeTools<AppContext>>
  /** Aborts the runs and turns under way, waits for them, and stops every engine and server. */
  dispose(): Promise<void>
}

export async function createSluice(options: SluiceOptions = {}): Promise<Sluice> {
  const { tools = [], watch = false, onWarning: warn = printWarning, ...settings } = options
  const ctx = new Context()
  try {
    await compose(ctx, { settings, tools, watch, warn })
  } catch (error) {
    await ctx.fiber.dispose()
    throw error
  }
  // Nothing waits for it but the end, so that a short command still leaves no orphan behind.
  const sweep = setImmediate().then(sweepOrphans)
  ctx.effect(() => () => sweep)

  const runner = new Runner(ctx)
  const { runs } = runner
  const end = async (): Promise<void> => {
    runner.isDisposed = true
    // First, so that runs and turns are logged to their end while the store is open.
    await Promise.all([runs.abortAll(), ctx.get('agents')?.disposeAll()])
    await ctx.fiber.dispose()
  }
  let disposal: Promise<void> | undefined
  const dispose = (): Promise<void> => (disposal ??= end())

  return {
    ctx,
    run: (code, options) => runner.start(code, options).then(withText),
    resume: (runId, options) => runner.resume(runId, options).then(withText),
    stream: (code, options) =>
      streamOf((signal, onLiveEvent) => runner.start(code, { ...options, signal }, { onLiveEvent }), options?.signal),
    resumeStream: (runId, options) =>
      streamOf((signal, onLiveEvent) => runner.resume(runId, { ...options, signal }, { onLiveEvent }), options?.signal),
    asTool: (options = {}) => createCodeTools(runner, options),
    approve: async (runId, options) => runner.runs.answer(runId, 'approve', options),
    deny: async (runId, options) => runner.runs.answer(runId, 'deny', options),
    pending: async ({ user } = {}) =>
      runner.runs.pending({ account: user === undefined ? undefined : accountOf(user) }),
    dispose,
    [Symbol.asyncDispose]: dispose,
  }
}

function printWarning(message: string): void {
  process.stderr.write(`sluice: ${printable(message)}\n`)
}
