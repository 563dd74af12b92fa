import { randomUUID } from 'node:crypto'
import { availableParallelism } from 'node:os'
import { messageOf, onAbort, stringifyJson } from '@sluice/core'
import type { RunLimits } from './config.ts'
import { Deadlines } from './deadlines.ts'
import type { EngineExit } from './engine.ts'
import { failures } from './failures.ts'
import { LogBuffer } from './log-buffer.ts'
import type { PooledEngine } from './pool.ts'
import { encodeStepInput, type GuestCall, type GuestError, parseStepOutput, type StepOutput } from './protocol.ts'
import type { Binding, BindingFunction, RunError, RunOutcome, RunSpec } from './run-request.ts'

/** Further calls wait inside the guest, in its memory and not in the host's. */
const MAX_UNSETTLED_CALLS = 2048
const MAX_TIMER_MS = 2 ** 31 - 1
const PROCESSORS = availableParallelism()

/** The runs of this process whose guest is at work. */
const stepping = new Set<SupervisedRun>()

/** A program that is ready for its guest. */
export interface PreparedProgram {
  code: string
  /** Places an exception in the program as it was sent. */
  explain(error: GuestError): RunError
}

export interface RunEnd {
  outcome: RunOutcome
  /** False if the engine was inside a step, or broke the protocol. Then it must be killed. */
  isEngineSound: boolean
}

/** Steps one guest from its program to its end, within every limit. It trusts nothing that the guest sends. */
export class SupervisedRun {
  readonly #pooled: PooledEngine
  readonly #spec: RunSpec
  readonly #program: PreparedProgram
  readonly #limits: RunLimits
  readonly #logs: LogBuffer
  readonly #deadlines: Deadlines
  readonly #end = Promise.withResolvers<RunEnd>()
  /** The wall clock, less the monotonic one, so that a program's time never jumps. */
  readonly #epoch = Date.now() - performance.now()
  readonly #unsettled = new Set<number>()
  #settled: string[] = []
  #callCount = 0
  #transferred = 0
  #wakeAt: number | undefined
  #wakeTimer: NodeJS.Timeout | undefined
  #nextStep: NodeJS.Immediate | undefined
  #stopListening: (() => void) | undefined
  #isOver = false

