import { JavaScriptRuntime } from '@sluice/ptc-javascript'
import type { Engine, EngineEvents } from '@sluice/ptc-runtime'
import { IsolatedVmEngine } from './engine.ts'

/** Runs each program in a V8 isolate, in a child process that can be killed. */
export class IsolatedVmRuntime extends JavaScriptRuntime {
  readonly isolation = 'process'

  protected startEngine(events: EngineEvents): Engine {
    return new IsolatedVmEngine(events, this.limits)
  }
}

export default IsolatedVmRuntime
