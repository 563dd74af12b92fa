import type { JsonValue } from '@sluice/core'
import { onAbort, snapshotJson, stringifyJson, waterfall } from '@sluice/core/internal'
import { admit, notDispatched } from './admission.ts'
import type { Batch, CallRequest, SubCalls } from './batch.ts'
import { runBody } from './body.ts'
import type { ToolEntry } from './entry.ts'
import type { ToolExecution } from './events.ts'
import { type CallOutcome, failure, type ToolResult, thrown } from './result.ts'
import { review } from './review.ts'
import { type Job, Scheduler } from './scheduler.ts'
import { unknownTool } from './tool-set.ts'

const SUB_CALL_GRACE_MS = 250
const MAY_HAVE_HAPPENED = 'It may have taken effect: check before you repeat it.'

/** One call on its way through prepare, execute and commit. */
export class Call implements Job {
  readonly #batch: Batch
  readonly #request: CallRequest
  readonly #found: ToolEntry | string
  readonly #token = Symbol()
  #exec: ToolExecution | undefined
  #isSafe: boolean | undefined
  #admitted: { input: unknown; arguments: JsonValue } | undefined
  #stage: 'unsent' | 'sent' | 'returned' = 'unsent'
  #outcome: CallOutcome | undefined

  constructor(batch: Batch, request: CallRequest) {
    this.#batch = batch
    this.#request = request
    this.#found = batch.find(request.name)
  }

  isConcurrencySafe(): boolean {
    if (typeof this.#found === 'string') return true
    try {
      const { tool, schema } = this.#found
      this.#isSafe ??= schema.readOnly || tool.isConcurrencySafe?.(this.#request.arguments as never) === true
    } catch {
      this.#isSafe = false
    }
    return this.#isSafe
  }

  async prepare(): Promise<boolean> {
    this.#outcome = this.#request.known
    if (this.#outcome) return false
    try {
      this.#request.started()
      if (typeof this.#found === 'string') {
        this.#outcome = { result: failure('UNKNOWN_TOOL', this.#found), status: 'failed' }
        return false
      }
      const admission = await admit(this.#batch, this.#request, this.#found, this.#execution)
      if (admission.refusal) this.#outcome = admission.refusal
      else this.#admitted = admission
    } catch (error) {
      this.#outcome = { result: thrown(error), status: 'failed' }
    }
    return !this.#outcome
  }

  async execute(): Promise<void> {
    const { gate, toolSet, signal } = this.#batch
    const listeners = gate.events.listeners('tools/execute', toolSet.scope)
    try {
      if (!listeners.length) return void (this.#outcome = await this.#runBody(signal))
      const exec = this.#execution()
      let own: CallOutcome | undefined
      const result = await waterfall(listeners, [exec], async () => {
        own = await this.#runBody(exec.signal === signal ? signal : AbortSignal.any([signal, exec.signal]))
        return own.result
      })
      // A listener may also have changed the tool's own result in place.
      this.#outcome = own?.result.isError && result === own.result ? own : this.#substitute(result)
    } catch (error) {
      this.#outcome = this.#substitute(thrown(error))
    }
  }

  async commit(): Promise<void> {
    const entry = this.#found
    const ran = this.#outcome as CallOutcome
    if (typeof entry === 'string' || !this.#admitted) return
    // A transport reports an abort itself, with what its program had done by then.
    const isCut = (): boolean => this.#batch.signal.aborted && !entry.isTransport
    try {
      if (!isCut()) this.#outcome = await review(this.#batch, entry, ran, this.#execution)
    } catch (error) {
      this.#outcome = this.#substitute(thrown(error))
    }
    if (isCut()) this.#outcome = this.#aborted('was aborted')
  }

  abandon(): void {
    this.#outcome = this.#aborted(this.#stage === 'sent' ? 'ignored its abort and was abandoned' : 'was aborted')
  }

  finish(): Promise<void> | undefined {
    const outcome = this.#outcome as CallOutcome
    const { gate, toolSet } = this.#batch
    if (gate.events.listeners('tools/result', toolSet.scope).length) {
      gate.events.notify('tools/result', toolSet.scope, this.#execution(), outcome.result)
    }
    return this.#request.settled(this.#isWrite && this.#stage !== 'unsent' ? { ...outcome, wrote: true } : outcome)
  }

  drop(): void {
    this.#request.dropped()
  }

  get #rootCallId(): string {
    return this.#batch.parent?.rootCallId ?? this.#request.id
  }

  get #isWrite(): boolean {
    return typeof this.#found !== 'string' && this.#found.isWrite
  }

  /** Made only if a listener needs it. Listeners can swap its signal, and nothing else. */
  readonly #execution = (args = this.#admitted?.arguments ?? this.#request.arguments): ToolExecution => {
    if (this.#exec) return this.#exec
    const { agent, session, parent } = this.#batch
    const { id: callId, name } = this.#request
    let { signal } = this.#batch
    this.#exec = Object.freeze({
      callId,
      rootCallId: this.#rootCallId,
      name,
      arguments: args,
      schema: typeof this.#found === 'string' ? undefined : this.#found.schema,
      agent,
      session,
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

  async #runBody(signal: AbortSignal): Promise<CallOutcome> {
    const { gate, toolSet, agent, session } = this.#batch
    if (signal.aborted) return notDispatched(this.#request.name)
    this.#stage = 'sent'
    const outcome = await runBody(this.#found as ToolEntry, this.#admitted?.input, {
      callId: this.#request.id,
      rootCallId: this.#rootCallId,
      signal,
      agent,
      session,
      toolSet,
      events: gate.events,
      reportProgress: (update) => gate.events.notify('tools/progress', toolSet.scope, this.#execution(), update),
      openSubCalls: (limit) => this.#openSubCalls(limit, signal),
    })
    const { error } = outcome.result
    const code = error?.info.code
    const isCut = error && (signal.aborted ? code !== 'ABORTED_BEFORE_DISPATCH' : code === 'OUTCOME_UNKNOWN')
    if (!isCut) this.#stage = code === 'ABORTED_BEFORE_DISPATCH' ? 'unsent' : 'returned'
    if (!isCut || !this.#isWrite) return outcome
    return { result: failure('ABORTED', `${error.message} ${MAY_HAVE_HAPPENED}`, error.info), status: 'in-doubt' }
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
    if (this.#stage === 'unsent') return notDispatched(name)
    if (!this.#isWrite) return { result: failure('ABORTED', `${name} ${how}.`), status: 'failed' }
    return { result: failure('ABORTED', `${name} ${how}. ${MAY_HAVE_HAPPENED}`), status: 'in-doubt' }
  }

  #openSubCalls(limit: number, outerSignal: AbortSignal): SubCalls {
    const { catalog } = this.#batch.toolSet
    const controller = new AbortController()
    const batch: Batch = {
      ...this.#batch,
      signal: controller.signal,
      parent: { token: this.#token, rootCallId: this.#rootCallId },
      find: (name) => catalog.entries.get(name) ?? this.#batch.findUnlisted(name) ?? unknownTool(name, catalog),
    }
    const scheduler = new Scheduler({ limit, signal: batch.signal, graceMs: SUB_CALL_GRACE_MS })
    const unlink = onAbort(outerSignal, () => controller.abort(outerSignal.reason))
    let isClosed = false
    return {
      submit: (request) => (isClosed ? request.dropped() : scheduler.submit(new Call(batch, request))),
      close: () => {
        isClosed = true
        unlink()
        if (scheduler.isBusy) controller.abort(new DOMException('The program has ended.', 'AbortError'))
        return scheduler.drain()
      },
    }
  }
}
