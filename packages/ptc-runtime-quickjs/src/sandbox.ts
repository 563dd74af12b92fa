import loadEmscripten from '@jitl/quickjs-wasmfile-release-sync/emscripten-module'
import type { QuickJSEmscriptenModule } from 'quickjs-emscripten-core'
import { HeapImage } from './heap-image.ts'
import { Realm } from './realm.ts'
import { readSnapshot } from './snapshot.ts'

const PAGES_PER_MB = 16
/** Static data and the stack come before the heap. */
const RESERVED_MB = 6
/** The least memory that the build accepts. */
const MIN_MB = 16
const WARM_UP = '(async () => { for (let i = 0; i < 50; i++) await JSON.parse(JSON.stringify({ list: [i] })) })()'

export interface SandboxOptions {
  wasm: WebAssembly.Module
  memoryMb: number
  stackKb: number
  log(json: string): void
  send(json: string): void
  ask(json: string): string
  /** Must not return: QuickJS does not reliably survive a failed allocation. */
  outOfMemory(): never
}

/** One QuickJS instance with the guest loaded. */
export interface Sandbox {
  readonly heapBytes: number
  /** The output is UTF-8, in wasm memory, and valid only during `use`. */
  step(input: string | Uint8Array, use: (output: Buffer) => void): void
  reset(): void
  /** V8 compiles each wasm function on first use. This uses the parser and the interpreter, and then resets. */
  warmUp(): void
}

export async function createSandbox(options: SandboxOptions): Promise<Sandbox> {
  const { log, send, ask, stackKb } = options
  const { memory, emscripten } = await instantiate(options)
  const { layout, addresses, receive, collect, ...contents } = readSnapshot()
  const image = new HeapImage(memory, layout, stackKb * 1024)
  const realm = new Realm(emscripten, addresses)
  realm.connectHost({
    log: (json) => void log(json),
    send: (json) => void send(json),
    ask: (json) => realm.newString(ask(json)),
    evaluate: (sourceJson, name) => realm.evaluate(JSON.parse(sourceJson), name),
  })
  const restore = (): void => {
    image.restore(contents)
    realm.limitStack(stackKb * 1024)
  }
  const reset = (): void => {
    image.wipe(contents)
    restore()
  }
  // New memory is clear, and to wipe it would make it resident.
  restore()

  return {
    step(input, use) {
      const text = realm.newString(input)
      realm.free(realm.call(receive, text))
      realm.free(text)
      realm.runJobs()
      const output = realm.call(collect)
      realm.withBytes(output, use)
      realm.free(output)
    },
    reset,
    warmUp() {
      realm.evaluate(WARM_UP, 'warm-up.js')
      realm.runJobs()
      reset()
    },
    get heapBytes(): number {
      return image.heapBytes
    },
  }
}

export async function instantiate({
  wasm,
  memoryMb,
  outOfMemory,
}: Pick<SandboxOptions, 'wasm' | 'memoryMb' | 'outOfMemory'>): Promise<{
  memory: WebAssembly.Memory
  emscripten: QuickJSEmscriptenModule
}> {
  // All of it up front: the system commits a page only when it is touched, and any attempt to grow is past the limit.
  const pages = Math.max(MIN_MB, memoryMb + RESERVED_MB) * PAGES_PER_MB
  const memory = Object.assign(new WebAssembly.Memory({ initial: pages, maximum: pages }), { grow: outOfMemory })
  const emscripten = await loadEmscripten({
    wasmMemory: memory,
    instantiateWasm(imports, onSuccess) {
      const instance = new WebAssembly.Instance(wasm, imports)
      onSuccess(instance)
      return instance.exports
    },
  })
  return { memory, emscripten }
}
