import { type JsonValue, textContent } from '@sluice/core'
import { isJsonObject } from '@sluice/core/internal'
import type { SessionEvent, SessionEvents, StoredSession } from '@sluice/session'
import { CallTrace } from './call-trace.ts'
import { imagesIn, parseOrKeep, showContent, showValue, textBytes } from './content.ts'
import { previewsOf } from './previews.ts'
import { toRow } from './rows.ts'
import type { CallDetails, CallRow, Outcome, Program, ProgramEnd, SessionRow, TranscriptEntry } from './views.ts'

type ProgramTrace = Omit<Program, 'calls' | 'toolBytes'> & { calls: Map<number, CallTrace> }
type DirectCall = Extract<TranscriptEntry, { kind: 'call' }>
type RunCodeMeta = { calls?: Pick<CallRow, 'status'>[]; failure?: Pick<ProgramEnd, 'error' | 'logs'> }

/** What happened in a session and when, folded from its events. A run has one program, and a conversation any number. */
export class Trace {
  readonly row: SessionRow
  readonly version: number
  readonly transcript: TranscriptEntry[] = []
  readonly #programs: ProgramTrace[] = []
  /** By call id. A model may use one id twice, and then the later call has it. */
  readonly #programsById = new Map<string, ProgramTrace>()
  readonly #directCalls = new Map<string, DirectCall>()
  /** The calls after this one are void once the run is resumed, unless they were sent. */
  #rewoundTo = Infinity
  /** The numbers of the calls that each stored question is about. A plan's are those that have used up its entries. */
  readonly #askedAbout = new Map<string, number[]>()
  readonly #planned: number[] = []
  /** The questions that are before a person while their program is still running. */
  readonly #openQuestions = new Set<string>()
  readonly #writes: ReadonlyMap<string, boolean>

  /** `writes` says of each tool whether it writes, for the calls whose record does not. */
  constructor({ summary, events }: StoredSession, writes: ReadonlyMap<string, boolean>) {
    this.row = toRow(summary)
    this.version = events.length
    this.#writes = writes
    let lastTime = summary.createdAt
    for (const event of events) {
      this.#countTime(event, lastTime)
      if (this.row.isChat) this.#applyToChat(event)
      else this.#applyToRun(event, lastTime)
      this.#applyToCall(event)
      lastTime = event.time
    }
    if (this.row.status !== 'running') this.#interrupt(lastTime)
  }

