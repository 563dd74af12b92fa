import type { Answerer } from '@sluice/approval/internal'
import { createScope, SluiceError, textOf } from '@sluice/core'
import { messageOf, unproxied } from '@sluice/core/internal'
import { PtcExecutor } from '@sluice/executor-ptc'
import type { ResumeRequest, RunReport, RunResult } from '@sluice/runs'
import type { Conversation } from '@sluice/runs/internal'
import type { SessionEvent, UserInput } from '@sluice/session'
import { accountIn, accountOf, ownerOf, presetOf } from '@sluice/session/internal'
import { type LiveEvent, type Origin, withOrigin } from '@sluice/tools/internal'
import type { Context } from 'cordis'

/** A result as the library gives it. */
export type RunResultWithText = RunResult & { text: string }

interface AttemptOptions {
  signal?: AbortSignal
  /** Aborts the run too, but between two writes: one that is out gets 10 s to end. */
  shutdown?: AbortSignal
  /** Any value of the app's own, which tools get as `appContext`. It is not stored, so a resume needs it again. */
  appContext?: unknown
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

export interface ResumeOptions extends AttemptOptions, Answerer {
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

/** What `stream` and `asTool` add to an attempt. */
export interface Extras {
  call?: Origin['call']
  onLiveEvent?: ((event: LiveEvent) => unknown) | undefined
  conversation?: Conversation | undefined
}

/** Starts and resumes the library's runs, in one scope under the deployment and one under each preset. */
export class Runner {
  isDisposed = false
  readonly #ctx: Context
  readonly #runs: Context['runs']
  readonly #deployment: Context
  readonly #byPreset = new Map<string, Context>()

  constructor(ctx: Context) {
    this.#ctx = ctx
    this.#runs = unproxied(ctx.runs)
    this.#deployment = createScope(ctx, { name: 'library' }).ctx
  }

  get runs(): Context['runs'] {
    this.checkAlive()
    return this.#runs
  }

  checkAlive(): void {
    if (this.isDisposed) throw new SluiceError('This Sluice was disposed. Create another.', 'DISPOSED')
  }

  async start(code: string, options: RunOptions = {}, extras: Extras = {}): Promise<RunReport> {
    const { description = 'Run a program', timeoutMs, dryRun, preset, user, idempotencyKey } = options
    const caller = preset === undefined ? this.#deployment : await this.callerOf(preset)
    const owner = preset === undefined ? undefined : ownerOf(accountOf(user), preset)
    const request = { arguments: { code, description, timeoutMs }, owner, user, dryRun, idempotencyKey }
    return this.runs.start({ ...request, ...this.#attempt(caller, options, extras) })
  }

  async resume(runId: string, options: ResumeOptions = {}, extras: Extras = {}): Promise<RunReport> {
    const { user, inDoubt, requestId, via, by = user, admin, answer, allowOtherServers } = options
    if (requestId !== undefined && inDoubt === undefined) {
      throw new SluiceError('A request id needs a choice for that write: retry, skip or fail.', 'INVALID_INPUT')
    }
    const choice =
      inDoubt && requestId !== undefined
        ? { answer: { decision: inDoubt, requestId, via, by, admin } }
        : { inDoubt, via, by, admin, answer: answer && { by, ...answer } }
    const stored = await this.ownerOf(runId)
    // In a stranger's name the run is not found, and neither is its preset looked up.
    const owner = user !== undefined && accountOf(user) !== accountIn(stored) ? accountOf(user) : stored
    const attempt = this.#attempt(await this.callerOf(presetOf(owner)), options, extras)
    return this.runs.resume({ runId, owner, ...choice, allowOtherServers, ...attempt })
  }

  async ownerOf(runId: string): Promise<string | undefined> {
    this.checkAlive()
    return (await this.#ctx.sessions.read(runId))?.summary.owner
  }

  async callerOf(preset: string | undefined): Promise<Context> {
    this.checkAlive()
    if (preset === undefined) return this.#deployment
    const standing = await this.#ctx.presets.scope(preset)
    const known = this.#byPreset.get(preset)
    if (known) return known
    const { ctx } = createScope(standing, { name: 'library' })
    // A preset's executor says how a model sees the tools. A program can be run under either kind.
    ctx.tools.setExecutor({ present: (toolSet) => PtcExecutor.nearest(ctx).present(toolSet) })
    this.#byPreset.set(preset, ctx)
    return ctx
  }

  #attempt(
    caller: Context,
    { signal, shutdown, onEvent, appContext }: AttemptOptions,
    { call = appContext === undefined ? undefined : { context: appContext }, onLiveEvent, conversation }: Extras,
  ): Pick<ResumeRequest, 'caller' | 'signal' | 'shutdown' | 'onEvent' | 'conversation'> {
    const request = { caller, signal, shutdown, onEvent: onEvent && this.#contained(onEvent), conversation }
    if (!call && !onLiveEvent) return request
    return { ...request, caller: withOrigin(caller, { call, onEvent: onLiveEvent && this.#contained(onLiveEvent) }) }
  }

  /** A listener that throws or rejects must end neither the run nor the process. */
  #contained<Event>(listener: (event: Event) => unknown): (event: Event) => Promise<void> {
    return async (event) => {
      try {
        await listener(event)
      } catch (error) {
        this.#ctx.logger.warn('%s', `An onEvent listener failed: ${messageOf(error)}`)
      }
    }
  }
}

export function withText({ result, content }: RunReport): RunResultWithText {
  return { ...result, text: textOf(content) }
}
