import type { PromptSection } from '@sluice/system-prompt'
import { type Context, Service } from 'cordis'
import type { Tool } from './tool.ts'
import type { ToolSet } from './tool-set.ts'

/** How one tool set is put before a model. What it shows is exactly what the model can call. */
export interface Presentation {
  /** The executor's own tools, such as `run_code`. Their bodies get a `TransportContext`. */
  readonly transports: readonly Tool[]
  /** Tools of its own that only programs can call, and that are listed nowhere. */
  readonly unlisted?: readonly Tool[]
  /** Whether the model may call this tool of the set directly. */
  isDirect(name: string): boolean
  /** What to tell a model that called some other tool of the set. */
  explainIndirect?(name: string): string
  /** Called only when a prompt is assembled. Throws if there is nothing sound to show. */
  sections(): PromptSection[]
}

export interface ToolExecutor {
  present(toolSet: ToolSet): Presentation
}

/** Shows every tool, for the model to call one by one. Mount it as a plugin, or pass one to `setExecutor`. */
export class NativeToolExecutor implements ToolExecutor {
  static readonly inject = ['tools']

  readonly #ctx: Context | undefined

  constructor(ctx?: Context) {
    this.#ctx = ctx
  }

  /** cordis calls this when the class is mounted as a plugin. */
  [Service.init](): void {
    this.#ctx?.tools.setExecutor(this)
  }

  present(): Presentation {
    return { transports: [], isDirect: () => true, sections: () => [] }
  }
}
