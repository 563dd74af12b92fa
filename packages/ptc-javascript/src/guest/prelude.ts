import type { Settlement, StepInput, StepStart } from '@sluice/ptc-runtime'
import type { ProgramSupport } from '../source/support.ts'
import { installBindings } from './bindings.ts'
import { BATCH_CALLS } from './calls.ts'
import { advanceClock, installClock, seedRandom } from './clock.ts'
import { type Guest, type GuestHost, PROGRAM_FILE } from './host.ts'
import { global, NativeError, parse, stringify, toText } from './intrinsics.ts'
import { installLibrary } from './library.ts'
import { forgetRejections, installPromiseTracking, watch } from './promises.ts'
import { Run } from './run.ts'
import { levelBuiltIns } from './standard.ts'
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

  function begin(start: StepStart): void {
    run = new Run(start, explain, host.send)
    bindings = start.bindings
    seedRandom(start.seed)
    clearTimers()
    forgetRejections()
    library.openLogs(start.limits.logChars)
    const callee = installBindings(bindings, {
      calls: () => run.calls,
      explainMiss: (root, name, names) => library.ask('explainMiss', root, name, names) as string,
      noteMiss: (root, name) => {
        if (name !== 'then' && name !== 'toJSON') slip = { global: root, name }
      },
    })
    const refuse = (specifier: unknown): never => {
      throw new NativeError(library.ask('explainImport', toText(specifier)) as string)
    }
    const program = host.evaluate(stringify(start.code), PROGRAM_FILE) as (support: ProgramSupport) => Promise<unknown>
    const tested = <T>(value: T): T => (run.calls.standIns.noteTest(value), value)
    const summed = <T>(value: T): T => (run.calls.standIns.noteSum(value), value)
    run.follow(program({ watch, callee, refuse, tested, summed, state: global }))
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
