import { type SandboxMode, type ScopeKey, scopeOf } from '@sluice/core'
import { optionalService, Providers } from '@sluice/core/internal'
import { type Context, Service } from 'cordis'
import type { RunOutcome, RunRequest, RunSpec } from './run-request.ts'

declare module 'cordis' {
  interface Context {
    /** The deployment's runtime. A scope may mount its own, which its programs then run on. */
    ptcRuntime: PtcRuntime
  }
  interface Events {
    /** Answered by each runtime that was mounted in a scope. */
    'ptc-runtime/find'(): { scope: ScopeKey; runtime: PtcRuntime }
  }
}

/** `function` starts clean on every run. `repl` keeps each owner's top-level variables. */
export type ProgramFormat = 'function' | 'repl'

/** Runs programs. It knows nothing of tools: it is given functions, and gives back logs and a value. */
export abstract class PtcRuntime extends Service {
  abstract readonly language: string
  /** What separates a program from the host, such as `wasm` or `process`. */
  abstract readonly isolation: string
  abstract readonly programFormat: ProgramFormat
  /** Present if a request may set `timeoutMs`. */
  declare readonly timeout?: { readonly defaultMs: number; readonly maxMs: number }
  /** What a model should know about this runtime. */
  declare readonly executionInstructions?: string
  /** Present if the operating system confines its programs: the deployment's file mode. */
  declare readonly sandboxMode?: SandboxMode

  /** Why a run cannot be replayed, if it cannot. Such a run cannot pause, be resumed or be a dry run. */
  get replayObstacle(): string | undefined {
    return 'this runtime does not record its steps'
  }

  constructor(ctx: Context) {
    const scope = scopeOf(ctx)
    // A cordis service has one provider, so a scope's runtime takes a slot of its own and leaves the deployment's.
    super(scope ? ctx.isolate('ptcRuntime') : ctx, 'ptcRuntime')
    if (!scope) return
    ctx.effect(() => runtimesOf(ctx).add(ctx, this))
    ctx.on('ptc-runtime/find', () => ({ scope, runtime: this }))
  }

  /** Applies this runtime's defaults and caps. */
  resolve(request: RunRequest): RunSpec {
    const { timeout } = this
    return timeout
      ? { ...request, timeoutMs: Math.min(request.timeoutMs ?? timeout.defaultMs, timeout.maxMs) }
      : request
  }

  /** A program that fails does not reject: the outcome has its error. */
  abstract run(spec: RunSpec): Promise<RunOutcome>

  /** @internal The `code` of a saved program, for a binding's `programs`. Only a runtime that runs TypeScript has it. */
  prepareSaved?(source: string, isDryRun: boolean): string

  /** Forgets what was kept for this owner. */
  release(_owner: object): void {}
}

/** The runtime of each scope. */
export function runtimesOf(ctx: Context): Providers<PtcRuntime> {
  return new Providers(ctx, 'ptc-runtime', { deployed: optionalService(ctx, 'ptcRuntime') })
}
