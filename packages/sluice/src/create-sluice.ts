import { format } from 'node:util'
import { createScope, messageOf, printable, SluiceError, unproxied } from '@sluice/core'
import type { PendingRequest, RunResult } from '@sluice/executor-ptc'
import type { SessionEvent } from '@sluice/session'
import type { Tool } from '@sluice/tools'
import { Context } from 'cordis'
import { compose } from './compose.ts'
import { parseOrThrow } from './config/error.ts'
import type { LoadedConfig } from './config/load.ts'
import { Config } from './config/schema.ts'

export interface SluiceOptions extends LoadedConfig {
  /** They run without asking, unless a policy rule says otherwise. */
  tools?: readonly Tool[]
  /** By default, warnings go to standard error. */
  onWarning?(message: string): void
}

interface AttemptOptions {
  signal?: AbortSignal
  /** Hears each event of the run's log as it is written. */
  onEvent?(event: SessionEvent): void
}

export interface RunOptions extends AttemptOptions {
  /** A few words on what the program does, for the log. */
  description?: string
  /** It cannot pass `limits.maxTimeoutMs`, which defaults to `limits.timeoutMs`. */
  timeoutMs?: number
  /** Runs reads for real, and collects the writes as a plan. */
  dryRun?: boolean
}

export interface ResumeOptions extends AttemptOptions {
  /** What to do with each write that was sent and has no result. Without a choice, the run pauses there. */
  inDoubt?: 'retry' | 'skip' | 'fail'
}

export interface AnswerOptions {
  /** The `id` of the pending request that the person saw. The answer fails if the run now waits for another. */
  requestId?: string
}

export interface Sluice extends AsyncDisposable {
  readonly ctx: Context
  /** Runs a program. One that fails does not reject: the result has its error. */
  run(code: string, options?: RunOptions): Promise<RunResult>
  /** Continues a run that paused, was planned or lost its host. Nothing that has run is run again. */
  resume(runId: string, options?: ResumeOptions): Promise<RunResult>
  /** Records a person's answer to what a run waits for, and returns what was answered. */
  approve(runId: string, options?: AnswerOptions): Promise<PendingRequest[]>
  deny(runId: string, options?: AnswerOptions): Promise<PendingRequest[]>
  /** Aborts the runs under way, waits for them, and stops every engine and server. */
  dispose(): Promise<void>
}

export async function createSluice(options: SluiceOptions = {}): Promise<Sluice> {
  const { tools = [], configFile, onWarning = printWarning, ...settings } = options
  const config = parseOrThrow(Config, settings, configFile ?? 'createSluice')
  const ctx = new Context()
  let isBooted = false
  ctx.logger.exporter({
    export({ type, args }) {
      // An error during boot is thrown, which says it once.
      if (type === 'warn' || (type === 'error' && isBooted))
        onWarning(args[0] instanceof Error ? messageOf(args[0]) : format(...args))
    },
  })
  try {
    await compose(ctx, { config, configFile, tools, warn: onWarning })
    isBooted = true
  } catch (error) {
    await ctx.fiber.dispose()
    throw error
  }

  const runs = unproxied(ctx.runs)
  const caller = createScope(ctx, { name: 'library' }).ctx
  let disposal: Promise<void> | undefined
  const dispose = (): Promise<void> => (disposal ??= runs.abortAll().then(() => ctx.fiber.dispose()))
  const live = (): Context['runs'] => {
    if (disposal) throw new SluiceError('This Sluice was disposed. Create another.', 'DISPOSED')
    return runs
  }

  return {
    ctx,
    async run(code, { description = 'Run a program', timeoutMs, dryRun, signal, onEvent } = {}) {
      const request = { arguments: { code, description, timeoutMs }, caller, dryRun, signal, onEvent }
      return (await live().start(request)).result
    },
    async resume(runId, { inDoubt, signal, onEvent } = {}) {
      return (await live().resume({ runId, caller, inDoubt, signal, onEvent })).result
    },
    approve: async (runId, { requestId } = {}) => live().answer(runId, 'approve', { requestId }),
    deny: async (runId, { requestId } = {}) => live().answer(runId, 'deny', { requestId }),
    dispose,
    [Symbol.asyncDispose]: dispose,
  }
}

function printWarning(message: string): void {
  process.stderr.write(`sluice: ${printable(message)}\n`)
}
