import { SluiceError } from '@sluice/core'
import type { SandboxPolicyService } from '@sluice/sandbox-policy'
import type { ToolContext } from '@sluice/tools'
import type { Settings } from './config.ts'
import { explain, Workspace } from './files/workspace.ts'

/** What the tools share: the policy, the settings, and a life that ends with the plugin's. */
export class Toolkit {
  readonly sandbox: SandboxPolicyService
  readonly settings: Settings
  readonly #life = new AbortController()
  readonly #running = new Set<Promise<unknown>>()
  #lastWrite: Promise<unknown> = Promise.resolve()

  constructor(sandbox: SandboxPolicyService, settings: Settings) {
    this.sandbox = sandbox
    this.settings = settings
  }

  /** Runs a call, under a signal that also aborts on disposal. */
  async run<T>(context: ToolContext, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const result = work(AbortSignal.any([context.signal, this.#life.signal]))
    this.#running.add(result)
    return result.finally(() => this.#running.delete(result))
  }

  /** Runs a call that only reads `path`, with a time limit. */
  async reading<T>(context: ToolContext, path: string, work: FileWork<T>): Promise<T> {
    const { searchTimeoutMs } = this.settings
    const deadline = AbortSignal.timeout(searchTimeoutMs)
    try {
      return await this.run(context, (signal) => work(this.#workspace(context), AbortSignal.any([signal, deadline])))
    } catch (error) {
      if (!deadline.aborted) throw explain(error, path)
      throw new SluiceError(`Stopped after ${searchTimeoutMs} ms. Narrow the path, or simplify the pattern.`, 'TIMEOUT')
    }
  }

  /** Runs a call that writes `path`. Such calls take turns, so that no edit undoes another. */
  writing<T>(context: ToolContext, path: string, work: FileWork<T>): Promise<T> {
    const turn = this.#lastWrite
    const result = this.run(context, async (signal) => {
      await turn
      if (signal.aborted) throw new SluiceError(`Cancelled before ${path} was written.`, 'ABORTED_BEFORE_DISPATCH')
      return work(this.#workspace(context), signal)
    })
    this.#lastWrite = result.catch(() => {})
    return result.catch((error) => Promise.reject(explain(error, path)))
  }

  async dispose(): Promise<void> {
    this.#life.abort()
    await Promise.allSettled(this.#running)
  }

  #workspace({ agent, session = agent?.session }: ToolContext): Workspace {
    return new Workspace(this.sandbox, this.sandbox.resolve({ session }))
  }
}

type FileWork<T> = (workspace: Workspace, signal: AbortSignal) => Promise<T>
