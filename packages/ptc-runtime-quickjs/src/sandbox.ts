import variant from '@jitl/quickjs-wasmfile-release-sync'
import { preludeScript } from '@sluice/ptc-javascript/engine'
import {
  type BorrowedHeapCharPointer,
  type JSContextPointer,
  type JSContextPointerPointer,
  type JSRuntimePointer,
  type JSValueConstPointerPointer,
  type JSValuePointer,
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSEmscriptenModule,
  type QuickJSFFI,
  type QuickJSHandle,
} from 'quickjs-emscripten-core'
import { HeapImage } from './heap-image.ts'

const PAGES_PER_MB = 16
/** Static data and the stack come before the heap. */
const RESERVED_MB = 6
/** The least memory that the build accepts. */
const MIN_MB = 16
const INPUT_BYTES = 64 * 1024

export interface SandboxOptions {
  wasm: WebAssembly.Module
  memoryMb: number
  stackKb: number
  log(json: string): void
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
  const quickjs = await newQuickJSWASMModuleFromVariant(
    newVariant(variant as never, { wasmMemory: memory, wasmModule: options.wasm }),
  )
  const emscripten = Reflect.get(quickjs, 'module') as QuickJSEmscriptenModule
  const image = new HeapImage(memory, emscripten, options.stackKb * 1024)

  const context = quickjs.newContext()
  context.runtime.setMaxStackSize(options.stackKb * 1024)
  const step = createStepper(quickjs.getFFI() as QuickJSFFI, emscripten, context, loadGuest(context, options))
  image.save()
  return {
    step,
    reset: () => image.restore(),
    get heapBytes(): number {
      return image.heapBytes
    },
  }
}

function loadGuest(context: QuickJSContext, { log, ask }: SandboxOptions): QuickJSHandle {
  const host = context.newObject()
  const provide = (name: string, body: Parameters<QuickJSContext['newFunction']>[1]): void =>
    context.setProp(host, name, context.newFunction(name, body))
  provide('log', (json) => log(context.getString(json)))
  provide('ask', (json) => context.newString(ask(context.getString(json))))
  provide('evaluate', (source, name) =>
    context.evalCode(JSON.parse(context.getString(source)), context.getString(name), { type: 'global' }),
  )
  const createGuest = context.unwrapResult(context.evalCode(preludeScript(), 'prelude.js', { type: 'global' }))
  return context.unwrapResult(context.callFunction(createGuest, context.undefined, host))
}

/** Steps through the raw bindings. The library's handles and its JavaScript UTF-8 coder would double a step's cost. */
function createStepper(
  ffi: QuickJSFFI,
  emscripten: QuickJSEmscriptenModule,
  context: QuickJSContext,
  guest: QuickJSHandle,
): Sandbox['step'] {
  const ctx = Reflect.get(context, 'ctx').value as JSContextPointer
  const runtime = Reflect.get(context, 'rt').value as JSRuntimePointer
  const receive = context.getProp(guest, 'receive').value
  const collect = context.getProp(guest, 'collect').value
  const bytes = Buffer.from(emscripten.HEAPU8.buffer)
  const slot = emscripten._malloc(4)
  const scratch = emscripten._malloc(INPUT_BYTES + 1)

  const call = (fn: typeof receive, argument?: JSValuePointer): JSValuePointer => {
    if (argument) bytes.writeUInt32LE(argument, slot)
    return ffi.QTS_Call(ctx, fn, guest.value, argument ? 1 : 0, slot as JSValueConstPointerPointer)
  }

  const newString = (input: string | Uint8Array): JSValuePointer => {
    const size = Buffer.byteLength(input)
    const at = size > INPUT_BYTES ? emscripten._malloc(size + 1) : scratch
    if (typeof input === 'string') bytes.write(input, at, size)
    else bytes.set(input, at)
    bytes[at + size] = 0
    const string = ffi.QTS_NewString(ctx, at as BorrowedHeapCharPointer)
    if (at !== scratch) emscripten._free(at)
    return string
  }

  return (input, use) => {
    const text = newString(input)
    ffi.QTS_FreeValuePointer(ctx, call(receive, text))
    ffi.QTS_FreeValuePointer(ctx, text)
    while (ffi.QTS_IsJobPending(runtime)) {
      ffi.QTS_FreeValuePointer(ctx, ffi.QTS_ExecutePendingJob(runtime, -1, slot as JSContextPointerPointer))
    }
    const output = call(collect)
    const start = ffi.QTS_GetString(ctx, output)
    use(bytes.subarray(start, bytes.indexOf(0, start)))
    ffi.QTS_FreeCString(ctx, start)
    ffi.QTS_FreeValuePointer(ctx, output)
  }
}