  programs(): Program[] {
    return this.#programs.map(({ calls: byNumber, ...program }) => {
      const calls = [...byNumber.values()].sort((a, b) => a.number - b.number)
      const previews = previewsOf(calls)
      const isMeasured = calls.some((call) => call.isMeasured)
      return {
        ...program,
        calls: calls.map((call, index) => {
          const { number, name, status } = call
          const preview = previews[index] as string
          return { number, name, status, kind: this.#kindOf(call), preview, spans: call.spans(isMeasured) }
        }),
        toolBytes: calls.reduce((sum, call) => sum + call.bytes, 0),
      }
    })
  }

  /** The numbers of the calls that have this text in their name, their status or anywhere in their arguments. */
  search(program: number, text: string): number[] {
    const calls = [...(this.#programs[program]?.calls.values() ?? [])]
    return calls.filter((call) => call.has(text)).map(({ number }) => number)
  }

  /** What became of the calls that these questions were about. */
  outcomes(questionIds: Iterable<string>): Outcome[] {
    const numbers = new Set([...questionIds].flatMap((id) => this.#askedAbout.get(id) ?? []))
    const calls = [...numbers].flatMap((number) => this.#programs[0]?.calls.get(number) ?? [])
    return [...Map.groupBy(calls, ({ name, status }) => `${status} ${name}`).values()].map((alike) => {
      const { name, status, number, error } = alike[0] as CallTrace
      return { name, status, count: alike.length, number, error }
    })
  }

  /** Why a run failed, if it did. */
  get failure(): string | undefined {
    return this.row.status === 'failed' ? this.#programs[0]?.end?.error?.message : undefined
  }

  call(program: number, number: number): CallDetails | undefined {
    return this.#programs[program]?.calls.get(number)?.toDetails()
  }

  #kindOf(call: CallTrace): CallRow['kind'] {
    // A durable run records its intent before each write, so what it ran without one was a read.
    const isWrite = call.isWrite || (!this.row.isChat && call.status === 'ok' ? false : this.#writes.get(call.name))
    return isWrite === undefined ? undefined : isWrite ? 'write' : 'read'
  }

  /** The time before an attempt begins is spent waiting for a server, a person or a host. */
  #countTime({ type, data, time }: SessionEvent, lastTime: number): void {
    const program = this.#programs.at(-1)
    const isBeginning = type === 'run/started' || type === 'run/resumed'
    if (program?.status === 'running' && !isBeginning && !this.#openQuestions.size) program.workedMs += time - lastTime
    if (isBeginning || type === 'tool/result') this.#openQuestions.clear()
    if (type === 'approval/asked') this.#openQuestions.add(data.id)
    if (type === 'approval/decided') this.#openQuestions.delete(data.id)
    if (type === 'tool/elicitation') this.#openQuestions[data.isOpen ? 'add' : 'delete'](data.callId)
  }

  #applyToCall({ type, data, time }: SessionEvent): void {
    switch (type) {
      case 'tool/ptc-dispatch-start': {
        const { calls, number } = this.#locate(data.subCallId)
        if (!calls?.has(number)) calls?.set(number, new CallTrace(number))
        return calls?.get(number)?.start(data.name, data.arguments, time)
      }
      case 'approval/asked':
        return this.#subCall(data.callId)?.wait(time)
      case 'approval/decided':
        return this.#subCall(data.callId)?.work(time)
      case 'tool/ptc-dispatch':
        return data.error?.code === 'ABORTED_BEFORE_DISPATCH' || data.error?.code === 'PAUSED'
          ? this.#subCall(data.subCallId)?.stop(time)
          : this.#subCall(data.subCallId)?.end(data, time)
    }
  }

  #applyToRun({ type, data, time }: SessionEvent, lastTime: number): void {
    if (type === 'run/requested') return this.#addProgram(this.row.id, data.arguments)
    const [program] = this.#programs
    if (!program) return
    const call = 'call' in data ? program.calls.get(data.call) : undefined
    if (type === 'run/intent') call?.send()
    if (type === 'run/intent' && data.planIndex !== undefined) this.#planned.push(data.call)
    if (type === 'run/unsent' && call) call.sendings--
    if (type === 'run/outcome' && call) call.status = data.status
    if (type === 'run/rewound') this.#rewoundTo = data.calls
    if (type === 'run/asked') {
      this.#interrupt(lastTime)
      for (const question of data.questions) {
        this.#askedAbout.set(question.id, question.kind === 'plan' ? this.#planned : [question.call])
        if (question.kind !== 'plan') program.calls.get(question.call)?.wait(time)
      }
    }
    if (type === 'run/resumed') {
      this.#interrupt(lastTime)
      for (const each of program.calls.values()) {
        if (each.number > this.#rewoundTo && !each.sendings) program.calls.delete(each.number)
        else each.stop(time)
      }
      this.#rewoundTo = Infinity
      Object.assign(program, { status: 'running', end: undefined })
    }
    if (type === 'run/ended') {
      const { status, logs, value, error } = data.result
      const shown = value === undefined ? undefined : showValue(value)
      const modelBytes = textBytes(textContent(data.text))
      Object.assign(program, { status, end: { logs, value: shown, error, modelText: data.text, modelBytes } })
    }
  }

  #applyToChat({ type, data, time }: SessionEvent): void {
    if (type === 'user/message' || type === 'assistant/message') {
      const author = type === 'user/message' ? (data.source ?? 'user') : 'agent'
      const content = data.content.filter((block) => block.type === 'text' || block.type === 'image')
      const text = showContent(content)
      if (text) this.transcript.push({ kind: 'message', author, text, images: imagesIn(content) })
    } else if (type === 'tool/call' && data.name === 'run_code') {
      this.#directCalls.delete(data.callId)
      this.transcript.push({ kind: 'program', index: this.#programs.length })
      this.#addProgram(data.callId, data.arguments)
    } else if (type === 'tool/call' && this.#directCalls.get(data.callId)?.status !== 'running') {
      // A call that paused its turn is logged again when the turn goes on.
      const args = showValue(parseOrKeep(data.arguments))
      const call: DirectCall = { kind: 'call', name: data.name, arguments: args, status: 'running' }
      this.#directCalls.set(data.callId, call)
      this.transcript.push(call)
    } else if (type === 'tool/result') {
      this.#conclude(data, time)
    }
  }

  #conclude({ callId, isError, content, meta }: SessionEvents['tool/result'], time: number): void {
    const [status, modelText] = [isError ? 'failed' : 'ok', showContent(content)]
    const direct = this.#directCalls.get(callId)
    if (direct) return void Object.assign(direct, { status, result: modelText, images: imagesIn(content) })
    const program = this.#programsById.get(callId)
    if (!program) return
    const { calls, failure } = (meta ?? {}) as RunCodeMeta
    Object.assign(program, { status, end: { logs: [], ...failure, modelText, modelBytes: textBytes(content) } })
    for (const call of program.calls.values()) {
      call.stop(time)
      if (call.status !== 'stopped') call.status = calls?.[call.number - 1]?.status ?? call.status
    }
  }

  /** Nothing works on without a host. Only a durable run can wait without one. */
  #interrupt(time: number): void {
    const isPaused = this.row.isChat && this.row.status === 'paused'
    for (const program of this.#programs) {
      if (program.status === 'running') program.status = isPaused ? 'paused' : 'interrupted'
      for (const call of program.calls.values()) {
        if (call.status === 'running' || this.row.isChat) call.stop(time)
      }
    }
    for (const call of this.#directCalls.values())
      if (call.status === 'running') call.status = isPaused ? 'waiting' : 'stopped'
  }

  #addProgram(callId: string, argumentsJson: string): void {
    const args = parseOrKeep(argumentsJson)
    const field = (value: JsonValue | undefined): string => (typeof value === 'string' ? value : '')
    const { code, description } = isJsonObject(args) ? args : { code: argumentsJson, description: '' }
    const program = { code: field(code), description: field(description), status: 'running', workedMs: 0 }
    const trace = { ...program, calls: new Map() }
    this.#programs.push(trace)
    this.#programsById.set(callId, trace)
  }

  #locate(subCallId: string): { calls: ProgramTrace['calls'] | undefined; number: number } {
    const [, parent = '', number] = /^(.*):ptc:(\d+)$/s.exec(subCallId) ?? []
    return { calls: this.#programsById.get(parent)?.calls, number: Number(number) }
  }

  #subCall(subCallId: string): CallTrace | undefined {
    const { calls, number } = this.#locate(subCallId)
    return calls?.get(number)
  }
}
