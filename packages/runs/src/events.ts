import type { ContentBlock, ErrorInfo, JsonValue } from '@sluice/core'
import type { RecordedStep } from '@sluice/ptc-runtime'
import type { CallStatus } from '@sluice/tools'
import type { RunResult } from './report.ts'

// A run's journal is these events, in its session beside the ordinary log. They are a stored format:
// add to them, and never change what one means. `call` is N in the sub-call id `RUN:ptc:N`.

export type InDoubtChoice = 'retry' | 'skip' | 'fail'
export type Decision = 'approve' | 'deny' | InDoubtChoice

export type PlannedWrite = { name: string; arguments: JsonValue }

export type Question =
  | { kind: 'approval' | 'in-doubt'; id: string; call: number; name: string; arguments: JsonValue; reason: string }
  | { kind: 'plan'; id: string; writes: PlannedWrite[]; incomplete: boolean }

export type CallQuestion = Exclude<Question, { kind: 'plan' }>

export type Answer = { id: string; decision: Decision; expiresAt: number }

/** What the program got or is to get: `json` for a value, `message` for an error. */
export type StoredOutcome = {
  call: number
  status: CallStatus
  json?: string
  message?: string
  /** For a planned call: what it would be run with, defaults included. */
  arguments?: JsonValue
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
    'run/requested': { arguments: string; dryRun: boolean }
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
    'run/answered': Answer
    /** Only the first `steps` steps still count, and no call after the first `calls`, unless it was sent. */
    'run/rewound': { steps: number; calls: number }
    'run/resumed': Record<string, never>
    /** The end of one attempt. A paused run has more to come. */
    'run/ended': { result: RunResult; text: string }
  }
}

/** A call from inside a program, as it reaches the gate. */
export interface DispatchStart {
  rootCallId: string
  parentCallId: string
  /** `PARENT:ptc:N`, from 1. */
  subCallId: string
  name: string
  arguments: JsonValue
}

/** The same call, once it has ended. */
export interface Dispatch extends DispatchStart {
  isError: boolean
  content: ContentBlock[]
  error?: ErrorInfo
  meta?: JsonValue
}

declare module '@sluice/session' {
  interface SessionEvents {
    'tool/ptc-dispatch-start': DispatchStart
    'tool/ptc-dispatch': Dispatch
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