  constructor(pooled: PooledEngine, spec: RunSpec, program: PreparedProgram, limits: RunLimits) {
    const wallMs = spec.timeoutMs ?? limits.timeoutMs
    this.#pooled = pooled
    this.#spec = spec
    this.#program = program
    this.#limits = limits
    this.#logs = new LogBuffer(limits.outputBytes)
    this.#deadlines = new Deadlines(wallMs, limits.cpuMs, (clock) =>
      this.#fail(clock === 'wall' ? failures.wallTime(wallMs) : failures.cpuTime(limits)),
    )
  }

  start(): Promise<RunEnd> {
    const { signal, bindings } = this.#spec
    const { outputBytes, valueBytes, maxCalls } = this.#limits
    const limits = {
      logChars: outputBytes,
      valueChars: valueBytes,
      calls: maxCalls,
      unsettledCalls: MAX_UNSETTLED_CALLS,
    }
    const seed = randomUUID().replaceAll('-', '')
    this.#pooled.listener = this
    this.#stopListening = onAbort(signal, () => this.#fail(failures.aborted(signal.reason)))
    this.#step(JSON.stringify({ code: this.#program.code, seed, bindings: bindings.map(describe), limits }))
    return this.#end.promise
  }

  log(text: string): void {
    this.#logs.add(text)
  }

  output(text: string): void {
    const output = this.#deadlines.isStepping ? parseStepOutput(text) : undefined
    if (!output) return this.#fail(failures.protocol(), false)
    this.#deadlines.stepEnded()
    stepping.delete(this)
    if (output.end) return this.#conclude(output.end)
    if (!this.#countTransfer(text)) return
    for (const call of output.calls) if (!this.#isOver) this.#dispatch(call)
    if (this.#isOver) return
    this.#setWake(output.wakeAt)
    if (this.#settled.length) this.#stepSoon()
    else if (!this.#unsettled.size && output.wakeAt === undefined) this.#fail(failures.stalled())
  }

  exit(exit: EngineExit): void {
    this.#fail(failures.engineExit(exit, this.#limits), false)
  }

  #now(): number {
    return this.#epoch + performance.now()
  }

  #step(start?: string): void {
    if (this.#isOver || this.#deadlines.isStepping) return
    const input = encodeStepInput(Math.round(this.#now() * 1000) / 1000, start, this.#settled)
    this.#settled = []
    this.#deadlines.stepStarted()
    stepping.add(this)
    this.#pooled.engine.step(input, stepping.size < PROCESSORS)
  }

  /** Waits for the end of this turn of the event loop, so that whatever settles in it shares one step. */
  #stepSoon(): void {
    this.#nextStep ??= setImmediate(() => {
      this.#nextStep = undefined
      this.#step()
    })
  }

  #setWake(wakeAt: number | undefined): void {
    if (wakeAt === this.#wakeAt) return
    clearTimeout(this.#wakeTimer)
    this.#wakeAt = wakeAt
    if (wakeAt === undefined) return
    const wake = (): void => {
      this.#wakeAt = undefined
      this.#stepSoon()
    }
    const delay = wakeAt - this.#now()
    if (delay <= 0) wake()
    else this.#wakeTimer = setTimeout(wake, Math.min(Math.ceil(delay), MAX_TIMER_MS))
  }

  #dispatch([id, index, name, args]: GuestCall): void {
    const functions = this.#spec.bindings[index]?.functions
    const isFair = functions && !this.#unsettled.has(id) && this.#unsettled.size < MAX_UNSETTLED_CALLS
    if (!isFair) return this.#fail(failures.protocol(), false)
    if (++this.#callCount > this.#limits.maxCalls) return this.#fail(failures.callCount(this.#limits))
    this.#unsettled.add(id)
    void this.#call(id, name, Object.hasOwn(functions, name) ? functions[name] : undefined, args)
  }

  async #call(id: number, name: string, call: BindingFunction | undefined = gone(name), args: unknown): Promise<void> {
    let settlement: string
    try {
      let json: string | undefined
      const holdDeadline = (): (() => void) => this.#deadlines.hold()
      const value = await call(args, { reuseJson: (text) => void (json = text), holdDeadline })
      json ??= stringifyJson(value)
      if (exceeds(json, this.#limits.valueBytes)) {
        throw new Error(`${name} ran, but its result cannot be used. ${failures.valueSize(this.#limits).message}`)
      }
      settlement = `[${id},true,${json}]`
    } catch (error) {
      settlement = `[${id},false,${JSON.stringify(messageOf(error))}]`
      // A binding that threw at once must not start a step while the last one's calls are being dispatched.
      await undefined
    }
    if (this.#isOver || !this.#countTransfer(settlement)) return
    this.#unsettled.delete(id)
    this.#settled.push(settlement)
    if (this.#unsettled.size) this.#stepSoon()
    else this.#step()
  }

  #countTransfer(text: string): boolean {
    this.#transferred += text.length
    if (this.#transferred > this.#limits.transferBytes) this.#fail(failures.transferSize(this.#limits))
    return !this.#isOver
  }

  #conclude({ value, error, droppedLogs }: NonNullable<StepOutput['end']>): void {
    const logs = this.#logs.close(droppedLogs)
    if (error) this.#finish({ logs, error: this.#explain(error) }, true)
    else this.#finish(value === undefined ? { logs } : { logs, value }, true)
  }

  #explain(error: GuestError): RunError {
    if (error.kind === 'stalled') return failures.stalled()
    if (error.kind === 'call-limit') return failures.callCount(this.#limits)
    if (error.kind === 'output-limit') return failures.valueSize(this.#limits)
    return this.#program.explain(error)
  }

  #fail(error: RunError, isEngineSound = !this.#deadlines.isStepping): void {
    this.#finish({ logs: this.#logs.close(), error }, isEngineSound)
  }

  #finish(outcome: RunOutcome, isEngineSound: boolean): void {
    if (this.#isOver) return
    this.#isOver = true
    stepping.delete(this)
    this.#pooled.listener = undefined
    this.#stopListening?.()
    this.#deadlines.cancel()
    clearTimeout(this.#wakeTimer)
    clearImmediate(this.#nextStep)
    this.#end.resolve({ outcome, isEngineSound })
  }
}

function describe({ global, errorClass, functions }: Binding): object {
  const names = Object.keys(functions)
  const all = Object.getOwnPropertyNames(functions)
  const isUnlisted = (name: string): boolean => !Object.prototype.propertyIsEnumerable.call(functions, name)
  return { global, errorClass, names, unlisted: all.length > names.length ? all.filter(isUnlisted) : [] }
}

/** A `repl` guest can still hold a function from an earlier run. */
function gone(name: string): BindingFunction {
  return () => Promise.reject(new Error(`${name} is no longer available.`))
}

/** Counts bytes only when the length leaves it open: a UTF-16 unit takes one to three. */
export function exceeds(text: string, maxBytes: number): boolean {
  return text.length * 3 > maxBytes && Buffer.byteLength(text) > maxBytes
}
