import type { Gate } from './batch.ts'
import type { ToolRequest } from './tool.ts'
import type { ToolSet } from './tool-set.ts'

declare module 'cordis' {
  interface Context {
    hotReload: HotReload
  }
}

/** Keeps each step on one version of the config. If it is provided before the registry starts, every step passes it. */
export interface HotReload {
  /** Calls `snapshot` at a time when no reload is under way. */
  resolve(request: ToolRequest, snapshot: () => Promise<ToolSet>): Promise<ToolSet>
  execute<Result>(step: Step<Result>): Promise<Result>
}

/** One `tools.execute` that is about to begin: the calls of a model's reply, or a program with all that it calls. */
export interface Step<Result> {
  readonly gate: Gate
  readonly signal: AbortSignal
  /** The tools that the model was shown. */
  readonly shown: ToolSet | undefined
  resolve(request?: ToolRequest): Promise<ToolSet>
  run(gate: Gate, toolSet?: ToolSet): Promise<Result>
}

declare module 'cordis' {
  interface Events {
    /** Under hot reload, asks plugins to load edits to files of their own. They call `beforeChange` if there are any. */
    'reload/poll'(beforeChange: () => void): void
  }
}
