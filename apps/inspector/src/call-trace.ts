import type { ContentBlock, JsonValue } from '@sluice/core'
import { stringifyJson, truncateBytes } from '@sluice/core/internal'
import type { Dispatch } from '@sluice/runs'
import { imagesIn, showContent, showResult, showValue, textBytes } from './content.ts'
import type { CallDetails, CallRow, Span } from './views.ts'

const ERROR_BYTES = 1000

/** One call of a program, over every attempt at its run. */
export class CallTrace {
  readonly number: number
  name = ''
  status: CallRow['status'] = 'running'
  /** How many times it may have reached its tool. Only the writes of durable runs are counted. */
  sendings = 0
  /** Whether the journal has it as a write. */
  isWrite = false
  #arguments: JsonValue = null
  #content: ContentBlock[] | undefined
  /** As the times of its events tell it. Results are logged in call order, so these may end late. */
  #spans: Span[] = []
  /** When its tool really ran. The first release did not record that. */
  readonly #measured: Span[] = []

  constructor(number: number) {
    this.number = number
  }

  get bytes(): number {
    return this.#content && this.status !== 'planned' ? textBytes(this.#content) : 0
  }

  get argumentsJson(): string {
    return stringifyJson(this.#arguments)
  }

  get isMeasured(): boolean {
    return this.#measured.length > 0
  }

  /** As the log has it, after any redaction. */
  get error(): string | undefined {
    const hasFailed = this.status === 'failed' || this.status === 'in-doubt'
    return hasFailed && this.#content ? truncateBytes(showContent(this.#content), ERROR_BYTES) : undefined
  }

  /** `text` may be typed as the page shows it, or as JSON escapes it. */
  has(text: string): boolean {
    const all = `${this.name} ${this.status} ${this.argumentsJson}`.toLowerCase()
    const wanted = text.toLowerCase()
    return all.includes(wanted) || all.includes(stringifyJson(wanted).slice(1, -1))
  }

  start(name: string, args: JsonValue, time: number): void {
    this.name = name
    this.#arguments = args
    this.#content = undefined
    this.work(time)
  }

  send(): void {
    this.isWrite = true
    this.sendings++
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
  end({ isError, content, startedAt, durationMs = 0 }: Dispatch, time: number): void {
    if (startedAt !== undefined) this.#measured.push({ kind: 'work', from: startedAt, to: startedAt + durationMs })
    if (this.status === 'running') this.status = this.sendings ? 'in-doubt' : isError ? 'failed' : 'ok'
    this.#content = content
    this.stop(time)
  }

  /** Ends whatever it was doing. */
  stop(time: number): void {
    if (this.status === 'running' || this.status === 'waiting') this.status = this.sendings ? 'in-doubt' : 'stopped'
    this.#close(time)
  }

  /** In a program whose calls are measured, one that ended without a measure never reached its tool. */
  spans(isProgramMeasured: boolean): Span[] {
    const wasCutOff = !this.isMeasured && !this.#content
    if (!isProgramMeasured || wasCutOff) return this.#spans
    const rest = this.#spans.filter(({ kind, to }) => kind === 'wait' || to === undefined)
    return [...this.#measured, ...rest].sort((a, b) => a.from - b.from)
  }

  toDetails(): CallDetails {
    const { number, bytes } = this
    const result = this.#content && showResult(this.#content)
    return { number, arguments: showValue(this.#arguments), result, images: imagesIn(this.#content ?? []), bytes }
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
