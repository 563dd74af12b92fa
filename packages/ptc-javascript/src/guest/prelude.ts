import type { Settlement, StepInput, StepStart } from '@sluice/ptc-runtime'
import type { ProgramSupport } from '../source/instrument.ts'
import { installBindings } from './bindings.ts'
import { BATCH_CALLS } from './calls.ts'
import { advanceClock, installClock, seedRandom } from './clock.ts'
import { type Guest, type GuestHost, PROGRAM_FILE } from './host.ts'
import { define, deleteProperty, global, NativeError, parse, stringify, toText } from './intrinsics.ts'
import { installLibrary } from './library.ts'
import { forgetRejections, installPromiseTracking, watch } from './promises.ts'
import { Run } from './run.ts'
import { clearTimers, fireDueTimer, installTimers, postponeTimers } from './timers.ts'

/** Sets up a fresh JavaScript realm as a guest. It calls the host only once a step has begun. */
export default function createGuest(host: GuestHost): Guest {
  let run: Run
  let bindings: StepStart['bindings']
  /** The last slip of this step that could explain an error: a wrong tool name, or a promise used as its value. */
  let slip: { global: string; name: string } | { promiseKey: string } | null = null

  levelBuiltIns()
  const library = installLibrary(host)
  installClock((time) => library.ask('pause', time))
  installTimers((error) => run.fail(error))
  installPromiseTracking({
    onMisuse: (promiseKey) => (slip = { promiseKey }),
    // Combining many takes a while, and the last few calls should not wait for it.
    onCombine: (count) => count > BATCH_CALLS && run.sendCalls(),
  })

  const explain = (name: string, message: string): string =>
    library.ask('explainError', name, message, slip, bindings) as string

  const evaluate = (code: string, file: string): unknown => host.evaluate(stringify(code), file)
  const refuse = (specifier: unknown): never => {
    throw new NativeError(library.ask('explainImport', toText(specifier)) as string)
  }
  const tested = <T>(value: T): T => (run.calls.standIns.noteTest(value), value)
  const summed = <T>(value: T): T => (run.calls.standIns.noteSum(value), value)
  const support = (callee: ProgramSupport['callee']): ProgramSupport => ({
    watch,
    callee,
    refuse,
    tested,
    summed,
    state: global,
  })

  function begin(start: StepStart): void {
    run = new Run(start, explain, host.send)
    bindings = start.bindings
    seedRandom(start.seed)
    clearTimers()
    forgetRejections()
    library.openLogs(start.limits.logChars)
    const callee = installBindings(bindings, {
      calls: () => run.calls,
      evaluate,
      support,
      explain: (program, file, { name, message, stack }) =>
        library.ask('explainSavedError', program, file, name, explain(name, message), stack) as string,
      explainMiss: (root, name, names, unavailable) =>
        library.ask('explainMiss', root, name, names, unavailable ?? null) as string,
      noteMiss: (root, name) => {
        if (name !== 'then' && name !== 'toJSON') slip = { global: root, name }
      },
    })
    const program = evaluate(start.code, PROGRAM_FILE) as (support: ProgramSupport) => Promise<unknown>
    run.follow(program(support(callee)))
  }

  return {
    receive(text) {
      const { now, skipped, start, settled } = parse(text) as StepInput
      slip = null
      advanceClock(now)
      if (skipped) postponeTimers(skipped)
      try {
        if (start) begin(start)
        else fireDueTimer()
        for (let i = 0; i < settled.length; i++) run.calls.settle(settled[i] as Settlement)
      } catch (error) {
        run.fail(error)
      }
    },
    collect: () => run.report(library.droppedLogs),
  }
}

/** They escape the memory limit, block the thread, or run code at times that step input does not decide. */
const REMOVED_GLOBALS = ['WebAssembly', 'SharedArrayBuffer', 'Atomics', 'FinalizationRegistry']

/** Gives both engines the same language. */
function levelBuiltIns(): void {
  for (const name of REMOVED_GLOBALS) deleteProperty(global, name)
  // QuickJS builds template literals with whatever `concat` is, and the bridge writes its messages with them.
  Object.defineProperty(String.prototype, 'concat', { writable: false, configurable: false })
  if (!('captureStackTrace' in Error)) define(Error, 'captureStackTrace', () => {})
  if (!('fromAsync' in Array)) define(Array, 'fromAsync', fromAsync)
}

async function fromAsync(
  source: AsyncIterable<unknown> | Iterable<unknown> | ArrayLike<unknown>,
  map?: (item: unknown, index: number) => unknown,
): Promise<unknown[]> {
  const items: unknown[] = []
  const iterable = Symbol.asyncIterator in Object(source) || Symbol.iterator in Object(source)
  for await (const item of iterable ? (source as AsyncIterable<unknown>) : Array.from(source as ArrayLike<unknown>)) {
    items.push(map ? await map(item, items.length) : item)
  }
  return items
}
