import { setImmediate } from 'node:timers/promises'
import type { Answer } from '@sluice/approval'
import { createScope, SluiceError } from '@sluice/core'
import { printable, sweepOrphans, unproxied } from '@sluice/core/internal'
import { PtcExecutor } from '@sluice/executor-ptc'
import type { PendingRequest, ResumeRequest, RunResult, WaitingRun } from '@sluice/runs'
import type { SessionEvent, UserInput } from '@sluice/session'
import { accountIn, accountOf, ownerOf, presetOf } from '@sluice/session/internal'
import { Context } from 'cordis'
import { type AsToolOptions, type CodeTool, createCodeTool } from './as-tool.ts'
import { compose } from './compose/compose.ts'
import type { LoadedConfig } from './config/source.ts'
import type { GivenTools } from './foreign-tools.ts'

export interface SluiceOptions extends LoadedConfig {
  /** They run without asking, unless a policy rule or their own framework says otherwise. */
  tools?: GivenTools
  /** Loads edits to `configFile`, its imports and its plugins. For development. Plugins need `--expose-internals`. */
  watch?: boolean
  /** By default, warnings go to standard error. */
  onWarning?(message: string): void
}

interface AttemptOptions {
  signal?: AbortSignal
  /** Hears each event of the run's log as it is written. */
  onEvent?(event: SessionEvent): void
}

export interface RunOptions extends AttemptOptions {
  /** Whom the run is for. Tools, rules and listeners see it, and it is stored with the run. */
  user?: UserInput | undefined
  /** A few words on what the program does, for the log. */
  description?: string
  /** It cannot pass `limits.maxTimeoutMs`, which defaults to `limits.timeoutMs`. */
  timeoutMs?: number
  /** Runs reads for real, and collects the writes as a plan. */
  dryRun?: boolean
  /** Runs it with the tools, policy and runtime of this preset. It is resumed under the same one. */
  preset?: string
  /** A second run with the same key continues the first, or gives its result. With another program it is an error. */
  idempotencyKey?: string
}

export interface ResumeOptions extends AttemptOptions, Pick<Answer, 'via' | 'by' | 'admin'> {
  /** Reaches only this user's runs. Without it, every run is reached. The run goes on as the user that it began with. */
  user?: UserInput | undefined
  /** What to do with each write that was sent and has no result. Without a choice, the run pauses there. */
  inDoubt?: 'retry' | 'skip' | 'fail'
  /** The `id` of the one write in `pending` that `inDoubt` is for. */
  requestId?: string
  /** Records a person's answer first, in one step with going on. */
  answer?: ResumeRequest['answer']
  /** Goes on although a server is not the one that the run began with. */
  allowOtherServers?: boolean
}

interface AnswerOptions extends Pick<Answer, 'all' | 'by' | 'via'> {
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
  approve(runId: string, options?: AnswerOptions & Pick<Answer, 'for'>): Promise<PendingRequest[]>
  deny(runId: string, options?: AnswerOptions & Pick<Answer, 'reason' | 'stop'>): Promise<PendingRequest[]>
  /** The runs that wait for a person, of one user or of all, oldest first. */
  pending(options?: { user?: UserInput | undefined }): Promise<WaitingRun[]>
  /** `run_code` with its SDK, as a tool for the AI SDK, LangChain or OpenAI Agents. */
  asTool(options?: AsToolOptions): Promise<CodeTool>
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

  const runs = unproxied(ctx.runs)
  const callers = new Callers(ctx)
  // First, so that runs and turns are logged to their end while the store is open.
  const endWork = (): Promise<unknown> => Promise.all([runs.abortAll(), ctx.get('agents')?.disposeAll()])
  let disposal: Promise<void> | undefined
  const dispose = (): Promise<void> => (disposal ??= endWork().then(() => ctx.fiber.dispose()))
  const live = <T>(part: T): T => {
    if (disposal) throw new SluiceError('This Sluice was disposed. Create another.', 'DISPOSED')
    return part
  }
  const underPreset = async (preset: string, user?: UserInput): Promise<{ caller: Context; owner: string }> => ({
    caller: await live(callers).under(preset),
    owner: ownerOf(accountOf(user), preset),
  })

  return {
    ctx,
    async run(
      code,
      { description = 'Run a program', timeoutMs, dryRun, preset, user, idempotencyKey, signal, onEvent } = {},
    ) {
      const under = preset === undefined ? { caller: callers.deployment } : await underPreset(preset, user)
      const request = {
        arguments: { code, description, timeoutMs },
        ...under,
        user,
        dryRun,
        idempotencyKey,
        signal,
        onEvent,
      }
      return (await live(runs).start(request)).result
    },
    async asTool(options = {}) {
      const under = options.preset === undefined ? { caller: callers.deployment } : await underPreset(options.preset)
      return createCodeTool(
        ctx,
        under.caller,
        (request) => live(runs).start({ ...request, ...under, conversation: 'last-hour' }),
        options,
      )
    },
    async resume(
      runId,
      { user, inDoubt, requestId, via, by = user, admin, answer: given, allowOtherServers, signal, onEvent } = {},
    ) {
      if (requestId !== undefined && inDoubt === undefined) {
        throw new SluiceError('A request id needs a choice for that write: retry, skip or fail.', 'INVALID_INPUT')
      }
      const choice =
        inDoubt && requestId !== undefined
          ? { answer: { decision: inDoubt, requestId, via, by, admin } }
          : { inDoubt, via, by, admin, answer: given && { by, ...given } }
      const home = await live(callers).ofRun(runId, user)
      return (await live(runs).resume({ runId, ...home, ...choice, allowOtherServers, signal, onEvent })).result
    },
    approve: async (runId, options) => live(runs).answer(runId, 'approve', options),
    deny: async (runId, options) => live(runs).answer(runId, 'deny', options),
    pending: async ({ user } = {}) => live(runs).pending({ account: user === undefined ? undefined : accountOf(user) }),
    dispose,
    [Symbol.asyncDispose]: dispose,
  }
}

/** The scopes in which the library runs programs: one under the deployment, and one under each preset. */
class Callers {
  readonly deployment: Context
  readonly #ctx: Context
  readonly #byPreset = new Map<string, Context>()

  constructor(ctx: Context) {
    this.#ctx = ctx
    this.deployment = createScope(ctx, { name: 'library' }).ctx
  }

  async under(preset: string): Promise<Context> {
    const standing = await this.#ctx.presets.scope(preset)
    const known = this.#byPreset.get(preset)
    if (known) return known
    const { ctx } = createScope(standing, { name: 'library' })
    // A preset's executor says how a model sees the tools. A program can be run under either kind.
    ctx.tools.setExecutor({ present: (toolSet) => PtcExecutor.nearest(ctx).present(toolSet) })
    this.#byPreset.set(preset, ctx)
    return ctx
  }

  /** Where a stored run goes on: under the preset that it began under. */
  async ofRun(runId: string, user: UserInput | undefined): Promise<{ caller: Context; owner: string | undefined }> {
    const owner = (await this.#ctx.sessions.read(runId))?.summary.owner
    // In a stranger's name the run is not found, and neither is its preset looked up.
    if (user !== undefined && accountOf(user) !== accountIn(owner))
      return { caller: this.deployment, owner: accountOf(user) }
    const preset = presetOf(owner)
    return { caller: preset === undefined ? this.deployment : await this.under(preset), owner }
  }
}

function printWarning(message: string): void {
  process.stderr.write(`sluice: ${printable(message)}\n`)
}
