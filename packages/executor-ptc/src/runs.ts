import { randomUUID } from 'node:crypto'
import { bindScopeParent, type ContentBlock, type JsonValue, scopeOf, unproxied } from '@sluice/core'
import type { Agent, SessionEvent } from '@sluice/session'
import { type CallStatus, RUN_CODE, type ToolResult } from '@sluice/tools'
import { type Context, Service } from 'cordis'
import type { RunCodeValue } from './run-code-tool.ts'
import type { RunMeta } from './run-program.ts'

declare module 'cordis' {
  interface Context {
    runs: Runs
  }
}

export interface RunResult {
  runId: string
  status: 'ok' | 'failed'
  value?: JsonValue
  logs: string[]
  error?: { kind: string; name: string; message: string; line?: number; column?: number }
  calls: { name: string; status: CallStatus }[]
}

export interface StartRequest {
  /** The arguments of `run_code`. The gate checks them. */
  arguments: Record<string, unknown>
  /** The context of the scope to run in. In the `repl` format, that scope owns the variables. */
  caller: Context
  signal: AbortSignal
  /** Hears each event of the run's log as it is written. */
  onEvent?: ((event: SessionEvent) => void) | undefined
}

export interface RunReport {
  result: RunResult
  /** What a model would read, images included. */
  content: ContentBlock[]
}

/** Runs programs for callers that are not agents: the library, the CLI and the gateway. Each run has its own session. */
export class Runs extends Service {
  static readonly inject = ['tools', 'sessions']

  private readonly services: Pick<Context, 'tools' | 'sessions'>

  constructor(ctx: Context) {
    super(ctx, 'runs')
    this.services = { tools: unproxied(ctx.tools), sessions: unproxied(ctx.sessions) }
  }

  async start({ arguments: args, caller, signal, onEvent }: StartRequest): Promise<RunReport> {
    const { tools, sessions } = this.services
    const runId = randomUUID()
    const agent: Agent = { id: runId, ctx: caller, session: sessions.create(runId) }
    const scope = scopeOf(caller)
    if (scope) bindScopeParent(agent, scope)
    if (onEvent) agent.session.subscribe(onEvent)

    const call = { type: 'tool-call', id: runId, name: RUN_CODE, arguments: JSON.stringify(args) } as const
    const { results } = await tools.execute({ calls: [call], signal, agent })
    const result = results[0]?.result as ToolResult
    const contexts = result.additionalContexts?.flatMap((message) => message.content) ?? []
    return { result: toRunResult(runId, result), content: [...result.content, ...contexts] }
  }
}

function toRunResult(runId: string, { isError, value, error, meta }: ToolResult): RunResult {
  const { calls = [], failure } = (meta ?? {}) as Partial<RunMeta>
  if (!isError) {
    const { logs, result } = value as RunCodeValue
    return { runId, status: 'ok', ...(result !== undefined && { value: result }), logs, calls }
  }
  if (failure) return { runId, status: 'failed', logs: failure.logs, error: { name: 'Error', ...failure.error }, calls }
  // The gate stopped `run_code` itself.
  const kind = error?.info.code.startsWith('ABORTED') ? 'abort' : 'refused'
  const { message = 'The run was refused.', info } = error ?? {}
  return { runId, status: 'failed', logs: [], error: { kind, name: info?.name ?? 'Error', message }, calls }
}
