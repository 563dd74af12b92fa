import { preludeScript } from '@sluice/ptc-javascript/internal/engine'
import type IsolatedVM from 'isolated-vm'

export interface SandboxOptions {
  memoryMb: number
  log(json: string): void
  send(json: string): void
  ask(json: string): string
}

/** Runs inside the isolate. It is given functions that copy text, and keeps them where no program can look. */
const bootstrap = (): string => `(log, send, ask) => {
  const [evaluate, parse] = [eval, JSON.parse]
  return ${preludeScript()}({ log, send, ask, evaluate: (source, name) => evaluate(parse(source) + '\\n//# sourceURL=' + name) })
}`

interface Realm {
  receive: IsolatedVM.Reference
  collect: IsolatedVM.Reference
  handles: { release(): void }[]
}

/** One isolate, with a new context for each guest. */
export class Sandbox {
  readonly #isolate: IsolatedVM.Isolate
  readonly #script: IsolatedVM.Script
  readonly #callbacks: IsolatedVM.Callback[]
  #realm: Realm

  constructor(ivm: typeof IsolatedVM, { memoryMb, log, send, ask }: SandboxOptions) {
    this.#isolate = new ivm.Isolate({ memoryLimit: memoryMb })
    this.#script = this.#isolate.compileScriptSync(bootstrap(), { filename: 'prelude.js' })
    this.#callbacks = [log, send, ask].map((callback) => new ivm.Callback(callback))
    this.#realm = this.#createRealm()
  }

  /** isolated-vm disposes of an isolate that passes its memory limit. */
  get isOutOfMemory(): boolean {
    return this.#isolate.isDisposed
  }

  step(input: string): string {
    try {
      // Pending jobs run before this returns.
      this.#realm.receive.applySync(undefined, [input])
    } catch (error) {
      // isolated-vm throws a rejection that has no handler yet. The guest keeps track of those itself.
      if (this.isOutOfMemory) throw error
    }
    return String(this.#realm.collect.applySync())
  }

  reset(): void {
    for (const handle of this.#realm.handles) handle.release()
    this.#realm = this.#createRealm()
  }

  #createRealm(): Realm {
    const context = this.#isolate.createContextSync()
    const createGuest = this.#script.runSync(context, { reference: true })
    const guest = createGuest.applySync(undefined, this.#callbacks, {
      result: { reference: true },
    }) as IsolatedVM.Reference
    const receive = guest.getSync('receive', { reference: true })
    const collect = guest.getSync('collect', { reference: true })
    return { receive, collect, handles: [receive, collect, guest, createGuest, context] }
  }
}
