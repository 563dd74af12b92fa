import type { ContentBlock, JsonValue } from '@sluice/core'
import { stringifyJson, truncateBytes } from '@sluice/core/internal'
import { showJson, showResult, textBytes } from './content.ts'
import type { CallDetails, CallRow, Span } from './views.ts'

const PREVIEW_BYTES = 100

/** One call of a program, over every attempt at its run. */
export class CallTrace {
  readonly number: number
  name = ''
  status: CallRow['status'] = 'running'
  /** How many times it may have reached its tool. Only the writes of durable runs are counted. */
  sendings = 0
  #arguments: JsonValue = null
  #content: ContentBlock[] | undefined
  #spans: Span[] = []

  constructor(number: number) {
    this.number = number
  }

  get bytes(): number {
    return this.#content && this.status !== 'planned' ? textBytes(this.#content) : 0
  }

  start(name: string, args: JsonValue, time: number): void {
    this.name = name
    this.#arguments = args
    this.#content = undefined
    this.work(time)
  }

  work(time: number): void {
    this.status = 'running'
    this.#begin('work', time)
  }

  wait(time: number): void {
    if (!this.sendings) {
      this.status = 'waiting'
      // It has only been at the gate, and must not look as if it had run.
      this.#spans = this.#spans.filter(({ kind }) => kind === 'wait')
    }
    this.#begin('wait', time)
  }

  /** The journal, where there is one, has already said how a write ended. If it has not, nobody knows. */
  end(isError: boolean, content: ContentBlock[], time: number): void {
    if (this.status === 'running') this.status = this.sendings ? 'in-doubt' : isError ? 'failed' : 'ok'
    this.#content = content
    this.stop(time)
  }

  /** Ends whatever it was doing. */
  stop(time: number): void {
    if (this.status === 'running' || this.status === 'waiting') this.status = this.sendings ? 'in-doubt' : 'stopped'
    this.#close(time)
  }

  toRow(): CallRow {
    const { number, name, status } = this
    const preview = truncateBytes(stringifyJson(this.#arguments), PREVIEW_BYTES)
    return { number, name, status, preview, spans: this.#spans }
  }

  toDetails(): CallDetails {
    const result = this.#content && showResult(this.#content)
    return { number: this.number, arguments: showJson(this.#arguments), result, bytes: this.bytes }
  }

  #begin(kind: Span['kind'], time: number): void {
    const last = this.#spans.at(-1)
    if (last?.kind === kind && last.to === undefined) return
    this.#close(time)
    this.#spans.push({ kind, from: time })
  }

  #close(time: number): void {
    const last = this.#spans.at(-1)
    if (last) last.to ??= time
  }
}
