import type { Elicitation, ElicitationReply } from '@sluice/approval'
import { elicit } from '@sluice/approval/internal'
import { onAbort, snapshotJson, stringifyJson, waterfall } from '@sluice/core/internal'
import type { Events } from 'cordis'
import { admit } from './admission.ts'
import type { Batch, CallRequest, SubCalls } from './batch.ts'
import { checkOutput, runBody, withValue } from './body.ts'
import { type Applicant, type Cleared, notDispatched } from './checks.ts'
import { stampOfTool, type ToolEntry } from './entry.ts'
import type { Timing, ToolExecution } from './events.ts'
import { review } from './listeners.ts'
import { announce, type CallEvent, originOf } from './origin.ts'
import { isProgram } from './program.ts'
import { type CallOutcome, errorResult, failure, hidesResult, type ToolResult, thrown, wasAllowed } from './result.ts'
import type { RunState } from './run-state.ts'
import { type Job, Scheduler } from './scheduler.ts'
import { unknownTool } from './tool-set.ts'

const SUB_CALL_GRACE_MS = 250
const MAY_HAVE_HAPPENED = 'It may have taken effect: check before you repeat it.'

/** One call on its way through prepare, execute and commit. */
export class Call implements Job {
  readonly #batch: Batch
  readonly #request: CallRequest
  readonly #found: ToolEntry | string
  readonly #scheduler: Scheduler<Call>
  readonly #isWrite: boolean
  #ownToken: symbol | undefined
  #exec: ToolExecution | undefined
  #isSafe: boolean | undefined
  #admitted: Cleared | undefined
  #stage: 'unsent' | 'sent' | 'returned' = 'unsent'
  #outcome: CallOutcome | undefined
  /** Its duration is on the monotonic clock, from `#began`. */
  #timing: Timing | undefined
  #began = 0

