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
