import { QuickJSFFI } from '@jitl/quickjs-wasmfile-release-sync/ffi'
import type {
  BorrowedHeapCharPointer,
  EvalDetectModule,
  EvalFlags,
  HostRefId,
  IntrinsicsFlags,
  JSContextPointer,
  JSContextPointerPointer,
  JSRuntimePointer,
  JSValueConstPointer,
  JSValueConstPointerPointer,
  JSValuePointer,
  QuickJSEmscriptenModule,
} from 'quickjs-emscripten-core'

/** A QuickJS value that its holder must free, unless it is meant to last. It may stand for a pending exception. */
export type Value = JSValuePointer

/** Takes text, and returns a value that QuickJS then owns. */
type HostFunction = (first: string, second: string) => Value | undefined

/** Where a realm is in memory. Nothing else about it lives outside. */
export interface Addresses {
  slot: number
  scratch: number
  runtime: JSRuntimePointer
  ctx: JSContextPointer
}

/** The members of a `GuestHost`. QuickJS knows each by its place here. */
const HOST_FUNCTIONS = ['log', 'send', 'ask', 'evaluate'] as const
const SCRATCH_BYTES = 64 * 1024
const NULL_POINTER = 0 as Value

/**
 * One QuickJS context, through the library's raw bindings. Its handle classes keep state on the JavaScript side,
 * which a memory snapshot would not restore, and with their UTF-8 coder they would double the cost of a step.
 */
export class Realm {
  readonly #emscripten: QuickJSEmscriptenModule
  readonly #ffi: QuickJSFFI
  readonly #bytes: Buffer
  readonly #runtime: JSRuntimePointer
  readonly #ctx: JSContextPointer
  readonly #slot: number
  readonly #scratch: number

  /** Makes a new context, unless it is given one that a snapshot has put in memory. */
  constructor(emscripten: QuickJSEmscriptenModule, addresses?: Addresses) {
    this.#emscripten = emscripten
    this.#ffi = new QuickJSFFI(emscripten)
    this.#bytes = Buffer.from(emscripten.HEAPU8.buffer)
    this.#slot = addresses?.slot ?? emscripten._malloc(4)
    this.#scratch = addresses?.scratch ?? emscripten._malloc(SCRATCH_BYTES + 1)
    this.#runtime = addresses?.runtime ?? this.#ffi.QTS_NewRuntime()
    // 0 asks for every intrinsic.
    this.#ctx = addresses?.ctx ?? this.#ffi.QTS_NewContext(this.#runtime, 0 as IntrinsicsFlags)
  }

  get addresses(): Addresses {
    return { slot: this.#slot, scratch: this.#scratch, runtime: this.#runtime, ctx: this.#ctx }
  }

  limitStack(bytes: number): void {
    this.#ffi.QTS_RuntimeSetMaxStackSize(this.#runtime, bytes)
  }

  newString(text: string | Uint8Array): Value {
    return this.#withCString(text, (at) => this.#ffi.QTS_NewString(this.#ctx, at))
  }

  /** An object of functions that call the host, once `connectHost` has given them their bodies. */
  newHost(): Value {
    const [ffi, ctx] = [this.#ffi, this.#ctx]
    const object = ffi.QTS_NewObject(ctx)
    HOST_FUNCTIONS.forEach((name, index) => {
      ffi.QTS_SetProp(
        ctx,
        object,
        this.newString(name),
        ffi.QTS_NewFunction(ctx, name, 0, false, (index + 1) as HostRefId),
      )
    })
    return object
  }

  connectHost(functions: Record<(typeof HOST_FUNCTIONS)[number], HostFunction>): void {
    const ffi = this.#ffi
    const bodies = HOST_FUNCTIONS.map((name) => functions[name])
    this.#emscripten.callbacks = {
      ...this.#emscripten.callbacks,
      freeHostRef: () => {},
      callFunction: (_asyncify, _ctx, _this, count, args, id) => {
        const text = (index: number): string =>
          index < count ? this.withBytes(ffi.QTS_ArgvGetJSValueConstPointer(args, index), String) : ''
        return bodies[id - 1]?.(text(0), text(1)) ?? NULL_POINTER
      },
    }
  }

  evaluate(source: string, file: string): Value {
    return this.#withCString(source, (at, size) =>
      this.#ffi.QTS_Eval(this.#ctx, at, size, file, 0 as EvalDetectModule, 0 as EvalFlags),
    )
  }

  get(object: Value, key: string): Value {
    return this.#ffi.QTS_GetProp(this.#ctx, object, this.newString(key))
  }

  call(fn: Value, argument?: Value): Value {
    if (argument) this.#bytes.writeUInt32LE(argument, this.#slot)
    const args = this.#slot as JSValueConstPointerPointer
    return this.#ffi.QTS_Call(this.#ctx, fn, this.#ffi.QTS_GetUndefined(), argument ? 1 : 0, args)
  }

  runJobs(): void {
    while (this.#ffi.QTS_IsJobPending(this.#runtime)) {
      this.free(this.#ffi.QTS_ExecutePendingJob(this.#runtime, -1, this.#slot as JSContextPointerPointer))
    }
  }

  /** Lends out a string's UTF-8, up to its first NUL. JSON text has none. */
  withBytes<T>(string: Value | JSValueConstPointer, use: (bytes: Buffer) => T): T {
    const start = this.#ffi.QTS_GetString(this.#ctx, string)
    const result = use(this.#bytes.subarray(start, start && this.#bytes.indexOf(0, start)))
    this.#ffi.QTS_FreeCString(this.#ctx, start)
    return result
  }

  free(value: Value): void {
    this.#ffi.QTS_FreeValuePointer(this.#ctx, value)
  }

  #withCString(text: string | Uint8Array, use: (at: BorrowedHeapCharPointer, size: number) => Value): Value {
    const size = Buffer.byteLength(text)
    const at = size > SCRATCH_BYTES ? this.#emscripten._malloc(size + 1) : this.#scratch
    if (typeof text === 'string') this.#bytes.write(text, at, size)
    else this.#bytes.set(text, at)
    this.#bytes[at + size] = 0
    const value = use(at as BorrowedHeapCharPointer, size)
    if (at !== this.#scratch) this.#emscripten._free(at)
    return value
  }
}
