import { randomUUID } from 'node:crypto'
import { type CallToolResult, ProtocolError, ProtocolErrorCode, type ServerContext } from '@modelcontextprotocol/server'
import { stringifyJson, textContent } from '@sluice/core'
import type { RunReport } from '@sluice/executor-ptc'
import type { SessionEvent } from '@sluice/session'
import { type CallResult, RUN_CODE } from '@sluice/tools'
import type { Context } from 'cordis'
import { forwardProgress } from './progress.ts'
import { SEARCH_TOOLS } from './tool-list.ts'

/** One `tools/call` of a client. */
interface ClientCall {
  arguments: Record<string, unknown>
  /** The context of the client's own scope. */
  caller: Context
  request: ServerContext['mcpReq']
}

/** What every way of running a program is given. */
interface RunSetting {
  caller: Context
  signal: AbortSignal
  onEvent: ((event: SessionEvent) => void) | undefined
}

/** Takes the calls of all clients to the gate. */
export class Calls {
  readonly #ctx: Context
  readonly #maxRuns: number
  readonly #runs = new Set<Promise<RunReport>>()

  constructor(ctx: Context, maxRuns: number) {
    this.#ctx = ctx
    this.#maxRuns = maxRuns
  }

  async call(name: string, call: ClientCall): Promise<CallToolResult> {
    switch (name) {
      case RUN_CODE:
        return this.#run(call, (setting) => this.#ctx.runs.start({ arguments: call.arguments, ...setting }))
      case SEARCH_TOOLS:
        return this.#search(call)
      default:
        throw new ProtocolError(
          ProtocolErrorCode.InvalidParams,
          `Unknown tool: ${name.slice(0, 200)}. Find tools with ${SEARCH_TOOLS}, and call them from a program with ${RUN_CODE}.`,
        )
    }
  }

  /** Resolves when the runs under way have ended. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.#runs)
  }

  async #run(
    { caller, request }: ClientCall,
    begin: (setting: RunSetting) => Promise<RunReport>,
  ): Promise<CallToolResult> {
    if (this.#runs.size >= this.#maxRuns) {
      const text = `The program did not run: the gateway is at its limit of ${this.#maxRuns} runs at once. Try again when one has ended.`
      return { content: textContent(text), isError: true }
    }
    const progress = forwardProgress(caller, request)
    const run = begin({ caller, signal: request.signal, onEvent: progress?.onEvent })
    this.#runs.add(run)
    try {
      const { result, content } = await run
      return { content, isError: result.status === 'failed' }
    } finally {
      this.#runs.delete(run)
      progress?.stop()
    }
  }

  async #search({ arguments: args, caller, request }: ClientCall): Promise<CallToolResult> {
    const call = { type: 'tool-call', id: randomUUID(), name: SEARCH_TOOLS, arguments: stringifyJson(args) } as const
    const { results } = await caller.tools.execute({ calls: [call], signal: request.signal })
    const { content, isError } = (results[0] as CallResult).result
    return { content, isError }
  }
}
