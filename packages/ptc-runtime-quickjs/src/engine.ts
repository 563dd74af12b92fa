import { constants, setPriority } from 'node:os'
import { type MessagePort, receiveMessageOnPort, type Worker } from 'node:worker_threads'
import { messageOf } from '@sluice/core/internal'
import type { Engine, EngineEvents, RunLimits, RunOutcome } from '@sluice/ptc-runtime'
import { cpuMsOf, createSpinBudgets, type SpinBudget } from '@sluice/ptc-runtime/internal/pipe'
import { BY_PORT, type Mailbox, POLLING, Word, type WorkerMessage } from './mailbox.ts'
import { takeThread } from './thread.ts'

/** After spinning, the host sleeps for the reply this long. That is still cheaper than a message by port. */
const WAIT_MS = 1
/** After this much of one event-loop turn, polling waits for the next, so that timers and I/O are not held up. */
const TURN_MS = 2
const CPU_CHECK_MS = 25
/** A priority cannot be raised again, so only a run that has cost more than a new engine gets a low one. */
const HEAVY_MS = 100

let turnStart: number | undefined

function hasTimeInThisTurn(): boolean {
  if (turnStart !== undefined) return performance.now() - turnStart < TURN_MS
  turnStart = performance.now()
  setImmediate(() => (turnStart = undefined))
  return true
}

/** The host's end of one QuickJS worker. */
export class QuickJsEngine implements Engine {
  readonly limitsCpu = true
  readonly #mailbox: Mailbox
  readonly #spinBudgets = createSpinBudgets()
  readonly #events: EngineEvents
  readonly #port: MessagePort
  readonly #worker: Worker
  readonly #cpuMs: number
  #cpuWatch: NodeJS.Timeout | undefined
  #isInRun = false
  #givesWay = false
  #steps = 0
  #isFresh = true

  constructor(events: EngineEvents, limits: RunLimits) {
    const { worker, port, mailbox } = takeThread(limits)
    this.#events = events
    this.#cpuMs = limits.cpuMs
    this.#mailbox = mailbox
    this.#port = port.on('message', (message: WorkerMessage) => this.#receive(message))
    this.#port.unref()
    this.#worker = worker
    this.#worker.on('error', (error) => this.#lose(messageOf(error)))
    this.#worker.on('exit', (code) => this.#lose(`its worker thread exited with code ${code}`))
  }

  get isWorn(): boolean {
    return Atomics.load(this.#mailbox.words, Word.recycle) === 1
  }

  step(input: string, mayPoll: boolean): void {
    const mailbox = this.#mailbox
    const { words } = mailbox
    const size = mailbox.write(input)
    if (size === BY_PORT) this.#port.postMessage(input)
    if (!this.#isInRun) Atomics.store(words, Word.newRun, 1)
    this.#isInRun = true
    Atomics.store(words, Word.mayPoll, Number(mayPoll))
    Atomics.store(words, Word.reply, mayPoll ? POLLING : BY_PORT)
    Atomics.store(words, Word.request, size)
    this.#ring()
    this.#cpuWatch ??= setTimeout(() => this.#checkCpu(), CPU_CHECK_MS).unref()
  }

  poll(): void {
    const step = ++this.#steps
    const budget = this.#spinBudgets[this.#isFresh ? 'start' : 'call']
    this.#isFresh = false
    if (!Atomics.load(this.#mailbox.words, Word.mayPoll)) return
    if (hasTimeInThisTurn()) this.#awaitReply(budget)
    else setImmediate(() => step === this.#steps && this.#awaitReply(budget))
  }

  giveWay(): void {
    this.#givesWay = true
  }

  conclude(outcome: RunOutcome): RunOutcome {
    this.#givesWay = false
    this.#isInRun = false
    return outcome
  }

  reset(): void {
    this.#isFresh = true
    Atomics.store(this.#mailbox.words, Word.reset, 1)
    this.#ring()
  }

  async kill(): Promise<void> {
    this.#port.close()
    await this.#worker.terminate()
  }

  /** Short runs share one timer, which lapses once the engine is idle. */
  async #checkCpu(): Promise<void> {
    this.#cpuWatch = this.#isInRun ? this.#cpuWatch?.refresh() : undefined
    const deadline = (): number => Atomics.load(this.#mailbox.words, Word.cpuDeadline)
    // It rejects if the worker has gone, and that is reported already.
    const usage = deadline() && (await this.#worker.cpuUsage().catch(() => undefined))
    // Read again, because a later step has a later deadline.
    const leftMs = usage ? (deadline() || Number.POSITIVE_INFINITY) - cpuMsOf(usage) : Number.POSITIVE_INFINITY
    if (leftMs < 0) this.#receive(['limit', 'cpu-limit'])
    else if (this.#givesWay && this.#cpuMs - leftMs > HEAVY_MS) this.#lowerPriority()
  }

  #lowerPriority(): void {
    const { words } = this.#mailbox
    const thread = Atomics.exchange(words, Word.thread, 0)
    if (!thread) return
    Atomics.store(words, Word.recycle, 1)
    try {
      setPriority(thread, constants.priority.PRIORITY_BELOW_NORMAL)
    } catch {
      // The thread has just ended, or its priority is lower already.
    }
  }

  #awaitReply(budget: SpinBudget): void {
    const { words, bytes } = this.#mailbox
    this.#mailbox.poll(Word.reply, POLLING, budget)
    Atomics.wait(words, Word.reply, POLLING, WAIT_MS)
    // A reply that comes after this goes by port.
    const size = Atomics.exchange(words, Word.reply, BY_PORT)
    if (size > 0) this.#events.output(bytes.toString('utf8', 0, size))
  }

  #ring(): void {
    Atomics.add(this.#mailbox.words, Word.doorbell, 1)
    Atomics.notify(this.#mailbox.words, Word.doorbell)
  }

  #receive(message: WorkerMessage): void {
    switch (message[0]) {
      case 'ready':
        this.#worker.unref()
        return this.#events.ready()
      case 'log':
        return this.#events.log(message[1])
      case 'output':
        return this.#events.output(message[1])
      case 'limit':
        return this.#events.exit({ kind: message[1], detail: 'it passed a limit' })
    }
  }

  #lose(detail: string): void {
    // What it sent before it went may be its logs, or the reason.
    for (let sent = receiveMessageOnPort(this.#port); sent; sent = receiveMessageOnPort(this.#port)) {
      this.#receive(sent.message)
    }
    this.#events.exit({ kind: 'worker-exit', detail })
  }
}
