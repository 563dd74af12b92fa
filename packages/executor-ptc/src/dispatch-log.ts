import type { ContentBlock, ScopeKey } from '@sluice/core'
import { messageOf, type ScopedEvents, waterfall } from '@sluice/core/internal'
import type { Dispatch, DispatchStart } from '@sluice/runs'
import type { Session } from '@sluice/session'
import type { ToolResult } from '@sluice/tools'
import type { Timing } from '@sluice/tools/internal'

/** Writes one run's calls to its session, in order, by way of any listener that redacts them. */
export class DispatchLog {
  readonly #session: Session
  readonly #events: ScopedEvents
  readonly #scope: ScopeKey | undefined
  /** The last entry that is still with a listener. */
  #unwritten: Promise<void> | undefined

  constructor(session: Session, events: ScopedEvents, scope: ScopeKey | undefined) {
    this.#session = session
    this.#events = events
    this.#scope = scope
  }

  start(call: DispatchStart): void {
    this.#session.append('tool/ptc-dispatch-start', call)
  }

  /** Returns a promise only if the entry could not be written at once. */
  end(
    call: DispatchStart,
    { isError, content, error, meta }: ToolResult,
    timing: Timing | undefined,
  ): Promise<void> | undefined {
    const { rootCallId, parentCallId, subCallId, name } = call
    const entry: Dispatch = { rootCallId, parentCallId, subCallId, name, arguments: call.arguments, isError, content }
    if (timing) {
      entry.startedAt = timing.startedAt
      entry.durationMs = timing.durationMs
    }
    if (error) entry.error = error.info
    if (meta !== undefined) entry.meta = meta

    const listeners = this.#events.listeners('tools/ptc-dispatch-log', this.#scope)
    if (!listeners.length && !this.#unwritten) return void this.#session.append('tool/ptc-dispatch', entry)

    const copy = (): ContentBlock[] => content.map((block) => ({ ...block }))
    const redacted = waterfall(listeners, [Object.freeze({ ...entry, content: copy() })], copy)
      .then((blocks) => [...blocks])
      .catch((failure: unknown) => {
        this.#events.warn(`A tools/ptc-dispatch-log listener failed, so ${name} is logged whole: ${messageOf(failure)}`)
        return content
      })
    const written: Promise<void> = Promise.all([redacted, this.#unwritten]).then(([blocks]) => {
      if (this.#unwritten === written) this.#unwritten = undefined
      this.#session.append('tool/ptc-dispatch', { ...entry, content: blocks })
    })
    return (this.#unwritten = written)
  }
}
