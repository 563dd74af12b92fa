import type { Engine, EngineEvents, EngineExit, RunOutcome } from '@sluice/ptc-runtime'
import { ProcessLink } from '@sluice/ptc-runtime/internal'
import { FrameReader } from '@sluice/ptc-runtime/internal/pipe'
import { looksDenied } from '@sluice/sandbox-policy/internal'
import { FromHost, FromKeeper, FromWorker } from './frames.ts'
import type { EngineLaunch, EngineLimits } from './launch.ts'
import { PrintedLines } from './printed.ts'

/** What a step's output may hold besides a value: an error's texts, or the heads of its calls. */
const ENVELOPE_BYTES = 2 ** 19
/** For a start, a pause or a reset. */
const ANSWER_MS = 20_000
const OS_ERROR = /\[Errno -?\d+\]/

/** The host's end of one sandbox, in which a keeper forks a worker for each clean run. */
export class PythonEngine implements Engine {
  readonly isWorn = false
  readonly confirmsReset = true
  /** Only in a namespace can the keeper see every process of a run. */
  readonly limitsCpu = process.platform === 'linux'
  readonly #events: EngineEvents
  readonly #launch: EngineLaunch
  readonly #limits: EngineLimits
  readonly #link: ProcessLink
  readonly #replies = new FrameReader((type, body) => this.#hearWorker(type, body))
  #printed: PrintedLines
  #isDenied = false
  #hasSpawned = false
  #hasStarted = false
  #isStopped = false
  #answersDue = 0
  #answerTimer: NodeJS.Timeout | undefined

  constructor(events: EngineEvents, launch: EngineLaunch, limits: EngineLimits) {
    this.#events = events
    this.#launch = launch
    this.#limits = limits
    this.#printed = new PrintedLines(limits.outputBytes, events.log)
    this.#link = new ProcessLink(launch, {
      frame: (type, body) => this.#isStopped || this.#hearKeeper(type, body),
      end: (how, stderr) => {
        launch.release()
        // Only the sandbox and the keeper write there, and the last line of a traceback names its cause.
        this.#stop('worker-exit', (!this.#hasStarted && stderr.split('\n').at(-1)) || how)
      },
    })
    this.#awaitAnswer()
  }

  step(input: string): void {
    this.#link.send(FromHost.step, input)
  }

  conclude(outcome: RunOutcome): RunOutcome {
    const { mode, enforcement } = this.#launch
    const { unfinished } = this.#printed
    const logs = unfinished ? [...outcome.logs, unfinished] : outcome.logs
    // Nothing sees inside a child process, so its words must tell. Other text counts only if it is an `OSError`.
    const tells = (text: string): boolean => (this.#hasSpawned || OS_ERROR.test(text)) && looksDenied(text)
    const denied = this.#isDenied || logs.some(tells) || tells(outcome.error?.message ?? '')
    this.#forgetRun()
    this.#ask(FromHost.pause)
    return { ...outcome, logs, sandbox: { mode, denied, enforcement } }
  }

  reset(): void {
    this.#ask(FromHost.reset)
  }

  kill(): Promise<void> {
    this.#isStopped = true
    clearTimeout(this.#answerTimer)
    return this.#link.kill()
  }

  #forgetRun(): void {
    this.#printed = new PrintedLines(this.#limits.outputBytes, this.#events.log)
    this.#isDenied = false
    this.#hasSpawned = false
  }

  #ask(type: number): void {
    if (this.#isStopped) return
    this.#link.send(type)
    this.#awaitAnswer()
  }

  /** The timer also keeps the host alive for whoever waits on this engine. */
  #awaitAnswer(): void {
    if (this.#answersDue++) return
    this.#answerTimer = setTimeout(() => this.#stop('worker-exit', 'it does not answer'), ANSWER_MS)
  }

  #hearKeeper(type: number, body: Buffer): void {
    if (type === FromKeeper.printed) return this.#printed.push(body)
    if (type === FromKeeper.reply) return this.#readReplies(body)
    if (type === FromKeeper.stopped) return this.#hearReason(body.toString())
    if (!--this.#answersDue) clearTimeout(this.#answerTimer)
    if (type !== FromKeeper.ready) return
    // The last worker may have gone on writing after its run was over.
    this.#replies.clear()
    this.#forgetRun()
    this.#hasStarted = true
    this.#link.unref()
    this.#events.ready()
  }

  #hearReason(reason: string): void {
    if (reason === 'cpu-limit' || reason === 'memory-limit') return this.#stop(reason, reason)
    const crowd = `the program had more than ${this.#limits.maxProcesses} processes and threads (maxProcesses). Start fewer at once.`
    this.#stop('worker-exit', reason === 'process-limit' ? crowd : reason)
  }

  #readReplies(bytes: Buffer): void {
    this.#replies.push(bytes)
    const isOversized = this.#replies.awaitedBytes > this.#limits.valueBytes + ENVELOPE_BYTES
    if (isOversized) this.#stop('worker-exit', 'it sent a frame that is too large')
  }

  #hearWorker(type: number, body: Buffer): void {
    if (this.#isStopped) return
    if (type === FromWorker.output) this.#events.output(body.toString())
    else if (type === FromWorker.denied) this.#isDenied = true
    else if (type === FromWorker.spawned) this.#hasSpawned = true
    else this.#stop('worker-exit', 'it sent something that is not a frame')
  }

  /** The pool kills an engine that reports its exit. */
  #stop(kind: EngineExit['kind'], detail: string): void {
    if (this.#isStopped) return
    this.#isStopped = true
    this.#events.exit({ kind, detail })
  }
}
