import { sep } from 'node:path'
import type { SandboxMode } from '@sluice/core'
import { unproxied } from '@sluice/core/internal'
import {
  type Engine,
  type EngineEvents,
  type EngineSite,
  type GuestError,
  type PreparedProgram,
  type RunError,
  type RunOutcome,
  type RunSpec,
  RuntimeConfig,
  SupervisedRuntime,
} from '@sluice/ptc-runtime'
import type { SandboxPolicyService } from '@sluice/sandbox-policy'
import { type Context, Service } from 'cordis'
import { z } from 'zod'
import { PythonEngine } from './engine.ts'
import { findInterpreter } from './interpreter.ts'
import { type EngineLimits, GUEST, Launcher } from './launch.ts'

export const PythonConfig = RuntimeConfig.unwrap()
  .extend({
    /** A path, or a name to find on the PATH. */
    python: z.string().min(1).default('python3'),
    /** A run's processes and threads, its first included. */
    maxProcesses: z.number().int().positive().max(4096).default(64),
  })
  .prefault({})

/** Runs each program in a CPython process that the operating system confines. */
export class PythonRuntime extends SupervisedRuntime {
  static readonly inject = ['sandboxPolicy']
  static override readonly Config = PythonConfig

  readonly language = 'python'
  readonly isolation = 'os-sandbox'
  override readonly sandboxMode: SandboxMode
  declare executionInstructions: string

  private readonly sandbox: SandboxPolicyService
  private readonly python: string
  private readonly engineLimits: EngineLimits
  declare private launcher: Launcher

  constructor(ctx: Context, options?: z.input<typeof PythonConfig>) {
    const { python, maxProcesses, ...shared } = PythonConfig.parse(options)
    super(ctx, shared)
    this.sandbox = unproxied(ctx.sandboxPolicy)
    this.sandboxMode = this.sandbox.resolve().mode
    this.python = python
    this.engineLimits = { ...this.limits, maxProcesses }
  }

  override get replayObstacle(): string {
    return 'a Python program can touch files without the gate'
  }

  override async [Service.init](): Promise<void> {
    const files = this.sandbox.files({ ...this.sandbox.resolve(), mode: 'read-only' })
    const isPlantable = (path: string): boolean =>
      path.startsWith(files.workspace + sep) && files.accessTo(path) !== 'none'
    const interpreter = await findInterpreter(this.python, isPlantable)
    this.launcher = new Launcher(this.sandbox, interpreter, this.engineLimits)
    this.executionInstructions = `Programs run on CPython ${interpreter.version}, with no network. The sandbox decides which files they may read and write.`
    await super[Service.init]()
  }

  override async run(spec: RunSpec): Promise<RunOutcome> {
    const { sandboxPolicy = this.sandbox.resolve() } = spec
    // A run that reached no engine has no report of its own.
    return { sandbox: { mode: sandboxPolicy.mode, denied: false }, ...(await super.run({ ...spec, sandboxPolicy })) }
  }

  protected override engineKey(site: EngineSite): string {
    return this.launcher.key(site)
  }

  protected startEngine(events: EngineEvents, site: EngineSite): Engine {
    return new PythonEngine(events, this.launcher.confine(site), this.engineLimits)
  }

  /** Only Python can parse Python, so the guest prepares the source itself. */
  protected prepare({ program }: RunSpec): PreparedProgram {
    const code = JSON.stringify({ text: program, isRepl: this.programFormat === 'repl' })
    return { code, explain: (error) => this.explain(error) }
  }

  private explain({ name, message, stack }: GuestError): RunError {
    const [line, column] = (/^([1-9]\d{0,8})(?::([1-9]\d{0,8}))?$/.exec(stack) ?? []).slice(1).map(Number)
    const overflow = `Calls were nested more than ${this.limits.stackKb} deep (limits.stackKb). Look for recursion that never ends.`
    const text = name === 'RecursionError' ? message.replace(/^maximum recursion depth.*/, overflow) : message
    const pathless = text.replaceAll(this.launcher.interpreter.stdlib, '<stdlib>').replaceAll(GUEST, '<sluice>')
    return { kind: 'exception', name, message: pathless, ...(line && { line }), ...(column && { column }) }
  }
}
