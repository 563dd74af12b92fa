import { format } from 'node:util'
import { createScope, messageOf, onAbort, printable, SluiceError, unproxied } from '@sluice/core'
import type { RunResult } from '@sluice/executor-ptc'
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

export interface RunOptions {
  /** A few words on what the program does, for the log. */
  description?: string
  /** It cannot pass `limits.maxTimeoutMs`, which defaults to `limits.timeoutMs`. */
  timeoutMs?: number
  signal?: AbortSignal
  /** Hears each event of the run's log as it is written. */
  onEvent?(event: SessionEvent): void
}

export interface Sluice extends AsyncDisposable {
  readonly ctx: Context
  /** Runs a program. One that fails does not reject: the result has its error. */
  run(code: string, options?: RunOptions): Promise<RunResult>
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
  const underWay = new Map<AbortController, Promise<unknown>>()
  let disposal: Promise<void> | undefined

  async function run(code: string, { signal, onEvent, ...rest }: RunOptions = {}): Promise<RunResult> {
    if (disposal) throw new SluiceError('This Sluice was disposed. Create another.', 'DISPOSED')
    const controller = new AbortController()
    const unlink = signal && onAbort(signal, () => controller.abort(signal.reason))
    const args = { code, description: rest.description ?? 'Run a program', timeoutMs: rest.timeoutMs }
    const report = runs.start({ arguments: args, caller, signal: controller.signal, onEvent })
    underWay.set(controller, report)
    try {
      return (await report).result
    } finally {
      underWay.delete(controller)
      unlink?.()
    }
  }

  async function shutDown(): Promise<void> {
    for (const controller of underWay.keys()) controller.abort(new Error('Sluice is shutting down.'))
    await Promise.allSettled(underWay.values())
    await ctx.fiber.dispose()
  }

  const dispose = (): Promise<void> => (disposal ??= shutDown())
  return { ctx, run, dispose, [Symbol.asyncDispose]: dispose }
}

function printWarning(message: string): void {
  process.stderr.write(`sluice: ${printable(message)}\n`)
}
