import loadEmscripten from '@jitl/quickjs-wasmfile-release-sync/emscripten-module'
import { QuickJSFFI } from '@jitl/quickjs-wasmfile-release-sync/ffi'
import { preludeScript } from '@sluice/ptc-javascript/internal/engine'
import { HeapImage } from './heap-image.ts'
import { Realm, type Value } from './realm.ts'

const PAGES_PER_MB = 16
/** Static data and the stack come before the heap. */
const RESERVED_MB = 6
/** The least memory that the build accepts. */
const MIN_MB = 16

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
}

export async function createSandbox(options: SandboxOptions): Promise<Sandbox> {
  // All of it up front: the system commits a page only when it is touched, and any attempt to grow is past the limit.
  const pages = Math.max(MIN_MB, options.memoryMb + RESERVED_MB) * PAGES_PER_MB
  const memory = Object.assign(new WebAssembly.Memory({ initial: pages, maximum: pages }), {
    grow: options.outOfMemory,
  })
  const emscripten = await loadEmscripten({
    wasmMemory: memory,
    instantiateWasm(imports, onSuccess) {
      const instance = new WebAssembly.Instance(options.wasm, imports)
      onSuccess(instance)
      return instance.exports
    },
  })

  const image = new HeapImage(memory, emscripten, options.stackKb * 1024)
  const realm = new Realm(emscripten, new QuickJSFFI(emscripten), options.stackKb * 1024)
  const guest = loadGuest(realm, options)
  const [receive, collect] = [realm.get(guest, 'receive'), realm.get(guest, 'collect')]
  image.save()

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
    reset: () => image.restore(),
    get heapBytes(): number {
      return image.heapBytes
    },
  }
}

function loadGuest(realm: Realm, { log, send, ask }: SandboxOptions): Value {
  const host = realm.newFunctions({
    log: (json) => void log(json),
    send: (json) => void send(json),
    ask: (json) => realm.newString(ask(json)),
    evaluate: (sourceJson, name) => realm.evaluate(JSON.parse(sourceJson), name),
  })
  return realm.call(realm.evaluate(preludeScript(), 'prelude.js'), host)
}
