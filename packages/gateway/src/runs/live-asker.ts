import type { ServerContext } from '@modelcontextprotocol/server'
import type { ApprovalOutcome, ApprovalRequest } from '@sluice/approval'
import { onAbort } from '@sluice/core/internal'
import type { Decision } from '@sluice/runs'
import { decisionOf, formOf, type Question } from './form.ts'

/** A run pauses only once its earlier calls have ended, and one of those may hang. */
const PAUSE_GRACE_MS = 1000

interface Options {
  askMs: number
  canPause: boolean
}

/** Asks the person at a 2025 client while their call stays open, so that the run needs no replay. */
export class LiveAsker {
  readonly #request: ServerContext['mcpReq']
  readonly #options: Options
  readonly #run = new AbortController()
  #isAboutToPause = false

  constructor(request: ServerContext['mcpReq'], options: Options) {
    this.#request = request
    this.#options = options
    const abort = (): void => this.#run.abort(request.signal.reason)
    onAbort(request.signal, () => (this.#isAboutToPause ? void setTimeout(abort, PAUSE_GRACE_MS).unref() : abort()))
  }

  /** For the run. A client that leaves while a question is open leaves the run paused, and not aborted. */
  get signal(): AbortSignal {
    return this.#run.signal
  }

  async approve(runId: string, request: ApprovalRequest): Promise<ApprovalOutcome> {
    const { canPause } = this.#options
    this.#isAboutToPause = canPause
    const decision = await this.ask(runId, { ...request, kind: 'approval' }, request.signal)
    // A run pauses when there is nobody to ask.
    if (!decision) return canPause ? 'unavailable' : 'cancelled'
    this.#isAboutToPause = false
    return decision === 'approve' ? 'allowed-once' : 'rejected'
  }

  async ask(runId: string, question: Question, unwanted = this.signal): Promise<Decision | undefined> {
    const params = formOf(runId, question)
    if (!params) return undefined
    const signal = AbortSignal.any([this.#request.signal, unwanted])
    // Not `elicitInput`, which over HTTP uses a stream that the client need not have opened.
    const reply = await this.#request
      .send({ method: 'elicitation/create', params }, { signal, timeout: this.#options.askMs })
      .catch(() => undefined)
    return signal.aborted ? undefined : decisionOf(question, reply)
  }
}
