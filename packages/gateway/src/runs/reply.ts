import type { CallToolResult, InputRequiredResult } from '@modelcontextprotocol/server'
import { textContent } from '@sluice/core'
import { onAbort } from '@sluice/core/internal'
import { describeCalls } from '@sluice/runs/internal'
import type { Context } from 'cordis'
import type { ClientCall } from '../client-call.ts'
import { ownerFor } from '../owner.ts'
import { RESUME_RUN } from './arguments.ts'
import { type Deliveries, Delivery } from './deliveries.ts'

/** A run pauses only once its earlier calls have ended, and one of those may hang. */
const PAUSE_GRACE_MS = 1000
/** An answer that is due waits no longer than this for the store. */
const STORE_WAIT_MS = 1000
const WRITES_BYTES = 8000
const MAX_TOLD_RUNS = 5

export type Result = CallToolResult | InputRequiredResult

/** A client's wait for a run. It ends with the result, with an early answer, or when the client gives up. */
export class Reply {
  readonly delivery: Delivery
  /** What the model reads before the result. */
  readonly remarks: string[] = []
  /** A form is open, and the run pauses if it is closed. */
  isAsking = false
  /** Whether the model may have to be told of a lost run. */
  hasNews = false
  readonly #ctx: Context
  readonly #call: ClientCall
  readonly #run = new AbortController()
  readonly #waiting = new AbortController()

  constructor(ctx: Context, call: ClientCall, deliveries: Deliveries) {
    this.#ctx = ctx
    this.#call = call
    this.delivery = new Delivery(deliveries, ownerFor(call.visitor), call.connection?.id)
  }

  /** Aborts if the run is to stop. */
  get cancelled(): AbortSignal {
    return this.#run.signal
  }

  /** Aborts once the client no longer waits. The run may go on. */
  get ended(): AbortSignal {
    return this.#waiting.signal
  }

  async send(work: Promise<Result>, withinMs: number | undefined): Promise<Result> {
    const { request, dropped, connection } = this.#call
    const { delivery } = this
    if (connection?.begin(request.id) === 'cancelled') this.#giveUp(true)
    const unlinkCancel = onAbort(request.signal, () => this.#giveUp(true))
    // To lose a connection is not to cancel. But a run that has left no note yet would write beside the client's retry.
    if (dropped) onAbort(dropped, () => this.#giveUp(!delivery.isOwed && !this.ended.aborted))
    try {
      const result = await this.#inTime(work, withinMs)
      if (!result) {
        unlinkCancel()
        return await this.#stillGoing()
      }
      if ('inputRequests' in result) {
        // The client may never come back with the reply.
        await within(STORE_WAIT_MS, delivery.lost())
        return result
      }
      if (this.hasNews) await within(STORE_WAIT_MS, this.#tellOfLostRuns())
      await within(STORE_WAIT_MS, delivery.leaving())
      delivery.delivered()
      if (delivery.isOwed) connection?.onLateCancel(request.id, () => void delivery.lost())
      return { ...result, content: [...this.remarks.flatMap(textContent), ...(result as CallToolResult).content] }
    } catch (error) {
      void delivery.lost()
      throw error
    } finally {
      unlinkCancel()
      this.#waiting.abort()
    }
  }

  /** A client that leaves while a question is open leaves the run paused, and not aborted. */
  #giveUp(aborts: boolean): void {
    const { isAsking } = this
    void this.delivery.lost()
    this.#waiting.abort()
    const abort = (): void => this.#run.abort(this.#call.request.signal.reason ?? new Error('The client went away.'))
    if (aborts && isAsking) setTimeout(abort, PAUSE_GRACE_MS).unref()
    else if (aborts) abort()
  }

  async #inTime(work: Promise<Result>, withinMs: number | undefined): Promise<Result | undefined> {
    if (withinMs === undefined || (await within(withinMs, work))) return work
    const { isAsking } = this
    this.#waiting.abort()
    // That closes the form, and then the pause is the answer.
    return isAsking && (await within(PAUSE_GRACE_MS, work)) ? work : undefined
  }

  async #stillGoing(): Promise<CallToolResult> {
    const { runId } = this.delivery
    if (!runId) {
      this.#giveUp(true)
      const text = 'The gateway could not get to the run in time, so nothing ran. Send the same request again.'
      return { content: textContent(text), isError: true }
    }
    const wait = `To wait for its result, call ${RESUME_RUN} with that runId. Do not send the program again.`
    const parts = [...this.remarks, `Run ${runId} is still going. ${wait}`]
    const writes = this.#writesOf(runId).then((text) => text && parts.push(text))
    await within(STORE_WAIT_MS, Promise.allSettled([this.delivery.lost(true), writes]))
    return { content: textContent(parts.join('\n\n')) }
  }

  /** A model that has moved on to another program may be about to repeat what a lost one did. */
  async #tellOfLostRuns(): Promise<void> {
    for (const { runId } of await this.delivery.takeUntold(MAX_TOLD_RUNS)) {
      const writes = await this.#writesOf(runId)
      if (writes) this.remarks.push(`You have not had the result of an earlier run. ${howToResume(runId)}\n${writes}`)
    }
  }

  async #writesOf(runId: string): Promise<string> {
    const { calls } = await this.#ctx.runs.show(runId)
    const writes = calls.flatMap(({ status, ...call }) =>
      call.wrote ? { ...call, wrote: true, status: status === 'running' ? ('in-doubt' as const) : status } : [],
    )
    return describeCalls(writes, WRITES_BYTES)
  }
}

/** For the model. It must never name a command that answers. */
export function howToResume(runId: string, when = 'To continue it'): string {
  return `${when}, call ${RESUME_RUN} with the runId ${runId}.`
}

/** Whether `work` settles in time, either way. */
function within(ms: number, work: Promise<unknown> | undefined): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms, false)
    void Promise.allSettled([work]).then(() => {
      clearTimeout(timer)
      resolve(true)
    })
  })
}
