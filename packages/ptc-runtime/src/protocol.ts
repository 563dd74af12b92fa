import type { JsonValue } from '@sluice/core'
import { isJsonObject } from '@sluice/core/internal'

/** The first step's input: the program, and everything about the world that it may depend on. */
export interface StepStart {
  code: string
  /** 32 hex digits. */
  seed: string
  bindings: { global: string; errorClass: string; names: string[]; unlisted: string[] }[]
  limits: { logChars: number; valueChars: number; calls: number; unsettledCalls: number }
  /** Absent from steps that version 0.1 recorded. It refused a BigInt argument, so their replay must too. */
  allowsBigInt?: true
}

/** What a program can read from a failed call's error, besides its message. */
export interface FailureDetails {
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
