import { SluiceError } from '@sluice/core'
import { codeOf, exceedsBytes, messageOf } from '@sluice/core/internal'
import { type Context, Service } from 'cordis'
import type { z } from 'zod'
import { type RunLimits, RuntimeConfig, type RuntimeOptions } from './config.ts'
import type { Engine, EngineEvents, EngineKind, EngineSite } from './engine.ts'
import { KeptEngines } from './kept-engines.ts'
import { failures } from './limits.ts'
import { ParkedEngines } from './parked-engines.ts'
import { EnginePool, type PooledEngine } from './pool.ts'
import type { RunError, RunOutcome, RunSpec } from './run-request.ts'
import { type ProgramFormat, PtcRuntime } from './runtime.ts'
import { type Guest, type PreparedProgram, type RunEnd, SupervisedRun } from './supervised-run.ts'

const STATE_LOST = '[The engine was replaced, so the variables of earlier runs are gone.]'

/** A runtime whose engines are step machines. It owns the pool and every limit; a subclass only starts engines. */
export abstract class SupervisedRuntime extends PtcRuntime {
  static readonly Config: z.ZodType<RuntimeConfig, RuntimeOptions> = RuntimeConfig

  readonly programFormat: ProgramFormat
  override readonly timeout: { defaultMs: number; maxMs: number }
  protected readonly limits: RunLimits

  private readonly pool: EnginePool
  private readonly kept: KeptEngines
  private readonly parked: ParkedEngines
  private readonly startsWarm: boolean
  private isUnloaded = false

  constructor(ctx: Context, options?: RuntimeOptions) {
    super(ctx)
    const { limits, programFormat, pool } = RuntimeConfig.parse(options)
    this.limits = limits
    this.programFormat = programFormat
    this.timeout = { defaultMs: limits.timeoutMs, maxMs: Math.max(limits.timeoutMs, limits.maxTimeoutMs ?? 0) }
    this.startsWarm = pool.warm > 0
    this.pool = new EnginePool(pool)
    this.kept = new KeptEngines(this.pool)
    this.parked = new ParkedEngines(this.pool)
    ctx.effect(() => () => {
      this.isUnloaded = true
      this.kept.releaseAll()
      this.parked.releaseAll()
      return this.pool.close()
    })
  }

  override get replayObstacle(): string | undefined {
    return this.programFormat === 'repl' ? 'the variables of a REPL are not recorded' : undefined
  }

  protected abstract startEngine(events: EngineEvents, site: EngineSite): Engine

  /** Runs share engines only if this is equal. It must cover whatever `startEngine` takes from the site. */
  protected engineKey(_site: EngineSite): string {
    return ''
  }

  /** Turns the program as sent into what the guest runs, or says why it cannot run. */
  protected abstract prepare(spec: RunSpec): PreparedProgram | RunError

  /** If any is kept warm, mounting waits for the first engine, so that one which cannot start fails here and not in a run. */
  async [Service.init](): Promise<void> {
    if (!this.startsWarm) return
    try {
      this.pool.release(await this.pool.acquire(this.engineKind()))
    } catch (error) {
      throw new SluiceError(messageOf(error), codeOf(error) ?? 'RUNTIME_UNAVAILABLE')
    }
  }

  async run(spec: RunSpec): Promise<RunOutcome> {
    const { limits, kept, parked, pool } = this
    const { signal, stateOwner } = spec
    if (this.isUnloaded)
      throw new SluiceError('This runtime was unloaded, and takes no new runs.', 'RUNTIME_UNAVAILABLE')
    if (exceedsBytes(spec.program, limits.sourceBytes)) return { logs: [], error: failures.sourceSize(limits) }
    const program = this.prepare(spec)
    if ('kind' in program) return { logs: [], error: program }
    const kind = this.engineKind(spec)

    const runOn = async (pooled: PooledEngine, isStateLost = false, guest?: Guest): Promise<RunEnd> => {
      const run = new SupervisedRun(pooled, spec, program, limits, guest)
      if (isStateLost) run.log(STATE_LOST)
      const end = await run.start()
      const outcome = pooled.engine.conclude?.(end.outcome) ?? end.outcome
      if (!end.isEngineSound) pool.discard(pooled)
      return { ...end, outcome }
    }
    try {
      const isRepl = this.programFormat === 'repl'
      if (isRepl && stateOwner) return (await kept.use(stateOwner, kind, signal, runOn)).outcome
      const own = spec.journal && parked.take(kind, spec.journal.replay)
      const pooled =
        own?.pooled ?? (await (isRepl ? kept.acquire(kind, signal) : parked.acquire(kind, signal, spec.account)))
      let end: RunEnd | undefined
      try {
        end = await runOn(pooled, false, own?.guest)
        return end.outcome
      } finally {
        if (end?.paused) parked.park(pooled, end.paused)
        else pool.release(pooled)
      }
    } catch (error) {
      if (signal.aborted) return { logs: [], error: failures.aborted(signal.reason) }
      return { logs: [], error: { kind: 'worker-exit', message: `No engine could be started: ${messageOf(error)}` } }
    }
  }

  override release(owner: object): void {
    this.kept.release(owner)
  }

  private engineKind(spec?: RunSpec): EngineKind {
    // The pool keeps the latest kind, and must not keep a whole run with it.
    const site = { cwd: spec?.cwd, sandboxPolicy: spec?.sandboxPolicy }
    return { key: this.engineKey(site), start: (events) => this.startEngine(events, site) }
  }
}
