import type { Settlement, StepStart } from '@sluice/ptc-runtime'
import { encodeArguments } from './encode.ts'
import { define, hasOwn, list, min, NativeError, NativePromise, stringify } from './intrinsics.ts'
import { watch } from './promises.ts'
import { StandIns } from './stand-in.ts'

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

interface CallEvents {
  onLimit(kind: 'call-limit' | 'output-limit'): never
  /** Enough calls wait to be worth sending before the step ends. */
  onBatch(): void
}

export const BATCH_CALLS = 16

let lastResolve: PendingCall['resolve']
let lastReject: PendingCall['reject']

/** One executor for every call. In QuickJS, a closure or `withResolvers` for each costs more than the promise. */
function keepSettlers(resolve: PendingCall['resolve'], reject: PendingCall['reject']): void {
  lastResolve = resolve
  lastReject = reject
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
  readonly standIns = new StandIns()
  readonly #limits: StepStart['limits']
  readonly #allowsBigInt: boolean
  readonly #events: CallEvents
  readonly #pending = list<PendingCall>()
  readonly #unsent = list<string>()
  #made = 0
  #sent = 0
  #settled = 0

  constructor(start: StepStart, events: CallEvents) {
    this.#limits = start.limits
    this.#allowsBigInt = start.allowsBigInt === true
    this.#events = events
  }

  get arePending(): boolean {
    return this.#made > this.#settled
  }

  /** `head` is the call's binding and name as JSON text, which the caller makes once for each tool. */
  start(head: string, name: string, ErrorClass: CallErrorClass, args: unknown, site: Error): Promise<unknown> {
    if (this.#made >= this.#limits.calls) this.#events.onLimit('call-limit')
    const promise = new NativePromise(keepSettlers)
    const call: PendingCall = { name, ErrorClass, site, promise, resolve: lastResolve, reject: lastReject }
    let json: string
    try {
      json = encodeArguments(args, this.standIns.markerOf, this.#allowsBigInt)
    } catch (error) {
      fail(call, `Invalid arguments for ${name}: ${(error as Error | undefined)?.message}`)
      return promise
    }
    if (json.length > this.#limits.valueChars) this.#events.onLimit('output-limit')
    const id = this.#made++
    this.#pending[id] = call
    this.#unsent[id] = `[${id},${head},${json}]`
    try {
      if (this.#made - this.#sent === BATCH_CALLS) this.#events.onBatch()
    } catch {
      // A stack overflow. The call is made, so the program must not think that it failed. It goes with the step's end.
    }
    return promise
  }

  settle(settlement: Settlement): void {
    const call = this.#pending[settlement[0]] as PendingCall
    this.#pending[settlement[0]] = undefined
    this.#settled++
    // Reading past the end of an array would find whatever a program put on its prototype.
    const hasFourth = settlement.length > 3
    if (settlement[1] === true) call.resolve(settlement[2])
    else if (settlement[1] === false) fail(call, settlement[2], hasFourth ? settlement[3] : undefined)
    else if (hasFourth) call.resolve(this.standIns.placeholder(settlement[3] as string))
    else call.resolve(this.standIns.opaque(`result of ${call.name}`))
  }

  /** Gives `send` as many calls as the host takes now, joined by commas. If it throws, they stay unsent. */
  take<T>(send: (calls: string) => T): T {
    const { unsettledCalls, valueChars } = this.#limits
    const unsent = this.#unsent
    const end = min(this.#made, this.#settled + unsettledCalls)
    let text = ''
    let id = this.#sent
    for (; id < end; id++) {
      const call = unsent[id] as string
      if (text && text.length + call.length > valueChars) break
      text += text ? ',' + call : call
    }
    const result = send(text)
    for (let sent = this.#sent; sent < id; sent++) unsent[sent] = undefined
    this.#sent = id
    return result
  }
}

export function callHead(binding: number, name: string): string {
  return `${binding},${stringify(name)}`
}

function fail({ name, ErrorClass, site, promise, reject }: PendingCall, message: string, details: object = {}): void {
  const error = new ErrorClass(message, name)
  // Not enumerable, like `message`, so an error that is returned as it is stays short.
  for (const key in details) if (hasOwn(details, key)) define(error, key, details[key as keyof object])
  define(error, 'stack', site.stack)
  watch(promise)
  reject(error)
}
