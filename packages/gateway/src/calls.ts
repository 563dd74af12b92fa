import { randomUUID } from 'node:crypto'
import {
  type CallToolResult,
  type InputRequiredResult,
  ProtocolError,
  ProtocolErrorCode,
} from '@modelcontextprotocol/server'
import { textContent } from '@sluice/core'
import { codeOf, messageOf, stringifyJson } from '@sluice/core/internal'
import { type CallResult, RUN_CODE } from '@sluice/tools'
import type { Context } from 'cordis'
import type { ClientCall } from './client-call.ts'
import { RESUME_RUN, readTask, type Task } from './runs/arguments.ts'
import type { LiveAsker } from './runs/live-asker.ts'
import { howToResume } from './runs/notes.ts'
import { readResend } from './runs/rounds.ts'
import { RunCall, type RunSettings } from './runs/run-call.ts'
import { SEARCH_TOOLS } from './tool-list.ts'

interface Settings extends RunSettings {
  maxRuns: number
}

/** Takes the calls of all clients to the gate. */
export class Calls {
  readonly #ctx: Context
  readonly #settings: Settings
  readonly #runs = new Set<Promise<unknown>>()
  readonly #askers = new WeakMap<Context, LiveAsker>()

  constructor(ctx: Context, settings: Settings) {
    this.#ctx = ctx
    this.#settings = settings
    ctx.on('approval/request', (request, next) => {
      const { agent } = request
      return (agent && this.#askers.get(agent.ctx)?.approve(agent.id, request)) ?? next()
    })
  }

  async call(call: ClientCall): Promise<CallToolResult | InputRequiredResult> {
    switch (call.name) {
      case RUN_CODE:
      case RESUME_RUN:
        return this.#run(call)
      case SEARCH_TOOLS:
        return this.#search(call)
      default:
        throw new ProtocolError(
          ProtocolErrorCode.InvalidParams,
          `Unknown tool: ${call.name.slice(0, 200)}. Find tools with ${SEARCH_TOOLS}, and call them from a program with ${RUN_CODE}.`,
        )
    }
  }

  /** Resolves when the runs under way have ended. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.#runs)
  }

  async #run(call: ClientCall): Promise<CallToolResult | InputRequiredResult> {
    const resend = readResend(call.request)
    let task: Task | undefined
    let run: Promise<CallToolResult | InputRequiredResult> | undefined
    try {
      // A resend still carries its program, which must not start again.
      task = resend ? { runId: resend.runId } : readTask(call.name, call.arguments)
      const { maxRuns } = this.#settings
      if (this.#runs.size >= maxRuns) {
        const reason = `the gateway is at its limit of ${maxRuns} runs at once. Try again when one has ended.`
        return failure(`${task.runId ? 'The run was not resumed' : 'The program did not run'}: ${reason}`, task.runId)
      }
      const runCall = new RunCall(this.#ctx, call, this.#settings)
      if (runCall.asker) this.#askers.set(runCall.caller, runCall.asker)
      this.#runs.add((run = runCall.serve(task, resend)))
      return await run
    } catch (error) {
      return failure(messageOf(error), codeOf(error) === 'RUN_NOT_FOUND' ? undefined : task?.runId)
    } finally {
      if (run) this.#runs.delete(run)
    }
  }

  async #search({ arguments: args, caller, request }: ClientCall): Promise<CallToolResult> {
    const call = { type: 'tool-call', id: randomUUID(), name: SEARCH_TOOLS, arguments: stringifyJson(args) } as const
    const { results } = await caller.tools.execute({ calls: [call], signal: request.signal })
    const { content, isError } = (results[0] as CallResult).result
    return { content, isError }
  }
}

/** A model that is not told of a run that has begun would send its program again. */
function failure(text: string, runId: string | undefined): CallToolResult {
  return { content: textContent(runId ? `${text} ${howToResume(runId)}` : text), isError: true }
}
