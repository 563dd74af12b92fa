import type { Settlement, StepStart } from '@sluice/ptc-runtime'
import { encodeArguments } from './encode.ts'
import { define, hasOwn, list, NativeError, NativePromise, stringify } from './intrinsics.ts'
import { watch } from './promises.ts'
import { StandIns } from './stand-in.ts'

export type CallErrorClass = new (message?: string, toolName?: string) => Error

/** What all calls of one tool have in common. */
export interface Callee {
  name: string
  /** Its binding and name, as they stand in a call's JSON text. */
  head: string
  ErrorClass: CallErrorClass
}

type Settle = (outcome: unknown) => void

/** An array, which QuickJS makes four times as fast as an object. `site` is made at the call, for its stack. */
type PendingCall = [resolve: Settle, reject: Settle, promise: Promise<unknown>, callee: Callee, site: Error]

interface CallEvents {
  onLimit(kind: 'call-limit' | 'output-limit'): never
  /** Enough calls wait to be worth sending before the step ends. */
  onBatch(): void
}

export const BATCH_CALLS = 16

let lastResolve: Settle
let lastReject: Settle

/** One executor for every call. In QuickJS, a closure or `withResolvers` for each costs more than the promise. */
function keepSettlers(resolve: Settle, reject: Settle): void {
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

  start(callee: Callee, args: unknown, site: Error): Promise<unknown> {
    if (this.#made >= this.#limits.calls) this.#events.onLimit('call-limit')
    const promise = new NativePromise(keepSettlers)
    const call: PendingCall = [lastResolve, lastReject, promise, callee, site]
    let json: string
    try {
      json = encodeArguments(args, this.standIns.markerOf, this.#allowsBigInt)
    } catch (error) {
      fail(call, `Invalid arguments for ${callee.name}: ${(error as Error | undefined)?.message}`)
      return promise
    }
    if (json.length > this.#limits.valueChars) this.#events.onLimit('output-limit')
    const id = this.#made++
    this.#pending[id] = call
    this.#unsent[id] = '[' + id + callee.head + json + ']'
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
    const resolve = call[0]
    if (settlement[1] === true) return resolve(settlement[2])
    // Reading past the end of an array would find whatever a program put on its prototype.
    const hasFourth = settlement.length > 3
    if (settlement[1] === false) fail(call, settlement[2], hasFourth ? settlement[3] : undefined)
    else if (hasFourth) resolve(this.standIns.placeholder(settlement[3] as string))
    else resolve(this.standIns.opaque(`result of ${call[3].name}`))
  }

  /**
   * A message with as many calls as the host takes now, which `ending` closes. With `send`, it is sent unless it has
   * none, and if that throws they stay unsent.
   */
  take(ending: string, send?: (message: string) => void): string {
    const unsent = this.#unsent
    const limits = this.#limits
    const room = this.#settled + limits.unsettledCalls
    const end = room < this.#made ? room : this.#made
    let text = ''
    let id = this.#sent
    for (; id < end; id++) {
      const call = unsent[id] as string
      if (text && text.length + call.length > limits.valueChars) break
      text += text ? ',' + call : call
    }
    const message = '{"calls":[' + text + ending
    if (text) send?.(message)
    for (let sent = this.#sent; sent < id; sent++) unsent[sent] = undefined
    this.#sent = id
    return message
  }
}

export function calleeOf(binding: number, name: string, ErrorClass: CallErrorClass): Callee {
  return { name, head: `,${binding},${stringify(name)},`, ErrorClass }
}

function fail(call: PendingCall, message: string, details: object = {}): void {
  const { 1: reject, 2: promise, 3: callee, 4: site } = call
  const { name, ErrorClass } = callee
  const error = new ErrorClass(message, name)
  // Not enumerable, like `message`, so an error that is returned as it is stays short.
  for (const key in details) if (hasOwn(details, key)) define(error, key, details[key as keyof object])
  define(error, 'stack', site.stack)
  watch(promise)
  reject(error)
}
