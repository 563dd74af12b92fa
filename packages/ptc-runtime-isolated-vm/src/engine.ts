import { type ChildProcess, spawn } from 'node:child_process'
import type { Socket } from 'node:net'
import { fileURLToPath } from 'node:url'
import type { Engine, EngineEvents, EngineExit, RunLimits } from '@sluice/ptc-runtime'
import { type ChildSettings, encodeFrame, Frame, FrameReader, LIMIT_MARK, REPLY_FD } from './frames.ts'
import { POLL_MS, StayAwake } from './stay-awake.ts'

// By way of the package's root, because this file also runs from `src`.
const CHILD = fileURLToPath(new URL('../dist/child.js', import.meta.url))
const STDERR_KEPT = 16_000
/** What V8 prints when it aborts the process for want of memory. */
const OUT_OF_MEMORY = /out of memory|\bOOM\b|Allocation failed|invalid (array length|size error|table size)/i

/** The host's end of one child process that holds an isolate. */
export class IsolatedVmEngine implements Engine {
  isWorn = false
  readonly #child: ChildProcess
  readonly #awake = new StayAwake()
  readonly #events: EngineEvents
  readonly #closed: Promise<void>
  #isFresh = true
  #stderr = ''

  constructor(events: EngineEvents, { memoryMb, stackKb, valueBytes }: RunLimits) {
    const { locale, timeZone } = new Intl.DateTimeFormat().resolvedOptions()
    const settings: ChildSettings = { memoryMb, valueBytes, locale, hostPid: process.pid }
    const flags = ['--no-node-snapshot', '--no-warnings', `--stack-size=${stackKb}`]
    const child = spawn(process.execPath, [...flags, CHILD, JSON.stringify(settings)], {
      env: { TZ: timeZone, LC_ALL: locale.replaceAll('-', '_') },
      // Its own process group, so that Ctrl-C reaches the host alone, which decides what ends.
      detached: true,
      windowsHide: true,
      stdio: ['pipe', 'ignore', 'pipe', 'pipe'],
    })
    const reader = new FrameReader((type, text) => this.#receive(type, text))
    this.#child = child
    this.#events = events
    this.#closed = new Promise((resolve) => child.once('close', () => resolve()))
    child.on('error', (error) => events.exit({ kind: 'worker-exit', detail: error.message }))
    child.on('close', (code, signal) => events.exit(this.#explainExit(signal ?? `code ${code}`)))
    child.stdio?.[REPLY_FD]?.on('data', (chunk: Buffer) => reader.push(chunk))
    child.stderr?.on('data', (chunk: Buffer) => (this.#stderr = (this.#stderr + chunk).slice(0, STDERR_KEPT)))
    // A write to a child that has died fails, and `close` reports that.
    child.stdin?.on('error', () => {})
  }

  step(input: string, mayPoll: boolean): void {
    this.#child.stdin?.write(encodeFrame(mayPoll ? Frame.polledStep : Frame.step, input))
    if (mayPoll) this.#awake.for(this.#isFresh ? POLL_MS.start : POLL_MS.call)
    this.#isFresh = false
  }

  reset(): void {
    this.#isFresh = true
    this.#child.stdin?.write(encodeFrame(Frame.reset))
  }

  kill(): Promise<void> {
    this.#keepHostAlive('ref')
    this.#child.kill('SIGKILL')
    return this.#closed
  }

  #keepHostAlive(method: 'ref' | 'unref'): void {
    for (const handle of [this.#child, ...((this.#child.stdio ?? []) as (Socket | null)[])]) handle?.[method]()
  }

  #receive(type: number, text: string): void {
    this.#awake.stop()
    if (type === Frame.output) this.#events.output(text)
    else if (type === Frame.log) this.#events.log(text)
    else if (type === Frame.worn) this.isWorn = true
    else if (type === Frame.ready && !this.#child.killed) {
      this.#keepHostAlive('unref')
      this.#events.ready()
    }
  }

  #explainExit(how: string): EngineExit {
    const stderr = this.#stderr.trim()
    if (stderr.includes(`${LIMIT_MARK}output-limit`)) return { kind: 'output-limit', detail: stderr }
    if (stderr.includes(`${LIMIT_MARK}memory-limit`) || OUT_OF_MEMORY.test(stderr)) {
      return { kind: 'memory-limit', detail: 'it ran out of memory' }
    }
    // More than one line is a crash report, which is full of the host's paths.
    return { kind: 'worker-exit', detail: stderr && !stderr.includes('\n') ? stderr : `its process ended with ${how}` }
  }
}
