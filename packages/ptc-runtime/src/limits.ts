import { messageOf, truncateBytes } from '@sluice/core/internal'
import type { RunLimits } from './config.ts'
import type { EngineExit } from './engine.ts'
import type { RunError } from './run-request.ts'

/** Every way in which the host ends a run. Each names its setting, and what to do instead. */
export const failures = {
  wallTime: (ms: number): RunError => ({
    kind: 'timeout',
    message: `The program timed out after ${ms} ms (limits.timeoutMs). If it should not take so long, look for a loop that never ends.`,
  }),
  cpuTime: ({ cpuMs }: RunLimits): RunError => ({
    kind: 'timeout',
    message: `The program used up its ${cpuMs} ms of CPU time (limits.cpuMs). Look for a loop that never ends, or do less in one run.`,
  }),
  aborted: (reason: unknown): RunError => ({ kind: 'abort', message: `The run was aborted: ${messageOf(reason)}` }),
  stalled: (): RunError => ({
    kind: 'stalled',
    message: 'The program awaits a promise that can never settle: no tool call or timer is pending.',
  }),
  sourceSize: ({ sourceBytes }: RunLimits): RunError => ({
    kind: 'source-limit',
    message: `The program is longer than ${sourceBytes} bytes (limits.sourceBytes). Get data from tools, and do not write it into the program.`,
  }),
  valueSize: ({ valueBytes }: RunLimits): RunError => ({
    kind: 'output-limit',
    message: `A value is larger than ${valueBytes} bytes (limits.valueBytes). Work with smaller pieces.`,
  }),
  transferSize: ({ transferBytes }: RunLimits): RunError => ({
    kind: 'output-limit',
    message: `Arguments and results add up to more than ${transferBytes} bytes (limits.transferBytes). Ask tools for less, or split the work over several runs.`,
  }),
  callCount: ({ maxCalls }: RunLimits): RunError => ({
    kind: 'call-limit',
    message: `The program made more than ${maxCalls} calls (limits.maxCalls). Look for a loop that never ends, or split the work over several runs.`,
  }),
  diverged: (): RunError => ({ kind: 'diverged', message: 'The program did not do what its record says.' }),
  protocol: (): RunError => ({
    kind: 'worker-exit',
    message: 'The engine sent a message that breaks the step protocol, and was stopped.',
  }),
  engineExit: ({ kind, detail }: EngineExit, limits: RunLimits): RunError => {
    if (kind === 'cpu-limit') return failures.cpuTime(limits)
    if (kind === 'output-limit') return failures.valueSize(limits)
    if (kind === 'worker-exit') return { kind, message: `The engine stopped during the run: ${detail}` }
    return {
      kind,
      message: `The program ran out of memory: it may use ${limits.memoryMb} MB (limits.memoryMb). Keep less data at once.`,
    }
  },
}

/** A run's two clocks: wall time, less the time spent waiting for a person, and the time spent inside steps. */
export class Deadlines {
  readonly #wall: Stopwatch
  readonly #cpu: Stopwatch
  readonly #onExpiry: (clock: 'wall' | 'cpu') => void
  #isStepping = false
  #holds = 0
  #timer: NodeJS.Timeout | undefined

  constructor(wallMs: number, cpuMs: number, onExpiry: (clock: 'wall' | 'cpu') => void) {
    this.#wall = new Stopwatch(wallMs)
    this.#cpu = new Stopwatch(cpuMs)
    this.#onExpiry = onExpiry
    this.#wall.start()
  }

  get isStepping(): boolean {
    return this.#isStepping
  }

  stepStarted(): void {
    this.#isStepping = true
    this.#cpu.start()
  }

  stepEnded(): void {
    this.#isStepping = false
    this.#cpu.stop()
  }

  /** The host spends the rest of this turn on tools, and cannot see the step end. That is not the program's time. */
  excuseTurn(): void {
    this.#cpu.stop()
    setImmediate(() => this.#isStepping && this.#cpu.start())
  }

  hold(): () => void {
    let isHeld = true
    if (!this.#holds++) this.#wall.stop()
    return () => {
      if (isHeld && !--this.#holds) this.#wall.start()
      isHeld = false
    }
  }

  /** Calls `onExpiry` when a clock runs out. One timer serves both, set for the earliest moment at which either could. */
  enforce(): void {
    const [wall, cpu] = [this.#wall.remaining(), this.#cpu.remaining()]
    if (wall <= 0 || cpu <= 0) return this.#onExpiry(wall <= 0 ? 'wall' : 'cpu')
    this.#timer = setTimeout(() => this.enforce(), Math.max(5, Math.ceil(Math.min(wall, cpu))))
  }

  cancel(): void {
    clearTimeout(this.#timer)
  }
}

class Stopwatch {
  #remaining: number
  #startedAt: number | undefined

  constructor(budget: number) {
    this.#remaining = budget
  }

  start(): void {
    this.#startedAt ??= performance.now()
  }

  stop(): void {
    this.#remaining = this.remaining()
    this.#startedAt = undefined
  }

  remaining(): number {
    return this.#startedAt === undefined ? this.#remaining : this.#remaining - (performance.now() - this.#startedAt)
  }
}

/** A run's logs, capped as they arrive. Each entry also pays for its line break, so empty ones are not free. */
export class LogBuffer {
  readonly #entries: string[] = []
  #room: number
  #isCut = false
  #dropped = 0

  constructor(maxBytes: number) {
    this.#room = maxBytes
  }

  /** Returns the entry, if there was room for any of it. */
  add(text: string): string | undefined {
    if (this.#isCut) return void this.#dropped++
    const size = Buffer.byteLength(text) + 1
    this.#isCut = size > this.#room
    this.#entries.push(this.#isCut ? `${truncateBytes(text, this.#room)}…` : text)
    this.#room -= size
    return this.#entries.at(-1)
  }

  /** The entries, and a last one that says what was left out. The guest counts those that it never sent. */
  close(droppedByGuest = 0): string[] {
    if (!this.#isCut && !droppedByGuest) return [...this.#entries]
    const dropped = this.#dropped + droppedByGuest
    const leftOut = dropped ? `${dropped} more entries were` : 'The rest was'
    return [...this.#entries, `[Logs reached limits.outputBytes. ${leftOut} left out.]`]
  }
}
