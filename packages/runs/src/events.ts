import type { Call, RecordedAnswer, WaitingCall } from '@sluice/approval/internal'
import type { ContentBlock, JsonObject, JsonValue, SandboxReport } from '@sluice/core'
import type { RecordedStep } from '@sluice/ptc-runtime'
import type { CallStatus } from '@sluice/tools'
import type { Dispatch } from '@sluice/tools/internal'

// A run's journal is these events, in its session beside the ordinary log. They are a stored format:
// add to them, and never change what one means. `call` is N in the sub-call id `RUN:ptc:N`, or 0 for the call that
// starts the program.

/** Its arguments may hold placeholders for the results of earlier ones. `reason` is what a rule or the tool warned of. */
export type PlannedWrite = Call & {
  reason?: string
  approvers?: string[]
  /** A digest of the arguments as the program gave them, before any defaults. */
  given?: string
}
export type Plan = {
  kind: 'plan'
  id: string
  writes: PlannedWrite[]
  incomplete: boolean
  /** The indexes of the writes that the program issued side by side. Their order depends on timing. */
  concurrent?: number[]
}
export type CallQuestion = WaitingCall & { id: string; call: number }
export type Question = CallQuestion | Plan

export type PendingRequest = {
  id: string
  kind: Question['kind']
  name: string
  arguments: JsonValue
  reason: string
  /** @internal No rule asked for it, so an answer `for` the run, or for always, would spare the next question about its tool. */
  isDefault?: true
  /** @internal The tool's server says that it writes. */
  declaresWrite?: true
  /** Only a member of one of these groups may answer, and never the user whose run it is. */
  approvers?: string[]
}

export type RunResult = {
  runId: string
  status: 'ok' | 'failed' | 'paused' | 'planned'
  value?: JsonValue
  logs: string[]
  error?: { kind: string; name: string; message: string; line?: number; column?: number }
  calls: { name: string; status: CallStatus }[]
  /** Every call that awaits a person. After a dry run it is every planned write, all under one id. */
  pending?: PendingRequest[]
  /** From a runtime that the operating system confines. */
  sandbox?: SandboxReport
  /** What the dry run did depends on the result of a planned write, so the real run may make other writes. */
  incomplete?: true
  /** What a model should read. The library sets it on every result. It is stored beside the result, and not in it. */
  text?: string
}

/** What the program got or is to get: `json` for a value, `message` for an error. */
export type StoredOutcome = {
  call: number
  status: CallStatus
  json?: string
  message?: string
  code?: string
  data?: JsonValue
  httpStatus?: number
  /** For a planned write: what it would be run with, defaults included. */
  arguments?: JsonValue
  reason?: string | undefined
  approvers?: string[] | undefined
}

export type RunStart = {
  locale: string
  timeZone: string
  /** Why its steps are not recorded, if they are not. */
  replayObstacle?: string
}

declare module '@sluice/session' {
  interface SessionEvents {
    /** The first event, from before any server is waited for. `arguments` are those of `run_code`, as JSON text. */
    'run/requested': { arguments: string; dryRun: boolean; agentId?: string }
    /** The tools that the run's conversation had called, for `seen`. */
    'run/seen': { names: string[] }
    /** Which server stands behind a name. */
    'run/server': { name: string; identity: JsonObject }
    'run/started': RunStart
    'run/step': RecordedStep
    /** The digest of a tool's schemas, from the first time that the run called it. */
    'run/tool': { name: string; digest: string }
    /** A write is about to be sent. `planIndex` is the entry of the approved plan that it uses up. */
    'run/intent': { call: number; planIndex?: number }
    /** The last intent came to nothing: the tool was never run. */
    'run/unsent': { call: number }
    'run/outcome': StoredOutcome
    'run/asked': { questions: Question[] }
    'run/answered': RecordedAnswer
    /** Only the first `steps` steps still count, and no call after the first `calls`, unless it was sent. */
    'run/rewound': { steps: number; calls: number }
    'run/resumed': Record<string, never>
    /** In an agent's session: the whole value of a program whose result was cut, and the tools that it called. */
    'run/kept': { runId: string; value: JsonValue; names: string[] }
    /** The end of one attempt. A paused run has more to come. */
    'run/ended': { result: RunResult; text: string }
  }
}

declare module 'cordis' {
  interface Events {
    /** Gives the content to log for a call. The program's value is not affected. */
    'tools/ptc-dispatch-log'(
      entry: Readonly<Dispatch>,
      next: () => Promise<ContentBlock[]>,
    ): ContentBlock[] | Promise<ContentBlock[]>
  }
}
