import type { JsonValue } from '@sluice/core'
import { exceedsBytes, isJsonObject, messageOf, stringifyJson } from '@sluice/core/internal'
import type { RunLimits } from './config.ts'
import { failures } from './limits.ts'
import type { Binding, BindingCall } from './run-request.ts'

/** The first step's input: the program, and everything about the world that it may depend on. */
export interface StepStart {
  code: string
  /** 32 hex digits. */
  seed: string
  bindings: {
    global: string
    errorClass: string
    names: string[]
    unlisted: string[]
    unavailable?: Record<string, string> | undefined
    programs?: string[] | undefined
  }[]
  limits: { logChars: number; valueChars: number; calls: number; unsettledCalls: number }
  /** Absent from steps that version 0.1 recorded. It refused a BigInt argument, so their replay must too. */
  allowsBigInt?: true
}

/** What a program can read from a failed call's error, besides its message. */
interface FailureDetails {
  code?: string | number
  data?: JsonValue
  /** The status of an HTTP error. */
  status?: number
}

/** A call's value, the message of its failure, or word that it was only planned. */
export type Settlement =
  | [id: number, ok: true, value: JsonValue]
  | [id: number, ok: false, message: string, details?: FailureDetails]
  | [id: number, ok: 'planned', value: null, placeholder?: string]

/** All that a guest learns from outside. The same inputs always give the same outputs. */
export interface StepInput {
  /** Milliseconds since 1970. */
  now: number
  /** How much further `now` has moved than the run's own time, as after a pause. Timers are put off by as much. */
  skipped: number
  start: StepStart | null
  settled: Settlement[]
}

/** Ids count up from 0 in each run. */
export type GuestCall = [id: number, binding: number, name: string, args: JsonValue]

const GUEST_ERROR_KINDS = ['exception', 'stalled', 'output-limit', 'call-limit'] as const

export interface GuestError {
  kind: (typeof GUEST_ERROR_KINDS)[number]
  name: string
  message: string
  /** In the engine's own format. Only a position is taken from it. */
  stack: string
}

/** What a guest has to say when it has nothing more to do. Logs do not wait for it: they are sent as written. */
export interface StepOutput {
  calls: GuestCall[]
  /** Only some calls, sent ahead so that the host can work beside the guest. The step goes on. */
  isPartial?: true
  /** When its earliest timer is due. */
  wakeAt?: number
  end?: { value?: JsonValue; error?: GuestError; droppedLogs: number; usedPlanned?: boolean }
}

/** `start` and each settlement are JSON text already, so a large value is not serialised again. */
export function encodeStepInput(
  now: number,
  skipped: number,
  start: string | undefined,
  settled: readonly string[],
): string {
  return `{"now":${now},"skipped":${skipped},"start":${start ?? null},"settled":[${settled.join(',')}]}`
}

/** Reads what a guest sent. It is untrusted, so anything that is not exactly a `StepOutput` gives `undefined`. */
export function parseStepOutput(text: string): StepOutput | undefined {
  let output: unknown
  try {
    output = JSON.parse(text)
  } catch {
    return undefined
  }
  if (!isJsonObject(output)) return undefined
  const { calls, isPartial, wakeAt, end } = output
  const isValid =
    Array.isArray(calls) &&
    calls.every(isCall) &&
    (isPartial === undefined || isPartial === true) &&
    (wakeAt === undefined || Number.isFinite(wakeAt)) &&
    (end === undefined || isEnd(end))
  return isValid ? (output as unknown as StepOutput) : undefined
}

function isCall(call: JsonValue): boolean {
  return Array.isArray(call) && call.length === 4 && isCount(call[0]) && isCount(call[1]) && typeof call[2] === 'string'
}

function isEnd(end: JsonValue): boolean {
  return isJsonObject(end) && isCount(end.droppedLogs) && (end.error === undefined || isError(end.error))
}

function isError(error: JsonValue): boolean {
  if (!isJsonObject(error)) return false
  const texts = [error.name, error.message, error.stack]
  return GUEST_ERROR_KINDS.some((kind) => kind === error.kind) && texts.every((text) => typeof text === 'string')
}

function isCount(value: JsonValue | undefined): boolean {
  return Number.isSafeInteger(value) && (value as number) >= 0
}

/** @internal A binding as its guest is told of it. */
export function describeBinding({
  global,
  errorClass,
  functions,
  unavailable,
  programs,
}: Binding): StepStart['bindings'][number] {
  const names = Object.keys(functions)
  const all = Object.getOwnPropertyNames(functions)
  const isUnlisted = (name: string): boolean => !Object.prototype.propertyIsEnumerable.call(functions, name)
  const unlisted = all.length > names.length ? all.filter(isUnlisted) : []
  return { global, errorClass, names, unlisted, unavailable, programs }
}

/** @internal Makes a guest's call, and gives its `Settlement` as JSON text. It never rejects. */
export async function invoke(
  functions: Binding['functions'],
  { 0: id, 2: name, 3: args }: GuestCall,
  {
    isReplayed,
    holdDeadline,
    whenIdle,
    limits,
  }: Pick<BindingCall, 'isReplayed' | 'holdDeadline' | 'whenIdle'> & { limits: RunLimits },
): Promise<string> {
  let json: string | undefined
  let planned: string | undefined
  try {
    const call = Object.hasOwn(functions, name) ? functions[name] : undefined
    // A `repl` guest can still hold a function from an earlier run.
    if (!call) throw new Error(`${name} is no longer available.`)
    const reuseJson = (text: string): void => void (json = text)
    const markPlanned: BindingCall['markPlanned'] = ({ placeholder } = {}) => {
      planned = JSON.stringify(placeholder === undefined ? [id, 'planned', null] : [id, 'planned', null, placeholder])
    }
    const value = await call(args, { isReplayed, holdDeadline, whenIdle, reuseJson, markPlanned })
    if (planned) return planned
    json ??= stringifyJson(value)
    if (!exceedsBytes(json, limits.valueBytes)) return `[${id},true,${json}]`
    throw new Error(`${name} ran, but its result cannot be used. ${failures.valueSize(limits).message}`)
  } catch (error) {
    return `[${id},false,${JSON.stringify(messageOf(error))}${encodeDetails(error, limits)}]`
  }
}

/** An error's `FailureDetails` as JSON text after a comma, or nothing if it has none. */
function encodeDetails(error: unknown, { valueBytes }: RunLimits): string {
  const { code, data, status } = Object(error) as Record<string, unknown>
  const fields: string[] = []
  if (typeof code === 'string' || Number.isFinite(code)) fields.push(`"code":${JSON.stringify(code)}`)
  if (Number.isFinite(status)) fields.push(`"status":${status}`)
  try {
    const json = data === undefined ? undefined : stringifyJson(data)
    if (json && !exceedsBytes(json, valueBytes)) fields.push(`"data":${json}`)
  } catch {
    // Data that JSON cannot hold is left out, so that the failure itself still reaches the program.
  }
  return fields.length ? `,{${fields.join(',')}}` : ''
}