  constructor(batch: Batch, request: CallRequest, scheduler: Scheduler<Call>) {
    this.#batch = batch
    this.#request = request
    this.#scheduler = scheduler
    const found = (this.#found = batch.find(request.name))
    this.#isWrite =
      typeof found !== 'string' &&
      (request.journal?.isWrite || (found.isWrite && !batch.run.marks?.(request.name, stampOfTool(found))))
  }

  isConcurrencySafe(): boolean {
    if (typeof this.#found === 'string') return true
    try {
      const { tool, schema, isTransport } = this.#found
      // A saved program that a model calls directly makes its writes within this call.
      const runsProgram = isTransport || (isProgram(tool) && !this.#batch.parent)
      this.#isSafe ??=
        (runsProgram ? schema.readOnly : !this.#isWrite) ||
        tool.isConcurrencySafe?.(this.#request.arguments as never) === true
    } catch {
      this.#isSafe = false
    }
    return this.#isSafe
  }

  async prepare(): Promise<boolean> {
    const known = (this.#outcome = this.#request.journal?.known)
    if (known && wasAllowed(known.status, known.result.error?.info.code))
      this.#batch.run.history.add(this.#request.name)
    if (known) return false
    try {
      this.#request.started()
      if (typeof this.#found === 'string') {
        this.#outcome = { result: failure('UNKNOWN_TOOL', this.#found), status: 'failed' }
      } else {
        const admission = await admit(this.#applicant(this.#found))
        if (admission.refusal) this.#outcome = admission.refusal
        else this.#admitted = admission
        if (this.#admitted && this.#isWrite) this.#batch.run.writeStarted()
      }
    } catch (error) {
      this.#outcome = { result: thrown(error), status: 'failed' }
    }
    // A call that waits for a person is announced by the attempt that has the answer.
    if (this.#batch.parent && originOf(this.#batch.agent) && !this.#batch.signal.aborted) this.#announce()
    return !this.#outcome
  }

  execute(): Promise<void> {
    const { gate, toolSet, signal } = this.#batch
    const listeners = gate.events.listeners('tools/execute', toolSet.scope)
    const running = listeners.length ? this.#runWithin(listeners) : this.#runBody(signal)
    return running.then(
      (outcome) => void (this.#outcome = outcome),
      (error: unknown) => void (this.#outcome = this.#substitute(thrown(error))),
    )
  }

  commit(): Promise<void> | undefined {
    const entry = this.#found
    if (typeof entry === 'string' || !this.#admitted) return undefined
    const { gate, toolSet, signal } = this.#batch
    const isFinal =
      !entry.checkOutput && !signal.aborted && !gate.events.listeners('tools/post-execute', toolSet.scope).length
    return isFinal ? undefined : this.#review(entry, this.#outcome as CallOutcome)
  }

  abandon(): void {
    if (this.#stage === 'sent') this.#stopClock()
    this.#outcome = this.#aborted(this.#stage === 'sent' ? 'ignored its abort and was abandoned' : 'was aborted')
  }

  finish(): Promise<void> | undefined {
    const outcome = this.#outcome as CallOutcome
    const { gate, toolSet, run } = this.#batch
    if (gate.events.listeners('tools/result', toolSet.scope).length) {
      gate.events.notify('tools/result', toolSet.scope, this.#execution(), outcome.result)
    }
    const isUnknown = outcome.status === 'in-doubt' || (this.#isWrite && hidesResult(outcome.result.error?.info.code))
    if (isUnknown) run.addDoubt(this.#request.id, this.#request, (this.#found as ToolEntry).tool?.idempotent === true)
    else if (this.#isWrite && outcome.status === 'ok') run.writeSucceeded(this.#request)
    const logged = this.#request.settled(
      this.#isWrite && this.#stage !== 'unsent' ? { ...outcome, wrote: true } : outcome,
      this.#timing,
    )
    if (this.#admitted && this.#isWrite) run.writeEnded()
    // Now, so that the denial is logged and the program cannot catch it.
    if (run.answers.stop) run.onStop?.(run.answers.stop)
    return logged
  }

  drop(): void {
    this.#request.dropped()
  }

  get #token(): symbol {
    return (this.#ownToken ??= Symbol())
  }

  get #rootCallId(): string {
    return this.#batch.parent?.rootCallId ?? this.#request.id
  }

  readonly #startClock = (): void => {
    this.#timing = { startedAt: Date.now(), durationMs: 0 }
    this.#began = performance.now()
  }

  #stopClock(): void {
    if (this.#timing) this.#timing.durationMs = Math.round((performance.now() - this.#began) * 100) / 100
  }

  #announce(): void {
    const { id: callId, name, arguments: args } = this.#request
    const status = (this.#outcome?.status ?? 'running') as CallEvent['status']
    announce(this.#batch.agent, { type: 'call', callId, name, arguments: args, status })
  }

  #applicant(entry: ToolEntry): Applicant {
    return {
      batch: this.#batch,
      request: this.#request,
      entry,
      isWrite: this.#isWrite,
      execution: this.#execution,
      queue: () => this.#queue(),
    }
  }

  *#queue(): Generator<Applicant> {
    for (const call of this.#scheduler.waiting) {
      if (typeof call.#found !== 'string' && !call.#request.journal?.known) yield call.#applicant(call.#found)
    }
  }

  /** Made only if a listener needs it. Listeners can swap its signal, and nothing else. */
  readonly #execution = (args = this.#admitted?.arguments ?? this.#request.arguments): ToolExecution => {
    if (this.#exec) return this.#exec
    const { agent, parent, run } = this.#batch
    const { id: callId, name } = this.#request
    let { signal } = this.#batch
    this.#exec = Object.freeze({
      callId,
      rootCallId: this.#rootCallId,
      name,
      arguments: args,
      schema: typeof this.#found === 'string' ? undefined : this.#found.schema,
      agent,
      session: agent?.session,
      user: run.user,
      token: this.#token,
      parent: parent?.token,
      get signal(): AbortSignal {
        return signal
      },
      set signal(replacement: AbortSignal) {
        signal = replacement
      },
    })
    return this.#exec
  }

  async #runWithin(listeners: readonly Events['tools/execute'][]): Promise<CallOutcome> {
    const { signal } = this.#batch
    const exec = this.#execution()
    let own: CallOutcome | undefined
    const result = await waterfall(listeners, [exec], async () => {
      own = await this.#runBody(exec.signal === signal ? signal : AbortSignal.any([signal, exec.signal]))
      return own.result
    })
    // A listener may also have changed the tool's own result in place.
    return own?.result.isError && result === own.result ? own : this.#substitute(result)
  }

  async #review(entry: ToolEntry, ran: CallOutcome): Promise<void> {
    // A transport reports an abort itself, with what its program had done by then.
    const isCut = (): boolean => this.#batch.signal.aborted && !entry.isTransport
    const { gate, toolSet } = this.#batch
    try {
      const checked = entry.checkOutput && !isCut() ? await checkOutput(entry, ran) : ran
      const listeners = gate.events.listeners('tools/post-execute', toolSet.scope)
      const isReviewed = listeners.length > 0 && !isCut()
      this.#outcome = isReviewed
        ? await review(listeners, this.#execution(), checked, this.#withValue.bind(this))
        : checked
    } catch (error) {
      this.#outcome = this.#substitute(thrown(error))
    }
    if (isCut()) this.#outcome = this.#aborted('was aborted')
  }

  async #runBody(signal: AbortSignal): Promise<CallOutcome> {
    const { gate, toolSet, run, agent } = this.#batch
    if (signal.aborted) return notDispatched(this.#request.name, signal)
    this.#stage = 'sent'
    this.#startClock()
    const outcome = await runBody(this.#found as ToolEntry, this.#admitted?.input, {
      callId: this.#request.id,
      rootCallId: this.#rootCallId,
      signal,
      agent,
      session: agent?.session,
      user: run.user,
      appContext: originOf(agent)?.call?.context,
      toolSet,
      run,
      idempotencyKey: run.idempotencyKeyOf(this.#request.id, this.#isWrite ? this.#request : undefined),
      approvedFor: this.#admitted?.declared,
      events: gate.events,
      reportProgress: (update) =>
        this.#scheduler.asCaller(() => {
          announce(agent, { ...update, type: 'progress', callId: this.#request.id, name: this.#request.name })
          gate.events.notify('tools/progress', toolSet.scope, this.#execution(), update)
        }),
      elicit: (question, withdrawn) =>
        this.#elicit(question, withdrawn ? AbortSignal.any([signal, withdrawn]) : signal),
      restartClock: this.#startClock,
      openSubCalls: (limit, inner) => this.#openSubCalls(limit, inner, signal),
    })
    this.#stopClock()
    const { error } = outcome.result
    const code = error?.info.code
    const isCut = error && (signal.aborted ? code !== 'ABORTED_BEFORE_DISPATCH' : code === 'OUTCOME_UNKNOWN')
    if (!isCut) this.#stage = code === 'ABORTED_BEFORE_DISPATCH' ? 'unsent' : 'returned'
    if (!isCut || !this.#isWrite) return outcome
    // On a line of its own if the message ends in someone else's text, such as a server's stderr.
    const message = `${error.message}${error.message.includes('\n') ? '\n' : ' '}${MAY_HAVE_HAPPENED}`
    return { result: errorResult(message, error.info, error), status: 'in-doubt' }
  }

  #elicit(question: Elicitation, signal: AbortSignal): Promise<ElicitationReply | undefined> {
    const { gate, agent } = this.#batch
    const { id: callId, name } = this.#request
    const stopWaiting = this.#request.waiting?.()
    agent?.session?.append('tool/elicitation', { callId, isOpen: true })
    return this.#scheduler
      .asCaller(() => elicit(gate.events, { ...question, name, agent, signal }))
      .finally(() => {
        agent?.session?.append('tool/elicitation', { callId, isOpen: false })
        stopWaiting?.()
      })
  }

  #withValue(outcome: CallOutcome, value: unknown): CallOutcome {
    const entry = this.#found as ToolEntry
    // In a program, the value of a saved program's call is its arguments. Its result never leaves the guest.
    if (this.#batch.parent && isProgram(entry.tool)) return outcome
    return withValue(entry, this.#admitted?.input, outcome, value)
  }

  /** The outcome for a result that a listener made, or caused by throwing. */
  #substitute(given: ToolResult): CallOutcome {
    const isOwnMeta = given.meta === undefined || (this.#found as ToolEntry).isTransport
    const result = isOwnMeta ? given : { ...given, meta: snapshotJson(given.meta) }
    if (!result.isError) return { result, status: 'ok', json: stringifyJson(result.value) }
    return { result, status: this.#stage === 'sent' && this.#isWrite ? 'in-doubt' : 'failed' }
  }

  #aborted(how: string): CallOutcome {
    const { name } = this.#request
    if (this.#stage === 'unsent') return notDispatched(name, this.#batch.signal)
    if (!this.#isWrite) return { result: failure('ABORTED', `${name} ${how}.`), status: 'failed' }
    return { result: failure('ABORTED', `${name} ${how}. ${MAY_HAVE_HAPPENED}`), status: 'in-doubt' }
  }

  #openSubCalls(limit: number, run: RunState, outerSignal: AbortSignal): SubCalls {
    const { catalog } = this.#batch.toolSet
    const controller = new AbortController()
    const batch: Batch = {
      ...this.#batch,
      run,
      signal: controller.signal,
      parent: { token: this.#token, rootCallId: this.#rootCallId },
      find: (name) => catalog.entries.get(name) ?? this.#batch.findUnlisted(name) ?? unknownTool(name, catalog),
    }
    const scheduler = new Scheduler<Call>({ limit, signal: batch.signal, graceMs: SUB_CALL_GRACE_MS })
    const unlink = onAbort(outerSignal, () => controller.abort(outerSignal.reason))
    let isClosed = false
    return {
      submit: (request) => (isClosed ? request.dropped() : scheduler.submit(new Call(batch, request, scheduler))),
      close: () => {
        isClosed = true
        unlink()
        if (scheduler.isBusy) controller.abort(new DOMException('The program has ended.', 'AbortError'))
        return scheduler.drain()
      },
    }
  }
}
