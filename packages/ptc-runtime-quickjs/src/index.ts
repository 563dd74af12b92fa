import { JavaScriptRuntime } from '@sluice/ptc-javascript'
import type { Engine, EngineEvents } from '@sluice/ptc-runtime'
import { QuickJsEngine } from './engine.ts'

/** Runs each program in QuickJS, compiled to WebAssembly, in a worker thread. */
export class QuickJsRuntime extends JavaScriptRuntime {
  readonly isolation = 'wasm'

  protected startEngine(events: EngineEvents): Engine {
    return new QuickJsEngine(events, this.limits)
  }
}

export default QuickJsRuntime
