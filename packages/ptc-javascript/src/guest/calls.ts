import type { Settlement, StepStart } from '@sluice/ptc-runtime'
import { encodeArguments } from './encode.ts'
import { define, NativeError, NativePromise, stringify, table } from './intrinsics.ts'
import { watch } from './promises.ts'
import { createStandIn } from './stand-in.ts'

export type CallErrorClass = new (message?: string, toolName?: string) => Error

interface PendingCall {
  name: string
  ErrorClass: CallErrorClass
  /** Made at the call, because only its stack knows the program's line. */
  site: Error
  promise: Promise<unknown>
  resolve(value: unknown): void
  reject(reason: unknown): void
}

export function createErrorClass(name: string): CallErrorClass {
  class CallError extends NativeError {
    toolName: string | undefined

    constructor(message?: string, toolName?: string) {
      super(message)
      this.toolName = toolName
    }
  }
  define(CallError, 'name', name)
  define(CallError.prototype, 'name', name)
  return CallError
}

/** The calls of one run. They wait here, in the guest's own memory, until the host has room for them. */
export class Calls {
  /** Whether the program has read the result of a call that was only planned. */
  usedPlanned = false
  readonly #limits: StepStart['limits']
  readonly #onLimit: (kind: 'call-limit' | 'output-limit') => never
  readonly #pending = table<PendingCall>()
  readonly #unsent = table<string>()
  #made = 0
  #sent = 0
  #settled = 0

  constructor(limits: StepStart['limits'], onLimit: (kind: 'call-limit' | 'output-limit') => never) {
    this.#limits = limits
    this.#onLimit = onLimit
  }

  get arePending(): boolean {
    return this.#made > this.#settled
  }

  /** `head` is the call's binding and name as JSON text, which the caller makes once for each tool. */
  start(head: string, name: string, ErrorClass: CallErrorClass, args: unknown, site: Error): Promise<unknown> {
    if (this.#made >= this.#limits.calls) this.#onLimit('call-limit')
    const call = { name, ErrorClass, site } as PendingCall
    call.promise = new NativePromise((resolve, reject) => {
      call.resolve = resolve
      call.reject = reject
    })
    let json: string
    try {
      json = encodeArguments(args)
    } catch (error) {
      fail(call, `Invalid arguments for ${name}: ${(error as Error | undefined)?.message}`)
      return call.promise
    }
    if (json.length > this.#limits.valueChars) this.#onLimit('output-limit')
    const id = this.#made++
    this.#pending[id] = call
    this.#unsent[id] = `[${id},${head},${json}]`
    return call.promise
  }

  settle(settlement: Settlement): void {
    const call = this.#pending[settlement[0]] as PendingCall
    delete this.#pending[settlement[0]]
    this.#settled++
    if (settlement[1] === 'planned')
      call.resolve(createStandIn(`result of ${call.name}`, () => (this.usedPlanned = true)))
    else if (settlement[1]) call.resolve(settlement[2])
    else fail(call, settlement[2])
  }

  /** As many unsent calls as the host takes now, joined by commas. */
  take(): string {
    const { unsettledCalls, valueChars } = this.#limits
    let text = ''
    while (this.#sent < this.#made && this.#sent - this.#settled < unsettledCalls) {
      const call = this.#unsent[this.#sent] as string
      if (text && text.length + call.length > valueChars) break
      text = text ? `${text},${call}` : call
      delete this.#unsent[this.#sent++]
    }
    return text
  }
}

export function callHead(binding: number, name: string): string {
  return `${binding},${stringify(name)}`
}

function fail({ name, ErrorClass, site, promise, reject }: PendingCall, message: string): void {
  const error = new ErrorClass(message, name)
  define(error, 'stack', site.stack)
  watch(promise)
  reject(error)
}
