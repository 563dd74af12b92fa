import { randomUUID } from 'node:crypto'
import { setMaxListeners } from 'node:events'
import { type CallToolResult, ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server'
import { textContent } from '@sluice/core'
import { codeOf, messageOf, stringifyJson } from '@sluice/core/internal'
import { type CallResult, RUN_CODE } from '@sluice/tools'
import { RunState } from '@sluice/tools/internal'
import type { Context } from 'cordis'
import type { ClientCall } from './client-call.ts'
import { Elicitations } from './elicitations.ts'
import type { RunQueue } from './run-queue.ts'
import { RESUME_RUN, readTask, type Task } from './runs/arguments.ts'
import { Deliveries } from './runs/deliveries.ts'
import { readResend } from './runs/forms.ts'
import { howToResume, type Result } from './runs/reply.ts'
import { RunCall, type RunSettings } from './runs/run-call.ts'
import { SEARCH_TOOLS } from './tool-list.ts'

interface Settings extends Omit<RunSettings, 'deliveries' | 'shutdown'> {
  forms: boolean
  queue: RunQueue
}

/** Takes the calls of all clients to the gate. */
export class Calls {
  readonly #ctx: Context
  readonly #settings: Settings & RunSettings
  readonly #shutdown = new AbortController()
  readonly #runs = new Map<RunCall, Promise<unknown>>()
  readonly #byCaller = new WeakMap<Context, RunCall>()
  readonly #elicitations: Elicitations | undefined

  constructor(ctx: Context, settings: Settings) {
    this.#ctx = ctx
    // Every run under way listens to it.
    setMaxListeners(0, this.#shutdown.signal)
    this.#settings = { ...settings, deliveries: new Deliveries(ctx), shutdown: this.#shutdown.signal }
    this.#elicitations = settings.forms ? new Elicitations(settings.askMs) : undefined
  }

  /** Brings the questions of the runs in a scope to their clients. */
  listenIn(ctx: Context): void {
    this.#elicitations?.listenIn(ctx)
    ctx.on('approval/request', (request, next) => {
      const { agent } = request
      return (agent && this.#byCaller.get(agent.ctx)?.approve(agent.id, request)) ?? next()
    })
  }

  async call(call: ClientCall): Promise<Result> {
    switch (call.name) {
      case RUN_CODE:
      case RESUME_RUN:
        return this.#elicitations?.serve(call, (own) => this.#run(own)) ?? this.#run(call)
      case SEARCH_TOOLS:
        return this.#search(call)
      default:
        throw new ProtocolError(
          ProtocolErrorCode.InvalidParams,
          `Unknown tool: ${call.name.slice(0, 200)}. Find tools with ${SEARCH_TOOLS}, and call them from a program with ${RUN_CODE}.`,
        )
    }
  }

  /** Takes no more runs, and ends those under way between two writes. Each client is told how to go on. */
  async shutDown(): Promise<void> {
    this.#settings.queue.close()
    this.#shutdown.abort(new Error('The gateway is shutting down.'))
    await Promise.allSettled(this.#runs.values())
    await this.#settings.deliveries.close()
  }

  async #run(call: ClientCall): Promise<Result> {
    const resend = readResend(call.request)
    let task: Task | undefined
    try {
      // A resend still carries its program, which must not start again.
      task = resend ? { runId: resend.runId } : readTask(call.name, call.arguments)
      const { queue } = this.#settings
      const { runId } = task
      const runCall = new RunCall(
        this.#ctx,
        { ...call, canElicit: call.canElicit && this.#settings.forms },
        this.#settings,
      )
      this.#byCaller.set(runCall.caller, runCall)
      const { result, done } = runCall.serve(task, resend, (signal) =>
        queue.enter(runCall, runCall.owner, runId, signal),
      )
      const run = done.finally(() => {
        this.#runs.delete(runCall)
        queue.leave(runCall)
      })
      this.#runs.set(runCall, run)
      call.keepScopeFor(run)
      return await result
    } catch (error) {
      const lead =
        codeOf(error) !== 'BUSY' ? '' : task?.runId ? 'The run was not resumed: ' : 'The program did not run: '
      return failure(lead + messageOf(error), codeOf(error) === 'RUN_NOT_FOUND' ? undefined : task?.runId)
    }
  }

  async #search({ arguments: args, caller, request, visitor }: ClientCall): Promise<CallToolResult> {
    const call = { type: 'tool-call', id: randomUUID(), name: SEARCH_TOOLS, arguments: stringifyJson(args) } as const
    const run = new RunState({ user: visitor.user, account: visitor.account })
    const { results } = await caller.tools.execute({ calls: [call], signal: request.signal, run })
    const { content, isError } = (results[0] as CallResult).result
    return { content, isError }
  }
}

/** A model that is not told of a run that has begun would send its program again. */
function failure(text: string, runId: string | undefined): CallToolResult {
  return { content: textContent(runId ? `${text} ${howToResume(runId)}` : text), isError: true }
}
