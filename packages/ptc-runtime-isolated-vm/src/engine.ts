import { fileURLToPath } from 'node:url'
import type { Engine, EngineEvents, EngineExit, RunLimits, RunOutcome } from '@sluice/ptc-runtime'
import { ProcessLink } from '@sluice/ptc-runtime/internal'
import { createSpinBudgets, StayAwake } from '@sluice/ptc-runtime/internal/pipe'
import { type ChildSettings, Frame, LIMIT_MARK } from './protocol.ts'

// By way of the package's root, because this file also runs from `src`.
const CHILD = fileURLToPath(new URL('../dist/child.js', import.meta.url))
/** V8's JSON code takes several times the stack of QuickJS's, and both must reach the same depth. */
const STACK_RATIO = 5
/** The system usually gives a process 8 MB, and past that it crashes where V8 would throw. */
const MAX_STACK_KB = 6144
/** What V8 prints when it aborts the process for want of memory. */
const OUT_OF_MEMORY = /out of memory|heap_oom = 1|Allocation failed|invalid (array length|size error|table size)/i

/** The host's end of one child process that holds an isolate. */
export class IsolatedVmEngine implements Engine {
  isWorn = false
  readonly limitsCpu = true
  readonly #link: ProcessLink
  readonly #awake = new StayAwake()
  readonly #spinBudgets = createSpinBudgets()
  readonly #events: EngineEvents
  #isFresh = true
  #hasRunEnded = false

  constructor(events: EngineEvents, { cpuMs, memoryMb, stackKb, valueBytes }: RunLimits) {
    const { locale, timeZone } = new Intl.DateTimeFormat().resolvedOptions()
    const settings: ChildSettings = { cpuMs, memoryMb, valueBytes, locale, hostPid: process.pid }
    const args = [
      '--no-node-snapshot',
      '--no-warnings',
      `--stack-size=${Math.min(stackKb * STACK_RATIO, MAX_STACK_KB)}`,
      CHILD,
      JSON.stringify(settings),
    ]
    this.#events = events
    this.#link = new ProcessLink(
      { command: process.execPath, args, env: { TZ: timeZone, LC_ALL: locale.replaceAll('-', '_') } },
      { frame: (type, body) => this.#receive(type, body), end: (how, stderr) => events.exit(explainExit(how, stderr)) },
    )
  }

  step(input: string, mayPoll: boolean): void {
    if (this.#hasRunEnded && !this.#isFresh) this.#link.send(Frame.nextRun)
    this.#hasRunEnded = false
    this.#link.send(mayPoll ? Frame.polledStep : Frame.step, input)
    if (mayPoll) this.#awake.start(this.#spinBudgets[this.#isFresh ? 'start' : 'call'])
    this.#isFresh = false
  }

  conclude(outcome: RunOutcome): RunOutcome {
    this.#hasRunEnded = true
    return outcome
  }

  reset(): void {
    this.#isFresh = true
    this.#link.send(Frame.reset)
  }

  kill(): Promise<void> {
    return this.#link.kill()
  }

  #receive(type: number, body: Buffer): void {
    this.#awake.stop()
    if (type === Frame.output) this.#events.output(body.toString())
    else if (type === Frame.log) this.#events.log(body.toString())
    else if (type === Frame.recycle) this.isWorn = true
    else if (type === Frame.ready) {
      this.#link.unref()
      this.#events.ready()
    }
  }
}

function explainExit(how: string, stderr: string): EngineExit {
  if (stderr.includes(`${LIMIT_MARK}cpu-limit`)) return { kind: 'cpu-limit', detail: stderr }
  if (stderr.includes(`${LIMIT_MARK}output-limit`)) return { kind: 'output-limit', detail: stderr }
  if (stderr.includes(`${LIMIT_MARK}memory-limit`) || OUT_OF_MEMORY.test(stderr)) {
    return { kind: 'memory-limit', detail: 'it ran out of memory' }
  }
  // More than one line is a crash report, which is full of the host's paths.
  return { kind: 'worker-exit', detail: stderr && !stderr.includes('\n') ? stderr : how }
}
